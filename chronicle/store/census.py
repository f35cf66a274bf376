"""Counts of the articles: by day, by source, and by what became of them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sqlalchemy import ColumnElement, case, func, or_, select

from chronicle.core.codecs import stored
from chronicle.core.records import Period
from chronicle.store.database import Database
from chronicle.store.tables import analyses, articles, bursts, files, memberships, set_aside

_IS_DUPLICATE = analyses.c.duplicate_of.is_not(None)
_IS_WORDLESS = (analyses.c.lead == "") & (analyses.c.rest == "")
_TALLIES = func.count(), func.count(case((_IS_DUPLICATE, 1))), func.count(case((_IS_WORDLESS, 1)))


@dataclass(frozen=True)
class Census:
    """Every record that was read is counted in exactly one of these. Identical records count once."""

    kept: int
    filtered: int
    """Not bursty: stored and searchable, but outside the event model."""
    duplicate: int
    wordless: int
    deferred: int
    """Dated after the last day asked for, or not analysed yet."""
    corrected: int
    """Superseded by a later version."""
    set_aside: dict[str, int]
    """By reason."""


@stored("source kept unmodelled duplicate wordless deferred corrected")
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


@dataclass(frozen=True)
class SourceDay:
    """What one source delivered on one day."""

    day: date
    source: str
    articles: int
    duplicates: int
    wordless: int


@dataclass(frozen=True)
class FileRead:
    path: str
    records: int
    set_aside: Mapping[str, int]
    """By reason."""
    error: str | None


class DayVolume(NamedTuple):
    articles: int
    characters: int


def take_census(database: Database) -> Census:
    [(total, corrected)] = database.rows(select(func.count(), func.count(case((articles.c.superseded, 1)))))
    [(analysed, duplicate, wordless)] = database.rows(select(*_TALLIES).select_from(analyses))
    [(filtered,)] = database.rows(select(func.coalesce(func.sum(bursts.c.filtered), 0)))
    reasons = database.rows(select(set_aside.c.reason, func.count()).group_by(set_aside.c.reason))
    kept, deferred = analysed - duplicate - wordless - filtered, total - corrected - analysed
    return Census(kept, filtered, duplicate, wordless, deferred, corrected, dict(reasons))


def census_by_source(
    database: Database, days: Sequence[date], arrivals: Sequence[tuple[int, int]]
) -> list[SourceCensus]:
    """Of some days' analysed articles, and of those of any date whose numbers lie in one of some ranges."""
    a, n, m = articles.c, analyses.c, memberships.c
    kind = case(
        (a.superseded, "corrected"),
        (n.key.is_(None), "deferred"),
        (_IS_DUPLICATE, "duplicate"),
        (_IS_WORDLESS, "wordless"),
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


def deliveries(database: Database, period: Period) -> list[SourceDay]:
    query = (
        select(analyses.c.day, articles.c.source, *_TALLIES)
        .join(articles, articles.c.digest == analyses.c.digest)
        .where(analyses.c.day.between(period.first, period.last))
        .group_by(analyses.c.day, articles.c.source)
        .order_by(analyses.c.day, articles.c.source)
    )
    return [SourceDay(*row) for row in database.rows(query)]


def faulty_files(database: Database) -> list[FileRead]:
    reasons: dict[str, Counter[str]] = {}
    by_reason = select(set_aside.c.path, set_aside.c.reason, func.count())
    for path, reason, count in database.rows(by_reason.group_by(set_aside.c.path, set_aside.c.reason)):
        reasons.setdefault(path, Counter())[reason] = count
    return [
        FileRead(row.path, row.records, reasons.get(row.path, {}), row.error)
        for row in database.rows(select(files).order_by(files.c.path))
        if row.error or row.path in reasons
    ]


def modelled(database: Database, period: Period) -> dict[date, int]:
    """How many of each day's articles belong in the event model."""
    query = (
        select(analyses.c.day, func.count() - func.coalesce(func.max(bursts.c.filtered), 0))
        .outerjoin(bursts, bursts.c.day == analyses.c.day)
        .where(analyses.c.day.between(period.first, period.last), ~_IS_DUPLICATE, ~_IS_WORDLESS)
        .group_by(analyses.c.day)
        .order_by(analyses.c.day)
    )
    return dict(database.rows(query))


def origins(database: Database, period: Period) -> list[tuple[int, str, str]]:
    """Each article's key, source and link."""
    c = articles.c
    query = select(c.key, c.source, c.url).where(_current_in(period))
    return [(key, source, url) for key, source, url in database.rows(query)]


def sample_links(database: Database) -> dict[str, str]:
    """One for each source. It is empty if the source has none."""
    return dict(
        database.rows(select(articles.c.source, func.max(articles.c.url)).group_by(articles.c.source))
    )


def stored_after(database: Database, number: int, period: Period) -> int:
    c = articles.c
    query = select(func.count()).where(c.number > number, _current_in(period))
    return int(database.rows(query)[0][0])


def volume_by_day(database: Database, period: Period) -> dict[date, DayVolume]:
    """The days that have news, in order."""
    c = articles.c
    query = select(c.day, func.count(), func.sum(func.length(c.title) + func.length(c.text)))
    rows = database.rows(query.where(_current_in(period)).group_by(c.day).order_by(c.day))
    return {day: DayVolume(count, int(characters)) for day, count, characters in rows}


def articles_by_day(database: Database, period: Period) -> dict[date, int]:
    """With their earlier versions, which spares reading any."""
    day = articles.c.day
    return dict(
        database.rows(select(day, func.count()).where(day.between(period.first, period.last)).group_by(day))
    )


def articles_by_source(database: Database, period: Period) -> dict[str, dict[date, int]]:
    c, found = articles.c, dict[str, dict[date, int]]()
    query = select(c.source, c.day, func.count()).where(_current_in(period)).group_by(c.source, c.day)
    for source, day, count in database.rows(query.order_by(c.source, c.day)):
        found.setdefault(source, {})[day] = count
    return found


def analysed(database: Database, period: Period) -> dict[date, int]:
    query = select(analyses.c.day, func.count()).where(analyses.c.day.between(period.first, period.last))
    return dict(database.rows(query.group_by(analyses.c.day).order_by(analyses.c.day)))


def languages(database: Database, period: Period | None = None) -> dict[str, int]:
    """How many of the analysed articles each has, the commonest first."""
    c, count = analyses.c, func.count()
    query = select(c.language, count).where(c.language != "")
    query = query.where(c.day.between(period.first, period.last)) if period else query
    return dict(database.rows(query.group_by(c.language).order_by(count.desc(), c.language)))


def _current_in(period: Period) -> ColumnElement[bool]:
    return articles.c.day.between(period.first, period.last) & ~articles.c.superseded


def _joined(ranges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """A run has a range for each batch, and a query may have only so many terms."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        joined.append((joined.pop()[0] if joined and joined[-1][1] + 1 == first else first, last))
    return joined
