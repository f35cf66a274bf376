"""A night: its day, and the stages in their order. The DAG runs the same steps."""

import logging
from collections.abc import Callable, Container, Iterable, Sequence
from datetime import date, timedelta
from functools import partial

from chronicle.core.errors import CheckFailedError, ChronicleError, WorkspaceError
from chronicle.core.records import Period
from chronicle.method.embeddings.sentences import EncoderError
from chronicle.pipeline import journal
from chronicle.pipeline.checks.gates import check_articles, check_labels, check_model
from chronicle.pipeline.scope import night_period, reach
from chronicle.pipeline.stages import closed_years, sample, snapshots
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.bursts import update_bursts
from chronicle.pipeline.stages.embed import embed
from chronicle.pipeline.stages.encode import encode
from chronicle.pipeline.stages.index import update_index
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.stages.label import label
from chronicle.pipeline.stages.pools import require_reader
from chronicle.pipeline.stages.publish import publish
from chronicle.pipeline.stages.rank import lease_name, rank
from chronicle.pipeline.stages.stories import Manifest, update_stories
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
    day = news_day(workspace, day)
    with journal.command(workspace, "night", night_period(workspace, day)):
        take_in(workspace, day)
        admit(workspace, day)
        update_bursts(workspace)
        update_index(workspace)
        chronicles = Chronicles(workspace)
        chronicles.each("Labelling", find_labels)
        approve_night(workspace, day)
        embed(workspace)
        make_stories(workspace)
        chronicles.write(asking=True)
        chronicles.raise_failures()


def read_files(workspace: Workspace, period: Period | None = None) -> None:
    """An archive among the sources is asked for `period`."""
    if not workspace.chronicles():
        raise WorkspaceError(f"There is no reference chronicle. Put one in {workspace.root / 'references'}.")
    ingest(workspace, period)


def take_in(workspace: Workspace, day: date) -> None:
    require_reader(workspace)
    read_files(workspace)
    analyse(workspace, day)


def admit(workspace: Workspace, day: date) -> None:
    """Check the day's articles. Only if they pass may the later stages work on it."""
    check_articles(workspace, Period(day, day), is_night=True)
    progress.admit(workspace.database, reach(workspace, night_period(workspace, day)))


def find_labels(workspace: Workspace, name: str) -> None:
    label(workspace, name)
    if not workspace.is_query(name):
        check_labels(workspace, name)


def update_model(workspace: Workspace, period: Period) -> None:
    """Do all that is pending up to the event model, and check that."""
    analyse(workspace, date.min)
    update_bursts(workspace)
    update_index(workspace)
    if supervisor := sample.supervising_chronicle(workspace):
        label(workspace, supervisor)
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


def approve_night(workspace: Workspace, day: date) -> None:
    approve_model(workspace, Period(day, day))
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


def make_stories(workspace: Workspace) -> None:
    """Only queries need the encoder, so its failure holds up no other chronicle."""
    manifest = workspace.objects.record(update_stories(workspace), Manifest)
    try:
        encode(workspace, manifest)
    except EncoderError as error:
        log.warning("%s", error)


def draft(workspace: Workspace, name: str) -> None:
    """Rank on the latest checked model, so that a slow run never undoes what a later one did."""
    database, ranked = workspace.database, None
    with lease(database, lease_name(name)):
        while ranked != (now := (progress.requested(database), database.head(snapshots.CHECKED))):
            label(workspace, name)
            rank(workspace, name, update_stories(workspace))
            ranked = now


def write_chronicle(workspace: Workspace, name: str, years: Container[int] | None = None) -> None:
    draft(workspace, name)
    publish(workspace, name, years)


def write_chronicles(
    workspace: Workspace,
    names: Iterable[str] = (),
    years: Container[int] | None = None,
    *,
    asking: bool = False,
) -> None:
    try_chronicles(workspace, names, years, asking=asking).raise_failures()


def try_chronicles(
    workspace: Workspace,
    names: Iterable[str] = (),
    years: Container[int] | None = None,
    *,
    asking: bool = False,
) -> "Chronicles":
    embed(workspace)
    make_stories(workspace)
    chronicles = Chronicles(workspace, names)
    chronicles.each("Labelling", find_labels)
    chronicles.write(years, asking=asking)
    return chronicles


class Chronicles:
    """A chronicle that fails is left behind, and reported after the others are published."""

    def __init__(self, workspace: Workspace, names: Iterable[str] = ()) -> None:
        self.workspace, self.names = workspace, list(names) or workspace.chronicles()
        self.failures: dict[str, ChronicleError] = {}

    def each(self, description: str, stage: Callable[[Workspace, str], object]) -> None:
        """In turn. On threads they would take longer, and more memory: the work is mostly Python's."""
        names = [name for name in self.names if name not in self.failures]
        for name in self.workspace.track(names, description):
            try:
                stage(self.workspace, name)
            except ChronicleError as error:
                self.failures[name] = error

    def write(self, years: Container[int] | None = None, *, asking: bool = False) -> None:
        """Only nights and backfills are `asking`: nothing else spends tokens, or waits for a service."""
        if asking and self.workspace.endpoint:
            self.each("Asking the language model", subedit)
        self.each("Ranking", draft)
        self.each("Publishing", partial(publish, only=years))

    def excuse(self, kind: type[ChronicleError]) -> list[str]:
        """Turn the failures of one kind into notes."""
        names = [name for name, error in sorted(self.failures.items()) if isinstance(error, kind)]
        return [f"{name} was left as it is: {self.failures.pop(name)}" for name in names]

    def raise_failures(self) -> None:
        if self.failures:
            by_message: dict[str, list[str]] = {}
            for name, error in sorted(self.failures.items()):
                by_message.setdefault(str(error), []).append(name)
            first = self.failures[min(self.failures)]
            lines = (f"{', '.join(names)}: {message}" for message, names in by_message.items())
            raise type(first)("\n".join(lines)) from first
