import subprocess
import sys
from contextlib import closing

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from chronicle.store import tables
from chronicle.store.database import Database, migrate


def test_the_revisions_add_up_to_the_tables(tmp_path):
    with closing(Database(tmp_path / "store.sqlite", create=False)) as database:
        with database.transaction() as connection:
            migrate(connection)
            assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
        assert database.format() == tables.FORMAT


def test_a_current_store_opens_without_alembic(tmp_path):
    (tmp_path / "chronicle.toml").touch()
    script = (
        "import sys, chronicle.pipeline.workspace as w; w.Workspace('%s'); sys.exit('alembic' in sys.modules)"
    )
    for _ in ("new", "there"):
        subprocess.run([sys.executable, "-c", script % tmp_path], check=True)
