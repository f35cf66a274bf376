"""Open a workspace's store: make it if the workspace is new, and migrate it if it is old."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from chronicle.errors import DamagedError, WorkspaceError
from chronicle.locations import SETTINGS_FILE, in_bucket, is_vacant, make_folder
from chronicle.store import archive, dump, tables
from chronicle.store.database import OWNER, Database
from chronicle.store.leases import lease
from chronicle.store.objects import Objects
from chronicle.store.postgresql import VARIABLE
from chronicle.store.writing import PRIVATE

log = logging.getLogger(__name__)


def open_store(root: Path, objects: Objects, now: str, *, migrating: bool) -> Database:
    make_folder(root / "state")
    location = os.environ.get(VARIABLE, "") if in_bucket(root) else root / "state" / "store.sqlite"
    database = Database(location, create=False)
    try:
        if not database.format():
            _create(root, database, objects)
        if in_bucket(root) and (owner := database.settle(OWNER, str(root))) != str(root):
            raise WorkspaceError(
                f"The store {database.backend.name} belongs to {owner}. "
                f"Name a database of its own for {root} in {VARIABLE}."
            )
        if migrating and database.format() < tables.FORMAT:
            _migrate(root, database, objects, now)
    except BaseException:
        database.close()
        raise
    return database


def way_back(root: Path, found: int) -> Path:
    """The backup that is made before a store of format `found` is migrated."""
    return root / "state" / f"backup-of-format-{found}.zip"


def ways_back(root: Path) -> list[Path]:
    return [path for found in range(1, tables.FORMAT) if (path := way_back(root, found)).exists()]


def _create(root: Path, database: Database, objects: Objects) -> None:
    has_run = not is_vacant(objects.folder) or any((root / "site").glob("*/chronicle.json"))
    if has_run and not database.format():  # Asked again, as a run beside this one may have just begun.
        raise DamagedError(
            f"The store {database.backend.name} is missing or empty, but {root} has been run before. "
            "Put the store back, or use `chronicle restore` with a backup. To start afresh instead, "
            "without the edits and the editions, move state/ and site/ away."
        )
    database.create()


def _migrate(root: Path, database: Database, objects: Objects, now: str) -> None:
    with lease(database, "the upgrade"):
        if (found := database.format()) == tables.FORMAT:
            return
        for path in () if in_bucket(root) else (root / SETTINGS_FILE, *ways_back(root)):
            with suppress(OSError):  # The disk has no modes, or the file is another user's.
                path.chmod(PRIVATE)
        archive.write(way_back(root, found), root, database, objects, now)
        with database.transaction() as connection:
            dump.upgrade(connection)
    log.warning(
        "Migrated the workspace to format %d. The way back is %s.", tables.FORMAT, way_back(root, found)
    )
