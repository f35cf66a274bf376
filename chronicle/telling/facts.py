"""A happening's scene, figures and day, from the lines that tell of it. What is in doubt is left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from math import prod
from typing import TypeVar

from chronicle.reader import values
from chronicle.reader.protocol import SURE
from chronicle.reader.scenes import lies_in, scenes
from chronicle.records import Citation, Day, Facts, Period, Place
from chronicle.telling.figures import POSSIBLE, figures
from chronicle.telling.witnesses import FAINT, Witness
from chronicle.text.countries import countries
from chronicle.text.dates import mentions
from chronicle.text.gazetteer import Named, gazetteer
from chronicle.text.places import mentioned
from chronicle.text.sentences import dateline

SURE_SCENE, SURE_TOWN = 0.65, 0.85
"""A town that is wrongly marked, such as the capital or a flight's origin, is mostly of the right country."""
CLEAR_LEAD = 3
LEAST_SHARE = 0.3
"""Of the lines that say where, those that must name a town. Fewer tell of one part of a wider happening."""
Key = TypeVar("Key", str, Named)
Votes = dict[Named, list[tuple[float, Witness]]]


def facts(witnesses: Sequence[Witness]) -> Facts:
    """The first witness is the entry's own line."""
    same = [each for each in witnesses if each is witnesses[0] or each.same >= POSSIBLE]
    day, places = _day(same), _places(same)
    found = figures(same, day.value if day else first_reported(same), places[0].country if places else None)
    return Facts(places or _filed_in(same[0], bool(found)), found, day)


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
    best = max(votes, key=lambda day: (sum(weight for weight, _ in votes[day]), day), default=None)
    if not best or _together(votes[best]) < FAINT:
        return None
    witness = _surest(votes[best])
    return Day(best, witness.text, Citation.of(witness.article))


def _places(witnesses: Sequence[Witness]) -> tuple[Place, ...]:
    """The town, the region and the country, as far as the reports agree on each."""
    context, votes = _context(witnesses), Votes()
    for each in witnesses:
        marks = [mark for mark in each.reading.of("scene") if mark.probability >= FAINT]
        for named, probability in scenes(each.text, marks, context):
            votes.setdefault(named, []).append((probability * each.same, each))
    by_country = defaultdict[str, dict[int, tuple[float, Witness]]](dict)
    for named, own in votes.items():
        lines = by_country[named.place.country]
        lines |= {id(e): (max(weight, lines.get(id(e), (0,))[0]), e) for weight, e in own}
    support = {code: list(lines.values()) for code, lines in by_country.items()}
    if not (country := _leader(support, witnesses[0])):
        return ()
    least = LEAST_SHARE * sum(weight for weight, _ in support[country])
    chosen: list[Named] = []
    for rank in ("region", "city"):
        alike = {
            named: own
            for named, own in votes.items()
            if (named.rank, named.place.country) == (rank, country) and all(lies_in(named, e) for e in chosen)
        }
        best = _leader(alike, witnesses[0])
        if best and rank == "city" and _together(votes[best]) < SURE_TOWN:
            continue
        if best and any(e is witnesses[0] or sum(w for w, _ in votes[best]) >= least for _, e in votes[best]):
            chosen.insert(0, best)
    whole = [e for e in votes if e.rank in ("country", "people") and e.place.country == country]
    found = [_quoted(each.place, _surest(votes[each])) for each in (*chosen, *whole[:1])]
    if not found:  # Its towns are several, but of one country.
        found = [_quoted(Place(countries()[country].name, country), _surest(support[country]))]
    return tuple({each.name: each for each in reversed(found)}.values())[::-1]


def _leader(votes: dict[Key, list[tuple[float, Witness]]], own: Witness) -> Key | None:
    """The one that the entry's own line gives, or else one that is sure and well ahead."""
    weights = {key: sum(weight for weight, _ in each) for key, each in votes.items()}
    stated = [
        key for key, each in votes.items() if any(e is own and weight >= SURE_SCENE for weight, e in each)
    ]
    if not (best := max(stated or weights, key=weights.__getitem__, default=None)):
        return None
    second = max((weights[key] for key in stated or weights if key != best), default=0)
    is_ahead = weights[best] >= CLEAR_LEAD * second or (stated and isinstance(best, str))
    return best if is_ahead and _together(votes[best]) >= SURE_SCENE else None


def _context(witnesses: Sequence[Witness]) -> set[Named]:
    texts = {text for each in witnesses for text in (each.text, dateline(each.article).title())}
    return set(_countries_and_regions(texts))


def _countries_and_regions(texts: set[str]) -> Iterator[Named]:
    for name in {mention.name for text in texts for mention in mentioned(text)}:
        if (named := gazetteer()[name][0]).rank != "city":
            yield named


def _filed_in(own: Witness, has_figures: bool) -> tuple[Place, ...]:
    """A report of casualties that names no place at all is of the country in its dateline."""
    filed = dateline(own.article)
    if not has_figures or mentioned(f"{own.article.title} {own.text}") or own.reading.of("scene"):
        return ()
    there = [e for e in _countries_and_regions({filed.title()}) if e.rank == "country"]
    return (
        (replace(there[0].place, quote=f"{filed} — {own.text}", article=Citation.of(own.article)),)
        if len(there) == 1
        else ()
    )


def _together(votes: Sequence[tuple[float, Witness]]) -> float:
    """Lines err together, so the others add little to the surest."""
    best, *others = sorted((weight for weight, _ in votes), reverse=True)
    return 1 - (1 - best) * prod(1 - weight / 2 for weight in others)


def _surest(votes: Sequence[tuple[float, Witness]]) -> Witness:
    return max(votes, key=lambda each: each[0])[1]


def _quoted(place: Place, witness: Witness) -> Place:
    return replace(place, quote=witness.text, article=Citation.of(witness.article))
