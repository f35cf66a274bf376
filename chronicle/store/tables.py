"""The schema. A change to it needs a revision in migrations/versions, and the next format."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    Dialect,
    Float,
    Index,
    Integer,
    MetaData,
    Table,
    TypeDecorator,
    text,
    types,
)
from sqlalchemy.types import TypeEngine

FORMAT = 4
metadata = MetaData()


class _PostgresText(TypeDecorator[str]):
    """Sorted as in SQLite, whatever the server's locale. PostgreSQL cannot hold NUL."""

    impl = types.Text(collation="C")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


# SQLite stores a row under its primary key only if that is spelled INTEGER, which there has 64 bits.
Hash = BigInteger().with_variant(Integer, "sqlite")
Text = types.Text().with_variant(_PostgresText(), "postgresql")


def _key(name: str, kind: TypeEngine[Any] | type[TypeEngine[Any]] = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names]


def _day() -> Column[Any]:
    return Column("day", Date, nullable=False, index=True)


# The current version of everything that has versions. Moving a head is the commit point.
heads = Table("heads", metadata, _key("name"), *_texts("version"))

leases = Table("leases", metadata, _key("name"), *_texts("holder"), Column("expires", Float, nullable=False))

# What each stage has done: for a day or a chronicle, a fingerprint of the inputs that it saw.
progress = Table("progress", metadata, _key("stage"), _key("subject"), *_texts("inputs", "settings"))

# The days for which chronicles were asked.
requests = Table("requests", metadata, _key("first", Date), Column("last", Date, nullable=False))

# The days of each year that a chronicle was asked for. The empty name stands for all chronicles.
periods = Table(
    "periods",
    metadata,
    _key("chronicle"),
    _key("year", Integer),
    Column("first", Date, nullable=False),
    Column("last", Date, nullable=False),
)

# The days that the stages may work on.
admissions = Table("admissions", metadata, _key("first", Date), Column("last", Date, nullable=False))

files = Table(
    "files", metadata, _key("path"), *_texts("signature"), Column("records", Integer), Column("error", Text)
)

# The digest of each record that a file held when it was last read, in order.
file_contents = Table("file_contents", metadata, _key("path"), *_texts("digests"))

# No text is kept of a record that was set aside, since no takedown could find it.
set_aside = Table("set_aside", metadata, _key("path"), _key("row", Integer), *_texts("reason"))

# What a polled source needs to carry on where it stopped, such as a feed's ETag.
cursors = Table("cursors", metadata, _key("source"), Column("state", JSON, nullable=False))

polls = Table(
    "polls",
    metadata,
    _key("source"),
    _key("polled"),
    Column("records", Integer, nullable=False),
    Column("added", Integer, nullable=False),
    Column("gap", Boolean, nullable=False),
    Column("error", Text),
)

# Every version of every article. A correction has the key of the version that it supersedes, or a move.
articles = Table(
    "articles",
    metadata,
    Column("number", Hash, primary_key=True),
    Column("digest", BigInteger, nullable=False, unique=True),
    Column("key", BigInteger, nullable=False, index=True),
    _day(),
    *_texts("id", "title", "text", "source", "url"),
    Column("superseded", Boolean, nullable=False),
    Column("date_from", Text),
    Column("instant", Text),
    # PostgreSQL's usual index refuses long values.
    Index("ix_articles_id", "id", postgresql_using="hash"),
    Index("ix_articles_url", "url", postgresql_using="hash", postgresql_where=text("url <> ''")),
)

# The keys that articles had before a correction changed their day, id or source.
moves = Table(
    "moves", metadata, _key("key", Hash), Column("successor", BigInteger, nullable=False, index=True)
)

# For the editors: the entries that rested on words which their publisher has since replaced.
replacements = Table(
    "replacements",
    metadata,
    _key("chronicle"),
    _key("entry"),
    _key("key", BigInteger),
    *_texts("line", "noticed"),
)

analyses = Table(
    "analyses",
    metadata,
    _key("day", Date),
    _key("key", BigInteger),
    Column("digest", BigInteger, nullable=False),
    *_texts("lead", "rest"),
    Column("duplicate_of", BigInteger),
    Column("language", Text, nullable=False, server_default=""),
    sqlite_with_rowid=False,
)

