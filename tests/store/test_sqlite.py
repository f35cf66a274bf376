import sqlite3
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.store import database as databases
from chronicle.store.database import Database


def test_too_old_a_sqlite_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(WorkspaceError, match=r"needs 3\.32 or later"):
        Database(tmp_path / "store.sqlite")


def test_a_network_drive_is_refused_but_not_a_disk_mounted_within_it(tmp_path, monkeypatch):
    mounts = {"/": "ext4", str(tmp_path): "nfs4", str(tmp_path / "disk"): "xfs"}
    found = [SimpleNamespace(mountpoint=path, fstype=kind) for path, kind in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: found)
    (tmp_path / "disk").mkdir()
    Database(tmp_path / "disk/store.sqlite").close()
    with pytest.raises(WorkspaceError, match=r"network drive \(nfs4\)"):
        Database(tmp_path / "store.sqlite")
    assert not (tmp_path / "store.sqlite").exists()


def test_compacting_fails_while_a_reader_keeps_deleted_text_in_the_log(tmp_path, monkeypatch):
    monkeypatch.setattr(databases, "BUSY_SECONDS", 0.1)
    with closing(Database(path := tmp_path / "store.sqlite")) as database:
        database.settle("a libel", "1")
        with closing(sqlite3.connect(path, isolation_level=None)) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM heads").fetchall()
            with database.transaction() as connection:
                databases.drop_heads(connection, ["a libel"])
            with pytest.raises(TransientError, match="still holds what was deleted"):
                database.compact()
        database.compact()
        assert not any(b"a libel" in each.read_bytes() for each in tmp_path.iterdir())
