"""The language model, for those who have one."""

import os
from dataclasses import dataclass, field
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from chronicle.config.fields import Count, Positive, Share, Table
from chronicle.errors import WorkspaceError

URL, NAME, KEY = (f"CHRONICLE_MODEL_{part}" for part in ("URL", "NAME", "KEY"))


def _base(url: str) -> str:
    """The message leaves the address out, as it may hold a key."""
    parts = urlsplit(url := url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in url:
        raise ValueError("it must be the address of an API, such as http://localhost:11434/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError(f"it must hold no login or query. A key belongs in {KEY}")
    return url


class SubeditorSettings(Table):
    """The optional language model."""

    url: Annotated[str, AfterValidator(_base)] | None = None
    """The base address of an OpenAI-compatible API. Without one, nothing is sent anywhere."""
    name: str = ""
    """The model's name in that API."""
    mode: Literal["choose", "write", "off"] = "choose"
    """`write` lets the model write the lines. `off` ignores the model, and the answers that are stored."""
    budget: Annotated[int, Field(ge=0)] = 1_500_000
    """The tokens that one run may spend, in equal shares for the chronicles."""
    answer_tokens: Count = 2000
    """The maximum number of tokens in one answer, including the model's thinking."""
    timeout_seconds: Annotated[Positive, Field(le=3600)] = 60
    """How long a request may wait for the service."""
    deadline_minutes: Positive = 20
    """After this long on one chronicle, a run asks no more."""
    parallel: Annotated[Count, Field(le=64)] = 4
    """How many requests for one chronicle may be under way at once."""
    max_failures: Share = 0.2
    """Warn when a greater share of a run's requests bring no usable answer."""

    @property
    def model(self) -> str:
        return os.environ.get(NAME, "").strip() or self.name


@dataclass(frozen=True)
class Endpoint:
    url: str
    name: str
    key: str = field(default="", repr=False)


def endpoint(settings: SubeditorSettings, given: Endpoint | None = None) -> Endpoint | None:
    """`given` comes before the environment, and that before the settings."""
    url = given.url if given else os.environ.get(URL, "").strip() or settings.url
    if not url or settings.mode == "off":
        return None
    name, key = (
        (given and given.name) or settings.model,
        (given.key if given else os.environ.get(KEY, "")).strip(),
    )
    try:
        _base(url)
    except ValueError as error:
        raise WorkspaceError(f"The language model's address is wrong: {error}.") from None
    if not name:
        raise WorkspaceError(f"The language model has no name. Set {NAME}, or `name` under [subeditor].")
    if not (key.isascii() and key.isprintable()):
        raise WorkspaceError("The language model's key has characters that no key has. Copy it again.")
    return Endpoint(url, name, key)
