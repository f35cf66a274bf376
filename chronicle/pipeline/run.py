"""A night, and the stages that depend on what a run is for or that end in a check."""

import logging
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from chronicle.core.errors import CheckFailedError, WorkspaceError
from chronicle.core.records import Period
from chronicle.pipeline import journal, runner, table
from chronicle.pipeline.checks.gates import check_articles, check_labels, check_model
from chronicle.pipeline.readings import require_reader
from chronicle.pipeline.runner import UPKEEP, Job, Runner
from chronicle.pipeline.scope import ALWAYS, LOOK_AHEAD_DAYS, night_period, reach, windows_of
from chronicle.pipeline.stages import closed_years, sample, snapshots
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.stages.label import label
from chronicle.pipeline.stages.publish import publish
from chronicle.pipeline.stages.rank import lease_name, rank
from chronicle.pipeline.stages.stories import update_stories
from chronicle.pipeline.stages.subedit import subedit
from chronicle.pipeline.workspace import Workspace
from chronicle.store import progress
from chronicle.store.database import advance
from chronicle.store.progress import lease

log = logging.getLogger(__name__)


def news_day(workspace: Workspace, day: date | None = None) -> date:
    """By default yesterday, in the workspace's time zone."""
    day = day or workspace.today() - timedelta(1)
    if day > workspace.today():
        raise WorkspaceError(f"{day} is in the future. Ask for {workspace.today()} or earlier.")
    return day


def night(workspace: Workspace, day: date | None = None) -> None:
    job = Job("night", night_period(workspace, news_day(workspace, day)))
    with journal.command(workspace, job.kind, job.period):
        Runner(workspace, job).run(table.STAGES).raise_failures()


def read_files(workspace: Workspace, period: Period | None = None) -> None:
    """An archive among the sources is asked for `period`."""
    if not workspace.chronicles():
        raise WorkspaceError(f"There is no reference chronicle. Put one in {workspace.root / 'references'}.")
    ingest(workspace, period)


def take_in(workspace: Workspace) -> None:
    require_reader(workspace)
    read_files(workspace)


def tokenise(workspace: Workspace, job: Job, part: Period = ALWAYS) -> None:
    """A night's days are not admitted yet."""
    analyse(workspace, job.days.last if job.kind == "night" else date.min, part)


def admit(workspace: Workspace, job: Job) -> None:
    """A backfill's days are admitted later, with their events."""
    if job.kind == "night":
        check_articles(workspace, Period(job.days.last, job.days.last), is_night=True)
        progress.admit(workspace.database, reach(workspace, night_period(workspace, job.days.last)))
    else:
        for window in windows_of(workspace, job.days):
            check_window(workspace, job.days, window)


def check_window(workspace: Workspace, period: Period, window: Period) -> None:
    if any(day in period and day in window for day in progress.days_done(workspace.database, "analyse")):
        check_articles(workspace, period.within(window), is_night=False)


def find_labels(workspace: Workspace, name: str) -> None:
    label(workspace, name)
    if not workspace.is_query(name):
        check_labels(workspace, name)


def update_model(workspace: Workspace, period: Period) -> None:
    """Do all that is pending up to the event model, and check that."""
    for stage in table.LOADING:
        if "label" in stage.after and (supervisor := sample.supervising_chronicle(workspace)):
            label(workspace, supervisor)
        if not stage.is_check:
            runner.run(workspace, stage.name)
    approve_model(workspace, period)


def approve_model(workspace: Workspace, period: Period) -> None:
    """Check the model on a period. If it passes, editions are ranked on it from now on."""
    database = workspace.database
    while True:  # Another run may bring more news at any moment.
        version = sample.sample(workspace)
        with lease(database, sample.STAGE):
            if sample.pending(workspace) or database.head(snapshots.HEAD) != version:
                continue
            try:
                check_model(workspace, version, period)
            except CheckFailedError:
                if sample.pending(workspace):
                    continue
                raise
            if (parent := database.head(snapshots.CHECKED)) != version:
                with database.transaction() as connection:
                    advance(connection, snapshots.CHECKED, parent, version)
            return


def approve_night(workspace: Workspace, job: Job) -> None:
    approve_model(workspace, Period(day := job.days.last, day))
    request_editions(workspace, night_period(workspace, day), keep_last=True)


def request_editions(
    workspace: Workspace, period: Period, names: Iterable[str] = (), *, keep_last: bool = False
) -> None:
    """A year without any news gets no edition, unless it is the last and `keep_last` is set."""
    with_news = {day.year for day in progress.days_done(workspace.database, "analyse") if day in period}
    for year in sorted(with_news | ({period.last.year} if keep_last else set())):
        part = Period(max(period.first, date(year, 1, 1)), min(period.last, date(year, 12, 31)))
        progress.request(workspace.database, part, tuple(names))


def request_backfill(workspace: Workspace, period: Period, names: Sequence[str]) -> None:
    """A backfill is how one asks for a closed year to be written again."""
    request_editions(workspace, period, names)
    closed_years.reopen(workspace, names or workspace.chronicles(), progress.years_of(period))


def draft(workspace: Workspace, name: str, job: Job = UPKEEP) -> None:
    """Rank on the latest checked model, so that a slow run never undoes what a later one did."""
    database, ranked = workspace.database, None
    if job.kind in ("night", "backfill"):  # Nothing else spends tokens, or waits for a service.
        subedit(workspace, name)
    with lease(database, lease_name(name)):
        while ranked != (now := (progress.requested(database), database.head(snapshots.CHECKED))):
            label(workspace, name)
            rank(workspace, name, update_stories(workspace))
            ranked = now


def publish_drafts(workspace: Workspace, name: str, job: Job = UPKEEP) -> None:
    """A backfill publishes only its own years, and one that may take late facts from it."""
    is_backfill = job.kind == "backfill"
    publish(workspace, name, progress.years_of(job.days.widened(LOOK_AHEAD_DAYS, 0)) if is_backfill else None)


def write_chronicles(workspace: Workspace, names: Sequence[str] = ()) -> None:
    try_chronicles(workspace, names).raise_failures()


def try_chronicles(workspace: Workspace, names: Sequence[str] = ()) -> Runner:
    """Do all that follows from the checked model."""
    return Runner(workspace, Job(names=names)).run([*table.WRITING, *table.OF_CHRONICLES])
