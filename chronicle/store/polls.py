"""Polled sources: where each carries on from, and how its polls went."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, func, select

from chronicle.records import SetAside
from chronicle.store.database import Database, upsert
from chronicle.store.tables import cursors, polls, set_aside

KEPT = timedelta(days=90)
"""How long a poll stays on record, unless it found a gap or was the last good one."""


@dataclass(frozen=True)
class Place:
    cursor: Mapping[str, Any] = field(default_factory=dict)
    resting_until: str = ""
    """When its server said to come back."""


@dataclass(frozen=True)
class Polled:
    source: str
    polled: str
    records: int = 0
    added: int = 0
    gap: bool = False
    error: str | None = None


def timestamp(moment: datetime) -> str:
    """Sorts as time does, and tells apart two polls in one second."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


def read_place(database: Database, source: str) -> Place:
    found = database.rows(select(cursors.c.state).where(cursors.c.source == source))
    return Place(**found[0].state) if found else Place()


def write_place(connection: Connection, source: str, place: Place) -> None:
    upsert(connection, cursors, [{"source": source, "state": asdict(place)}])


def add_set_aside(connection: Connection, source: str, records: Sequence[SetAside]) -> None:
    """A source has no rows, so its unusable records are numbered as they come."""
    if records:
        last = connection.scalar(select(func.max(set_aside.c.row)).where(set_aside.c.path == source)) or 0
        rows = [
            {"path": source, "row": row, "reason": each.reason} for row, each in enumerate(records, last + 1)
        ]
        upsert(connection, set_aside, rows)


def record(connection: Connection, poll: Polled) -> None:
    upsert(connection, polls, [asdict(poll)])
    c = polls.c
    expired, own = c.polled < timestamp(datetime.fromisoformat(poll.polled) - KEPT), c.source == poll.source
    last_good = connection.scalar(select(func.max(c.polled)).where(own, c.error.is_(None))) or ""
    connection.execute(delete(polls).where(own, expired, ~c.gap, c.polled != last_good))


def history(database: Database, source: str) -> list[Polled]:
    """The oldest first."""
    query = select(polls).where(polls.c.source == source).order_by(polls.c.polled)
    return [Polled(**row._asdict()) for row in database.rows(query)]
