"""Connections, transactions and the commit point."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection as Connection
from sqlalchemy import Executable, Table, delete, inspect, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

from chronicle.core.errors import DamagedError, TransientError, WorkspaceError
from chronicle.store import tables
from chronicle.store.backends import PostgreSQL, SQLite
from chronicle.store.tables import heads

Value = TypeVar("Value")
MOST_VALUES = 10_000
BUSY_SECONDS = 120
FORMAT_HEAD = "format"
OWNER = "owner"
"""The head that names the workspace which a server's store belongs to."""


class Database:
    def __init__(self, location: Path | str, *, create: bool = True) -> None:
        """`location` is the path of a SQLite file, or the URL of a PostgreSQL database."""
        self.backend = (
            SQLite(location, BUSY_SECONDS)
            if isinstance(location, Path)
            else PostgreSQL(location, BUSY_SECONDS)
        )
        self._rehearsal: Connection | None = None
        if found := self.format():
            require_format(found, self.backend.name)
        elif create:
            self.create()

    def format(self) -> int:
        """0 for an empty database."""
        with self._connect() as connection:
            return format_of(connection)

    def create(self) -> None:
        with self.transaction() as connection:
            if not format_of(connection):
                tables.metadata.create_all(connection)
                upsert(connection, heads, [{"name": FORMAT_HEAD, "version": str(tables.FORMAT)}])

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with (
                nullcontext(self._rehearsal)
                if self._rehearsal
                else self.backend.engine.connect() as connection
            ):
                yield connection
        except DBAPIError as error:
            if explained := self.backend.explain(error):
                raise explained from None
            raise

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        assert not self._rehearsal, "It would commit the migration."
        with self._connect() as connection:
            # Taking the write lock at once means that what the transaction reads stays true.
            connection.exec_driver_sql(self.backend.begin_writing)
            yield connection
            connection.commit()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees the store as of one moment, and holds up no writer."""
        with self._connect() as connection:
            if not self._rehearsal:
                connection.exec_driver_sql(self.backend.begin_reading)
            yield connection

    @contextmanager
    def as_if_migrated(self) -> Iterator[None]:
        """Let today's queries read a store of any format. Its schema is migrated, and then rolled back."""
        with self._connect() as connection:
            if self.format() < tables.FORMAT:
                connection.exec_driver_sql(self.backend.begin_writing)
                migrate(connection)
                self._rehearsal = connection
            try:
                yield
            finally:
                self._rehearsal = None

    def verify(self) -> None:
        with self._connect() as connection:
            if damage := self.backend.damage(connection):
                raise DamagedError(f"The store {self.backend.name} is damaged: {damage}. Restore a backup.")

    def compact(self) -> None:
        """Leave no trace of deleted rows in the store's files."""
        with self._connect() as connection:
            self.backend.compact(connection)

    def settle(self, name: str, proposal: str) -> str:
        """A head that is set once: the first proposal wins."""
        if self.head(name) is None:
            with suppress(TransientError), self.transaction() as connection:
                advance(connection, name, None, proposal)
        if (settled := self.head(name)) is None:
            raise TransientError(f"The store {self.backend.name} is busy. Try again.")
        return settled

    def rows(self, query: Executable) -> Sequence[Any]:
        with self._connect() as connection:
            return connection.execute(query).all()

    def head(self, name: str) -> str | None:
        found = self.rows(select(heads.c.version).where(heads.c.name == name))
        return str(found[0][0]) if found else None

    def heads(self) -> dict[str, str]:
        return dict(self.rows(select(heads)))

    def close(self) -> None:
        self.backend.engine.dispose()


def format_of(connection: Connection) -> int:
    if not inspect(connection).has_table(heads.name):
        return 0
    return int(connection.scalar(select(heads.c.version).where(heads.c.name == FORMAT_HEAD)) or 0)


def migrate(connection: Connection, target: int = tables.FORMAT) -> None:
    """The schema alone."""
    if (found := format_of(connection)) < target:
        from chronicle.store import migrations  # Alembic is slow to import, and seldom needed.

        migrations.apply(connection, found, target)
        upsert(connection, heads, [{"name": FORMAT_HEAD, "version": str(target)}])


def require_format(found: int, origin: object) -> None:
    if found > tables.FORMAT:
        raise WorkspaceError(
            f"{origin} has store format {found}, and this Chronicle reads format {tables.FORMAT}. "
            "Upgrade Chronicle."
        )


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        statement = (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)
        changes = {
            column.name: statement.excluded[column.name] for column in table.c if not column.primary_key
        }
        key = list(table.primary_key)
        connection.execute(statement.on_conflict_do_update(index_elements=key, set_=changes), rows)


def advance(connection: Connection, name: str, parent: str | None, version: str) -> None:
    """Move a head, unless someone else has moved it since `parent` was read."""
    if connection.scalar(select(heads.c.version).where(heads.c.name == name)) != parent:
        raise TransientError(f"Another run changed {name} while this one was working on it. Run again.")
    upsert(connection, heads, [{"name": name, "version": version}])


def drop_heads(connection: Connection, names: Sequence[str]) -> None:
    connection.execute(delete(heads).where(heads.c.name.in_(names)))


def drop_heads_under(connection: Connection, prefix: str) -> None:
    connection.execute(delete(heads).where(heads.c.name.startswith(prefix, autoescape=True)))


def in_parts(values: Iterable[Value]) -> list[list[Value]]:
    """Few enough at a time for one statement."""
    listed = list(values)
    return [listed[start : start + MOST_VALUES] for start in range(0, len(listed), MOST_VALUES)]
