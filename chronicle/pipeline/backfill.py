"""A backfill: load a period part by part, give way to the nights between them, then publish its years."""

import signal
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from itertools import chain
from threading import Lock
from typing import Self

from loky import BrokenProcessPool, ProcessPoolExecutor

from chronicle.core.errors import ChronicleError, TransientError, WorkspaceError
from chronicle.core.periods import stretches
from chronicle.core.process import collect_garbage_rarely, release_memory, side_by_side, threads
from chronicle.core.records import Period
from chronicle.method.subediting.prompts import USUAL_TOKENS
from chronicle.method.subediting.revising import shortlist_size
from chronicle.pipeline import journal, run, runner, table
from chronicle.pipeline.checks.gates import require_news
from chronicle.pipeline.readings import require_reader
from chronicle.pipeline.runner import Job, Runner, stage_settings
from chronicle.pipeline.scope import parts, reach, scope, windows
from chronicle.pipeline.stages import rank, sample, subedit
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.analyse import pending as analyse_pending
from chronicle.pipeline.stages.label import label
from chronicle.pipeline.workspace import Workspace, untracked
from chronicle.store import census, progress, runs

Task = Callable[[Workspace], object]
"""It must pickle."""
ONE_THREAD = dict.fromkeys(("CHRONICLE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
IDLE_SECONDS = 120
"""So that the helpers of a process that was killed end too."""


class WorkerPool:
    """This process, and a helper for each further core that has a part. Threads would share Python's lock."""

    def __init__(self, workspace: Workspace, parts: int) -> None:
        self._workspace, self._size, self._own_turn = workspace, min(threads(), parts), Lock()
        # Loky replaces a helper that has grown or idled, and warns of a leak. A month of news is none.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", UserWarning, "loky")
        # Unlike the standard library's, these helpers do not run the caller's script again.
        self._helpers = self._size > 1 and ProcessPoolExecutor(
            self._size - 1, timeout=IDLE_SECONDS, initializer=_join, env=ONE_THREAD
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._helpers:
            self._helpers.shutdown(kill_workers=True)

    def do(self, description: str, jobs: Sequence[Task]) -> None:
        workspace, track = self._workspace, self._workspace.track
        results = side_by_side(self._do, jobs, max(1, self._size))
        workspace.track = untracked  # Each job is one step.
        try:
            for _ in zip(track(jobs, description) if jobs else (), results, strict=True):
                pass
        finally:
            workspace.track = track

    def _do(self, job: Task) -> None:
        workspace = self._workspace
        journal.wait_for_nights(workspace)
        if self._own_turn.acquire(blocking=False):
            try:
                job(workspace)
            finally:
                release_memory()
                self._own_turn.release()
        elif self._helpers:
            given = str(workspace.root), workspace.search_url, workspace.run, workspace.loading
            try:
                self._helpers.submit(_help, job, *given).result()
            except BrokenProcessPool:
                raise TransientError(
                    "A helper process was killed. Check the free memory, or lower CHRONICLE_THREADS. "
                    "Then run this again: finished months are kept."
                ) from None


def _join() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process answers Ctrl-C.
    collect_garbage_rarely()


def _help(job: Task, root: str, search_url: str | None, run: str, loading: Sequence[Period]) -> None:
    workspace = _opened(root, search_url)
    workspace.run, workspace.loading = run, loading
    job(workspace)


@cache
def _opened(root: str, search_url: str | None) -> Workspace:
    return Workspace(root, search_url=search_url)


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
            job, shared = Job("backfill", period, names), list_parts(workspace, period)
            with WorkerPool(workspace, len(shared)) as workers:
                if shared:
                    with loading(workspace, period):
                        _load_parts(workspace, workers, job, shared)
                for window in planned.windows:
                    journal.wait_for_nights(workspace)
                    load(workspace, period, window)
                run.request_backfill(workspace, period, names)
                _write(workspace, workers, job)
            Runner(workspace, job).run(table.OF_CHRONICLES).raise_failures()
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
    by_day = census.volume_by_day(workspace.database, whole)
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


def _load_parts(workspace: Workspace, workers: WorkerPool, job: Job, shared: Sequence[Period]) -> None:
    """Stages that do not need each other run side by side."""
    waiting: dict[str, list[Task]] = {}

    def do_waiting() -> None:
        if waiting:
            workers.do(table.BY_NAME[[*waiting][-1]].doing, [*chain(*waiting.values())])
        waiting.clear()

    for stage in table.LOADING:
        if waiting.keys() & {*((stage.share and stage.share.after) or stage.after)}:
            do_waiting()
        whole = partial(runner.run, stage=stage.name, job=job)
        if stage.share:
            while round_ := runner.call(stage.share.parts, workspace):
                waiting[stage.name] = [partial(do_part, stage=stage.name, part=part) for part in round_]
                do_waiting()
        elif stage.unit == "workspace" or stage.has_one_writer:
            waiting[stage.name] = [whole]
        else:
            waiting[stage.name] = [partial(whole, part=part) for part in shared]
    do_waiting()


def _write(workspace: Workspace, workers: WorkerPool, job: Job) -> None:
    """The other cores label the chronicles while one finishes a stage that they have shared."""
    labels = [partial(_try_to_label, name=name) for name in job.names or workspace.chronicles()]
    for stage in table.WRITING:
        if own := parts_of(workspace, stage.name):
            workers.do(stage.doing, [partial(do_part, stage=stage.name, part=part) for part in own])
            workers.do(stage.doing, [partial(runner.run, stage=stage.name, job=job), *labels])
        else:
            runner.run(workspace, stage.name, job)


def parts_of(workspace: Workspace, stage: str) -> list[Period]:
    """Those of a stage that follows the loading. One alone is not worth sharing."""
    found, share = [], table.BY_NAME[stage].share
    if share:
        found = runner.call(share.parts, workspace)
    elif table.BY_NAME[stage].unit == "month":
        found = parts(workspace, [day for month in runner.pending_months(workspace, stage) for day in month])
    return found if len(found) > 1 else []


def do_part(workspace: Workspace, stage: str, part: Period) -> None:
    if share := table.BY_NAME[stage].share:
        runner.call(share.function, workspace, part=part)
    else:
        runner.run(workspace, stage, part=part)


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


def next_round(workspace: Workspace) -> list[Period]:
    if supervisor := sample.supervising_chronicle(workspace):
        label(workspace, supervisor)
    return sample.next_round(workspace)


def load(workspace: Workspace, period: Period, window: Period) -> None:
    """Do whatever the parts have left undone, check one window's events, and admit it."""
    with loading(workspace, period):
        analyse(workspace, date.min)
        run.check_window(workspace, period, window)
        run.update_model(workspace, window)
    progress.admit(workspace.database, window)


def _tokens(workspace: Workspace, period: Period, names: Sequence[str]) -> int:
    if not workspace.endpoint:
        return 0
    years = len(progress.years_of(period))
    sizes = (shortlist_size(rank.top_of(workspace, name)) for name in names or workspace.chronicles())
    return sum(min(years * size * USUAL_TOKENS, subedit.share(workspace)) for size in sizes)


def _pace(workspace: Workspace) -> float:
    for record in runs.latest(workspace.database, 20, "backfill"):
        if record.state == "succeeded" and (work := journal.report(workspace, record.id).work) >= LEAST_TIMED:
            return record.seconds / work
    return USUAL_PACE
