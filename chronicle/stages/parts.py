"""Work is cut into parts, so that memory follows a month of news and workers can share it."""

from collections.abc import Collection
from datetime import date

from chronicle.blocks import by_block
from chronicle.records import Period
from chronicle.store import volumes
from chronicle.workspace import Workspace

LEAST_ARTICLES = 10_000
"""Less is not worth a worker's start."""
LONGEST_DAYS, LONGEST_GAP = 184, 62


def parts(workspace: Workspace, days: Collection[date]) -> list[Period]:
    """Each has the days of one month, or of several thin ones. They are in order."""
    if not days:
        return []
    counts = volumes.articles_by_day(workspace.database, Period(min(days), max(days)))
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
