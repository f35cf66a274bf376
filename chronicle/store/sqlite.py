"""The store as a file, for one machine."""

import sqlite3
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError, DBAPIError, OperationalError

from chronicle.errors import ChronicleError, TransientError, WorkspaceError

OLDEST = (3, 32)
"""Older ones take at most 999 values in a statement."""
STATEMENTS_KEPT = 8
"""One with thousands of values takes megabytes, and is seldom used again."""
NETWORK_DRIVES = ("nfs", "cifs", "smb", "afp", "webdav", "ceph", "lustre", "fuse.sshfs", "fuse.glusterfs")


class SQLite:
    begin_writing = "BEGIN IMMEDIATE"
    begin_reading = "BEGIN"

    def __init__(self, path: Path, busy_seconds: float) -> None:
        if sqlite3.sqlite_version_info < OLDEST:
            raise WorkspaceError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Chronicle needs "
                f"{OLDEST[0]}.{OLDEST[1]} or later. Use a Python that brings its own, such as conda-forge's."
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
