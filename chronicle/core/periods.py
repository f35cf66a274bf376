"""The blocks by which state is kept, and the calendars by which chronicles are.

A block is a calendar month, so that a night's cost does not grow with history.
"""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from chronicle.core.records import Period

MONTHS = {"month": 1, "quarter": 3, "year": 12}


def block_name(day: date) -> str:
    return day.isoformat()[:7]


def block_of(day: date) -> Period:
    return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))


def block_named(name: str) -> Period:
    return block_of(date.fromisoformat(f"{name}-01"))


def period_named(name: str) -> Period:
    """The reverse of `str`."""
    return Period(date.fromisoformat(name[:10]), date.fromisoformat(name[-10:]))


def blocks_in(period: Period) -> list[Period]:
    """The whole blocks that a period touches."""
    return [block_of(day) for day in period if day == period.first or day.day == 1]


def by_block(days: Iterable[date]) -> list[list[date]]:
    """Sort days and group them by block."""
    groups: dict[str, list[date]] = {}
    for day in sorted(days):
        groups.setdefault(block_name(day), []).append(day)
    return list(groups.values())


def stretches(days: Iterable[date], max_step: int = 1) -> list[Period]:
    """Join days that follow each other by at most `max_step` into periods."""
    found: list[Period] = []
    for day in sorted(days):
        joins = found and (day - found[-1].last).days <= max_step
        found.append(Period(found.pop().first if joins else day, day))
    return found


@dataclass(frozen=True)
class Calendar:
    months: int = 12
    """In each period."""
    first_month: int = 1

    def over(self, days: Period) -> list[Period]:
        """The whole periods that have some of these days."""
        first, last = (12 * day.year + day.month - 1 for day in (days.first, days.last))
        starts = range(first - (first - self.first_month + 1) % self.months, last + 1, self.months)
        return [Period(_day(start), _day(start + self.months) - timedelta(1)) for start in starts]

    def name(self, period: Period) -> str:
        """A fiscal year is named after the calendar year in which it ends."""
        if self.months == 1:
            return f"{period.first:%Y-%m}"
        [whole] = Calendar(12, self.first_month).over(period)
        year = f"{'FY' * (self.first_month > 1)}{whole.last.year}"
        quarter = (period.first.month - self.first_month) % 12 // 3 + 1
        return year if self.months == 12 else f"{year}-Q{quarter}"


def _day(months: int) -> date:
    return date(months // 12, months % 12 + 1, 1)
