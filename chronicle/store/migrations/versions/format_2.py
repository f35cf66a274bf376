"""Add the tables of corrections, cached lines, former names and a language model's answers."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Date, Integer, text

from chronicle.store.tables import Hash, Text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table("former_names", Column("name", Text, primary_key=True), Column("successor", Text))
    op.create_table(
        "file_contents", Column("path", Text, primary_key=True), Column("digests", Text, nullable=False)
    )
    op.create_table(
        "moves",
        Column("key", Hash, primary_key=True, autoincrement=False),
        Column("successor", BigInteger, nullable=False, index=True),
    )
    op.create_table(
        "lines",
        Column("digest", Hash, primary_key=True, autoincrement=False),
        Column("settings", Text, nullable=False),
        Column("lines", Text, nullable=False),
    )
    op.create_table(
        "questions",
        Column("id", Text, primary_key=True),
        Column("brief", Text, nullable=False, index=True),
        Column("day", Date, nullable=False),
        Column("question", Text, nullable=False),
        Column("model", Text, nullable=False),
        Column("answer", Text),
        Column("number", Integer),
    )
    op.create_table(
        "usages",
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("usage", JSON, nullable=False),
    )
    op.create_index("ix_articles_key", "articles", ["key"])
    op.create_index("ix_articles_id", "articles", ["id"], postgresql_using="hash")
    op.create_index(
        "ix_articles_url", "articles", ["url"], postgresql_using="hash", postgresql_where=text("url <> ''")
    )
