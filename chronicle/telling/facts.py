"""A happening's scene, figures and day, from the lines that tell of it. What is in doubt is left out."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from chronicle.reader import values
from chronicle.reader.protocol import SURE
from chronicle.records import Citation, Day, Facts, Period
from chronicle.telling.figures import figures
from chronicle.telling.scene import filed_in, scene
from chronicle.telling.witnesses import FAINT, POSSIBLE, Witness
from chronicle.text.dates import mentions


def facts(witnesses: Sequence[Witness]) -> Facts:
    """The first witness is the entry's own line."""
    same = [each for each in witnesses if each is witnesses[0] or each.same >= POSSIBLE]
    day, places = _day(same), scene(witnesses)
    found = figures(same, day.value if day else first_reported(same), places[0].country if places else None)
    return Facts(places or (filed_in(same[0]) if found else ()), found, day)


def first_reported(witnesses: Sequence[Witness]) -> date:
    """The day of a happening whose reports do not name it: the first on which it was known."""
    reports = (e for e in witnesses if e.same * e.reading.genres.get("report", 0) >= SURE)
    return min(map(_known_on, (witnesses[0], *reports)))


def _known_on(witness: Witness) -> date:
    """An evening's report is often dated the next day. It may speak of the eve, or have it in its address."""
    article = witness.article
    eve = article.date - timedelta(1)
    is_named = any(each.period == Period(eve, eve) for each in mentions(witness.text, article.date))
    return eve if is_named or f"/{eve:%Y/%m/%d}/" in article.url else article.date


def _day(witnesses: Sequence[Witness]) -> Day | None:
    votes = defaultdict[date, list[tuple[float, Witness]]](list)
    for each in witnesses:
        for mark in each.reading.of("day"):
            day = values.day(each.text, mark, each.article.date)
            if day and day <= witnesses[0].article.date:
                votes[day].append((mark.probability * each.same, each))
    support = {day: sum(weight for weight, _ in own) for day, own in votes.items()}
    best = max(votes, key=lambda day: (support[day], day), default=None)
    if not best or support[best] < FAINT:
        return None
    _, surest = max(votes[best], key=lambda each: each[0])
    return Day(best, surest.text, Citation.of(surest.article))
