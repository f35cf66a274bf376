"""Where a workspace stands, and how its runs went.

A scheduler's own records set the journal's right, since no task can note that it never began or was killed.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from chronicle.core.errors import InputError
from chronicle.core.periods import block_named
from chronicle.core.records import Citation, Edition, Period, SetAside
from chronicle.core.text import counted
from chronicle.inputs.formats import NO_DATE
from chronicle.method.embeddings.focus import focus_time
from chronicle.method.labels import Labels
from chronicle.pipeline import alerts, journal, runner, table
from chronicle.pipeline.alerts import Alert
from chronicle.pipeline.journal import RUNS_SHOWN, LanguageCount, RunReport
from chronicle.pipeline.runner import stage_settings
from chronicle.pipeline.scope import scope
from chronicle.pipeline.stages import analyse, closed_years, events, label, sample
from chronicle.pipeline.stages.collect import SourceStatus, polled_sources, unread_sources
from chronicle.pipeline.stages.events import open_index
from chronicle.pipeline.workspace import Workspace
from chronicle.store import census, checks, chronicles, editions, progress, runs, tables, takedowns
from chronicle.store.census import Census
from chronicle.store.checks import Outcome
from chronicle.store.editions import read_edition
from chronicle.store.opening import way_back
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


SHOWN, MIN_CERTAINTY = 3, 0.5
"""For a suggested date: how many articles support it, and how sure it must be."""


@dataclass(frozen=True)
class ChronicleStatus:
    name: str
    edition: Edition | None
    """The current edition of the latest year."""
    examples: int
    examples_found: int | None
    """How many of the reference's entries found articles, if its labels are current."""
    problems: tuple[str, ...]


@dataclass(frozen=True)
class Status:
    as_of: date | None
    articles: Census
    languages: tuple[LanguageCount, ...]
    stale: tuple[str, ...]
    """What the next run will redo, and why."""
    chronicles: tuple[ChronicleStatus, ...]
    failed_checks: tuple[Outcome, ...]
    accepted_checks: tuple[str, ...]
    silent_sources: tuple[str, ...]
    failing_sources: tuple[str, ...]
    failed_runs: tuple[str, ...]


@dataclass(frozen=True)
class Upgrade:
    migrations: tuple[str, ...]
    """Empty if the store is current."""
    way_back: str | None
    """The backup that is made first."""
    redone: tuple[str, ...]
    """The stages that the next run works through again."""
    kept: tuple[str, ...]
    """The closed years that stay as they are."""


@dataclass(frozen=True)
class Suggestion:
    date: date
    articles: tuple[Citation, ...]


def status(workspace: Workspace) -> Status:
    database = workspace.database
    periods = requested(database)
    return Status(
        as_of=periods[-1].last if periods else None,
        articles=census.take_census(database),
        languages=tuple(journal.language_counts(census.languages(database))),
        stale=tuple(stale_work(workspace)),
        chronicles=tuple(
            _chronicle(workspace, name) for name in [*workspace.chronicles(), *_orphans(workspace)]
        ),
        failed_checks=tuple(checks.open_failures(database)),
        accepted_checks=tuple(checks.accepted(database)),
        silent_sources=tuple(alert.title for alert in alerts.silent_sources(workspace)),
        failing_sources=tuple(unread_sources(workspace)),
        failed_runs=tuple(
            f"The {run.job} begun at {run.started}: {' '.join(errors) or 'It was killed. Run it again.'}"
            for run, errors in failed_runs(workspace, latest_runs(workspace))
        ),
    )


def plan_upgrade(workspace: Workspace) -> Upgrade:
    """The store may be of any earlier format."""
    from chronicle.store.migrations import revisions  # Alembic is slow to import.

    steps = revisions(found := workspace.database.format(), tables.FORMAT)
    with workspace.database.as_if_migrated():
        return Upgrade(
            tuple(f"Format {step.revision}: {step.doc}" for step in steps),
            str(way_back(workspace.root, found)) if steps else None,
            tuple(line.partition(":")[0] for line in stale_work(workspace)),
            tuple(f"{n} {year}" for n in workspace.chronicles() for year in closed_years.kept(workspace, n)),
        )


