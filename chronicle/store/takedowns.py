"""What has been forgotten, and the marks by which it is known if it comes again. Marks are hashes."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from chronicle.core.fingerprints import article_key, hash_text
from chronicle.core.links import clean_url, page_of
from chronicle.core.records import Article, Citation
from chronicle.store.database import Database, upsert
from chronicle.store.tables import forgotten, takedowns

REACH = timedelta(days=30)
"""How long after a report a copy that is not word for word is looked for."""
LEAST_WORDS, OPENING_WORDS, OPENING_CHARS = 6, 50, 1000


class Takedown(NamedTuple):
    what: str
    who: str
    reason: str
    made: str
    articles: int
    finished: bool = False


class Marks(frozenset[int]):
    def covers(self, article: Article | Citation | str) -> bool:
        """A text is an editor's own."""
        if isinstance(article, str):
            return line_mark(article) in self
        own = [article_key(article), source_mark(article.source), *link_marks(article.url)]
        if isinstance(article, Article):
            own += [*marks_of(article), *opening_marks(replace(article, date=article.date - REACH))]
        return not self.isdisjoint(own)


def marks_of(article: Article) -> list[int]:
    """It may come again corrected, redated or renamed."""
    words = hash_text("words", article.title, article.text or str(article.date))
    named = hash_text("named", article.source, article.id, article.title)
    return [article_key(article), words, named, *opening_marks(article)]


def opening_marks(article: Article) -> list[int]:
    """A copy begins the same. A bare headline may be news again in some weeks, and a short one any day."""
    words = re.findall(r"\w+", f"{article.title} {article.text[:OPENING_CHARS]}".casefold())
    when = "" if article.text else str(article.date.toordinal() // REACH.days)
    return [hash_text("opening", when, *words[:OPENING_WORDS])] if len(words) >= LEAST_WORDS else []


@lru_cache(maxsize=10_000)
def link_marks(url: str) -> tuple[int, ...]:
    """Those that cover the article at this address."""
    page = page_of(url)
    return tuple(map(url_mark, {url, clean_url(url), page, page.partition("#")[0]} - {""}))


def line_mark(text: str) -> int:
    return hash_text("line", text)


def source_mark(source: str) -> int:
    return hash_text("source", source.casefold())


def url_mark(url: str) -> int:
    return hash_text("url", url)


def marks(database: Database) -> Marks:
    return Marks(mark for (mark,) in database.rows(select(forgotten.c.mark)))


def marks_in(connection: Connection) -> Marks:
    return Marks(connection.scalars(select(forgotten.c.mark)))


def add(connection: Connection, takedown: Takedown, marked: Collection[int]) -> None:
    number = (connection.scalar(select(func.max(takedowns.c.number))) or 0) + 1
    connection.execute(insert(takedowns), takedown._asdict() | {"number": number})
    upsert(connection, forgotten, [{"mark": mark, "takedown": number} for mark in sorted(set(marked))])


def read(database: Database) -> dict[int, Takedown]:
    """By number, in order."""
    rows = database.rows(select(takedowns).order_by(takedowns.c.number))
    return {number: Takedown(*fields) for number, *fields in rows}


def unfinished(database: Database) -> list[int]:
    return [number for number, each in read(database).items() if not each.finished]


def finish(database: Database, numbers: Collection[int]) -> None:
    with database.transaction() as connection:
        connection.execute(update(takedowns).where(takedowns.c.number.in_(numbers)).values(finished=True))
