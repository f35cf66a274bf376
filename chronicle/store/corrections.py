"""The versions of articles: finding those that a new reading may correct, and making one current."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, tzinfo
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, literal_column, select, update

from chronicle.records import Article, Period
from chronicle.store import moves, registry
from chronicle.store.articles import TWIN, record_days
from chronicle.store.database import in_parts
from chronicle.store.tables import articles

NEAR_DAYS = 7


class Version(NamedTuple):
    key: int
    digest: int
    """Of the record as it was read."""
    article: Article
    is_superseded: bool = False


def with_digests(connection: Connection, digests: Collection[int]) -> dict[int, Version]:
    return {each.digest: each for each in _among(connection, articles.c.digest, digests)}


def current(connection: Connection, keys: Collection[int]) -> dict[int, Version | None]:
    """For each key that has ever been used, its article as it is now."""
    successors = moves.successors(connection, keys)
    found = _among(
        connection, articles.c.key, {successors.get(key, key) for key in keys}, ~articles.c.superseded
    )
    by_key = {each.key: each for each in found}
    return {key: by_key.get(successors.get(key, key)) for key in keys if key in by_key or key in successors}


def namesakes(connection: Connection, readings: Sequence[Article]) -> list[Version]:
    """Current articles with one of their ids or links: from the same days, or with one of their titles."""
    c, days = articles.c, [each.date for each in readings]
    near = Period(min(days), max(days)).widened(NEAR_DAYS, NEAR_DAYS)
    is_likely = c.day.between(near.first, near.last) | c.title.in_({each.title for each in readings})
    has_link = c.url != literal_column("''")  # As its index is defined.
    return [
        *_among(connection, c.id, {each.id for each in readings}, ~c.superseded, is_likely),
        *_among(connection, c.day, set(days), ~c.superseded, c.id.contains(TWIN)),
        *_among(
            connection, c.url, {each.url for each in readings} - {""}, ~c.superseded, is_likely, has_link
        ),
    ]


def sole_holders(connection: Connection, links: Collection[str]) -> dict[str, Version]:
    """For each link that just one current article has, that article, of whatever day."""
    c = articles.c
    query = select(func.min(c.digest)).where(~c.superseded, c.url != literal_column("''"))
    query = query.group_by(c.url).having(func.count() == 1)
    digests = [each for part in in_parts(links) for each in connection.scalars(query.where(c.url.in_(part)))]
    return {each.article.url: each for each in with_digests(connection, digests).values()}


def misdated(connection: Connection, zone: tzinfo) -> list[int]:
    """The digests of the current articles whose instant is on another day in this zone."""
    c = articles.c
    query = select(c.digest, c.day, c.instant).where(~c.superseded, c.instant.is_not(None))
    rows = connection.execute(query.order_by(c.number).execution_options(yield_per=10_000))
    return [digest for digest, day, at in rows if datetime.fromisoformat(at).astimezone(zone).date() != day]


def delete_versions(connection: Connection, digests: Collection[int]) -> None:
    for part in in_parts(digests):
        connection.execute(delete(articles).where(articles.c.digest.in_(part)))


def write(connection: Connection, changes: Sequence[tuple[Version | None, Version]]) -> None:
    """Make versions current, each in the place of the one that it corrects, if any."""
    c, corrections = articles.c, [(old, new) for old, new in changes if old]
    days = {each.article.date for pair in changes for each in pair if each}
    for part in in_parts(old.digest for old, _ in corrections):
        connection.execute(update(articles).where(c.digest.in_(part)).values(superseded=True))
    if rows := [_row(new) for _, new in changes]:
        connection.execute(insert(articles), rows)
    moved = [(old, new) for old, new in corrections if old.key != new.key]
    moves.add(connection, {old.key: new.key for old, new in moved})
    for old, new in moved:
        if abs((new.article.date - old.article.date).days) <= 1:  # Or it is no longer of that event.
            registry.inherit(connection, _place(old), _place(new))
    record_days(connection, days)


def _place(version: Version) -> tuple[date, int]:
    return version.article.date, version.key


def _row(version: Version) -> dict[str, object]:
    key, digest, a, _ = version
    own = {"id": a.id, "day": a.date, "title": a.title, "text": a.text, "source": a.source, "url": a.url}
    dating = {"date_from": a.date_from, "instant": a.instant and a.instant.isoformat()}
    return own | dating | {"key": key, "digest": digest, "superseded": False}


def _among(
    connection: Connection,
    column: ColumnElement[Any],
    values: Iterable[object],
    *conditions: ColumnElement[bool],
) -> list[Version]:
    c = articles.c
    own = c.id, c.day, c.title, c.text, c.source, c.url, func.coalesce(c.date_from, "")
    query = select(c.key, c.digest, c.superseded, c.instant, *own)
    return [
        Version(
            key, digest, replace(Article(*fields), instant=at and datetime.fromisoformat(at)), is_superseded
        )
        for part in in_parts(values)
        for key, digest, is_superseded, at, *fields in connection.execute(
            query.where(column.in_(part), *conditions).order_by(c.number)
        )
    ]
