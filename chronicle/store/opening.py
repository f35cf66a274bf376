"""Open a workspace's store, migrating it if need be, and write and load the backups that hold all of it."""

import json
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection, Date, MetaData, String, delete, event, insert, select

from chronicle.core.errors import DamagedError, WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.locations import PRIVATE, SETTINGS_FILE, in_bucket, is_vacant, make_folder
from chronicle.store import tables
from chronicle.store.backends import VARIABLE
from chronicle.store.database import FORMAT_HEAD, OWNER, Database, format_of, migrate
from chronicle.store.objects import DELETING, Objects
from chronicle.store.progress import lease
from chronicle.store.tables import Text

log = logging.getLogger(__name__)
MANIFEST = "chronicle-backup.json"
BATCH = 2000
DROPPED = ("restrictions",)
"""The tables that only earlier releases have."""
Opener = Callable[[str], IO[bytes]]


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


def write_archive(path: Path, root: Path, database: Database, objects: Objects, now: str) -> None:
    """In the store's own format. It is packed in a file without a name, of which a kill leaves nothing."""
    # An upload shows only once it is complete. On a disk, the next backup takes over a killed one's copy.
    partial = path if in_bucket(path) else path.with_name(f".{fingerprint(str(root))}.tmp")
    try:
        with lease(database, DELETING), TemporaryFile(dir=None if in_bucket(path) else path.parent) as packed:
            with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
                _pack(archive, root, database, objects, now)
            packed.seek(0)
            if partial != path:
                partial.unlink(missing_ok=True)
                partial.touch(PRIVATE)
            with partial.open("wb") as copy:
                shutil.copyfileobj(packed, copy)
            if partial != path:
                partial.replace(path)
    except OSError as error:
        raise WorkspaceError(
            f"Cannot write {path}: {error.strerror}. Check the folder, its permissions and the disk's space."
        ) from error
    finally:
        if partial != path and partial.exists():
            partial.unlink()


def load_dump(root: Path, database: Database, objects: Objects, open_table: Opener, found: int) -> None:
    """Replace the store with a dump of format `found`, and migrate that. Its objects must be there."""
    with database.transaction() as connection:
        if found < tables.FORMAT:
            tables.metadata.drop_all(connection)
            migrate(connection, found)
        for table in _schema(connection, found).sorted_tables:
            connection.execute(delete(table))
            dated = [column.name for column in table.c if isinstance(column.type, Date)]
            with open_table(table.name) as file:
                while rows := [json.loads(line) for line in islice(file, BATCH)]:
                    for row in rows:
                        row.update({name: date.fromisoformat(row[name]) for name in dated if row[name]})
                    connection.execute(insert(table), rows)
        connection.execute(delete(tables.heads).where(tables.heads.c.name == OWNER))
        database.backend.resume_numbering(connection)
        _upgrade(connection, root, objects)


def clear_tables(database: Database) -> None:
    with database.transaction() as connection:
        for table in tables.metadata.sorted_tables:
            spared = [table.c.name != FORMAT_HEAD] if table is tables.heads else []
            connection.execute(delete(table).where(*spared))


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
        write_archive(way_back(root, found), root, database, objects, now)
        with database.transaction() as connection:
            _upgrade(connection, root, objects)
    log.warning(
        "Migrated the workspace to format %d. The way back is %s.", tables.FORMAT, way_back(root, found)
    )


def _upgrade(connection: Connection, root: Path, objects: Objects) -> None:
    if (found := format_of(connection)) < tables.FORMAT:
        from chronicle.store import migrations  # Alembic is slow to import, and seldom needed.

        migrate(connection)
        migrations.convert(connection, found, tables.FORMAT, root, objects)


def _pack(archive: ZipFile, root: Path, database: Database, objects: Objects, now: str) -> None:
    archive.writestr(MANIFEST, json.dumps({"format": database.format(), "made": now}))
    for path in (root / SETTINGS_FILE, *sorted((root / "references").rglob("*"))):
        if path.is_file():
            archive.writestr(path.relative_to(root).as_posix(), path.read_bytes())
    roots = _dump(database, lambda table: archive.open(f"store/{table}.jsonl", "w", force_zip64=True))
    for name in sorted(objects.reachable(roots)):
        archive.writestr(f"objects/{name}", objects.read(name))


def _dump(database: Database, create: Opener) -> list[str]:
    """Write all tables as of one moment. Returns the versions that they name."""
    with database.reading() as connection:
        for table in _schema(connection, format_of(connection)).sorted_tables:
            with create(table.name) as file:
                if table.name not in (tables.leases.name, tables.lines.name):
                    for row in connection.execute(select(table).execution_options(yield_per=BATCH)):
                        file.write(json.dumps(row._asdict(), default=str).encode() + b"\n")
        named = select(tables.heads.c.version).union(select(tables.editions.c.version))
        return list(connection.scalars(named))


def _schema(connection: Connection, found: int) -> MetaData:
    """Only the database knows the tables of an older format."""
    if found == tables.FORMAT:
        return tables.metadata
    schema = MetaData()

    @event.listens_for(schema, "column_reflect")
    def as_our_text(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], String):
            column["type"] = Text

    schema.reflect(connection, only=lambda name, _: name in tables.metadata.tables or name in DROPPED)
    return schema
