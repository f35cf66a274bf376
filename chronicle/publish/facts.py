"""An entry's facts in words, and the filters that they allow."""

from calendar import month_name
from collections.abc import Sequence
from typing import NamedTuple

from chronicle.records import Entry, Figure, Kind
from chronicle.text.countries import Country, countries

TOLLS = (1, 10, 100, 1000)


class Filter(NamedTuple):
    name: str
    """Its key in the address."""
    label: str
    choices: dict[str, str]


def country(code: str) -> Country:
    return countries().get(code, Country(code, ""))


def where(entry: Entry) -> str:
    """The scene and its country."""
    names = (name for place in entry.facts.places[:1] for name in (place.name, country(place.country).name))
    return ", ".join(dict.fromkeys(names))


def amount(figure: Figure) -> str:
    return f"{figure.value:,} {figure.currency or ''}".strip()


def claim(figure: Figure) -> str:
    return f" (claimed by {figure.claimed_by})" if figure.claimed_by else ""


def measure(kind: Kind, figure: Figure) -> str:
    """What it is a figure of. An editor's sum does not say."""
    return (f"({figure.of})" if figure.of else "") if kind == "money" else kind + claim(figure)


def stated(kind: Kind, figure: Figure) -> str:
    parts = [amount(figure), measure(kind, figure)]
    return " ".join(parts[::-1] if kind == "magnitude" else parts).strip()


def summary(entry: Entry) -> list[str]:
    """What a list says of it: where, and how many died."""
    dead = entry.facts.figures.get("dead")
    return list(filter(None, [where(entry), stated("dead", dead) if dead else ""]))


def words(entry: Entry) -> str:
    """What it can be found by, besides its line."""
    places = (name for each in entry.facts.places for name in (each.name, country(each.country).name))
    return " ".join(dict.fromkeys([*entry.words, *places, f"{entry.date:%B %Y}"]))


def facets(entry: Entry) -> dict[str, list[str]]:
    """For each filter, the choices that keep the entry."""
    codes = [place.country for place in entry.facts.places[:1]]
    dead = figure.value if (figure := entry.facts.figures.get("dead")) else 0
    return {
        "country": codes,
        "region": [_slug(name) for code in codes if (name := country(code).continent)],
        "month": [str(entry.date.month)],
        "dead": [str(least) for least in TOLLS if dead >= least],
    }


def filters(entries: Sequence[Entry]) -> list[Filter]:
    """Only choices that keep some entry are offered."""
    used = {(name, key) for entry in entries for name, keys in facets(entry).items() for key in keys}
    named = sorted(countries().items(), key=lambda each: each[1])
    continents = sorted({each.continent for _, each in named})
    offered = [
        Filter("country", "Country", {code: each.name for code, each in named}),
        Filter("region", "Region", {_slug(name): name for name in continents}),
        Filter("month", "Month", {str(month): month_name[month] for month in range(1, 13)}),
        Filter("dead", "Toll", {str(least): f"{least:,} or more dead" for least in TOLLS}),
    ]
    return [
        Filter(name, label, kept)
        for name, label, choices in offered
        if (kept := {key: text for key, text in choices.items() if (name, key) in used})
    ]


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-")
