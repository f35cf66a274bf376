"""Leases on a clock that moves only while someone waits."""

from threading import Event

import pytest
from sqlalchemy import select

from chronicle.store import progress as module
from chronicle.store.database import upsert
from chronicle.store.progress import lease
from chronicle.store.tables import leases


class Clock:
    now = 1000.0

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(module, "time", clock := Clock())
    return clock


def held(database):
    return {row.name: row for row in database.rows(select(leases))}


def give(database, holder, expires):
    with database.transaction() as connection:
        upsert(connection, leases, [{"name": "sample", "holder": holder, "expires": expires}])


def test_leases_of_different_names_do_not_wait_for_each_other(database, clock):
    with lease(database, "sample"), lease(database, "index"):
        assert set(held(database)) == {"sample", "index"}
    assert (held(database), clock.now) == ({}, 1000)


def test_a_lease_is_released_when_its_work_fails(database):
    with pytest.raises(KeyError), lease(database, "sample"):
        raise KeyError
    assert held(database) == {}


def test_a_dead_holder_is_waited_out(database, clock, caplog):
    give(database, "dead", 1010)
    with lease(database, "sample", seconds=60):
        assert clock.now == 1010
        assert held(database)["sample"].holder != "dead"
    assert "Waiting for another run to finish sample" in caplog.text


def test_a_holder_renews_its_lease(database, clock):
    with lease(database, "sample", seconds=0.03):
        clock.now = 2000
        assert any(Event().wait(0.01) or held(database)["sample"].expires > 2000 for _ in range(6000))


def test_a_holder_that_lost_its_lease_leaves_the_next_ones_alone(database):
    with lease(database, "sample"):
        give(database, "next", 5000)
    assert held(database)["sample"].holder == "next"
