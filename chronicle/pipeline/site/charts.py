"""An entry's facts as words and filters, and an edition as charts and a map.

Charts are in percent of their size. The map is in degrees of longitude from static/world.svg's top left.
"""

from calendar import month_name
from cmath import rect
from collections import Counter
from collections.abc import Container, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from chronicle.core.records import Entry, Figure, Kind, Period
from chronicle.core.text.marking import isolated
from chronicle.core.text.places import Country, Position, countries, position

LEAST_BARS = 14
MOST_LABELS = 5
NORTH, STRETCH = 80, 1.15
"""The top edge. Latitudes are stretched so that shapes are true at 30 degrees."""
NARROWEST, MARGIN = 80, 12
GOLDEN_ANGLE = 2.39996
TOLLS = (1, 10, 100, 1000)


class Bar(NamedTuple):
    day: date
    articles: int | None
    """None if no news of that day was collected."""
    height: float
    is_labelled: bool


class Point(NamedTuple):
    figure: Figure
    x: float
    y: float


class View(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Pin(NamedTuple):
    entry: Entry
    x: float
    y: float
    radius: float
    is_exact: bool


class Map(NamedTuple):
    view: View
    pins: list[Pin]


class Filter(NamedTuple):
    name: str
    """Its key in the address."""
    label: str
    choices: dict[str, str]


WORLD = View(0, 0, 360, 158)


def salience(entry: Entry) -> float:
    """From 1 down towards 0. It follows the rank, since scores have no fixed scale."""
    return round(float((0.75 + entry.rank / 4) ** -0.62), 3)


def across_year(day: date) -> float:
    """Months are equally wide, like their labels."""
    return round((day.month - 1 + (day.day - 0.5) / 31) / 12 * 100, 2)


def coverage(entry: Entry, collected: Container[date], as_of: date) -> list[Bar]:
    """One bar to a day, quiet days too, so that the shape is true."""
    counts = {date.fromisoformat(day): count for day, count in entry.coverage.items()}
    if not counts:
        return []
    first = min(entry.date, *counts) - timedelta(2)
    days = list(Period(first, max(entry.date, *counts, first + timedelta(LEAST_BARS - 3)) + timedelta(2)))
    peak, step = max(counts.values()), -(-len(days) // MOST_LABELS)
    return [
        Bar(
            day,
            counts.get(day, 0 if day in collected and day <= as_of else None),
            round(100 * counts.get(day, 0) / peak, 1),
            (day - entry.date).days % step == 0,
        )
        for day in days
    ]


def course(figure: Figure) -> list[Point]:
    """How a figure moved, on a scale from zero. One that never did has no chart."""
    if not figure.earlier:
        return []
    figures = figure.course
    first, peak = figures[0].as_of, max(each.value for each in figures) or 1
    days = (figure.as_of - first).days or 1
    return [
        Point(each, round(100 * (each.as_of - first).days / days, 1), round(100 - 100 * each.value / peak, 1))
        for each in figures
    ]


def projected(lat: float, lon: float) -> tuple[float, float]:
    return lon + 180, (NORTH - lat) * STRETCH


def scene(entry: Entry) -> Position | None:
    return position(entry.facts.places[0]) if entry.facts.places else None


def map_of(entries: Sequence[Entry]) -> Map | None:
    """As much of the world as they need. Entries of one place wind around it, the best in the middle."""
    placed = [(e, where) for e in sorted(entries, key=lambda each: each.rank) if (where := scene(e))]
    if not placed:
        return None
    spots = [complex(*projected(where.lat, where.lon)) for _, where in placed]
    view, taken, pins = _around(spots), Counter[complex](), []
    unit = view.width / WORLD.width
    for (entry, where), spot in zip(placed, spots, strict=True):
        at = spot + rect(1.5 * unit * taken[spot] ** 0.5, GOLDEN_ANGLE * taken[spot])
        taken[spot] += 1
        radius = unit * (0.9 + 2.6 * salience(entry) if len(entries) > 1 else 9)
        x, y = round(at.real, 1), round(at.imag, 1)
        pins.append(Pin(entry, x, y, round(radius, 1), where.precision == "city"))
    return Map(view, pins[::-1])


def country(code: str) -> Country:
    return countries().get(code, Country(code, ""))


def where(entry: Entry) -> str:
    """The scene and its country."""
    names = (name for place in entry.facts.places[:1] for name in (place.name, country(place.country).name))
    return ", ".join(dict.fromkeys(names))


def amount(figure: Figure) -> str:
    return f"{figure.value:,} {figure.currency or ''}".strip()


def claim(figure: Figure) -> str:
    return f" (claimed by {isolated(figure.claimed_by)})" if figure.claimed_by else ""


def measure(kind: Kind, figure: Figure) -> str:
    """What it is a figure of. An editor's sum does not say."""
    return (f"({isolated(figure.of)})" if figure.of else "") if kind == "money" else kind + claim(figure)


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


def _around(spots: Sequence[complex]) -> View:
    xs, ys, shape = [each.real for each in spots], [each.imag for each in spots], WORLD.width / WORLD.height
    width = max(NARROWEST, max(xs) - min(xs) + 2 * MARGIN, (max(ys) - min(ys) + 2 * MARGIN) * shape)
    width = min(width, WORLD.width)
    height = width / shape
    x = min(max(0, (max(xs) + min(xs) - width) / 2), WORLD.width - width)
    y = min(max(0, (max(ys) + min(ys) - height) / 2), WORLD.height - height)
    return View(*(round(each, 1) for each in (x, y, width, height)))


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-")
