"""The journal of runs: each one's steps, and its report."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, func, select, update

from chronicle.checks import Outcome
from chronicle.records import REMOVED, Period
from chronicle.store.database import Database, upsert
from chronicle.store.tables import deeds, run_steps, runs
from chronicle.store.volumes import SourceCensus
from chronicle.subediting.usage import Usage

Job = Literal["night", "backfill", "dry run", "maintenance", "refit", "poll", "watch"]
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
class Change:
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
    changes: list[Change]
    usages: list[Usage] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    notes: list[str] = field(default_factory=list)
    work: float = 0
    """What a backfill had to do, by which the next one's time is estimated."""
    findings: Findings | None = None


@dataclass(frozen=True)
class Record:
    id: str
    job: Job
    period: Period | None
    started: str
    finished: str | None = None
    state: Literal["queued", "running", "succeeded", "failed"] = "running"
    seconds: float = 0
    """Spent in its steps. Waiting between them does not count."""


_REPORT = TypeAdapter(Report)


def write(database: Database, record: Record, report: Report) -> None:
    first, last = (record.period.first, record.period.last) if record.period else (None, None)
    row = {name: value for name, value in vars(record).items() if name != "period"}
    row |= {"first": first, "last": last, "report": _REPORT.dump_python(report, mode="json")}
    with database.transaction() as connection:
        upsert(connection, runs, [row])


def find(database: Database, run: str) -> Record | None:
    return next(iter(_records(database, 1, runs.c.id == run)), None)


def latest(database: Database, limit: int, job: Job | None = None) -> list[Record]:
    """Newest first."""
    return _records(database, limit, *([runs.c.job == job] if job else []))


def report(database: Database, run: str) -> Report:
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


def _records(database: Database, limit: int, *conditions: ColumnElement[bool]) -> list[Record]:
    query = select(*(column for column in runs.c if column.name != "report")).where(*conditions)
    return [
        Record(r.id, r.job, r.first and Period(r.first, r.last), r.started, r.finished, r.state, r.seconds)
        for r in database.rows(query.order_by(runs.c.started.desc(), runs.c.id.desc()).limit(limit))
    ]
