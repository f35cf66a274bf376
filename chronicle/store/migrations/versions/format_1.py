"""The first schema."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, Float, Integer
from sqlalchemy.types import TypeEngine

from chronicle.store.tables import Hash, Text

revision = "1"
down_revision = None


def _key(name: str, kind: TypeEngine[Any] | type[TypeEngine[Any]] = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


def _day() -> Column[Any]:
    return Column("day", Date, nullable=False, index=True)


def upgrade() -> None:
    op.create_table("heads", _key("name"), *_texts("version"))
    op.create_table("leases", _key("name"), *_texts("holder"), Column("expires", Float, nullable=False))
    op.create_table("progress", _key("stage"), _key("subject"), *_texts("inputs", "settings"))
    op.create_table("requests", _key("first", Date), Column("last", Date, nullable=False))
    op.create_table("restrictions", _key("year", Integer), _key("chronicle"))
    op.create_table("admissions", _key("first", Date), Column("last", Date, nullable=False))
    op.create_table(
        "files", _key("path"), *_texts("signature"), Column("records", Integer), Column("error", Text)
    )
    op.create_table("set_aside", _key("path"), _key("row", Integer), *_texts("reason", "excerpt"))
    op.create_table("cursors", _key("source"), Column("state", JSON, nullable=False))
    op.create_table(
        "polls",
        _key("source"),
        _key("polled"),
        Column("records", Integer, nullable=False),
        Column("added", Integer, nullable=False),
        Column("gap", Boolean, nullable=False),
        Column("error", Text),
    )
    op.create_table(
        "articles",
        Column("number", Hash, primary_key=True),
        Column("digest", BigInteger, nullable=False, unique=True),
        Column("key", BigInteger, nullable=False),
        _day(),
        *_texts("id", "title", "text", "source", "url"),
        Column("superseded", Boolean, nullable=False),
    )
    op.create_table(
        "analyses",
        _key("day", Date),
        _key("key", BigInteger),
        Column("digest", BigInteger, nullable=False),
        *_texts("lead", "rest"),
        Column("duplicate_of", BigInteger),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "bursts",
        _key("day", Date),
        Column("words", JSON, nullable=False),
        Column("tolls", JSON, nullable=False),
        Column("has_history", Boolean, nullable=False),
        Column("filtered", Integer, nullable=False),
        *_texts("state"),
    )
    op.create_table(
        "event_ids",
        _key("id", Hash),
        Column("generation", Integer, nullable=False),
        Column("merged_into", BigInteger),
    )
    op.create_table(
        "memberships",
        _key("day", Date),
        _key("key", BigInteger),
        Column("event", BigInteger, nullable=False, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "editions",
        _key("chronicle"),
        _key("year", Integer),
        _key("number", Integer),
        *_texts("version", "published"),
    )
    op.create_table(
        "rollbacks",
        _key("chronicle"),
        _key("year", Integer),
        _key("number", Integer),
        Column("restores", Integer, nullable=False),
        Column("held", Boolean, nullable=False),
    )
    op.create_table("edits", _key("chronicle"), _key("number", Integer), Column("edit", JSON, nullable=False))
    op.create_table(
        "takedowns",
        _key("number", Integer),
        *_texts("what", "who", "reason", "made"),
        Column("articles", Integer, nullable=False),
        Column("finished", Boolean, nullable=False),
    )
    op.create_table("forgotten", _key("mark", Hash), Column("takedown", Integer, nullable=False))
    op.create_table(
        "checks",
        _key("id"),
        *_texts("suite", "subject", "name", "severity", "expected", "found", "remedy", "checked"),
        Column("passed", Boolean, nullable=False),
    )
    op.create_table("acceptances", _key("check_id"), *_texts("who", "reason", "accepted"))
    op.create_table("latest_checks", _key("series"), *_texts("suite", "subject"))
    op.create_table(
        "runs",
        _key("id"),
        *_texts("job", "started", "state"),
        Column("first", Date),
        Column("last", Date),
        Column("finished", Text),
        Column("seconds", Float, nullable=False),
        Column("report", JSON, nullable=False),
    )
    op.create_table(
        "run_steps",
        _key("run"),
        _key("task"),
        *_texts("started"),
        Column("seconds", Float),
        Column("error", Text),
    )
    op.create_table("alerts", _key("key"), *_texts("sent"))
