"""Store a batch of records, and note for the run's report which were its own."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import uuid4

from chronicle.records import Article, SetAside
from chronicle.store import articles
from chronicle.store.database import Connection
from chronicle.workspace import Workspace


@contextmanager
def receiving(
    workspace: Workspace, origin: str, records: Sequence[Article | SetAside]
) -> Iterator[Connection]:
    """A transaction. It has the store to itself, so the new numbers are this run's."""
    with workspace.database.transaction() as connection:
        before = articles.last_number(connection)
        yield connection
        last = articles.last_number(connection)
    if last > before:
        workspace.note("articles", (before + 1, last))
    for reason, count in Counter(each.reason for each in records if isinstance(each, SetAside)).items():
        workspace.note("unusable", (origin, reason, count), uuid4().hex)
