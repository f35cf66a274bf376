"""Where articles went when a correction changed their day, id or source, and with it their key."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, delete, select, update

from chronicle.records import Citation
from chronicle.store.database import Database, in_parts, upsert
from chronicle.store.tables import articles, moves


def add(connection: Connection, successors: Mapping[int, int]) -> None:
    """However often an article moves, each of its former keys leads straight to the present one."""
    if rows := [{"old": old, "new": new} for old, new in successors.items()]:
        connection.execute(delete(moves).where(moves.c.key == bindparam("new")), rows)
        earlier = update(moves).where(moves.c.successor == bindparam("old"))
        connection.execute(earlier.values(successor=bindparam("new")), rows)
        upsert(connection, moves, [{"key": old, "successor": new} for old, new in successors.items()])


def successors(connection: Connection, keys: Collection[int]) -> dict[int, int]:
    queries = (select(moves).where(moves.c.key.in_(part)) for part in in_parts(keys))
    return {key: successor for query in queries for key, successor in connection.execute(query)}


def leading_to(connection: Connection, keys: Collection[int]) -> dict[int, int]:
    """The former keys of some articles, each with its successor."""
    queries = (select(moves).where(moves.c.successor.in_(part)) for part in in_parts(keys))
    return {key: successor for query in queries for key, successor in connection.execute(query)}


def former_keys(database: Database, keys: Collection[int]) -> set[int]:
    with database.reading() as connection:
        return set(leading_to(connection, keys))


def read(database: Database, keys: Collection[int]) -> dict[int, Citation]:
    """Those of `keys` that have moved, each with its article as it is now."""
    c = articles.c
    query = select(moves.c.key, c.id, c.title, c.day, c.source, c.url).join(
        articles, c.key == moves.c.successor
    )
    return {
        key: Citation(*fields)
        for part in in_parts(keys)
        for key, *fields in database.rows(query.where(moves.c.key.in_(part), ~c.superseded))
    }
