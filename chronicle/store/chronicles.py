"""What editors have done to each chronicle: its log of edits, and its former names."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, delete, func, or_, select, update

from chronicle.store.database import Database, upsert
from chronicle.store.tables import (
    editions,
    edits,
    former_names,
    heads,
    latest_checks,
    periods,
    progress,
    replacements,
    rollbacks,
)

_ASIDE = 1_000_000
_BY_NAME = ("label", "train", "unfinished")
"""The stages whose subjects are the names of chronicles."""


def read_edits(database: Database, name: str) -> list[Any]:
    query = select(edits.c.edit).where(edits.c.chronicle == name).order_by(edits.c.number)
    return [edit for (edit,) in database.rows(query)]


def read_other_edits(database: Database, but: str) -> list[list[Any]]:
    """The log of each chronicle but one."""
    rows = database.rows(select(edits).where(edits.c.chronicle != but).order_by(*edits.primary_key))
    return [[row.edit for row in log] for _, log in groupby(rows, lambda row: row.chronicle)]


def write_edit(connection: Connection, name: str, number: int, edit: object) -> None:
    upsert(connection, edits, [{"chronicle": name, "number": number, "edit": edit}])


def read_former_names(database: Database) -> dict[str, str | None]:
    """Each former name's successor. A retired chronicle has none."""
    return dict(database.rows(select(former_names)))


def retire(database: Database, name: str) -> None:
    with database.transaction() as connection:
        upsert(connection, former_names, [{"name": name, "successor": None}])
        _drop_checks(connection, name)


def revive(database: Database, name: str) -> None:
    with database.transaction() as connection:
        connection.execute(delete(former_names).where(former_names.c.name == name))


def rename(
    connection: Connection, old: str, new: str, subjects: Mapping[str, str], versions: Mapping[str, str]
) -> None:
    """`subjects` renames heads and progress. `versions` has the editions and drafts under the new name."""
    _make_room(connection, old, new)
    for table in (editions, rollbacks, edits, periods, replacements):
        connection.execute(update(table).where(table.c.chronicle == old).values(chronicle=new))
    for column in (heads.c.name, progress.c.subject):
        for before, after in subjects.items():
            _replace(connection, column, before, after)
    _replace(connection, progress.c.subject, old, new, progress.c.stage.in_(_BY_NAME))
    for table in (editions, heads):
        for before, after in versions.items():
            connection.execute(update(table).where(table.c.version == before).values(version=after))
    _drop_checks(connection, old)
    c = former_names.c
    connection.execute(delete(former_names).where(c.name == new))
    connection.execute(update(former_names).where(c.successor == old).values(successor=new))
    upsert(connection, former_names, [{"name": old, "successor": new}])


def _replace(
    connection: Connection, column: Column[str], old: str, new: str, *among: ColumnElement[bool]
) -> None:
    connection.execute(delete(column.table).where(column == new, *among))
    connection.execute(update(column.table).where(column == old, *among).values({column: new}))


def _make_room(connection: Connection, old: str, new: str) -> None:
    """A night may have published the new name already. Those editions follow the old name's."""
    counts = select(editions.c.year, func.max(editions.c.number)).where(editions.c.chronicle == old)
    for year, count in connection.execute(counts.group_by(editions.c.year)).all():
        for table, columns in ((editions, ["number"]), (rollbacks, ["number", "restores"])):
            rows = update(table).where(table.c.chronicle == new, table.c.year == year)
            for shift in (_ASIDE, count - _ASIDE):  # In one step, a row could meet the next one's number.
                connection.execute(rows.values({name: table.c[name] + shift for name in columns}))
    years = select(periods.c.year).where(periods.c.chronicle == old)
    connection.execute(delete(periods).where(periods.c.chronicle == new, periods.c.year.in_(years)))


def _drop_checks(connection: Connection, name: str) -> None:
    """No run would overtake a failure under that name."""
    series, prefix = latest_checks.c.series, f"edition of {name} "
    is_edition = series.startswith(prefix, autoescape=True) & (func.length(series) == len(prefix) + 4)
    is_own = series.in_([f"{suite} of {name}" for suite in ("labels", "rules", "answers")])
    connection.execute(delete(latest_checks).where(or_(is_own, is_edition)))
