"""Telling a source that has stopped from one that rests, or that has a new name."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from statistics import median

from chronicle.checks.articles import Delivery
from chronicle.records import Period

WEEKS_COMPARED = 4
LEAST_MISSED = 10
"""Fewer missing articles than this may be chance."""
LEAST_DAYS = 3
"""A week in which a source delivered on this many days shows its habits."""


def silence(counts: Mapping[date, int], through: date, least_days: int) -> Period | None:
    """The days up to `through` on which a source has delivered nothing, if that is unlike it."""
    last = max(counts)
    if (through - last).days < least_days:
        return None
    quiet = Period(last + timedelta(1), through)
    latest = Period(last, last).widened(6, 0)
    weeks = [
        {day.weekday(): counts.get(day - timedelta(weeks=back), 0) for day in latest}
        for back in range(WEEKS_COMPARED)
    ]
    # The weeks before a young source began say nothing, though a feed's first poll leaves strays in them.
    if regular := [back for back, week in enumerate(weeks) if sum(map(bool, week.values())) >= LEAST_DAYS]:
        del weeks[regular[-1] + 1 :]
    usual = {weekday: median(week[weekday] for week in weeks) for weekday in range(7)}
    missed = [usual[day.weekday()] for day in quiet if usual[day.weekday()]]
    return quiet if len(missed) >= least_days and sum(missed) >= LEAST_MISSED else None


def since_renaming(deliveries: Sequence[Delivery], min_volume: float) -> list[Delivery]:
    """Drop what came before a day on which new sources alone delivered a fair share of the usual volume."""
    by_day: dict[date, list[Delivery]] = {}
    for each in sorted(deliveries, key=lambda each: each.day):
        by_day.setdefault(each.day, []).append(each)
    kept: list[list[Delivery]] = []
    for today in by_day.values():
        if {each.source for day in kept for each in day}.isdisjoint(each.source for each in today):
            totals = [sum(each.articles for each in day) for day in (*kept, today)]
            if kept and totals[-1] >= min_volume * median(totals[:-1]):
                kept.clear()
        kept.append(today)
    return [each for day in kept for each in day]
