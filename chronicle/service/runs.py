"""How the runs have gone: their records and reports, what needs an operator, and the trends.

A scheduler's own records set the journal's right, since no task can note that it never began or was killed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from chronicle.core.records import Period
from chronicle.pipeline import alerts, journal
from chronicle.pipeline.alerts import Alert
from chronicle.pipeline.journal import RUNS_SHOWN, RunReport
from chronicle.pipeline.stages.collect import SourceStatus, polled_sources
from chronicle.pipeline.workspace import Workspace
from chronicle.store import census, checks, runs
from chronicle.store.checks import Outcome
from chronicle.store.progress import requested
from chronicle.store.runs import Run as Run
from chronicle.store.runs import Step

TREND_DAYS = 90


class RunDetails(NamedTuple):
    run: Run
    steps: Sequence[Step]
    polled: Sequence[SourceStatus]
    """The sources, as they stood when it ended."""
    report: RunReport


@dataclass(frozen=True)
class Health:
    failed_runs: Sequence[tuple[Run, list[str]]]
    failed_checks: Sequence[Outcome]
    alerts: Sequence[Alert]
    polled: Sequence[SourceStatus]


@dataclass(frozen=True)
class Trends:
    days: Period
    articles: Mapping[str, Mapping[date, int]]
    """By source and day."""
    freshness: Mapping[date, float]
    """The hours from the end of each day to its editions."""
    seconds: Mapping[date, float]


def latest_runs(workspace: Workspace, scheduled: Sequence[Run] = ()) -> list[Run]:
    """Newest first. `scheduled` are the scheduler's records."""
    found = {run.id: run for run in journal.latest(workspace)}
    found |= {theirs.id: _set_right(found.get(theirs.id), theirs) for theirs in scheduled}
    return sorted(found.values(), key=lambda each: each.started, reverse=True)[:RUNS_SHOWN]


def run_details(workspace: Workspace, run_id: str, scheduled: Run | None = None) -> RunDetails | None:
    """A run that keeps no journal, or has not begun it, has only the scheduler's record."""
    database = workspace.database
    ours = (found := runs.find(database, run_id)) and journal.as_it_stands(workspace, found)
    if not (run := _set_right(ours, scheduled) if scheduled else ours):
        return None
    report = journal.report(workspace, run_id) if ours else RunReport()
    return RunDetails(run, runs.steps(database, run_id), polled_sources(workspace, run.finished), report)


def health(workspace: Workspace, records: Sequence[Run]) -> Health:
    failed_checks = checks.open_failures(workspace.database)
    return Health(
        failed_runs(workspace, records), failed_checks, alerts.current(workspace), polled_sources(workspace)
    )


def failed_runs(workspace: Workspace, records: Sequence[Run]) -> list[tuple[Run, list[str]]]:
    """The failures that still stand, each with its errors."""
    found = []
    for run in journal.failed(records):
        errors = [step.error for step in runs.steps(workspace.database, run.id) if step.error]
        found.append((run, list(dict.fromkeys(errors))))
    return found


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
    return Trends(days, census.articles_by_source(database, days), freshness, seconds)


def _set_right(ours: Run | None, theirs: Run) -> Run:
    return replace(ours, state=theirs.state, finished=theirs.finished) if ours else theirs
