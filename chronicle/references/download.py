"""A reference chronicle from the web, such as a Wikipedia year page."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from chronicle.config.news import NewsSettings
from chronicle.errors import InputError
from chronicle.fingerprints import fingerprint
from chronicle.formats.registry import suffixes
from chronicle.sources.links import has_token, masked
from chronicle.sources.web import FetchError, Web

MAX_NAME_CHARS = 80
_SUFFIXES = {
    "csv": ".csv",
    "json": ".json",
    "spreadsheetml": ".xlsx",
    "wordprocessingml": ".docx",
    "calendar": ".ics",
    "yaml": ".yaml",
    "markdown": ".md",
    "plain": ".txt",
}


def download_reference(url: str, settings: NewsSettings) -> tuple[str, bytes]:
    """A name for its file, made of the last part of its address, and its content."""
    try:
        response = Web(settings).get(url, is_users_own=True)
    except FetchError as error:
        raise InputError(
            f"{masked(url)} was not read: {error}. Check the address, or save the page and name the file."
        ) from error
    last = PurePosixPath(unquote(urlsplit(url).path))
    kind = response.headers.get("Content-Type", "")
    served_as = next((suffix for word, suffix in _SUFFIXES.items() if word in kind), ".html")
    stem, suffix = (
        (last.stem, last.suffix.lower())
        if last.suffix.lower() in suffixes("reference")
        else (last.name, served_as)
    )
    stem = fingerprint(stem)[:4] if has_token(stem) else stem  # The name is published.
    name = re.sub(r"[^\w-]+", "_", stem).strip("_-").lower()[:MAX_NAME_CHARS] or "chronicle"
    # A code host shows a table inside a page, under the table's own name.
    return name + (".html" if "html" in kind else suffix), response.body
