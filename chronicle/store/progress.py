"""Which work is done, which is asked for, and which is under way.

Work is pending wherever its inputs differ from those last recorded. A run first admits its days, which lets
the stages work on them. Only once they are in a checked model does it request their editions, so no run
publishes days that another is still loading.
"""

import logging
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from itertools import chain, product
from threading import Event, Thread
from uuid import uuid4

from sqlalchemy import Connection, Table, delete, func, insert, select, update

from chronicle.core.errors import ChronicleError
from chronicle.core.periods import Calendar, stretches
from chronicle.core.records import Period
from chronicle.store import tables
from chronicle.store.database import Database, upsert
from chronicle.store.tables import admissions, leases, progress, requests

ALL = ""
"""In place of a chronicle's name."""
log = logging.getLogger(__name__)
LEASE_SECONDS = 30.0


def done(database: Database, stage: str) -> dict[str, str]:
    query = select(progress.c.subject, progress.c.inputs).where(progress.c.stage == stage)
    return dict(database.rows(query.order_by(progress.c.subject)))


def of(database: Database, stage: str, subject: str) -> str | None:
    query = select(progress.c.inputs).where(progress.c.stage == stage, progress.c.subject == subject)
    return next((inputs for (inputs,) in database.rows(query)), None)


def days_done(database: Database, stage: str) -> dict[date, str]:
    return {date.fromisoformat(day): inputs for day, inputs in done(database, stage).items()}


def pending(database: Database, stage: str, wanted: Mapping[date, str]) -> dict[date, str]:
    recorded = days_done(database, stage)
    return {day: inputs for day, inputs in wanted.items() if recorded.get(day) != inputs}


def record(
    connection: Connection, stage: str, inputs: Mapping[date, str] | Mapping[str, str], settings: str = ""
) -> None:
    """Mark work as done, in the transaction that stores its result."""
    rows = [
        {"stage": stage, "subject": str(subject), "inputs": seen, "settings": settings}
        for subject, seen in inputs.items()
    ]
    upsert(connection, progress, rows)


def forget(connection: Connection, stage: str, subjects: Iterable[date | str] | None = None) -> None:
    chosen = [] if subjects is None else [progress.c.subject.in_(list(map(str, subjects)))]
    connection.execute(delete(progress).where(progress.c.stage == stage, *chosen))


def stages(connection: Connection) -> set[str]:
    return set(connection.scalars(select(progress.c.stage).distinct()))


def done_otherwise(database: Database, stage: str, settings: str) -> list[str]:
    """The subjects that were last done under other settings."""
    query = select(progress.c.subject).where(progress.c.stage == stage, progress.c.settings != settings)
    return [subject for (subject,) in database.rows(query.order_by(progress.c.subject))]


def settings_used(database: Database, stage: str) -> set[str]:
    query = select(progress.c.settings).where(progress.c.stage == stage).distinct()
    return {settings for (settings,) in database.rows(query)}


def admitted(database: Database) -> list[Period]:
    return _read_periods(database, admissions)


def admit(database: Database, period: Period) -> None:
    _extend(database, admissions, period)


def requested(database: Database) -> list[Period]:
    """Of any chronicle. In order, none touching another."""
    return _read_periods(database, requests)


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


@contextmanager
def lease(
    database: Database, name: str, seconds: float | None = None, *, is_brief: bool = False
) -> Iterator[None]:
    """Keep two runs from doing the same work. A holder renews its row, and a dead one is waited out.

    The wait for one that `is_brief` is not worth a warning.
    """
    holder, released, term = uuid4().hex, Event(), seconds or LEASE_SECONDS
    mine = (leases.c.name == name) & (leases.c.holder == holder)

    def acquire() -> bool:
        with database.transaction() as connection:
            expires = connection.scalar(select(leases.c.expires).where(leases.c.name == name))
            if expires and expires > time.time():
                return False
            upsert(connection, leases, [{"name": name, "holder": holder, "expires": time.time() + term}])
            return True

    def renew() -> None:
        while not released.wait(term / 3):
            # A missed renewal is survivable: commits check their parent whoever holds the lease.
            with suppress(ChronicleError), database.transaction() as connection:
                connection.execute(update(leases).where(mine).values(expires=time.time() + term))

    if not acquire():
        log.log(logging.DEBUG if is_brief else logging.WARNING, "Waiting for another run to finish %s.", name)
        while not acquire():
            time.sleep(term / (600 if is_brief else 60))
    renewer = Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        released.set()
        renewer.join()
        with suppress(ChronicleError), database.transaction() as connection:
            connection.execute(delete(leases).where(mine))


def reserve(database: Database, name: str, seconds: float) -> None:
    """Make a lease count as held for a while by nobody in particular. Zero seconds end that."""
    with database.transaction() as connection:
        upsert(connection, leases, [{"name": name, "holder": "", "expires": time.time() + seconds}])
        connection.execute(delete(leases).where(leases.c.holder == "", leases.c.expires <= time.time()))


def wait_out(database: Database) -> None:
    """Wait until all who hold a lease now have let it go. The caller holds none."""

    def holders() -> set[str]:
        live = select(leases.c.holder).where(leases.c.holder != "", leases.c.expires > time.time())
        return {holder for (holder,) in database.rows(live)}

    waiting = holders()
    while waiting := waiting & holders():
        time.sleep(0.1)


def any_held(database: Database, prefix: str) -> bool:
    named = leases.c.name.startswith(prefix, autoescape=True)
    return bool(database.rows(select(leases.c.name).where(named, leases.c.expires > time.time())))


def _read_periods(database: Database, table: Table) -> list[Period]:
    return [Period(*row) for row in database.rows(select(table).order_by(table.c.first))]


def _extend(database: Database, table: Table, period: Period) -> None:
    if any(period.first in known and period.last in known for known in _read_periods(database, table)):
        return
    with database.transaction() as connection:
        periods = [period, *(Period(*row) for row in connection.execute(select(table)))]
        joined = stretches({day for each in periods for day in each})
        connection.execute(delete(table))
        connection.execute(insert(table), [{"first": each.first, "last": each.last} for each in joined])
