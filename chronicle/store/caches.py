"""What can be made again, so that deleting any of it changes no result.

That is the articles' lines with what the reader made of them, the user's cache folder, and the files that one
task prepares for another.
"""

import logging
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy import delete, select

from chronicle.core.errors import DamagedError
from chronicle.store import progress
from chronicle.store.database import Database, in_parts, upsert
from chronicle.store.objects import Objects
from chronicle.store.tables import lines

log = logging.getLogger(__name__)
Value = TypeVar("Value")
MAX_BYTES = 1_000_000_000
"""Of the user's cache folder."""
PREPARED = "prepared"


def read_lines(
    database: Database, digests: Collection[int], settings: str, codec: TypeAdapter[Value]
) -> dict[int, Value]:
    query = select(lines.c.digest, lines.c.lines).where(lines.c.settings == settings)
    rows = (row for part in in_parts(digests) for row in database.rows(query.where(lines.c.digest.in_(part))))
    return {digest: codec.validate_json(text) for digest, text in rows}


def write_lines(
    database: Database, found: Mapping[int, Value], settings: str, codec: TypeAdapter[Value]
) -> None:
    rows = [
        {"digest": digest, "settings": settings, "lines": codec.dump_json(each).decode()}
        for digest, each in sorted(found.items())
    ]
    if rows:
        with database.transaction() as connection:
            upsert(connection, lines, rows)


def clear_lines(database: Database) -> None:
    with database.transaction() as connection:
        connection.execute(delete(lines))


def cached(name: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The arrays under `name` in the user's cache folder, which is for work that belongs to no workspace.

    Those that are missing or damaged are made, and saved if they can be. joblib and diskcache would store
    pickles, which can run code when they are read.
    """
    path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "chronicle", f"{name}.npz")
    with suppress(OSError, EOFError, ValueError, KeyError, BadZipFile), path.open("rb") as file:
        arrays = dict(np.load(file, allow_pickle=False))
        with suppress(OSError):
            os.utime(path)
        return arrays
    arrays = make()
    try:
        _save(arrays, path)
    except OSError as error:
        log.warning(
            "Cannot save the index in %s (%s), so the next question will be as slow. "
            "Set XDG_CACHE_HOME to a folder that can be written.",
            path.parent,
            error.strerror,
        )
    return arrays


def _save(arrays: Mapping[str, Any], path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, suffix=".npz", delete=False) as draft:
        np.savez(draft, allow_pickle=False, **arrays)
    Path(draft.name).replace(path)
    room = MAX_BYTES
    with suppress(FileNotFoundError):  # Another process is making room too.
        for other in sorted(path.parent.glob("*.npz"), key=lambda each: -each.stat().st_mtime):
            room -= other.stat().st_size
            if room < 0 and other != path:
                other.unlink()


def prepared_file(
    database: Database, objects: Objects, subject: str, inputs: str, make: Callable[[], Mapping[str, Any]]
) -> str:
    """The name of a file with the arrays that `make` gives from these inputs."""
    known, _, name = (progress.of(database, PREPARED, subject) or "").partition(" ")
    if known == inputs:
        with suppress(DamagedError):
            objects.read(name)
            return name
    name = objects.put_arrays(PREPARED, make())
    with database.transaction() as connection:
        progress.record(connection, PREPARED, {subject: f"{inputs} {name}"})
    return name


def discard_prepared(database: Database, objects: Objects, subject: str, name: str) -> None:
    with database.transaction() as connection:
        progress.forget(connection, PREPARED, [subject])
    objects.delete(name)
