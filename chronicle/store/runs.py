"""The journal's tables: runs, their steps and events, and the alerts that were sent."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from sqlalchemy import ColumnElement, delete, func, select, update

from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import REMOVED, Period
from chronicle.method.subediting import Usage
from chronicle.pipeline.checks import Outcome
from chronicle.store.census import SourceCensus
from chronicle.store.database import Database, upsert
from chronicle.store.tables import alerts, deeds, run_steps, runs

JobKind = Literal["night", "backfill", "dry run", "maintenance", "refit", "poll", "watch"]
"""The last two keep no journal: only Airflow knows their runs."""


@dataclass(frozen=True)
class Step:
    task: str
    started: str
    seconds: float | None = None
    """None while it runs, or if it was killed."""
    error: str | None = None


@dataclass(frozen=True)
class LabelCounts:
    name: str
    examples: int
    examples_found: int
    positives: int
    negatives: int


@dataclass(frozen=True)
class NewEdition:
    """A new edition, against the one before it."""

    name: str
    year: int
    number: int
    as_of: date
    entries: int
    added: list[str]
    removed: list[str]
    reworded: list[str]


@dataclass(frozen=True)
class Findings:
    sources: list[SourceCensus]
    unusable: list[tuple[str, str, int]]
    checks: list[Outcome]
    labels: list[LabelCounts]
    trace: list[float]
    changes: list[NewEdition]
    usages: list[Usage] = field(default_factory=list)


@dataclass(frozen=True)
class RunReport:
    notes: list[str] = field(default_factory=list)
    work: float = 0
    """What a backfill had to do, by which the next one's time is estimated."""
    findings: Findings | None = None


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


_REPORT = TypeAdapter(RunReport)


def write(database: Database, record: Run, report: RunReport) -> None:
    first, last = (record.period.first, record.period.last) if record.period else (None, None)
    row = {name: value for name, value in vars(record).items() if name != "period"}
    row |= {"first": first, "last": last, "report": _REPORT.dump_python(report, mode="json")}
    with database.transaction() as connection:
        upsert(connection, runs, [row])


def find(database: Database, run: str) -> Run | None:
    return next(iter(_records(database, 1, runs.c.id == run)), None)


def latest(database: Database, limit: int, job: JobKind | None = None) -> list[Run]:
    """Newest first."""
    return _records(database, limit, *([runs.c.job == job] if job else []))


def report(database: Database, run: str) -> RunReport:
    return _REPORT.validate_python(database.rows(select(runs.c.report).where(runs.c.id == run))[0][0])


def write_step(database: Database, run: str, step: Step) -> None:
    with database.transaction() as connection:
        upsert(connection, run_steps, [vars(step) | {"run": run}])


def steps(database: Database, run: str) -> list[Step]:
    c = run_steps.c
    query = select(c.task, c.started, c.seconds, c.error).where(c.run == run).order_by(c.started, c.task)
    return [Step(*row) for row in database.rows(query)]


def forget(database: Database, run: str) -> None:
    with database.transaction() as connection:
        connection.execute(delete(deeds).where(deeds.c.run == run))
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


def _redacted(value: object, lines: Collection[str]) -> object:
    if isinstance(value, dict):
        return {key: _redacted(each, lines) for key, each in value.items()}
    if isinstance(value, list):
        return [_redacted(each, lines) for each in value]
    return (
        reduce(lambda text, line: text.replace(line, REMOVED), lines, value)
        if isinstance(value, str)
        else value
    )


def started_before(database: Database, moment: str) -> list[str]:
    return [run for (run,) in database.rows(select(runs.c.id).where(runs.c.started < moment))]


def _records(database: Database, limit: int, *conditions: ColumnElement[bool]) -> list[Run]:
    query = select(*(column for column in runs.c if column.name != "report")).where(*conditions)
    return [
        Run(r.id, r.job, r.first and Period(r.first, r.last), r.started, r.finished, r.state, r.seconds)
        for r in database.rows(query.order_by(runs.c.started.desc(), runs.c.id.desc()).limit(limit))
    ]


EventKind = Literal["articles", "days", "unusable", "check", "trace", "usage", "edition"]


def note_event(database: Database, run: str, kind: EventKind, detail: object, key: str | None = None) -> None:
    """One with the same key replaces it. Work outside a run is not noted."""
    if run:
        plain = to_jsonable_python(detail)
        row = {"run": run, "kind": kind, "key": fingerprint(plain) if key is None else key, "detail": plain}
        with database.transaction() as connection:
            upsert(connection, deeds, [row])


def read_events(database: Database, run: str, kind: EventKind) -> list[Any]:
    query = select(deeds.c.detail).where(deeds.c.run == run, deeds.c.kind == kind).order_by(deeds.c.key)
    return [detail for (detail,) in database.rows(query)]


def changed_anything(database: Database, run: str) -> bool:
    return bool(
        database.rows(select(deeds.c.kind).where(deeds.c.run == run, deeds.c.kind != "check").limit(1))
    )


def sent_alerts(database: Database) -> set[str]:
    return {key for (key,) in database.rows(select(alerts.c.key))}


def mark_sent(database: Database, keys: Iterable[str], now: str) -> None:
    with database.transaction() as connection:
        upsert(connection, alerts, [{"key": key, "sent": now} for key in keys])
