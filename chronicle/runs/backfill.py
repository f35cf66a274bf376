"""A backfill: load a period part by part, give way to the nights between them, then publish its years."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from chronicle.blocks import block_of, blocks_in, by_block, stretches
from chronicle.errors import ChronicleError, WorkspaceError
from chronicle.records import Period
from chronicle.runs import journal, run
from chronicle.runs.workers import Job, WorkerPool
from chronicle.stages import rank, sample, stories, subedit
from chronicle.stages.analyse import analyse
from chronicle.stages.analyse import pending as analyse_pending
from chronicle.stages.bursts import update_bursts
from chronicle.stages.checks import check_articles, require_news
from chronicle.stages.embed import embed
from chronicle.stages.index import update_index
from chronicle.stages.label import label
from chronicle.stages.parts import parts
from chronicle.stages.readings import require_reader
from chronicle.stages.scope import LOOK_AHEAD_DAYS, reach, scope
from chronicle.stages.tallies import tally
from chronicle.stages.versions import stage_settings
from chronicle.store import progress, requests, runs, volumes
from chronicle.store.volumes import Volume
from chronicle.subediting.drawing import shortlist_size
from chronicle.subediting.prompts import USUAL_TOKENS
from chronicle.workspace import Workspace

WINDOW_DAYS = 731
LEAST_GAP_DAYS = 3
"""Shorter gaps are weekends."""
GAPS_SHOWN = 10
CHARACTERS_PER_ARTICLE = 1500
"""This much text costs as much time again as an article without any."""
USUAL_PACE = 0.0012
"""Seconds for each article, on one core, until the workspace has timed a backfill of its own."""
LEAST_TIMED = 5000


@dataclass(frozen=True)
class Plan:
    period: Period
    articles: int
    """Dated within the period."""
    pending: int
    """Still to be loaded, with those of the year before."""
    gaps: tuple[Period, ...]
    windows: tuple[Period, ...]
    seconds: float
    tokens: int = 0
    """The most that a language model would be asked for."""

    def lines(self) -> Iterator[str]:
        yield f"{self.period}: {self.articles:,} articles."
        yield f"To load, with the year before: {self.pending:,}. Windows: {len(self.windows)}."
        longest = sorted(self.gaps, key=lambda gap: gap.first - gap.last)[:GAPS_SHOWN]
        yield from (f"No news from {gap}." for gap in sorted(longest))
        if len(self.gaps) > GAPS_SHOWN:
            yield f"Shorter gaps of {LEAST_GAP_DAYS} days or more: {len(self.gaps) - GAPS_SHOWN}."
        if not self.gaps:
            yield f"No gap of {LEAST_GAP_DAYS} days or more."
        minutes = max(1, round(self.seconds / 60))
        yield f"Estimated time: {f'{minutes} min' if minutes < 120 else f'{minutes / 60:.1f} h'}."
        if self.tokens:
            yield f"The language model: up to about {self.tokens:,} tokens."


def passed_part(workspace: Workspace, first: date, last: date) -> Period:
    """As much of a period as has passed."""
    if first > last:
        raise WorkspaceError(f"The period starts on {first}, after its end on {last}. Swap the two dates.")
    if first.year < 1000:
        raise WorkspaceError(f"{first} is too early for news. Check the year.")
    return Period(first, run.news_day(workspace, max(first, min(last, workspace.today()))))


def backfill(
    workspace: Workspace, first: date, last: date, names: Sequence[str] = (), *, dry_run: bool = False
) -> Plan:
    period = passed_part(workspace, first, last)
    with journal.command(workspace, "dry run" if dry_run else "backfill", period) as run_id:
        planned = plan(workspace, run_id, period, names, dry_run=dry_run)
        if not dry_run:
            shared = list_parts(workspace, period)
            with WorkerPool(workspace, len(shared)) as workers:
                if shared:
                    _load_parts(workspace, workers, period, shared)
                for window in planned.windows:
                    journal.wait_for_nights(workspace)
                    load(workspace, period, window)
                run.request_backfill(workspace, period, names)
                embed(workspace)
                if shared:
                    _make_stories(workspace, workers, names or workspace.chronicles())
            run.write_chronicles(workspace, names, years_touched(period), asking=True)
    return planned


def plan(workspace: Workspace, run_id: str, period: Period, names: Sequence[str], *, dry_run: bool) -> Plan:
    """Reads new files into the store, where they wait. Nothing else changes."""
    for name in names:
        workspace.reference(name)
    if not dry_run:
        require_reader(workspace)
    run.read_files(workspace, None if dry_run else period)
    require_news(workspace, period, is_night=False)
    whole = reach(workspace, period)
    by_day = volumes.by_day(workspace.database, whole)
    sampled = progress.days_done(workspace.database, "sample")
    pending = [volume for day, volume in by_day.items() if day not in sampled]
    work = sum(each.articles + each.characters / CHARACTERS_PER_ARTICLE for each in pending)
    gaps = stretches(day for day in period if day not in by_day)
    planned = Plan(
        period,
        articles=sum(volume.articles for day, volume in by_day.items() if day in period),
        pending=sum(each.articles for each in pending),
        gaps=tuple(gap for gap in gaps if (gap.last - gap.first).days + 1 >= LEAST_GAP_DAYS),
        windows=windows(whole, by_day, workspace.settings.backfill.window_articles),
        seconds=work * _pace(workspace),
        tokens=_tokens(workspace, period, names),
    )
    notes = [*(["A dry run: nothing was loaded."] if dry_run else []), *planned.lines()]
    journal.note(workspace, run_id, notes, work=0 if dry_run else work)
    return planned


def windows(whole: Period, volumes: Mapping[date, Volume], most: int) -> tuple[Period, ...]:
    """Cut a period at month ends, so that each part has news: no more than `most`, or else one month's."""
    starts, opened, held = [whole.first], min(volumes), 0
    for days in by_block(volumes):
        count = sum(volumes[day].articles for day in days)
        if held and (held + count > most or (days[-1] - opened).days >= WINDOW_DAYS):
            starts.append(opened := block_of(days[0]).first)
            held = 0
        held += count
    ends = [*(start - timedelta(1) for start in starts[1:]), whole.last]
    return tuple(map(Period, starts, ends))


