"""The store as JSON Lines, one file to a table, which any SQL database can read back."""

import json
from collections.abc import Callable
from datetime import date
from itertools import islice
from typing import IO, Any

from sqlalchemy import Connection, Date, MetaData, String, delete, event, insert, select

from chronicle.store import corrections, tables
from chronicle.store.column_types import Text
from chronicle.store.database import OWNER, Database, format_of, migrate

BATCH = 2000
DROPPED = ("restrictions",)
"""The tables that only earlier releases have."""
Opener = Callable[[str], IO[bytes]]


def dump(database: Database, create: Opener) -> list[str]:
    """Write all tables as of one moment. Returns the versions that they name."""
    with database.reading() as connection:
        for table in _schema(connection, format_of(connection)).sorted_tables:
            with create(table.name) as file:
                if table.name not in (tables.leases.name, tables.lines.name):
                    for row in connection.execute(select(table).execution_options(yield_per=BATCH)):
                        file.write(json.dumps(row._asdict(), default=str).encode() + b"\n")
        named = select(tables.heads.c.version).union(select(tables.editions.c.version))
        return list(connection.scalars(named))


def load(database: Database, open_table: Opener, found: int) -> None:
    """Replace the store with a dump of format `found`, and migrate that."""
    with database.transaction() as connection:
        if found < tables.FORMAT:
            tables.metadata.drop_all(connection)
            migrate(connection, found)
        for table in _schema(connection, found).sorted_tables:
            connection.execute(delete(table))
            dated = [column.name for column in table.c if isinstance(column.type, Date)]
            with open_table(table.name) as file:
                while rows := [json.loads(line) for line in islice(file, BATCH)]:
                    for row in rows:
                        row.update({name: date.fromisoformat(row[name]) for name in dated if row[name]})
                    connection.execute(insert(table), rows)
        connection.execute(delete(tables.heads).where(tables.heads.c.name == OWNER))
        database.backend.resume_numbering(connection)
        upgrade(connection)


def upgrade(connection: Connection) -> None:
    """The tables, and then what only today's code can put right in them."""
    found = format_of(connection)
    migrate(connection)
    if found < 4:
        corrections.hide_secrets(connection)


def _schema(connection: Connection, found: int) -> MetaData:
    """Only the database knows the tables of an older format."""
    if found == tables.FORMAT:
        return tables.metadata
    schema = MetaData()

    @event.listens_for(schema, "column_reflect")
    def as_our_text(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], String):
            column["type"] = Text

    schema.reflect(connection, only=lambda name, _: name in tables.metadata.tables or name in DROPPED)
    return schema


def clear(database: Database) -> None:
    with database.transaction() as connection:
        for table in tables.metadata.sorted_tables:
            spared = [table.c.name != "format"] if table is tables.heads else []
            connection.execute(delete(table).where(*spared))
