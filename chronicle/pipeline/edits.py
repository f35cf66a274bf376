"""Each chronicle's log of edits. It only grows, and only `forget` changes what is in it.

A publisher may correct an article at any time after an edit has named it, so edits are read as their
articles are known now.
"""

from chronicle.core.codecs import from_plain, to_plain
from chronicle.method.editing import Edit, takedowns_in
from chronicle.method.editing.removal import Corrected, keys_in
from chronicle.store import chronicles, corrections
from chronicle.store.database import Connection, Database


def read(database: Database, name: str) -> list[Edit]:
    log = [from_plain(Edit, each) for each in chronicles.read_edits(database, name)]
    return _following_corrections(database, log)


def takedowns(database: Database, but: str) -> list[Edit]:
    """Those that stand in all chronicles but one."""
    logs = (
        [from_plain(Edit, each) for each in log if each["action"] in ("takedown", "undo")]
        for log in chronicles.read_other_edits(database, but)
    )
    return _following_corrections(database, [each for log in logs for each in takedowns_in(log)])


def write(connection: Connection, name: str, edit: Edit) -> None:
    chronicles.write_edit(connection, name, edit.number, to_plain(edit))


def _following_corrections(database: Database, log: list[Edit]) -> list[Edit]:
    moved = corrections.read_moves(database, {key for edit in log for key in edit.keys})
    log = [edit.following(moved) for edit in log]
    keys = keys_in(item for edit in log for item in edit.items).union(*(edit.keys for edit in log))
    return list(map(Corrected(corrections.histories(database, keys)).edit, log))