def stale_work(workspace: Workspace) -> list[str]:
    days, names = scope(workspace), workspace.chronicles()
    kept = {editions.draft_head(name, year) for name in names for year in closed_years.kept(workspace, name)}

    def is_wanted(stage: str, subject: str) -> bool:
        """No run redoes the work for a deferred day, a closed year or a removed chronicle."""
        if table.BY_NAME[stage].unit == "chronicle":
            return subject not in kept and any(f" {subject}".endswith(f" {name}") for name in names)
        if table.BY_NAME[stage].unit == "month":
            return any(day in days for day in block_named(subject))
        return not re.fullmatch(r"\d+-\d+-\d+", subject) or date.fromisoformat(subject) in days

    stale = [
        f"{stage}: its settings have changed, or Chronicle has"
        for stage, settings in stage_settings(workspace.settings).items()
        if stage != "ingest"  # The files' own signatures have its version.
        and any(
            is_wanted(stage, each) for each in progress.done_otherwise(workspace.database, stage, settings)
        )
    ]
    if takedowns.unfinished(workspace.database):
        stale.append("forget: a takedown is unfinished; `chronicle maintain` finishes it")
    if stale:
        return stale
    if todo := analyse.pending(workspace, days):
        return [f"analyse: {len(todo)} days have new articles"]
    if not sample.supervising_chronicle(workspace) and (todo := sample.pending(workspace)):
        return [f"sample: {len(todo)} days are not in the event model yet"]
    return [
        f"{stage.name}: {counted(len(months), 'month')} to do"
        for stage in table.STAGES
        if stage.unit == "month" and (months := runner.pending_months(workspace, stage.name))
    ]


def suggest_date(workspace: Workspace, text: str) -> Suggestion | None:
    """The day on which the news says this happened, unless it is unsure."""
    if index := open_index(workspace):
        for focus in focus_time(index, text, 1):
            if focus.day and focus.certainty >= MIN_CERTAINTY:
                cited = events.cite(workspace.database, index.reports, focus.rows[:SHOWN])
                return Suggestion(focus.day, tuple(cited))
    return None


def _orphans(workspace: Workspace) -> list[str]:
    """The published chronicles whose reference has gone without a word."""
    known = {*workspace.chronicles(), *chronicles.read_former_names(workspace.database)}
    return [name for name in editions.names(workspace.database) if name not in known]


def _chronicle(workspace: Workspace, name: str) -> ChronicleStatus:
    current = editions.current(workspace.database, name)
    edition = read_edition(workspace.objects, current[max(current)].version) if current else None
    if name not in workspace.chronicles():
        problem = "its reference has gone; put it back, or use `chronicle rename` or `chronicle retire`"
        return ChronicleStatus(name, edition, 0, None, (problem,))
    try:
        reference = workspace.reference(name)
    except InputError as error:
        return ChronicleStatus(name, edition, 0, None, (str(error),))
    problems = [_set_aside(workspace, row) for row in reference.set_aside]
    problems += [
        f"{year} is held after a rollback; `chronicle rollback --release` lets it go on"
        for year in sorted(editions.held(workspace.database, name))
    ]
    problems += [note for note, _ in closed_years.notes(workspace, name)]
    labels: Labels | None = None
    if label.is_current(workspace, name):
        labels = label.read_labels(workspace, name)
    elif edition:
        problems.append("its reference, or the news of that period, has changed since it was labelled")
    found = labels.examples_found if labels and not reference.query else None
    return ChronicleStatus(name, edition, len(reference.examples), found, tuple(problems))


def _set_aside(workspace: Workspace, row: SetAside) -> str:
    problem = f"row {row.row} of the reference was set aside: {row.reason}"
    suggestion = suggest_date(workspace, row.excerpt) if row.reason == NO_DATE else None
    return f"{problem}; the news suggests {suggestion.date}" if suggestion else problem
