"""Bring the bursts up to date, resuming from the state that the last unchanged block left.

Thousands of rare words are a little off rest on any day. Storing their state daily would cost far
more than running the automata again over the days of one block.
"""

from collections.abc import Collection, Container, Iterable, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import chain

from chronicle.core.periods import block_of, by_block
from chronicle.core.records import Period
from chronicle.core.text.languages import ENGLISH
from chronicle.method.bursts import BurstDay, DayCounts, detect_by_language
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output
from chronicle.pipeline.scope import analysed_days, contents_of
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, bursts
from chronicle.store.database import Connection, Database
from chronicle.store.progress import lease

STAGE = "bursts"
ONE_DAY = timedelta(1)


def update_bursts(workspace: Workspace) -> int:
    """Returns the number of days that were worked out."""
    work = _Work(workspace)
    if not runner.pending(workspace, STAGE, work.inputs(work.contents)):
        return 0
    with lease(workspace.database, STAGE):
        work = _Work(workspace)
        # Each block is judged in its turn: a change may reach it through the state of the one before.
        return sum(work.update(block) for block in workspace.track(by_block(work.contents), "Finding bursts"))


def read_bursts(database: Database, period: Period) -> dict[date, BurstDay]:
    return {row.day: BurstDay(row.words, row.has_history) for row in bursts.read(database, period)}


class _Work:
    def __init__(self, workspace: Workspace) -> None:
        self.database, self.settings = workspace.database, workspace.settings.bursts
        self.workspace = workspace
        self.contents = analysed_days(workspace)
        self.states = {
            day: state for day, state in bursts.states(self.database).items() if day in self.contents
        }
        self.counts: dict[date, dict[str, DayCounts]] = {}

    def window(self, day: date) -> Period:
        """The days that it takes to work out a block as far as `day`."""
        return Period(block_of(day).first, day).widened(self.settings.window_days, self.settings.lag_days)

    def inputs(self, days: Iterable[date]) -> dict[date, tuple[object, ...]]:
        return {
            day: (
                contents_of(self.window(day), self.contents),
                self.states.get(block_of(day).first - ONE_DAY, ""),
            )
            for day in days
        }

    def update(self, block: list[date]) -> int:
        inputs, compute = partial(self.inputs, block), partial(self.detect, block)
        return len(runner.update(self.workspace, STAGE, inputs, compute, lease=None))

    def detect(self, block: list[date], stale: Collection[date]) -> Output:
        whole, last = block_of(block[0]), block[-1]
        self.count([day for day in self.window(last) if day in self.contents])
        eve = whole.first - ONE_DAY
        thresholds = bursts.read_thresholds(self.database, eve) if eve in self.states else {}
        detected, thresholds = detect_by_language(
            Period(whole.first, last), self.counts, thresholds, self.settings
        )
        rows = [self.row(day, detected[day]) for day in stale]

        def write(connection: Connection) -> None:
            bursts.write(connection, rows)
            if whole.last in stale:
                self.states[whole.last] = bursts.write_thresholds(connection, whole.last, thresholds)

        return Output(write=write)

    def count(self, days: Sequence[date]) -> None:
        """Keep the counts of these days alone. Most were counted for the block before."""
        self.counts = {day: self.counts[day] for day in days if day in self.counts}
        if new := [day for day in days if day not in self.counts]:
            # Wrong guesses gather on a few days, such as that of a crawl, and would make a burst there.
            guessed = articles.dated_by_a_guess(self.database, Period(new[0], new[-1]))
            self.counts |= {
                day: {code: DayCounts.of(leads) for code, leads in self.read_leads(day, guessed).items()}
                for day in new
            }

    def row(self, day: date, found: BurstDay) -> bursts.BurstRow:
        leads = chain(*self.read_leads(day).values()) if self.settings.filter else []
        return bursts.BurstRow(
            day, found.words, found.has_history, sum(not found.passes(each) for each in leads)
        )

    def read_leads(self, day: date, left_out: Container[int] = ()) -> dict[str, list[list[str]]]:
        """By language."""
        leads: dict[str, list[list[str]]] = {}
        for each in articles.read_analyses(self.database, Period(day, day)):
            if each.is_original and each.digest not in left_out:
                leads.setdefault(each.language or ENGLISH, []).append(each.lead.split())
        return leads
