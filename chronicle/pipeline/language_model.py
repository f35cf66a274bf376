"""Ask a language model, by an OpenAI-compatible API. Nothing that its service does stops a run."""

import json
import logging
from collections.abc import Callable, Iterator, Sequence
from threading import Lock
from time import monotonic
from typing import Any

import openai

from chronicle.core.process import side_by_side
from chronicle.core.settings import Endpoint, SubeditorSettings
from chronicle.core.text import excerpt
from chronicle.method.subediting import (
    OF_THE_SERVICE,
    Answer,
    Brief,
    Failure,
    Question,
    Reply,
    Usage,
    prompts,
)

log = logging.getLogger(__name__)
RETRIES = 2
SHORTEST_KEY = 8
"""A shorter one is a placeholder, such as "none", and may well be a word of an answer."""
OUTAGE, USELESS = 4, 12
"""After so many failures in a row, of the service or of its answers, the rest is left to the next run."""
Body = dict[str, Any]


class Asker:
    """Puts one chronicle's questions, as far as its budget and its time go."""

    def __init__(
        self,
        complete: Callable[[Body], Body | Failure],
        model: str,
        settings: SubeditorSettings,
        budget: int,
        usage: Usage,
    ) -> None:
        self._complete, self._model, self._settings = complete, model, settings
        self._budget, self._usage = budget, usage
        self._lock, self._promised, self._failing = Lock(), 0, list[Failure]()
        self._deadline = monotonic() + 60 * settings.deadline_minutes

    def ask(self, brief: Brief, questions: Sequence[Question]) -> Iterator[tuple[Question, Answer]]:
        """In their order, while it lasts."""
        answers = side_by_side(lambda each: self._ask(brief, each), questions, self._settings.parallel)
        return ((question, answer) for question, answer in zip(questions, answers, strict=True) if answer)

    def _ask(self, brief: Brief, question: Question) -> Answer | None:
        estimate = prompts.estimated_tokens(brief, question)
        with self._lock:
            if self._is_over(estimate):
                self._usage.unasked += 1
                return None
            self._promised += estimate
        found = self._complete(prompts.body(brief, question, self._model, self._settings.answer_tokens))
        reply = Reply(found) if isinstance(found, str) else prompts.read_reply(found, question)
        with self._lock:
            self._promised -= estimate
            self._usage.count(reply, estimate)
            self._failing = [] if isinstance(reply.outcome, Answer) else [*self._failing, reply.outcome]
        return reply.outcome if isinstance(reply.outcome, Answer) else None

    def _is_over(self, estimate: int) -> bool:
        """Refusals do not count: those at the head of the queue would shut out the rest for good."""
        return (
            self._usage.tokens + self._promised + estimate > self._budget
            or monotonic() > self._deadline
            or sum(each in OF_THE_SERVICE for each in self._failing) >= OUTAGE
            or sum(each != "refused" for each in self._failing) >= USELESS
        )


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


def _for_most(body: Body) -> Body:
    """Servers such as Ollama know only the older name of the limit."""
    rest = {name: value for name, value in body.items() if name != "max_completion_tokens"}
    return rest | {"max_tokens": body["max_completion_tokens"], "temperature": 0}


def _unstructured(body: Body) -> Body:
    return {name: value for name, value in _for_most(body).items() if name != "response_format"}


_FORMS: tuple[Callable[[Body], Body], ...] = (_for_most, dict, _unstructured)
"""Tried in turn while the service refuses them. OpenAI's reasoning models take only the second."""
