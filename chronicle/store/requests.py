"""The days that runs have asked for.

A run first admits its days, which lets the stages work on them. Only once they are in a checked model does
it request their editions. So no run publishes days that another is still loading.
"""

from collections.abc import Collection
from itertools import chain, product

from sqlalchemy import Table, delete, func, insert, select

from chronicle.blocks import stretches
from chronicle.calendars import Calendar
from chronicle.records import Period
from chronicle.store import tables
from chronicle.store.database import Database, upsert
from chronicle.store.tables import admissions, requests

ALL = ""
"""In place of a chronicle's name."""


def admitted(database: Database) -> list[Period]:
    return _read(database, admissions)


def admit(database: Database, period: Period) -> None:
    _extend(database, admissions, period)


def requested(database: Database) -> list[Period]:
    """Of any chronicle. In order, none touching another."""
    return _read(database, requests)


def periods(database: Database, name: str = ALL) -> dict[int, Period]:
    """For each year in order, from the first to the last of its days that this chronicle was asked for."""
    c = tables.periods.c
    query = select(c.year, func.min(c.first), func.max(c.last)).where(c.chronicle.in_({ALL, name}))
    rows = database.rows(query.group_by(c.year).order_by(c.year))
    return {year: Period(first, last) for year, first, last in rows}


def request(database: Database, period: Period, names: Collection[str] = ()) -> None:
    """Ask for the editions of a period: of the chronicles named, or else of all."""
    _extend(database, requests, period)
    c = tables.periods.c
    with database.transaction() as connection:
        for name, whole in product(names or [ALL], Calendar().over(period)):
            year, part = whole.first.year, whole.within(period)
            known = connection.execute(select(c.first, c.last).where(c.chronicle == name, c.year == year))
            days = [part.first, part.last, *chain(*known)]
            row = {"chronicle": name, "year": year, "first": min(days), "last": max(days)}
            upsert(connection, tables.periods, [row])


def years_of(period: Period) -> range:
    return range(period.first.year, period.last.year + 1)


def _read(database: Database, table: Table) -> list[Period]:
    return [Period(*row) for row in database.rows(select(table).order_by(table.c.first))]


def _extend(database: Database, table: Table, period: Period) -> None:
    if any(period.first in known and period.last in known for known in _read(database, table)):
        return
    with database.transaction() as connection:
        periods = [period, *(Period(*row) for row in connection.execute(select(table)))]
        joined = stretches({day for each in periods for day in each})
        connection.execute(delete(table))
        connection.execute(insert(table), [{"first": each.first, "last": each.last} for each in joined])
