"""What operators look back on: runs, their reports, failed checks, takedowns, and the sources' volume."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from chronicle.checks import Outcome
from chronicle.records import Period
from chronicle.runs import journal
from chronicle.runs.journal import RUNS_SHOWN as RUNS_SHOWN
from chronicle.store import checks, runs, takedowns, volumes
from chronicle.store.requests import requested
from chronicle.store.runs import Job as Job
from chronicle.store.runs import Record as Record
from chronicle.store.runs import Report as Report
from chronicle.workspace import Workspace

TREND_DAYS = 90


@dataclass(frozen=True)
class Trends:
    days: Period
    articles: Mapping[str, Mapping[date, int]]
    """By source and day."""
    freshness: Mapping[date, float]
    """The hours from the end of each day to its editions."""
    seconds: Mapping[date, float]


def latest_runs(workspace: Workspace) -> Sequence[runs.Record]:
    return journal.latest(workspace)


def failed_runs(workspace: Workspace, records: Sequence[runs.Record]) -> list[tuple[runs.Record, list[str]]]:
    """The failures that still stand, each with its errors."""
    found = []
    for run in journal.failed(records):
        errors = [step.error for step in runs.steps(workspace.database, run.id) if step.error]
        found.append((run, list(dict.fromkeys(errors))))
    return found


def run_report(workspace: Workspace, run: str) -> tuple[runs.Record, Sequence[runs.Step], runs.Report] | None:
    database = workspace.database
    if not (record := runs.find(database, run)):
        return None
    return journal.as_it_stands(workspace, record), runs.steps(database, run), runs.report(database, run)


def open_failures(workspace: Workspace) -> list[Outcome]:
    return checks.open_failures(workspace.database)


def all_takedowns(workspace: Workspace) -> list[takedowns.Takedown]:
    return list(takedowns.read(workspace.database).values())


def trends(workspace: Workspace) -> Trends:
    database, periods = workspace.database, requested(workspace.database)
    last = periods[-1].last if periods else workspace.today()
    days, freshness, seconds = Period(last - timedelta(TREND_DAYS - 1), last), {}, {}
    # Newest first, so that a night that was run again shows as it first succeeded.
    for run in runs.latest(database, RUNS_SHOWN, "night"):
        if run.state == "succeeded" and run.period and run.finished:
            day = run.period.last
            ended = datetime.combine(day + timedelta(1), time(), workspace.settings.timezone)
            freshness[day] = max((datetime.fromisoformat(run.finished) - ended) / timedelta(hours=1), 0)
            seconds[day] = run.seconds
    return Trends(days, volumes.by_source(database, days), freshness, seconds)
