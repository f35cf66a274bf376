"""The versions of articles: finding those that a new reading may correct, and making one current."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, tzinfo
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    func,
    insert,
    literal_column,
    select,
    update,
)

from chronicle.core.fingerprints import article_key
from chronicle.core.records import Article, Citation, Period, Quote
from chronicle.store import progress, registry
from chronicle.store.articles import LANGUAGE, TWIN, record_days
from chronicle.store.database import Database, in_parts, upsert
from chronicle.store.tables import articles, moves, replacements

NEAR_DAYS = 7
UNFOLLOWED = "corrected"
"""Its progress has the keys of the articles with corrections that past editions have yet to follow."""


class Version(NamedTuple):
    key: int
    digest: int
    """Of the record as it was read."""
    article: Article
    is_superseded: bool = False


class Replaced(NamedTuple):
    """An entry rested on a line that its report no longer has."""

    entry: str
    line: str
    noticed: str
    now: Citation


def add_moves(connection: Connection, successors: Mapping[int, int]) -> None:
    """However often an article moves, each of its former keys leads straight to the present one."""
    if rows := [{"old": old, "new": new} for old, new in successors.items()]:
        connection.execute(delete(moves).where(moves.c.key == bindparam("new")), rows)
        earlier = update(moves).where(moves.c.successor == bindparam("old"))
        connection.execute(earlier.values(successor=bindparam("new")), rows)
        upsert(connection, moves, [{"key": old, "successor": new} for old, new in successors.items()])


def successors_of(connection: Connection, keys: Collection[int]) -> dict[int, int]:
    queries = (select(moves).where(moves.c.key.in_(part)) for part in in_parts(keys))
    return {key: successor for query in queries for key, successor in connection.execute(query)}


def moves_to(connection: Connection, keys: Collection[int]) -> dict[int, int]:
    """The former keys of some articles, each with its successor."""
    queries = (select(moves).where(moves.c.successor.in_(part)) for part in in_parts(keys))
    return {key: successor for query in queries for key, successor in connection.execute(query)}


def former_keys(database: Database, keys: Collection[int]) -> set[int]:
    with database.reading() as connection:
        return set(moves_to(connection, keys))


def read_moves(database: Database, keys: Collection[int]) -> dict[int, Citation]:
    """Those of `keys` that have moved, each with its article as it is now."""
    c = articles.c
    query = select(moves.c.key, c.id, c.title, c.day, c.source, c.url, LANGUAGE).join(
        articles, c.key == moves.c.successor
    )
    return {
        key: Citation(*fields)
        for part in in_parts(keys)
        for key, *fields in database.rows(query.where(moves.c.key.in_(part), ~c.superseded))
    }


def with_digests(connection: Connection, digests: Collection[int]) -> dict[int, Version]:
    return {each.digest: each for each in _among(connection, articles.c.digest, digests)}


def current(connection: Connection, keys: Collection[int]) -> dict[int, Version | None]:
    """For each key that has ever been used, its article as it is now."""
    successors = successors_of(connection, keys)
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


def sole_holders(connection: Connection, links: Collection[str]) -> dict[str, list[Version]]:
    """By link, the current articles, of whatever day, that are their source's only one with it."""
    c, found = articles.c, dict[str, list[Version]]()
    query = select(func.min(c.digest)).where(~c.superseded, c.url != literal_column("''"))
    query = query.group_by(c.url, c.source).having(func.count() == 1)
    digests = [each for part in in_parts(links) for each in connection.scalars(query.where(c.url.in_(part)))]
    for each in sorted(with_digests(connection, digests).values(), key=lambda each: each.article.source):
        found.setdefault(each.article.url, []).append(each)
    return found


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
    add_moves(connection, {old.key: new.key for old, new in moved})
    for old, new in moved:
        if abs((new.article.date - old.article.date).days) <= 1:  # Or it is no longer of that event.
            registry.inherit(connection, _place(old), _place(new))
    record_days(connection, days)
    # Whatever cites them must follow. Each batch leaves another mark, so that none is cleared unseen.
    progress.record(connection, UNFOLLOWED, dict.fromkeys((str(e.key) for _, e in corrections), uuid4().hex))


def histories(database: Database, keys: Collection[int]) -> dict[int, list[Article]]:
    """The versions of those that were corrected, by each key that they have had. The last is current."""
    c, found = articles.c, dict[int, list[Article]]()
    with database.reading() as connection:
        present = {key: key for key in keys} | successors_of(connection, keys)
        former = moves_to(connection, set(present.values()))
        for each in _among(connection, c.key, {*present.values(), *former}, c.superseded):
            found.setdefault(former.get(each.key, each.key), []).append(each.article)
        now = {each.key: each.article for each in _among(connection, c.key, found, ~c.superseded)}
    versions = {key: [*found[key], article] for key, article in now.items()}
    return {key: versions[own] for key, own in (present | former).items() if own in versions} | versions


def note_replaced(connection: Connection, name: str, quotes: Mapping[str, Quote], now: str) -> None:
    """`quotes` are by entry."""
    rows = [{"entry": entry, "key": article_key(e.article), "line": e.text} for entry, e in quotes.items()]
    upsert(connection, replacements, [row | {"chronicle": name, "noticed": now} for row in rows])


def replaced(database: Database, name: str, since: str) -> list[Replaced]:
    """The latest first."""
    c = replacements.c
    query = select(c.key, c.entry, c.line, c.noticed).where(c.chronicle == name, c.noticed >= since)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(c.noticed.desc(), c.entry)).all()
        now = current(connection, {row.key for row in rows})
    return [
        Replaced(entry, line, noticed, Citation.of(version.article))
        for key, entry, line, noticed in rows
        if (version := now.get(key))
    ]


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
