"""The store keeps on PostgreSQL the promises that it makes on SQLite."""

from contextlib import closing
from datetime import date

import pytest
from sqlalchemy import select

from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.core.records import Article, Period
from chronicle.pipeline.stages.delivery import Delivery
from chronicle.store import articles, progress, tables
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
