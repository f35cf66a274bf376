"""Note articles' instants, chronicles' periods and replaced reports, and hide the secrets in addresses."""

from datetime import date

from alembic import op
from sqlalchemy import BigInteger, Column, Date, Integer, column, select, table

from chronicle.store.tables import Text

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("articles", Column("instant", Text))
    with op.batch_alter_table("set_aside") as set_aside:
        set_aside.drop_column("excerpt")
    op.create_table(
        "replacements",
        *(Column(name, Text, primary_key=True) for name in ("chronicle", "entry")),
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        *(Column(name, Text, nullable=False) for name in ("line", "noticed")),
    )
    _give_each_chronicle_its_periods()
    _note_the_articles_behind_each_draft()


def _give_each_chronicle_its_periods() -> None:
    """A year that was asked of some chronicles only was ranked for the others too, but never published."""
    periods = op.create_table(
        "periods",
        Column("chronicle", Text, primary_key=True),
        Column("year", Integer, primary_key=True, autoincrement=False),
        *(Column(name, Date, nullable=False) for name in ("first", "last")),
    )
    bind, days = op.get_bind(), dict[int, list[date]]()
    requests = table("requests", column("first", Date), column("last", Date))
    for first, last in bind.execute(select(requests)).all():
        for year in range(first.year, last.year + 1):
            days.setdefault(year, []).extend([max(first, date(year, 1, 1)), min(last, date(year, 12, 31))])
    only = bind.execute(select(table("restrictions", column("year"), column("chronicle", Text)))).all()
    subjects = {
        table("heads", column("name", Text)): "name",
        table("progress", column("subject", Text)): "subject",
    }
    for year, own in days.items():
        names = [name for each, name in only if each == year]
        for name in names or [""]:
            op.execute(periods.insert().values(chronicle=name, year=year, first=min(own), last=max(own)))
        for each, subject in subjects.items() if names else ():
            is_wanted = each.c[subject].in_([f"draft {year} of {name}" for name in names])
            op.execute(each.delete().where(each.c[subject].startswith(f"draft {year} of "), ~is_wanted))
    op.drop_table("restrictions")


def _note_the_articles_behind_each_draft() -> None:
    """So that a closed year can count those that come later."""
    op.execute(
        "INSERT INTO progress (stage, subject, inputs, settings) "
        "SELECT 'last article', name, (SELECT CAST(COALESCE(MAX(number), 0) AS TEXT) FROM articles), '' "
        "FROM heads WHERE name LIKE 'draft ____ of %'"
    )
