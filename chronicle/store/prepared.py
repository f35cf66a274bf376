"""Files that one task makes for another. Any may be lost, and is then made again."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from chronicle.errors import DamagedError
from chronicle.store import progress
from chronicle.store.database import Database
from chronicle.store.objects import Objects

STAGE = "prepared"


def file(
    database: Database, objects: Objects, subject: str, inputs: str, make: Callable[[], Mapping[str, Any]]
) -> str:
    """The name of a file with the arrays that `make` gives from these inputs."""
    known, _, name = (progress.of(database, STAGE, subject) or "").partition(" ")
    if known == inputs:
        with suppress(DamagedError):
            objects.read(name)
            return name
    name = objects.put_arrays(STAGE, make())
    with database.transaction() as connection:
        progress.record(connection, STAGE, {subject: f"{inputs} {name}"})
    return name


def discard(database: Database, objects: Objects, subject: str, name: str) -> None:
    with database.transaction() as connection:
        progress.forget(connection, STAGE, [subject])
    objects.delete(name)
