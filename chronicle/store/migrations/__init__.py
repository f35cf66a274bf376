"""Alembic revisions, one for each format. The head `format` says which one a store is at.

A revision's `upgrade` changes the schema. It knows none of today's tables, and never changes once released.
Its `convert`, if any, runs after the last `upgrade`, and may use today's store to rewrite rows and files.
"""

from pathlib import Path

from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import Script, ScriptDirectory
from sqlalchemy import Connection

from chronicle.store.objects import Objects


def revisions(after: int, through: int) -> list[Script]:
    scripts = ScriptDirectory(Path(__file__).parent)
    return list(scripts.iterate_revisions(str(through), str(after) if after else "base"))[::-1]


def apply(connection: Connection, after: int, through: int) -> None:
    """In the caller's transaction, so that all of it happens or none. Format 0 is an empty database."""
    with Operations.context(MigrationContext.configure(connection)):
        for revision in revisions(after, through):
            revision.module.upgrade()


def convert(connection: Connection, after: int, through: int, root: Path, objects: Objects) -> None:
    """It only adds objects, so a store whose transaction is rolled back still has all that it names."""
    for revision in revisions(after, through):
        if hasattr(revision.module, "convert"):
            revision.module.convert(connection, root, objects)
