"""What each run did itself."""

from typing import Any, Literal

from pydantic_core import to_jsonable_python
from sqlalchemy import select

from chronicle.fingerprints import fingerprint
from chronicle.store.database import Database, upsert
from chronicle.store.tables import deeds

Kind = Literal["articles", "days", "unusable", "check", "trace", "usage", "edition"]


def note(database: Database, run: str, kind: Kind, detail: object, key: str | None = None) -> None:
    """One with the same key replaces it. Work outside a run is not noted."""
    if run:
        plain = to_jsonable_python(detail)
        row = {"run": run, "kind": kind, "key": fingerprint(plain) if key is None else key, "detail": plain}
        with database.transaction() as connection:
            upsert(connection, deeds, [row])


def read(database: Database, run: str, kind: Kind) -> list[Any]:
    query = select(deeds.c.detail).where(deeds.c.run == run, deeds.c.kind == kind).order_by(deeds.c.key)
    return [detail for (detail,) in database.rows(query)]


def changed_anything(database: Database, run: str) -> bool:
    return bool(
        database.rows(select(deeds.c.kind).where(deeds.c.run == run, deeds.c.kind != "check").limit(1))
    )
