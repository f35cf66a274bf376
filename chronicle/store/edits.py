"""Each chronicle's log of edits. It only grows, and only `forget` changes what is in it."""

from pydantic import TypeAdapter
from sqlalchemy import Connection, select

from chronicle.editing.log import Edit, takedowns_in
from chronicle.editing.replacements import keys_in
from chronicle.store import corrections, moves
from chronicle.store.database import Database, upsert
from chronicle.store.tables import edits

_EDIT = TypeAdapter(Edit)


def read(database: Database, name: str) -> list[Edit]:
    """With their articles as those are known now."""
    query = select(edits.c.edit).where(edits.c.chronicle == name).order_by(edits.c.number)
    return _as_now(database, [_EDIT.validate_python(edit) for (edit,) in database.rows(query)])


def takedowns(database: Database, but: str) -> list[Edit]:
    """Those that stand in all chronicles but one."""
    c, logs = edits.c, dict[str, list[Edit]]()
    query = select(c.chronicle, c.edit).where(c.chronicle != but).order_by(c.chronicle, c.number)
    for name, edit in database.rows(query):
        if edit["action"] in ("takedown", "undo"):
            logs.setdefault(name, []).append(_EDIT.validate_python(edit))
    return _as_now(database, [each for log in logs.values() for each in takedowns_in(log)])


def _as_now(database: Database, log: list[Edit]) -> list[Edit]:
    moved = moves.read(database, {key for edit in log for key in edit.keys})
    log = [edit.following(moved) for edit in log]
    keys = keys_in(item for edit in log for item in edit.items).union(*(edit.keys for edit in log))
    return list(map(corrections.corrected(database, keys).edit, log))


def write(connection: Connection, name: str, edit: Edit) -> None:
    row = {"chronicle": name, "number": edit.number, "edit": _EDIT.dump_python(edit, mode="json")}
    upsert(connection, edits, [row])
