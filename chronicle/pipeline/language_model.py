"""An OpenAI-compatible service. Nothing that it does stops a run."""

import json
import logging
from collections.abc import Callable
from typing import Any

import openai

from chronicle.core.settings import Endpoint
from chronicle.core.text import excerpt
from chronicle.method.subediting import Failure

log = logging.getLogger(__name__)
RETRIES = 2
SHORTEST_KEY = 8
"""A shorter one is a placeholder, such as "none", and may well be a word of an answer."""
Body = dict[str, Any]


def _for_most(body: Body) -> Body:
    """Servers such as Ollama know only the older name of the limit."""
    rest = {name: value for name, value in body.items() if name != "max_completion_tokens"}
    return rest | {"max_tokens": body["max_completion_tokens"], "temperature": 0}


def _unstructured(body: Body) -> Body:
    return {name: value for name, value in _for_most(body).items() if name != "response_format"}


_FORMS: tuple[Callable[[Body], Body], ...] = (_for_most, dict, _unstructured)
"""Tried in turn while the service refuses them. OpenAI's reasoning models take only the second."""


class Service:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self._key, self._form, self._complaints = endpoint.key, 0, set[str]()
        # What the client would take from OPENAI_ variables is meant for OpenAI, and this may be anyone.
        key = endpoint.key or "none"
        headers: dict[str, Any] = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=key,
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            timeout=timeout,
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def close(self) -> None:
        self._client.close()

    def complete(self, body: Body) -> Body | Failure:
        """The client waits and tries again after a timeout, a 429 or a server's error."""
        for form in range(self._form, len(_FORMS)):
            try:
                text = self._client.chat.completions.with_raw_response.create(**_FORMS[form](body)).text
            except openai.APIError as error:
                if not _is_about_the_form(error) or form == len(_FORMS) - 1:
                    return self._failure(error)
            else:
                self._form = form
                return _parsed(self._without_key(text))
        raise AssertionError

    def _failure(self, error: openai.APIError) -> Failure:
        detail = error.body.get("message") if isinstance(error.body, dict) else error.body
        complaint = excerpt(self._without_key(f"{error.message.partition(' - ')[0]} {detail or ''}"))
        if complaint not in self._complaints:
            self._complaints.add(complaint)
            log.warning("The language model did not answer: %s", complaint)
        if isinstance(error, openai.APITimeoutError):
            return "timed out"
        if error.code == "content_filter":
            return "refused"
        return "rate limited" if isinstance(error, openai.RateLimitError) else "not served"

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "***") if len(self._key) >= SHORTEST_KEY else text


def _is_about_the_form(error: openai.APIError) -> bool:
    is_refused = isinstance(error, openai.APIStatusError) and error.status_code in (400, 422, 501)
    return is_refused and error.code != "content_filter"


def _parsed(text: str) -> Body | Failure:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return "nonsense"
    return found if isinstance(found, dict) else "nonsense"
