"""The news files that have been read: how each stood, what it held, and what was set aside."""

from base64 import b64decode, b64encode
from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, delete, select

from chronicle.records import SetAside
from chronicle.store.database import Database, upsert
from chronicle.store.tables import file_contents, files, set_aside


def signatures(database: Database) -> dict[str, str]:
    return dict(database.rows(select(files.c.path, files.c.signature)))


def digests(database: Database, path: str) -> list[int] | None:
    """Of its records at the last reading. None if an earlier release made that, and kept no list."""
    if found := database.rows(select(file_contents.c.digests).where(file_contents.c.path == path)):
        return list(np.frombuffer(b64decode(found[0][0]), "<i8").tolist())
    return None if database.rows(select(files.c.path).where(files.c.path == path)) else []


def clear_set_aside(connection: Connection, path: str) -> None:
    connection.execute(delete(set_aside).where(set_aside.c.path == path))


def add_set_aside(connection: Connection, path: str, records: Sequence[SetAside]) -> None:
    rows = [{"path": path, "row": r.row, "reason": r.reason} for r in records]
    upsert(connection, set_aside, rows)


def record(connection: Connection, path: str, signature: str, held: Sequence[int], fault: str | None) -> None:
    upsert(connection, files, [{"path": path, "signature": signature, "records": len(held), "error": fault}])
    packed = b64encode(np.array(held, "<i8").tobytes()).decode()
    upsert(connection, file_contents, [{"path": path, "digests": packed}])
