"""Alerts on their way to the operator: to an Airflow notifier, to a webhook, or to both."""

import copy
import html
import json
import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any, cast
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from airflow.sdk import BaseNotifier, Context
from airflow.sdk.log import mask_secret

from chronicle.core.errors import TransientError, WorkspaceError

log = logging.getLogger(__name__)
Notifier = Callable[[Context], object]
WEBHOOK = "CHRONICLE_ALERT_URL"
TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class Alerter:
    prefix: str
    notifier: Notifier | None

    def __call__(self, context: Context) -> None:
        """Airflow's callback for a task that has failed for good."""
        task = context["ti"]
        cause = context.get("exception") or "It was killed, or its worker was lost. See its log."
        title = f"{task.dag_id} failed at {task.task_id}"
        self.send(context, {"kind": "failure", "title": title, "message": f"{cause} (Run {task.run_id})"})

    def send(self, context: Context, found: Mapping[str, str]) -> bool:
        """Returns whether there was anyone to tell."""
        alert = {"workspace": self.prefix} | {key: found[key] for key in ("kind", "title", "message")}
        log.warning("Alert: %s. %s", alert["title"], alert["message"])
        url = os.environ.get(WEBHOOK)
        try:
            if url:
                _post(url, alert)
        finally:
            if notifier := self.notifier:
                # Airflow's notifiers render their templates in place, and would repeat the first alert.
                fresh = copy.copy(notifier) if isinstance(notifier, BaseNotifier) else notifier
                fresh(cast(Context, {**context, "alert": alert}))
        return bool(url or self.notifier)


class _NoRedirects(HTTPRedirectHandler):
    """A redirected POST goes on as a GET, without the alert."""

    def redirect_request(self, *_: object) -> None:
        return None


def _post(url: str, alert: dict[str, Any]) -> None:
    """A webhook's address is its password, so no message repeats it.

    It may run in an Airflow without Chronicle's libraries, so it cannot use the sources' client.
    """
    mask_secret(url)
    # Chat services read `text`, in which <...> would be a link or a mention.
    text = html.escape(f"[{alert['workspace']}] {alert['title']}. {alert['message']}", quote=False)
    body = json.dumps(alert | {"text": text}).encode()
    if not url.startswith(("http://", "https://")):
        raise WorkspaceError(f"{WEBHOOK} is not a web address. Write it as https://host/path.")
    try:
        request = Request(url, body, {"Content-Type": "application/json"})
        build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS).close()
    except (OSError, HTTPException, ValueError) as error:
        cause = f"status {error.code}" if isinstance(error, HTTPError) else type(error).__name__
        raise TransientError(f"The webhook did not take the alert ({cause}). Check {WEBHOOK}.") from None
