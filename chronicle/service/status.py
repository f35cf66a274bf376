"""Where a workspace stands: what is published, stale or failing, and what an upgrade would do."""

import re
from dataclasses import dataclass
from datetime import date

from chronicle.core.errors import InputError
from chronicle.core.periods import block_named
from chronicle.core.records import Citation, Edition, SetAside
from chronicle.core.text import counted
from chronicle.inputs.formats import NO_DATE
from chronicle.method.embeddings.focus import focus_time
from chronicle.method.labels import Labels
from chronicle.pipeline import alerts, runner, table
from chronicle.pipeline.runner import stage_settings
from chronicle.pipeline.scope import scope
from chronicle.pipeline.stages import analyse, closed_years, events, label, sample
from chronicle.pipeline.stages.collect import unread_sources
from chronicle.pipeline.stages.events import open_index
from chronicle.pipeline.workspace import Workspace
from chronicle.service.runs import failed_runs, latest_runs
from chronicle.store import census, checks, chronicles, editions, progress, tables, takedowns
from chronicle.store.census import Census
from chronicle.store.checks import Outcome
from chronicle.store.editions import read_edition
from chronicle.store.opening import way_back
from chronicle.store.progress import requested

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
