"""Counting what became of the articles."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from sqlalchemy import case, func, select

from chronicle.checks.articles import Delivery, FileRead
from chronicle.records import Period
from chronicle.store import articles as stored
from chronicle.store.database import Database
from chronicle.store.tables import analyses, articles, bursts, files, set_aside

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


def deliveries(database: Database, period: Period) -> list[Delivery]:
    query = (
        select(analyses.c.day, articles.c.source, *_TALLIES)
        .join(articles, articles.c.digest == analyses.c.digest)
        .where(analyses.c.day.between(period.first, period.last))
        .group_by(analyses.c.day, articles.c.source)
        .order_by(analyses.c.day, articles.c.source)
    )
    return [Delivery(*row) for row in database.rows(query)]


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


def take_census(database: Database) -> Census:
    [(stored, corrected)] = database.rows(select(func.count(), func.count(case((articles.c.superseded, 1)))))
    [(analysed, duplicate, wordless)] = database.rows(select(*_TALLIES).select_from(analyses))
    [(filtered,)] = database.rows(select(func.coalesce(func.sum(bursts.c.filtered), 0)))
    reasons = database.rows(select(set_aside.c.reason, func.count()).group_by(set_aside.c.reason))
    kept, deferred = analysed - duplicate - wordless - filtered, stored - corrected - analysed
    return Census(kept, filtered, duplicate, wordless, deferred, corrected, dict(reasons))


def origins(database: Database, period: Period) -> list[tuple[int, str, str]]:
    """Each article's key, source and link."""
    c = articles.c
    query = select(c.key, c.source, c.url).where(c.day.between(period.first, period.last), ~c.superseded)
    return [(key, source, url) for key, source, url in database.rows(query)]


def sample_links(database: Database) -> dict[str, str]:
    """One for each source. It is empty if the source has none."""
    return dict(
        database.rows(select(articles.c.source, func.max(articles.c.url)).group_by(articles.c.source))
    )


def last_number(database: Database) -> int:
    with database.reading() as connection:
        return stored.last_number(connection)


def stored_after(database: Database, number: int, period: Period) -> int:
    c = articles.c
    query = select(func.count()).where(
        c.number > number, c.day.between(period.first, period.last), ~c.superseded
    )
    return int(database.rows(query)[0][0])
