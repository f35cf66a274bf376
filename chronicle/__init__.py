"""Show Chronicle one chronicle, and it writes the same kind for any other period from the news."""

from importlib import import_module
from typing import TYPE_CHECKING

from chronicle.core.errors import CheckFailedError, ChronicleError, InputError, TransientError, WorkspaceError
from chronicle.core.records import (
    Citation,
    Day,
    Edition,
    Entry,
    Facts,
    Figure,
    Input,
    Period,
    Place,
    Provenance,
    Quote,
    Relative,
)

if TYPE_CHECKING:
    from chronicle.service.api import (
        accept,
        backfill,
        batch_export,
        batch_import,
        build,
        digest,
        edition,
        find,
        init,
        read,
        reader_fetch,
        rename,
        retire,
        status,
        takedown,
        timeline,
        update,
        upgrade,
    )

__all__ = [
    "CheckFailedError",
    "ChronicleError",
    "Citation",
    "Day",
    "Edition",
    "Entry",
    "Facts",
    "Figure",
    "Input",
    "InputError",
    "Period",
    "Place",
    "Provenance",
    "Quote",
    "Relative",
    "TransientError",
    "WorkspaceError",
    "accept",
    "backfill",
    "batch_export",
    "batch_import",
    "build",
    "digest",
    "edition",
    "find",
    "init",
    "read",
    "reader_fetch",
    "rename",
    "retire",
    "status",
    "takedown",
    "timeline",
    "update",
    "upgrade",
]


def __getattr__(name: str) -> object:
    """Load the functions on first use, so that `--help` and DAG parsing stay quick."""
    if name in __all__:
        return getattr(import_module("chronicle.service.api"), name)
    raise AttributeError(f"module 'chronicle' has no attribute {name!r}")
