"""The store as an SQLite file, for one machine, or on a PostgreSQL server, for several."""

import sqlite3
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import (
    ArgumentError,
    DatabaseError,
    DBAPIError,
    InterfaceError,
    InternalError,
    OperationalError,
)

from chronicle.core.errors import ChronicleError, TransientError, WorkspaceError
from chronicle.core.locations import NO_DRIVERS
from chronicle.store.tables import articles

OLDEST_SQLITE = (3, 32)
"""Older ones take at most 999 values in a statement."""
STATEMENTS_KEPT = 8
"""One with thousands of values takes megabytes, and is seldom used again."""
NETWORK_DRIVES = ("nfs", "cifs", "smb", "afp", "webdav", "ceph", "lustre", "fuse.sshfs", "fuse.glusterfs")
VARIABLE = "CHRONICLE_DATABASE_URL"
WRITE_LOCK = int.from_bytes(b"chronicl")
_REFUSALS = ("authentication failed", "no password", "does not exist", "pg_hba.conf")
"""A refused connection has no SQLSTATE, only words."""
_LASTING_STATES = ("42501", "3F000", "25006", "53100", "XX001", "XX002")
"""No permission, no schema, read-only, a full disk, and damage."""


class SQLite:
    begin_writing = "BEGIN IMMEDIATE"
    begin_reading = "BEGIN"

    def __init__(self, path: Path, busy_seconds: float) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise WorkspaceError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Chronicle needs "
                f"{OLDEST_SQLITE[0]}.{OLDEST_SQLITE[1]} or later. "
                "Use a Python that brings its own, such as conda-forge's."
            )
        _refuse_a_network_drive(path.parent.resolve())
        self.name = str(path)
        url = URL.create("sqlite", database=str(path))
        self.engine = create_engine(
            url, connect_args={"timeout": busy_seconds, "cached_statements": STATEMENTS_KEPT}
        )
        event.listen(self.engine, "connect", _configure)

    def explain(self, error: DBAPIError) -> ChronicleError | None:
        if type(error) not in (DatabaseError, OperationalError):
            return None
        if "locked" in str(error.orig):
            return TransientError(f"Another run keeps {self.name} locked. Try again.")
        return WorkspaceError(
            f"The store {self.name} cannot be used: {error.orig}. "
            "Check the disk's space and permissions, or restore a backup."
        )

    def damage(self, connection: Connection) -> str | None:
        verdict = connection.exec_driver_sql("PRAGMA quick_check").scalar()
        return None if verdict == "ok" else str(verdict)

    def compact(self, connection: Connection) -> None:
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise TransientError(
                f"Another program is reading {self.name}, so its log still holds what was deleted. "
                "When that has finished, run this again."
            )

    def resume_numbering(self, connection: Connection) -> None:
        """SQLite always counts on from the highest number."""


class PostgreSQL:
    """As in SQLite, one transaction writes at a time."""

    begin_reading = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"

    def __init__(self, url: str, busy_seconds: float) -> None:
        parts = _parse(url)
        self._password = parts.password
        self.name = f"{parts.database} on {parts.host or 'localhost'}:{parts.port or 5432}"
        self.begin_writing = (
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "
            f"SET LOCAL lock_timeout = {max(1, int(busy_seconds * 1000))}; "
            # Or a machine that vanished in mid-transaction would keep the lock for hours.
            "SET LOCAL idle_in_transaction_session_timeout = '5min'; "
            f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
        )
        # Without prepared statements, several commands can go in one call, and a pooler may stand between.
        options = {"connect_timeout": 20, "client_encoding": "utf8", "prepare_threshold": None}
        try:
            self.engine = create_engine(parts, connect_args=options, pool_pre_ping=True)
        except ImportError:
            raise WorkspaceError(f"A store in PostgreSQL needs psycopg. {NO_DRIVERS}") from None

    def explain(self, error: DBAPIError) -> ChronicleError | None:
        cause, state = str(error.orig).partition("\n")[0], getattr(error.orig, "sqlstate", None)
        is_passing = isinstance(error, OperationalError | InterfaceError | InternalError)
        is_refusal = error.statement is None and (not is_passing or any(each in cause for each in _REFUSALS))
        cause = cause.replace(self._password, "***") if self._password else cause
        if is_refusal or state in _LASTING_STATES:
            return WorkspaceError(
                f"The store {self.name} cannot be used: {cause}. "
                f"Check {VARIABLE}, its user's rights and the server's disk."
            )
        if is_passing:
            return TransientError(
                f"The store {self.name} did not answer: {cause}. Check that it is running, then try again."
            )
        return None

    def damage(self, connection: Connection) -> str | None:
        """The server checks its own pages."""
        return None

    def compact(self, connection: Connection) -> None:
        """The server's own vacuum does that, and its administrator decides when."""

    def resume_numbering(self, connection: Connection) -> None:
        sequence = func.pg_get_serial_sequence(articles.name, articles.c.number.name)
        connection.execute(select(func.setval(sequence, func.max(articles.c.number))))


@cache
def _refuse_a_network_drive(folder: Path) -> None:
    import psutil

    mounts = (each for each in psutil.disk_partitions(all=True) if folder.is_relative_to(each.mountpoint))
    mount = max(reversed(list(mounts)), key=lambda each: len(each.mountpoint), default=None)
    if mount and mount.fstype.startswith(NETWORK_DRIVES):
        raise WorkspaceError(
            f"{folder} is on a network drive ({mount.fstype}), where SQLite can damage its store. "
            "Move the workspace to a local disk, or see docs/cluster.md."
        )


def _configure(connection: Any, _: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -16000")


def _parse(url: str) -> URL:
    malformed = WorkspaceError(
        f"A workspace in a bucket needs {VARIABLE}. Write it as postgresql://USER:PASSWORD@HOST/DATABASE, "
        "and percent-encode any punctuation in the password."
    )
    try:
        parts = make_url(url)
    except (ArgumentError, ValueError):
        raise malformed from None
    # After a second @, part of the password would be taken for the host, which messages name.
    if parts.get_backend_name() not in ("postgresql", "postgres") or not parts.database or url.count("@") > 1:
        raise malformed
    return parts.set(drivername="postgresql+psycopg")
