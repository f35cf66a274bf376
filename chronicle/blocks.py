"""Time blocks. State is kept by calendar month, so that a night's cost does not grow with history."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date

from chronicle.records import Period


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
