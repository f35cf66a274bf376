"""What has been forgotten, and the marks by which it is known if it comes again. Marks are hashes."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from chronicle.fingerprints import article_key, hash_text
from chronicle.records import Article, Citation
from chronicle.store.database import Database, upsert
from chronicle.store.tables import forgotten, takedowns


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
        own = marks_of(article) if isinstance(article, Article) else [article_key(article)]
        return not self.isdisjoint([*own, source_mark(article.source), url_mark(article.url)])


def marks_of(article: Article) -> list[int]:
    """It may come again corrected, redated or renamed. A bare headline may be news again another day."""
    words = hash_text("words", article.title, article.text or str(article.date))
    return [article_key(article), words, hash_text("named", article.source, article.id, article.title)]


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
