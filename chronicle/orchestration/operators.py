"""The operators, and their alerts. Tasks pass each other days, names and version ids, never data."""

import copy
import html
import json
import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.client import HTTPException
from typing import Any, cast
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import HTTPRedirectHandler, Request, build_opener

from airflow.sdk import Asset, BaseNotifier, BaseOperator, Connection, Context
from airflow.sdk.exceptions import AirflowFailException, AirflowNotFoundException, AirflowRescheduleException
from airflow.sdk.log import mask_secret

from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.orchestration import calls, steps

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


POSTPONEMENT = timedelta(seconds=30)


@dataclass(frozen=True)
class Target:
    """Where steps run, and on what."""

    root: str | None
    python: str | None
    opensearch_conn_id: str | None
    model_conn_id: str | None


class ChronicleOperator(BaseOperator):
    """Calls one step on the workspace. In a mapped task, `item` is the step's first argument."""

    template_fields = ("item", "arguments")

    def __init__(
        self, *, target: Target, step: str, arguments: list[Any], item: Any = None, **more: Any
    ) -> None:
        super().__init__(**more)
        self.target, self.step, self.arguments, self.item = target, step, arguments, item

    def execute(self, context: Context) -> Any:
        return self.call(context, self.step, *([] if self.item is None else [self.item]), *self.arguments)

    def call(self, context: Context, step: str, *arguments: Any) -> Any:
        conn_id = self.target.opensearch_conn_id or os.environ.get("CHRONICLE_OPENSEARCH_CONN_ID")
        model_conn_id = self.target.model_conn_id or os.environ.get("CHRONICLE_MODEL_CONN_ID")
        call = calls.Call(
            step,
            list(arguments),
            self.target.root,
            run=f"{self.dag_id}/{context['run_id']}",
            task=self.task_id if self.item is None else f"{self.task_id} {self.item}",
            dated=(context.get("logical_date") or context["dag_run"].run_after).isoformat(),
            params=dict(context["params"]),
            search_url=_search_url(conn_id) if conn_id else None,
            model=_language_model(model_conn_id) if model_conn_id else None,
        )
        answer = calls.make_in(self.target.python, call) if self.target.python else calls.make(call)
        if answer.state == "postponed":
            self.log.info("%s", answer.value)
            raise AirflowRescheduleException(datetime.now(UTC) + POSTPONEMENT)  # type: ignore[no-untyped-call]
        if answer.state != "done":
            raise (TransientError if answer.state == "retry" else AirflowFailException)(answer.value)
        return answer.value


class PublishOperator(ChronicleOperator):
    """Announces each new edition as an event of its chronicle's asset."""

    def execute(self, context: Context) -> None:
        [alias] = self.outlets
        path = f"{alias.name.removesuffix('_editions')}/{quote(self.item, safe='')}"
        asset = Asset(name=path, uri=f"chronicle://editions/{path}")
        for edition in super().execute(context):
            self.log.info("A new edition of %s: %s", self.item, edition)
            context["outlet_events"][alias].add(asset, extra=edition)


class WatchOperator(ChronicleOperator):
    """Sends alerts from Airflow's own environment, where its notifiers and their connections are."""

    def __init__(self, *, alerter: Alerter, **more: Any) -> None:
        super().__init__(**more)
        self.alerter = alerter

    def execute(self, context: Context) -> None:
        for alert in super().execute(context):
            if self.alerter.send(context, alert):
                self.call(context, f"{steps.__name__}:{steps.mark_sent.__name__}", alert["key"])


def _search_url(conn_id: str) -> str:
    """Reads the fields that the OpenSearch provider does. A certificate is always verified."""
    connection = _connection(conn_id)
    extra = connection.extra_dejson
    scheme, _, host = (connection.host or "").rstrip("/").rpartition("://")
    if not host:
        raise AirflowFailException(f"The connection {conn_id!r} has no host. Add one under Admin.")
    uses_tls = "https" in (scheme, connection.schema) or str(extra.get("use_ssl")).lower() == "true"
    password = quote(connection.password or "", safe="")
    if password:
        mask_secret(password)  # Airflow masks only the form that it stores.
    login = f"{quote(connection.login, safe='')}:{password}@" if connection.login else ""
    port = f":{connection.port}" if connection.port else ""
    query = f"?{urlencode({'ca_certs': extra['ca_certs']})}" if extra.get("ca_certs") else ""
    return f"{'https' if uses_tls else 'http'}://{login}{host}{port}{query}"


def _language_model(conn_id: str) -> list[str]:
    """Its address, name and key. Reads the fields that the OpenAI provider does, and `model` in the extra."""
    connection = _connection(conn_id)
    if not connection.host:
        raise AirflowFailException(
            f"The connection {conn_id!r} has no host. Add the API's address under Admin."
        )
    return [connection.host, str(connection.extra_dejson.get("model", "")), connection.password or ""]


def _connection(conn_id: str) -> Connection:
    try:
        connection: Connection = Connection.get(conn_id)
    except AirflowNotFoundException:
        raise AirflowFailException(f"Airflow has no connection {conn_id!r}. Add it under Admin.") from None
    return connection
