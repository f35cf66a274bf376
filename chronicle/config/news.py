"""Where the news comes from."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from chronicle.config.fields import Table


def _web_address(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f'"{url}" does not start with https:// or http://. A file belongs in `paths`')
    return url


WebAddress = Annotated[str, AfterValidator(_web_address)]


class GuardianSettings(Table):
    """The Guardian's archive. It is used if this table is there, with the key in CHRONICLE_GUARDIAN_KEY.

    Its terms restrict storing its content and using it for machine learning. Chronicle does both.
    Changing this table fetches the days again.
    """

    sections: tuple[str, ...] = ()
    """The sections to fetch, such as "world" and "sport". By default all."""
    query: str = ""
    """Fetch only articles that match these search terms."""
    url: WebAddress = "https://content.guardianapis.com"
    """The address of the Guardian's API."""


class NewsSettings(Table):
    """Where the news comes from, and how it is fetched."""

    paths: tuple[Path, ...] = ()
    """Files and folders that every run reads along with `inbox/`, relative to the workspace."""
    feeds: tuple[WebAddress, ...] = ()
    """The addresses of RSS, Atom and JSON feeds to poll, or of OPML lists of them."""
    full_text: bool = False
    """Fetch the page of each new item in a feed for its whole text, where robots.txt allows it."""
    allow_private_addresses: bool = False
    """Follow links and redirects to private and loopback addresses.
    Feeds that you list yourself may be on such addresses without this setting."""
    trust_proxy: bool = False
    """Follow links whose names only the proxy can look up, trusting it to refuse private addresses."""
    contact: Annotated[str, Field(pattern=r"^[ -'*-~]{0,200}$")] = ""
    """A mail or web address for the User-Agent, where publishers can reach you."""
    deadline_seconds: Annotated[float, Field(gt=0, le=3600)] = 30
    """How long one request may take in all, with its redirects."""
    host_pause_seconds: Annotated[float, Field(ge=0, le=60)] = 1
    """The least time between two requests to one host for pages, or for the Guardian's archive."""
    sources: tuple[Annotated[str, Field(pattern=r"^[\w.]+:\w+$")], ...] = ()
    """Sources of your own, each an installed class as "module:Class"."""
    guardian: GuardianSettings | None = None
