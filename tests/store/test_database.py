"""The commit point: a head or an edition moves only from the parent that was read."""

from contextlib import closing
from datetime import date

import pytest

from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.core.records import Period
from chronicle.store import database as module
from chronicle.store import editions, progress
from chronicle.store.database import Database, advance
from chronicle.store.progress import request, requested


def commit(database, parent, version):
    with database.transaction() as connection:
        progress.record(connection, "stage", {"subject": version})
        advance(connection, "model", parent, version)


@pytest.mark.parametrize("stale_parent", [None, "a"])
def test_a_commit_on_a_stale_parent_leaves_no_trace(database, stale_parent):
    commit(database, None, "a")
    commit(database, "a", "b")
    with pytest.raises(TransientError, match="Another run changed model"):
        commit(database, stale_parent, "c")
    assert (database.head("model"), progress.done(database, "stage")) == ("b", {"subject": "b"})


def test_during_a_transaction_others_read_the_old_version_and_cannot_write(database, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "BUSY_SECONDS", 0)
    commit(database, None, "a")
    with closing(Database(tmp_path / "store.sqlite")) as other:
        with database.transaction() as connection:
            advance(connection, "model", "a", "b")
            assert other.head("model") == "a"
            with pytest.raises(TransientError, match="locked"):
                commit(other, "a", "c")
        assert other.head("model") == "b"


def test_a_store_of_another_format_is_refused(database, tmp_path):
    current = database.head("format")
    with database.transaction() as connection:
        advance(connection, "format", current, "999")
    with pytest.raises(WorkspaceError, match="store format 999"):
        Database(tmp_path / "store.sqlite")


def test_a_damaged_store_is_named(tmp_path):
    (tmp_path / "damaged").write_text("not a database" * 100)
    with pytest.raises(WorkspaceError, match="damaged cannot be used"):
        Database(tmp_path / "damaged")


def test_editions_are_numbered_by_chronicle_and_year_and_follow_their_parent(database):
    editions.add(database, "war", 2021, None, "a", "now")
    editions.add(database, "war", 2020, None, "b", "now")
    editions.add(database, "sports", 2021, None, "c", "now")
    parent = editions.current(database, "war")[2021]
    editions.add(database, "war", 2021, parent, "d", "now")
    with pytest.raises(TransientError, match="published war 2021 first"):
        editions.add(database, "war", 2021, parent, "e", "now")
    assert list(editions.current(database, "war").items()) == [(2020, (1, "b")), (2021, (2, "d"))]
    assert editions.names(database) == ["sports", "war"]


def test_work_is_pending_where_its_inputs_differ(database):
    same, changed, new = (date(2020, 1, day) for day in (1, 2, 3))
    with database.transaction() as connection:
        progress.record(connection, "stage", {same: "a", changed: "a"})
        progress.record(connection, "other", {new: "c"})
    assert progress.pending(database, "stage", {same: "a", changed: "b", new: "c"}) == {
        changed: "b",
        new: "c",
    }


def test_requested_periods_join_where_they_touch(database):
    def period(first, last):
        return Period(date(2020, 1, first), date(2020, 1, last))

    for days in [(20, 25), (1, 5), (6, 8), (2, 3), (18, 21)]:
        request(database, period(*days))
    assert requested(database) == [period(1, 8), period(18, 25)]
