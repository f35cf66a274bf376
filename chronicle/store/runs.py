"""The journal's tables: runs, their steps and events, and the alerts that were sent."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

from sqlalchemy import ColumnElement, delete, func, select, update

from chronicle.core.codecs import stored, to_fields, to_plain
from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import REMOVED, Period
from chronicle.store.database import Database, upsert
from chronicle.store.tables import alerts, run_events, run_steps, runs

JobKind = Literal["night", "backfill", "dry run", "maintenance", "refit", "poll", "watch"]
"""The last two keep no journal: only Airflow knows their runs."""
EventKind = Literal["articles", "days", "unusable", "check", "trace", "usage", "edition"]


@dataclass(frozen=True)
class Run:
    id: str
    job: JobKind
    period: Period | None
    started: str
    finished: str | None = None
    state: Literal["queued", "running", "succeeded", "failed"] = "running"
    seconds: float = 0
    """Spent in its steps. Waiting between them does not count."""


@stored("task started seconds error")
@dataclass(frozen=True)
class Step:
    task: str
    started: str
    seconds: float | None = None
    """None while it runs, or if it was killed."""
    error: str | None = None


def write(database: Database, record: Run) -> None:
    """Its report stays as it is."""
    first, last = (record.period.first, record.period.last) if record.period else (None, None)
    row: dict[str, object] = {
        "id": record.id,
        "job": record.job,
        "first": first,
        "last": last,
        "state": record.state,
    }
    row |= {"started": record.started, "finished": record.finished, "seconds": record.seconds}
    with database.transaction() as connection:
        report = connection.scalar(select(runs.c.report).where(runs.c.id == record.id))
        upsert(connection, runs, [row | {"report": report or {}}])


def find(database: Database, run: str) -> Run | None:
    return next(iter(_records(database, 1, runs.c.id == run)), None)


def latest(database: Database, limit: int, job: JobKind | None = None) -> list[Run]:
    """Newest first."""
    return _records(database, limit, *([runs.c.job == job] if job else []))


def started_before(database: Database, moment: str) -> list[str]:
    return [run for (run,) in database.rows(select(runs.c.id).where(runs.c.started < moment))]


def read_report(database: Database, run: str) -> object:
    return database.rows(select(runs.c.report).where(runs.c.id == run))[0][0]


def write_report(database: Database, run: str, report: object) -> None:
    with database.transaction() as connection:
        connection.execute(update(runs).where(runs.c.id == run).values(report=report))


def write_step(database: Database, run: str, step: Step) -> None:
    with database.transaction() as connection:
        upsert(connection, run_steps, [to_fields(step) | {"run": run}])


def steps(database: Database, run: str) -> list[Step]:
    c = run_steps.c
    query = select(c.task, c.started, c.seconds, c.error).where(c.run == run).order_by(c.started, c.task)
    return [Step(*row) for row in database.rows(query)]


def note_event(database: Database, run: str, kind: EventKind, detail: object, key: str | None = None) -> None:
    """One with the same key replaces it. Work outside a run is not noted."""
    if run:
        plain = to_plain(detail)
        row = {"run": run, "kind": kind, "key": fingerprint(plain) if key is None else key, "detail": plain}
        with database.transaction() as connection:
            upsert(connection, run_events, [row])


def read_events(database: Database, run: str, kind: EventKind) -> list[Any]:
    c = run_events.c
    query = select(c.detail).where(c.run == run, c.kind == kind).order_by(c.key)
    return [detail for (detail,) in database.rows(query)]


def changed_anything(database: Database, run: str) -> bool:
    c = run_events.c
    return bool(database.rows(select(c.kind).where(c.run == run, c.kind != "check").limit(1)))


def forget(database: Database, run: str) -> None:
    with database.transaction() as connection:
        connection.execute(delete(run_events).where(run_events.c.run == run))
        connection.execute(delete(run_steps).where(run_steps.c.run == run))
        connection.execute(delete(runs).where(runs.c.id == run))


def redact(database: Database, lines: Collection[str]) -> None:
    """Take some entries' lines out of the reports and the errors."""
    with database.transaction() as connection:
        for run, found in connection.execute(select(runs.c.id, runs.c.report)).all():
            if (clean := _redacted(found, lines)) != found:
                connection.execute(update(runs).where(runs.c.id == run).values(report=clean))
        for line in lines:
            connection.execute(update(run_steps).values(error=func.replace(run_steps.c.error, line, REMOVED)))


def sent_alerts(database: Database) -> set[str]:
    return {key for (key,) in database.rows(select(alerts.c.key))}


def mark_sent(database: Database, keys: Iterable[str], now: str) -> None:
    with database.transaction() as connection:
        upsert(connection, alerts, [{"key": key, "sent": now} for key in keys])


def _records(database: Database, limit: int, *conditions: ColumnElement[bool]) -> list[Run]:
    query = select(*(column for column in runs.c if column.name != "report")).where(*conditions)
    return [
        Run(r.id, r.job, r.first and Period(r.first, r.last), r.started, r.finished, r.state, r.seconds)
        for r in database.rows(query.order_by(runs.c.started.desc(), runs.c.id.desc()).limit(limit))
    ]


def _redacted(value: object, lines: Collection[str]) -> object:
    if isinstance(value, dict):
        return {key: _redacted(each, lines) for key, each in value.items()}
    if isinstance(value, list):
        return [_redacted(each, lines) for each in value]
    if isinstance(value, str):
        return reduce(lambda text, line: text.replace(line, REMOVED), lines, value)
    return value
