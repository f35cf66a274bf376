"""The store keeps on PostgreSQL the promises that it makes on SQLite."""

from contextlib import closing
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest
from sqlalchemy import select

import chronicle
from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.core.locations import locate
from chronicle.core.records import Article, Period
from chronicle.pipeline.stages.delivery import Delivery
from chronicle.pipeline.workspace import Workspace
from chronicle.service.backup import files_in_use, restore
from chronicle.store import articles, opening, progress, tables
from chronicle.store import database as module
from chronicle.store.database import Database, advance
from tests.servers import HOST, free_ports

pytestmark = pytest.mark.services


def test_one_transaction_writes_at_a_time_and_a_reader_keeps_its_moment(new_database, monkeypatch):
    monkeypatch.setattr(module, "BUSY_SECONDS", 0)
    with closing(Database(url := new_database())) as one, closing(Database(url)) as other:
        with other.reading() as reader:
            before = reader.execute(select(tables.heads)).all()
            with one.transaction() as connection:
                advance(connection, "model", None, "a")
                with pytest.raises(TransientError, match="lock"), other.transaction():
                    pass
            assert reader.execute(select(tables.heads)).all() == before
        assert other.settle("model", "b") == "a"


def test_text_with_nul_is_stored_and_text_sorts_as_in_sqlite(new_database):
    day = date(1965, 1, 1)
    with closing(Database(new_database())) as database:
        with database.transaction() as connection:
            Delivery().add(connection, [Article("1", day, "Title", "a\0b", "wire", "")])
            progress.record(connection, "stage", dict.fromkeys(["b", "a", "C"], ""))

        assert [each.article.text for each in articles.read(database, Period(day, day))] == ["a\ufffdb"]
        assert list(progress.done(database, "stage")) == ["C", "a", "b"]


@pytest.mark.parametrize(
    ("url", "kind", "words"),
    [
        ("postgresql://chronicle:s3cr3t@{server}/postgres", WorkspaceError, "authentication failed"),
        ("postgresql://chronicle:s3cr3t@{closed}/postgres", TransientError, "did not answer"),
        ("postgresql://chronicle:s3cr3t@{server}/postgres?sslmood=1", WorkspaceError, "sslmood"),
        ("postgresql://chronicle:my@s3cr3t@{server}/postgres", WorkspaceError, "percent-encode"),
        ("postgresql://chronicle:s3cr3t/postgres", WorkspaceError, "USER:PASSWORD@HOST"),
        ("", WorkspaceError, "needs CHRONICLE_DATABASE_URL"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(postgresql_port, url, kind, words):
    with pytest.raises(kind, match=words) as raised:
        Database(url.format(server=f"{HOST}:{postgresql_port}", closed=f"{HOST}:{free_ports(1)[0]}"))

    assert "s3cr3t" not in str(raised.value)
    assert raised.value.__cause__ is None


def leave_unmigrated(backup, found, bucket, monkeypatch):
    """As the release of that format ran it."""
    chronicle.init(bucket)
    with Workspace(bucket) as workspace, ZipFile(backup) as archive, monkeypatch.context() as patch:
        patch.setattr(opening, "_upgrade", lambda *_: None)
        for name in (each for each in archive.namelist() if each.startswith("objects/")):
            workspace.objects.write(name.removeprefix("objects/"), archive.read(name))
        stores = workspace.root, workspace.database, workspace.objects
        opening.load_dump(*stores, lambda table: archive.open(f"store/{table}.jsonl"), found)
        assert workspace.database.format() == found


def lasting(root):
    """The rows that a migration may change, and the files that they name."""
    with Workspace(root) as workspace:
        database = workspace.database
        rows = {
            table.name: database.rows(select(table).order_by(*table.primary_key))
            for table in (
                tables.articles,
                tables.editions,
                tables.edits,
                tables.file_contents,
                tables.periods,
            )
        }
        return (
            database.format(),
            rows,
            {name: workspace.objects.read(name) for name in files_in_use(workspace)},
        )


@pytest.mark.parametrize(("found", "is_in_place"), [(1, True), (3, True), (3, False)])
def test_a_released_store_is_migrated_as_on_sqlite(bucket, tmp_path, monkeypatch, found, is_in_place):
    backup = Path(__file__).parents[1] / f"released/format_{found}/backup.zip"
    if is_in_place:
        leave_unmigrated(backup, found, bucket, monkeypatch)
        assert (
            chronicle.upgrade(bucket, dry_run=True) == chronicle.upgrade(bucket) != chronicle.upgrade(bucket)
        )
    else:
        restore(backup, locate(bucket))
    restore(backup, tmp_path)

    assert lasting(bucket) == lasting(tmp_path)
    assert chronicle.edition(bucket, "disasters") == chronicle.edition(tmp_path, "disasters")
