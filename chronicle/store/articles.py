"""Articles as they were read, and their languages and lemmas."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import GUESSED, Article, Citation, Period
from chronicle.store import progress
from chronicle.store.database import Database, in_parts
from chronicle.store.tables import analyses, articles, moves, replacements

STAGE = "ingest"
TWIN = "~"
"""Joins an id to a suffix, for the second article that has that id, source and day."""
_LEADS = select(
    analyses.c.day,
    analyses.c.key,
    articles.c.source,
    articles.c.title,
    analyses.c.lead,
    analyses.c.duplicate_of,
).join(articles, articles.c.digest == analyses.c.digest)
LANGUAGE = func.coalesce(
    select(analyses.c.language)
    .where(*(analyses.c[name] == articles.c[name] for name in ("day", "key", "digest")))
    .scalar_subquery(),
    "",
)
"""An article's, or "" until it is analysed."""


class Stored(NamedTuple):
    key: int
    digest: int
    article: Article


class Analysis(NamedTuple):
    day: date
    key: int
    digest: int
    lead: str
    """The lemmas of the title and first paragraph, separated by spaces."""
    rest: str
    duplicate_of: int | None
    language: str

    @property
    def lemmas(self) -> list[str]:
        return f"{self.lead} {self.rest}".split()

    @property
    def is_original(self) -> bool:
        """Whether it is a text of its own, with words in it."""
        return self.duplicate_of is None and bool(self.lead or self.rest)


class Lead(NamedTuple):
    """The part of an analysis that stories are made from."""

    day: date
    key: int
    source: str
    title: str
    lead: str
    duplicate_of: int | None


def remove(connection: Connection, keys: Collection[int]) -> None:
    """Delete every version of some articles, with their lemmas. Their days become pending."""
    c, days = articles.c, set[date]()
    for part in in_parts(sorted(keys)):
        days.update(connection.scalars(select(c.day).where(c.key.in_(part))))
        connection.execute(delete(articles).where(c.key.in_(part)))
        connection.execute(delete(analyses).where(analyses.c.key.in_(part)))
        connection.execute(delete(replacements).where(replacements.c.key.in_(part)))
    record_days(connection, days)


def record_days(connection: Connection, days: Collection[date]) -> None:
    """Note what these days hold now, so that the stages see which have changed."""
    c, contents = articles.c, {day: list[int]() for day in days}
    for part in in_parts(days):
        for day, digest in connection.execute(select(c.day, c.digest).where(c.day.in_(part), ~c.superseded)):
            contents[day].append(digest)
    progress.record(connection, STAGE, {day: fingerprint(sorted(each)) for day, each in contents.items()})


def last_number(connection: Connection) -> int:
    """Articles are numbered as they arrive."""
    return connection.scalar(select(func.max(articles.c.number))) or 0


def named(database: Database, name: str) -> list[Article]:
    """The current articles that have or had this id, URL or handle."""
    c, name = articles.c, name.strip()
    is_named = (c.id == name) | (c.url == name) | c.id.startswith(name + TWIN, autoescape=True)
    if re.fullmatch("[0-7][0-9a-f]{15}", name):
        is_named |= c.key == int(name, 16)
    keys = select(c.key).where(is_named).correlate(None)
    is_heir = c.key.in_(select(moves.c.successor).where(moves.c.key.in_(keys)))
    found = _select(database, c.key.in_(keys) | is_heir, ~c.superseded) if name else []
    return [each.article for each in found]


def versions(database: Database, keys: Collection[int]) -> list[Article]:
    return [each.article for part in in_parts(keys) for each in _select(database, articles.c.key.in_(part))]


def headings(database: Database) -> Iterator[tuple[int, str, str]]:
    """The key, title and link of every current article."""
    query = select(articles.c.key, articles.c.title, articles.c.url).where(~articles.c.superseded)
    with database.reading() as connection:
        yield from map(tuple, connection.execute(query.execution_options(yield_per=10_000)))


def sources(database: Database) -> list[str]:
    return sorted(source for (source,) in database.rows(select(articles.c.source).distinct()))


def keys_from(database: Database, names: Collection[str]) -> frozenset[int]:
    query = select(articles.c.key).where(articles.c.source.in_(names))
    return frozenset(key for (key,) in database.rows(query))


def read(database: Database, period: Period) -> list[Stored]:
    """Current versions, in order of day and key."""
    return _select(database, articles.c.day.between(period.first, period.last), ~articles.c.superseded)


def dated_by_a_guess(database: Database, period: Period) -> set[int]:
    """Their digests."""
    c = articles.c
    query = select(c.digest).where(c.day.between(period.first, period.last), c.date_from == GUESSED)
    return {digest for (digest,) in database.rows(query)}


def read_citations(database: Database, period: Period, keys: Collection[int]) -> dict[int, Citation]:
    c = articles.c
    query = select(c.key, c.id, c.title, c.day, c.source, c.url, LANGUAGE)
    rows = database.rows(query.where(c.day.between(period.first, period.last), ~c.superseded))
    return {key: Citation(*fields) for key, *fields in rows if key in keys}


def read_analyses(database: Database, period: Period) -> list[Analysis]:
    """In order of day and key."""
    query = select(analyses).where(analyses.c.day.between(period.first, period.last))
    return list(map(Analysis._make, database.rows(query.order_by(analyses.c.day, analyses.c.key))))


def analyses_by_key(database: Database, keys: Collection[int]) -> list[Analysis]:
    """In order of day and key."""
    a, n = articles.c, analyses.c
    query = select(analyses).join(articles, (a.day == n.day) & (a.key == n.key) & (a.digest == n.digest))
    return sorted(
        Analysis._make(row) for part in in_parts(keys) for row in database.rows(query.where(a.key.in_(part)))
    )


def read_leads(database: Database, period: Period) -> list[Lead]:
    """In order of day and key."""
    c = analyses.c
    query = _LEADS.where(c.day.between(period.first, period.last)).order_by(c.day, c.key)
    return list(map(Lead._make, database.rows(query)))


def leads_by_key(database: Database, keys: Collection[int]) -> list[Lead]:
    a, n = articles.c, analyses.c
    query = _LEADS.where(a.day == n.day, a.key == n.key)
    return [Lead._make(row) for part in in_parts(keys) for row in database.rows(query.where(a.key.in_(part)))]


def read_by_key(database: Database, keys: Collection[int]) -> list[Stored]:
    """The current versions of those that are still stored."""
    c = articles.c
    return [each for part in in_parts(keys) for each in _select(database, c.key.in_(part), ~c.superseded)]


def replace_analyses(connection: Connection, days: Collection[date], rows: Sequence[Analysis]) -> None:
    connection.execute(delete(analyses).where(analyses.c.day.in_(days)))
    if rows:
        connection.execute(insert(analyses), [row._asdict() for row in rows])


def _select(database: Database, *conditions: ColumnElement[bool]) -> list[Stored]:
    c = articles.c
    query = select(c.key, c.digest, LANGUAGE, c.id, c.day, c.title, c.text, c.source, c.url)
    rows = database.rows(query.where(*conditions).order_by(c.day, c.key))
    return [
        Stored(key, digest, Article(name, day, title, text, source, url, language=language))
        for key, digest, language, name, day, title, text, source, url in rows
    ]
