"""Each day's bursting words, and the state that the automata hand from one month to the next."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import Period
from chronicle.store.database import Database, upsert
from chronicle.store.tables import bursts

c = bursts.c


class BurstRow(NamedTuple):
    day: date
    words: dict[str, float]
    has_history: bool
    filtered: int
    """How many of the day's articles the filter keeps out of the event model."""


def read(database: Database, period: Period) -> list[BurstRow]:
    """In order."""
    query = select(c.day, c.words, c.has_history, c.filtered).where(c.day.between(period.first, period.last))
    return list(map(BurstRow._make, database.rows(query.order_by(c.day))))


def write(connection: Connection, rows: Iterable[BurstRow]) -> None:
    upsert(connection, bursts, [row._asdict() | {"tolls": {}, "state": ""} for row in rows])


def read_thresholds(database: Database, day: date) -> dict[str, float]:
    found = database.rows(select(c.tolls).where(c.day == day))
    return dict(found[0][0]) if found else {}


def write_thresholds(connection: Connection, day: date, thresholds: Mapping[str, float]) -> str:
    """Keep the state at the end of a day that has been written, and return its fingerprint."""
    state = fingerprint(thresholds) if thresholds else ""
    connection.execute(update(bursts).where(c.day == day).values(tolls=thresholds, state=state))
    return state


def states(database: Database) -> dict[date, str]:
    """For each day, a fingerprint of the state that it hands to the next."""
    return dict(database.rows(select(c.day, c.state).order_by(c.day)))
