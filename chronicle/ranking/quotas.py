"""Give each period of a chronicle its own share of the year's entries."""

from collections.abc import Sequence
from datetime import date
from math import ceil

from chronicle.calendars import Calendar
from chronicle.ranking.protocol import Candidate
from chronicle.records import Period


def by_period(
    qualified: Sequence[Candidate], calendar: Calendar, days: Period, top: int
) -> tuple[list[Candidate], list[Candidate]]:
    """Those that there is room for, and the others. A period that is only partly in `days` gets that part."""
    each = max(top * calendar.months // 12, 1)
    room = {whole: ceil(each * _length(whole.within(days)) / _length(whole)) for whole in calendar.over(days)}
    chosen, others = list[Candidate](), list[Candidate]()
    for candidate in qualified:
        own = next(whole for whole in room if candidate.date in whole)
        room[own] -= 1
        (chosen if room[own] >= 0 else others).append(candidate)
    return chosen, others


def by_shares(
    qualified: Sequence[Candidate], shares: Sequence[tuple[date, int]], days: Period, top: int
) -> tuple[list[Candidate], list[Candidate]]:
    """The same for a year that has only so many entries up to some day."""
    room = {last: most for last, most in shares if last.year == days.first.year}
    chosen, others = list[Candidate](), list[Candidate]()
    for candidate in qualified:
        own = [last for last in room if candidate.date <= last]
        room |= {last: room[last] - 1 for last in own}
        (chosen if len(chosen) < top and all(room[last] >= 0 for last in own) else others).append(candidate)
    return chosen, others


def _length(period: Period) -> int:
    return (period.last - period.first).days + 1
