"""How deadly a story seems, for ranking it and choosing its line. It is never stated."""

from collections.abc import Sequence
from datetime import date

from chronicle.telling.protocol import Report

SAME_EVENT, SAME_EVENT_TOTAL = 0.35, 0.2
"""How close to the story a report must be. One that says "the toll rose" has fewer words in common."""
FIRST_DAYS = 3
AGREEMENT = 0.15
GREATEST_FALL = 0.3
"""A far lower toll is that of one town, or of one nation's victims."""


def apparent_toll(reports: Sequence[Report], since: date) -> int:
    """After the first days it moves only if it is given as the total, or by two reports."""
    said = [
        (each.article, toll)
        for each in reports
        if each.article.date >= since
        for toll in filter(None, (line.toll for line in each.lines))
        if each.closeness >= (SAME_EVENT_TOTAL if toll.is_running_total else SAME_EVENT)
    ]
    standing, as_of = 0, date.min
    for article, toll in sorted(said, key=lambda each: (each[0].date, -each[1].value)):
        agreeing = {e for e, own in said if e.date > as_of and abs(own.value / toll.value - 1) <= AGREEMENT}
        is_sound = toll.is_running_total or len(agreeing) > 1
        if toll.value > standing:
            replaces = is_sound or (article.date - since).days <= FIRST_DAYS
        else:  # "More than 150" does not lower 156.
            is_rounded = not toll.value % 10 and not toll.is_running_total
            replaces = is_sound and toll.value >= GREATEST_FALL * standing and not is_rounded
        if replaces and article.date > as_of:
            standing, as_of = toll.value, article.date
    return standing
