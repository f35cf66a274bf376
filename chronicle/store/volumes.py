"""How much news the store holds, by day and by source."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlalchemy import ColumnElement, case, func, or_, select

from chronicle.records import Period
from chronicle.store.database import Database
from chronicle.store.tables import analyses, articles, memberships


class Volume(NamedTuple):
    articles: int
    characters: int


@dataclass(frozen=True)
class SourceCensus:
    """Each of a source's articles is counted once."""

    source: str
    kept: int
    unmodelled: int
    """Filtered as not bursty, or not sampled yet."""
    duplicate: int
    wordless: int
    deferred: int
    corrected: int


def _current_in(period: Period) -> ColumnElement[bool]:
    return articles.c.day.between(period.first, period.last) & ~articles.c.superseded


def by_day(database: Database, period: Period) -> dict[date, Volume]:
    """The days that have news, in order."""
    c = articles.c
    query = select(c.day, func.count(), func.sum(func.length(c.title) + func.length(c.text)))
    rows = database.rows(query.where(_current_in(period)).group_by(c.day).order_by(c.day))
    return {day: Volume(count, int(characters)) for day, count, characters in rows}


def articles_by_day(database: Database, period: Period) -> dict[date, int]:
    """With their earlier versions, which spares reading any."""
    day = articles.c.day
    return dict(
        database.rows(select(day, func.count()).where(day.between(period.first, period.last)).group_by(day))
    )


def by_source(database: Database, period: Period) -> dict[str, dict[date, int]]:
    c, found = articles.c, dict[str, dict[date, int]]()
    query = select(c.source, c.day, func.count()).where(_current_in(period)).group_by(c.source, c.day)
    for source, day, count in database.rows(query.order_by(c.source, c.day)):
        found.setdefault(source, {})[day] = count
    return found


def analysed(database: Database, period: Period) -> dict[date, int]:
    query = select(analyses.c.day, func.count()).where(analyses.c.day.between(period.first, period.last))
    return dict(database.rows(query.group_by(analyses.c.day).order_by(analyses.c.day)))


def census_by_source(
    database: Database, days: Sequence[date], arrivals: Sequence[tuple[int, int]]
) -> list[SourceCensus]:
    """Of some days' analysed articles, and of those of any date whose numbers lie in one of some ranges."""
    a, n, m = articles.c, analyses.c, memberships.c
    kind = case(
        (a.superseded, "corrected"),
        (n.key.is_(None), "deferred"),
        (n.duplicate_of.is_not(None), "duplicate"),
        ((n.lead == "") & (n.rest == ""), "wordless"),
        (m.key.is_(None), "unmodelled"),
        else_="kept",
    )
    analysed = a.day.in_(days) & n.key.is_not(None)
    each = (
        select(a.source, kind.label("kind"))
        .outerjoin(analyses, (n.day == a.day) & (n.key == a.key) & (n.digest == a.digest))
        .outerjoin(memberships, (m.day == a.day) & (m.key == a.key))
        .where(or_(analysed, *(a.number.between(*each) for each in _joined(arrivals))))
        .subquery()
    )
    counts: dict[str, dict[str, int]] = {}
    for source, name, count in database.rows(select(each, func.count()).group_by(*each.c)):
        counts.setdefault(source, {})[name] = count
    none = dict.fromkeys(("kept", "unmodelled", "duplicate", "wordless", "deferred", "corrected"), 0)
    return [SourceCensus(source, **none | found) for source, found in sorted(counts.items())]


def _joined(ranges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """A run has a range for each batch, and a query may have only so many terms."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        joined.append((joined.pop()[0] if joined and joined[-1][1] + 1 == first else first, last))
    return joined
