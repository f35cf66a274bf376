"""A cache of the articles' lines, and of what the reader made of them. Deleting it changes no result."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from pydantic import TypeAdapter
from sqlalchemy import delete, select

from chronicle.store.database import Database, in_parts, upsert
from chronicle.store.tables import lines

Value = TypeVar("Value")


def read(
    database: Database, digests: Collection[int], settings: str, codec: TypeAdapter[Value]
) -> dict[int, Value]:
    query = select(lines.c.digest, lines.c.lines).where(lines.c.settings == settings)
    rows = (row for part in in_parts(digests) for row in database.rows(query.where(lines.c.digest.in_(part))))
    return {digest: codec.validate_json(text) for digest, text in rows}


def write(database: Database, found: Mapping[int, Value], settings: str, codec: TypeAdapter[Value]) -> None:
    rows = [
        {"digest": digest, "settings": settings, "lines": codec.dump_json(each).decode()}
        for digest, each in sorted(found.items())
    ]
    if rows:
        with database.transaction() as connection:
            upsert(connection, lines, rows)


def clear(database: Database) -> None:
    with database.transaction() as connection:
        connection.execute(delete(lines))
