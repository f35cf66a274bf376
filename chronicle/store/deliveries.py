"""What has been read: the news files, and where each polled source carries on from."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from sqlalchemy import Connection, delete, func, select

from chronicle.core.codecs import from_fields, stored, to_fields
from chronicle.core.records import SetAside
from chronicle.store.database import Database, upsert
from chronicle.store.tables import cursors, file_contents, files, polls, set_aside

POLLS_KEPT = timedelta(days=90)
"""How long a poll stays on record, unless it found a gap or was the last good one."""


@stored("cursor resting_until")
@dataclass(frozen=True)
class Bookmark:
    cursor: Mapping[str, Any] = field(default_factory=dict)
    resting_until: str = ""
    """When its server said to come back."""


@stored("source polled records added gap error")
@dataclass(frozen=True)
class Polled:
    source: str
    polled: str
    records: int = 0
    added: int = 0
    gap: bool = False
    error: str | None = None


def file_signatures(database: Database) -> dict[str, str]:
    return dict(database.rows(select(files.c.path, files.c.signature)))


def read_digests(database: Database, path: str) -> list[int]:
    """Of a file's records at its last reading."""
    found = database.rows(select(file_contents.c.digests).where(file_contents.c.path == path))
    return list(np.frombuffer(b64decode(found[0][0]), "<i8").tolist()) if found else []


def write_digests(connection: Connection, path: str, digests: Sequence[int]) -> None:
    packed = b64encode(np.array(digests, "<i8").tobytes()).decode()
    upsert(connection, file_contents, [{"path": path, "digests": packed}])


def clear_set_aside(connection: Connection, path: str) -> None:
    connection.execute(delete(set_aside).where(set_aside.c.path == path))


def add_set_aside(connection: Connection, path: str, records: Sequence[SetAside]) -> None:
    rows = [{"path": path, "row": r.row, "reason": r.reason} for r in records]
    upsert(connection, set_aside, rows)


def record_file(
    connection: Connection, path: str, signature: str, held: Sequence[int], fault: str | None
) -> None:
    upsert(connection, files, [{"path": path, "signature": signature, "records": len(held), "error": fault}])
    write_digests(connection, path, held)


def timestamp(moment: datetime) -> str:
    """Sorts as time does, and tells apart two polls in one second."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")


def read_bookmark(database: Database, source: str) -> Bookmark:
    found = database.rows(select(cursors.c.state).where(cursors.c.source == source))
    return from_fields(Bookmark, found[0].state) if found else Bookmark()


def write_bookmark(connection: Connection, source: str, place: Bookmark) -> None:
    upsert(connection, cursors, [{"source": source, "state": to_fields(place)}])


def add_polled_set_aside(connection: Connection, source: str, records: Sequence[SetAside]) -> None:
    """A source has no rows, so its unusable records are numbered as they come."""
    if records:
        last = connection.scalar(select(func.max(set_aside.c.row)).where(set_aside.c.path == source)) or 0
        rows = [
            {"path": source, "row": row, "reason": each.reason} for row, each in enumerate(records, last + 1)
        ]
        upsert(connection, set_aside, rows)


def record_poll(connection: Connection, poll: Polled) -> None:
    upsert(connection, polls, [to_fields(poll)])
    c = polls.c
    own = c.source == poll.source
    expired = c.polled < timestamp(datetime.fromisoformat(poll.polled) - POLLS_KEPT)
    last_good = connection.scalar(select(func.max(c.polled)).where(own, c.error.is_(None))) or ""
    connection.execute(delete(polls).where(own, expired, ~c.gap, c.polled != last_good))


def poll_history(database: Database, source: str) -> list[Polled]:
    """The oldest first."""
    query = select(polls).where(polls.c.source == source).order_by(polls.c.polled)
    return [from_fields(Polled, row._asdict()) for row in database.rows(query)]
