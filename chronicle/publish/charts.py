"""Where the marks of the charts and of the map go.

Charts are in percent of their size. The map is in degrees of longitude from static/world.svg's top left.
"""

from cmath import rect
from collections import Counter
from collections.abc import Container, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from chronicle.records import Entry, Figure, Period
from chronicle.text.countries import Position, position

LEAST_DAYS = 14
MOST_LABELS = 5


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
    days = list(Period(first, max(entry.date, *counts, first + timedelta(LEAST_DAYS - 3)) + timedelta(2)))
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


NORTH, STRETCH = 80, 1.15
"""The top edge. Latitudes are stretched so that shapes are true at 30 degrees."""
NARROWEST, MARGIN = 80, 12
GOLDEN_ANGLE = 2.39996


class View(NamedTuple):
    x: float
    y: float
    width: float
    height: float


WORLD = View(0, 0, 360, 158)


class Pin(NamedTuple):
    entry: Entry
    x: float
    y: float
    radius: float
    is_exact: bool


class Map(NamedTuple):
    view: View
    pins: list[Pin]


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


def _around(spots: Sequence[complex]) -> View:
    xs, ys, shape = [each.real for each in spots], [each.imag for each in spots], WORLD.width / WORLD.height
    width = max(NARROWEST, max(xs) - min(xs) + 2 * MARGIN, (max(ys) - min(ys) + 2 * MARGIN) * shape)
    width = min(width, WORLD.width)
    height = width / shape
    x = min(max(0, (max(xs) + min(xs) - width) / 2), WORLD.width - width)
    y = min(max(0, (max(ys) + min(ys) - height) / 2), WORLD.height - height)
    return View(*(round(each, 1) for each in (x, y, width, height)))