def _load_parts(workspace: Workspace, workers: WorkerPool, period: Period, shared: Sequence[Period]) -> None:
    with loading(workspace, period):
        workers.do("Finding words and duplicates", [partial(tokenise, part=part) for part in shared])
        check_news(workspace, period)
        beside: list[Job] = [update_index, update_bursts]
        while round_ := next_round(workspace):
            workers.do(
                "Sampling events", [*beside, *(partial(sample.sample_part, part=part) for part in round_)]
            )
            beside = []


def _make_stories(workspace: Workspace, workers: WorkerPool, names: Sequence[str]) -> None:
    workers.do(
        "Weighing the reports", [partial(stories.prepare, part=part) for part in story_parts(workspace)]
    )
    labels = (partial(_try_to_label, name=name) for name in names)
    workers.do("Joining events into stories", [stories.update_stories, *labels])


def _try_to_label(workspace: Workspace, name: str) -> None:
    with suppress(ChronicleError):  # It fails again in its turn, and is reported with the chronicle's name.
        label(workspace, name)


@contextmanager
def loading(workspace: Workspace, period: Period) -> Iterator[None]:
    """Work on the news behind a period, without admitting it. The nights are not held up by it."""
    workspace.loading = [reach(workspace, period)]
    try:
        yield
    finally:
        workspace.loading = ()


def list_parts(workspace: Workspace, period: Period) -> list[Period]:
    """Those that workers can share. One alone is left to `load`."""
    database = workspace.database
    with loading(workspace, period):
        days, settings = scope(workspace), stage_settings(workspace.settings)[sample.STAGE]
        sampled = progress.done(database, sample.STAGE).keys() - progress.done_otherwise(
            database, sample.STAGE, settings
        )
        new = [
            day for day in progress.days_done(database, "ingest") if day in days and str(day) not in sampled
        ]
        found = parts(workspace, {*new, *analyse_pending(workspace, days)})
    return found if len(found) > 1 else []


def tokenise(workspace: Workspace, part: Period) -> None:
    analyse(workspace, date.min, part)
    for month in blocks_in(part):
        tally(workspace, month)


def check_news(workspace: Workspace, period: Period) -> None:
    """Window by window, as `load` would."""
    whole = reach(workspace, period)
    by_day = volumes.by_day(workspace.database, whole)
    for window in windows(whole, by_day, workspace.settings.backfill.window_articles):
        _check_window(workspace, period, window)


def _check_window(workspace: Workspace, period: Period, window: Period) -> None:
    if any(day in period and day in window for day in progress.days_done(workspace.database, "analyse")):
        check_articles(workspace, period.within(window), is_night=False)


def next_round(workspace: Workspace) -> list[Period]:
    if supervisor := sample.supervising_chronicle(workspace):
        label(workspace, supervisor)
    return sample.next_round(workspace)


def load(workspace: Workspace, period: Period, window: Period) -> None:
    """Do whatever the parts have left undone, check one window's events, and admit it."""
    with loading(workspace, period):
        analyse(workspace, date.min)
        _check_window(workspace, period, window)
        run.update_model(workspace, window)
    requests.admit(workspace.database, window)


def story_parts(workspace: Workspace) -> list[Period]:
    """Those that workers can share."""
    found = stories.pending_parts(workspace)
    return found if len(found) > 1 else []


def years_touched(period: Period) -> range:
    """Its own, and one that may take late facts from it. The other editions are left to the nights."""
    return requests.years_of(period.widened(LOOK_AHEAD_DAYS, 0))


def _tokens(workspace: Workspace, period: Period, names: Sequence[str]) -> int:
    if not workspace.endpoint:
        return 0
    years = len(requests.years_of(period))
    sizes = (shortlist_size(rank.top_of(workspace, name)) for name in names or workspace.chronicles())
    return sum(min(years * size * USUAL_TOKENS, subedit.share(workspace)) for size in sizes)


def _pace(workspace: Workspace) -> float:
    for record in runs.latest(workspace.database, 20, "backfill"):
        if (
            record.state == "succeeded"
            and (work := runs.report(workspace.database, record.id).work) >= LEAST_TIMED
        ):
            return record.seconds / work
    return USUAL_PACE
