"""Which days the stages work on, and under which settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from chronicle.records import Period
from chronicle.store import progress
from chronicle.store.requests import admitted, periods, requested
from chronicle.workspace import Workspace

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
