"""The few articles that stand for a story: its reports, from as many days and outlets as it had."""

from collections import Counter
from collections.abc import Container, Sequence
from datetime import date

from chronicle.records import CITATIONS, Article
from chronicle.telling.witnesses import Witness

MOST_DOUBT = 0.5
"""That an article is of another happening."""
ASIDE = 5
"""What a preview, a column or a briefing loses: more than the spread of days and outlets gains."""
SAME_DAY, SAME_OUTLET = 1.2, 0.6
"""What an article loses for each one that is cited already."""


def citations(witnesses: Sequence[Witness], members: Container[Article], day: date) -> tuple[Article, ...]:
    """The quoted article, which is the first, then the reports in date order, and then any others."""
    quoted, worth = witnesses[0].article, dict[Article, float]()
    for each in witnesses:
        if each.article in members and each.article != quoted and each.relation.other < MOST_DOUBT:
            is_aside = each.is_roundup or each.relation.aside >= 0.5 or each.article.date < day
            own = 4 * each.relation.same + 2 * each.relation.turn if not is_aside else -ASIDE
            worth[each.article] = max(own, worth.get(each.article, own))
    chosen, left = [quoted], dict(worth)
    while left and len(chosen) < CITATIONS:
        days, outlets = Counter(each.date for each in chosen), Counter(each.source for each in chosen)
        now = {e: own - SAME_DAY * days[e.date] - SAME_OUTLET * outlets[e.source] for e, own in left.items()}
        chosen.append(best := max(now, key=now.__getitem__))
        del left[best]
    return quoted, *sorted(chosen[1:], key=lambda each: (worth[each] < 0, each.date))
