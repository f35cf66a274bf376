"""An editor's word on one of an entry's facts or developments."""

import re
from dataclasses import dataclass, replace
from datetime import date

from chronicle.core.codecs import stored
from chronicle.core.errors import InputError
from chronicle.core.records import KINDS, Entry, Figure, Place, Quote
from chronicle.core.text.places import LARGE_CITY, countries, gazetteer, meanings

PLACE = "place"
_AMOUNT = re.compile(r"(\d{1,3}(?:[, ]\d{3}){1,4}|\d{1,15})(\.\d{1,2})?(?: ?([A-Za-z]{3}))?")


@stored("fact value")
@dataclass(frozen=True)
class Correction:
    fact: str
    """A kind of figure, "place", or the date of a development."""
    value: Figure | Place | Quote | None = None
    """None removes it."""

    def applied(self, entry: Entry) -> Entry:
        facts, value = entry.facts, self.value
        if self.fact == PLACE:
            return replace(entry, facts=replace(facts, places=(value,) if isinstance(value, Place) else ()))
        if self.fact in KINDS:
            given = {kind: value if kind == self.fact else facts.figures.get(kind) for kind in KINDS}
            figures = {kind: each for kind, each in given.items() if isinstance(each, Figure)}
            return replace(entry, facts=replace(facts, figures=figures))
        kept = [each for each in entry.developments if str(each.date) != self.fact]
        kept += [value] if isinstance(value, Quote) else []
        return replace(entry, developments=tuple(sorted(kept, key=lambda each: each.date)))


def listed(entry: Entry) -> dict[str, str]:
    """Each fact that an entry has, by its name, as an editor would type it."""
    return (
        ({PLACE: written(entry.facts.places[0])} if entry.facts.places else {})
        | {str(kind): written(each) for kind, each in entry.facts.figures.items()}
        | {str(each.date): written(each) for each in entry.developments}
    )


def written(value: Figure | Place | Quote) -> str:
    if isinstance(value, Figure):
        return f"{value.value:,} {value.currency or ''}".strip()
    return f"{value.name}, {value.country}" if isinstance(value, Place) else value.text


def typed(value: Figure | Place | Quote) -> str:
    """What an editor's value is known by. A bare number would be any entry's."""
    return f"{written(value)} as of {value.as_of}" if isinstance(value, Figure) else written(value)


def removal(entry: Entry, fact: str) -> Correction:
    if (fact := fact.strip().lower()) not in (known := listed(entry)):
        raise InputError(f"This entry has no {fact!r} to remove. It has: {', '.join(known) or 'no facts'}.")
    return Correction(fact)


def correction(entry: Entry, fact: str, text: str, as_of: date) -> Correction:
    if (fact := fact.strip().lower()) == PLACE:
        return Correction(fact, _place(text))
    if fact in KINDS:
        return Correction(fact, _figure(fact, text, as_of))
    days = {str(each.date): each for each in entry.developments}
    if fact not in days:
        raise InputError(
            f"{fact!r} is no fact of this entry. Name one of: {', '.join([PLACE, *KINDS, *days])}."
        )
    return Correction(fact, replace(days[fact], text=text))


def _figure(kind: str, text: str, as_of: date) -> Figure:
    match = _AMOUNT.fullmatch(text)
    if not match or bool(match[3]) != (kind == "money") or (match[2] and kind != "magnitude"):
        example = {"money": "2,500,000 USD", "magnitude": "6.1"}.get(kind, "1,200")
        raise InputError(f"{text!r} is no figure for {kind}. Write it as in {example}.")
    whole = re.sub("[, ]", "", match[1])
    return Figure(
        float(whole + match[2]) if match[2] else int(whole), as_of, None, match[3] and match[3].upper()
    )


def _place(text: str) -> Place:
    """One that the gazetteer lacks is taken as it is typed, if it comes with its country or region."""
    name, *around = [text] if meanings(text) else [part.strip() for part in text.split(",")]
    areas = list(map(_areas, around))
    known = meanings(name)
    found = [
        each
        for each in sorted(known, key=lambda each: -each.population)
        if each.rank != "people"
        and all(
            not own.isdisjoint([(each.place.country, ""), (each.place.country, each.state)]) for own in areas
        )
    ]
    found = [each for each in found if known[each]] or (found if areas else [])
    codes = list(dict.fromkeys(each.place.country for each in found))
    if name and areas and not found:
        codes = sorted(set.intersection(*({country for country, _ in own} for own in areas)))
    if len(codes) > 1 and not (found and found[0].rank == "country"):
        ways = " or ".join(f"“{name}, {countries()[code].name}”" for code in codes[:2])
        there = f"There {'is' if found else 'may be'} a {name} in each of {', '.join(codes)}"
        raise InputError(f"{there}. Say which, as in {ways}.")
    if not codes:
        raise InputError(f"{text!r} is not in the gazetteer. Give its country, as in “Orlin, France”.")
    # A great city is meant before the region that is named after it.
    cities = [e for e in found if e.rank == "city" and e.population >= LARGE_CITY and len(codes) == 1]
    return (cities or found)[0].place if found else Place(name, codes[0])


def _areas(name: str) -> set[tuple[str, str]]:
    """What may be meant after a comma: each a country's code, and in the United States perhaps a state's."""
    code = name.replace(".", "").upper()
    found = {(e.place.country, e.state) for e in meanings(name) if e.rank in ("country", "region")}
    found |= {(code, "")} if code in countries() else set()
    is_state = code and any(each.state == code for own in gazetteer().values() for each in own)
    return found | ({("US", code)} if is_state else set())