# A cache: the sentences that an entry could quote from each version of an article, and their readings.
lines = Table("lines", metadata, _key("digest", Hash), *_texts("settings", "lines"))

bursts = Table(
    "bursts",
    metadata,
    _key("day", Date),
    Column("words", JSON, nullable=False),
    # The words' thresholds, from which the next day's automata start.
    Column("tolls", JSON, nullable=False),
    Column("has_history", Boolean, nullable=False),
    Column("filtered", Integer, nullable=False),
    *_texts("state"),
)

# Every public event id ever given, so that none is given twice and a merged one still resolves.
event_ids = Table(
    "event_ids",
    metadata,
    _key("id", Hash),
    Column("generation", Integer, nullable=False),
    Column("merged_into", BigInteger),
)

memberships = Table(
    "memberships",
    metadata,
    _key("day", Date),
    _key("key", BigInteger),
    Column("event", BigInteger, nullable=False, index=True),
    sqlite_with_rowid=False,
)

editions = Table(
    "editions",
    metadata,
    _key("chronicle"),
    _key("year", Integer),
    _key("number", Integer),
    *_texts("version", "published"),
    # The UUID from which feed ids are made for the entries that first appeared in it.
    Column("feed", Text),
)

# An edition that repeats the earlier one numbered `restores`. While it is held, no other replaces it.
rollbacks = Table(
    "rollbacks",
    metadata,
    _key("chronicle"),
    _key("year", Integer),
    _key("number", Integer),
    Column("restores", Integer, nullable=False),
    Column("held", Boolean, nullable=False),
)

edits = Table(
    "edits", metadata, _key("chronicle"), _key("number", Integer), Column("edit", JSON, nullable=False)
)

# Each request to forget. It is unfinished until no edition or model has the articles any more.
takedowns = Table(
    "takedowns",
    metadata,
    _key("number", Integer),
    *_texts("what", "who", "reason", "made"),
    Column("articles", Integer, nullable=False),
    Column("finished", Boolean, nullable=False),
)

# Hashes by which a forgotten article is known if it comes again.
forgotten = Table("forgotten", metadata, _key("mark", Hash), Column("takedown", Integer, nullable=False))

checks = Table(
    "checks",
    metadata,
    _key("id"),
    *_texts("suite", "subject", "name", "severity", "expected", "found", "remedy", "checked"),
    Column("passed", Boolean, nullable=False),
)

acceptances = Table("acceptances", metadata, _key("check_id"), *_texts("who", "reason", "accepted"))

# Of each series of checks, such as those of the nights' articles, the one that tells how things stand.
latest_checks = Table("latest_checks", metadata, _key("series"), *_texts("suite", "subject"))

runs = Table(
    "runs",
    metadata,
    _key("id"),
    *_texts("job", "started", "state"),
    Column("first", Date),
    Column("last", Date),
    Column("finished", Text),
    Column("seconds", Float, nullable=False),
    Column("report", JSON, nullable=False),
)

run_steps = Table(
    "run_steps",
    metadata,
    _key("run"),
    _key("task"),
    *_texts("started"),
    Column("seconds", Float),
    Column("error", Text),
)

alerts = Table("alerts", metadata, _key("key"), *_texts("sent"))

# The names that chronicles no longer have. One that was retired has no successor.
former_names = Table("former_names", metadata, _key("name"), Column("successor", Text))

# What a language model was asked, and its answer. One that was exported in a batch has none yet.
questions = Table(
    "questions",
    metadata,
    _key("id"),
    Column("brief", Text, nullable=False, index=True),
    Column("day", Date, nullable=False),
    *_texts("question", "model"),
    Column("answer", Text),
    # Answers are numbered as they come, as the latest counts.
    Column("number", Integer),
)

# What each run did itself. Its report is made from this, since other runs and edits go on meanwhile.
run_events = Table(
    "deeds", metadata, _key("run"), _key("kind"), _key("key"), Column("detail", JSON, nullable=False)
)
