"""Note each edition's feed ids, what each run did itself, and where each article's date came from."""

from uuid import UUID, uuid5

from alembic import op
from sqlalchemy import JSON, Column, column, select, table

from chronicle.store.tables import Text

revision = "3"
down_revision = "2"
FEED_IDS = UUID("6f1c7a52-3be0-4d8e-9a41-c2d95e07b6f3")
"""Every workspace made its ids from this and the chronicle's name."""


def upgrade() -> None:
    op.drop_table("usages")  # The reports have what it held.
    keys = (Column(name, Text, primary_key=True) for name in ("run", "kind", "key"))
    op.create_table("deeds", *keys, Column("detail", JSON, nullable=False))
    op.add_column("articles", Column("date_from", Text))
    op.add_column("editions", Column("feed", Text))
    editions = table("editions", column("chronicle", Text), column("feed", Text))
    for name in op.get_bind().scalars(select(editions.c.chronicle).distinct()).all():
        op.execute(
            editions.update().where(editions.c.chronicle == name).values(feed=uuid5(FEED_IDS, name).hex)
        )
