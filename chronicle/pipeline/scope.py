"""Which days the stages work on, and under which settings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from chronicle.core.periods import block_of, by_block
from chronicle.core.records import Period
from chronicle.pipeline.workspace import Workspace
from chronicle.store import census, progress
from chronicle.store.census import DayVolume
from chronicle.store.progress import admitted, periods, requested

ALWAYS = Period(date.min, date.max)
LOOK_AHEAD_DAYS = 31
"""Late facts about a period are looked for in this much of the news after it."""


@dataclass(frozen=True)
class Scope:
    """The days that runs have admitted, and those of the references. Other news is deferred.

    So an archive in the inbox costs the nights nothing until a backfill has loaded it.
    """

    periods: tuple[Period, ...]

    def __contains__(self, day: date) -> bool:
        return any(day in period for period in self.periods)


def scope(workspace: Workspace, through: date = date.min) -> Scope:
    """With `through`, also the days that a night for it would admit."""
    found = [*admitted(workspace.database), *requested(workspace.database), *workspace.loading]
    if through > date.min:
        found.append(reach(workspace, night_period(workspace, through)))
    last = max((period.last for period in found), default=date.min)
    for own in workspace.example_periods():
        # Whole years, so that the events do not depend on where in its year a reference begins.
        found += [own, Period(date(own.first.year, 1, 1), min(date(own.last.year, 12, 31), last))]
    return Scope(tuple(found))


def reach(workspace: Workspace, period: Period) -> Period:
    """The news behind a period's editions: from the year before, which shows what is usual."""
    latest = max(each.last for each in [period, *requested(workspace.database)])
    return Period(date(period.first.year - 1, 1, 1), min(period.last + timedelta(LOOK_AHEAD_DAYS), latest))


def night_period(workspace: Workspace, day: date) -> Period:
    """The days that a night adds to the editions: it catches up on those missed, or starts its year."""
    shared = periods(workspace.database)
    ends = [each.last for each in (*[*shared.values()][-1:], *requested(workspace.database)[-1:])]
    missed = [last + timedelta(1) for last in ends if 0 < (day - last).days <= 366]
    return Period(min([*missed, day if day.year in shared else date(day.year, 1, 1)]), day)


def analysed_days(workspace: Workspace) -> dict[date, str]:
    """The days in scope that have articles, each with a fingerprint of its analysed content."""
    days = scope(workspace)
    analysed = progress.days_done(workspace.database, "analyse")
    return {day: content for day, content in sorted(analysed.items()) if day in days}


def contents_of(period: Period, days: Mapping[date, str]) -> list[str]:
    return [days[day] for day in period if day in days]


LEAST_ARTICLES = 10_000
"""Less is not worth a worker's start."""
LONGEST_DAYS, LONGEST_GAP = 184, 62


def parts(workspace: Workspace, days: Collection[date]) -> list[Period]:
    """Each has the days of one month, or of several thin ones. They are in order."""
    if not days:
        return []
    counts = census.articles_by_day(workspace.database, Period(min(days), max(days)))
    least = min(LEAST_ARTICLES, workspace.settings.backfill.window_articles)
    found: list[Period] = []
    held = least
    for month in by_block(days):
        if (
            held >= least
            or (month[0] - found[-1].last).days > LONGEST_GAP
            or (month[-1] - found[-1].first).days >= LONGEST_DAYS
        ):
            first, held = month[0], 0
        else:
            first = found.pop().first
        found.append(Period(first, month[-1]))
        held += sum(counts.get(day, 0) for day in month)
    return found


WINDOW_DAYS = 731


def windows(whole: Period, volumes: Mapping[date, DayVolume], most: int) -> tuple[Period, ...]:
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


def windows_of(workspace: Workspace, period: Period) -> tuple[Period, ...]:
    """A backfill checks and admits the news behind its period in these."""
    whole = reach(workspace, period)
    by_day = census.volume_by_day(workspace.database, whole)
    return windows(whole, by_day, workspace.settings.backfill.window_articles)
