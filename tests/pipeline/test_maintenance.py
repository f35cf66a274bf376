"""Verifying, pruning, and the files of a newer Chronicle."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import delete

import chronicle
from chronicle.core.errors import WorkspaceError
from chronicle.pipeline.stages import snapshots
from chronicle.pipeline.workspace import Workspace
from chronicle.service import backup
from chronicle.service.backup import verify
from chronicle.service.maintain import maintain, prune, refit
from chronicle.store import runs, tables
from chronicle.store.database import advance
from tests.pipeline.world import BUILT, MONDAY, TUESDAY


def replace_snapshot(workspace, snapshot):
    parent = workspace.database.head(snapshots.HEAD)
    with workspace.database.transaction() as connection:
        advance(connection, snapshots.HEAD, parent, workspace.objects.put_record("snapshots", snapshot))


def test_maintenance_repairs_the_index_and_resamples_only_the_last_weeks(world):
    world.configure(maintenance={"refresh_days": 14})
    before, ids = world.snapshot().blocks, world.event_ids()
    with world.open() as workspace, workspace.search_engine() as engine:
        indexed = engine.count(BUILT)
        engine.replace_days({BUILT.first: []})
        notes = maintain(workspace)
        assert engine.count(BUILT) == indexed
    assert len(world.files("backups")) == 1
    assert "The search index lacked articles of 2021-01, and has them again." in notes
    assert [name for name, block in world.snapshot().blocks.items() if before[name] != block] == ["2021-02"]
    assert sum(ids[key] == event for key, event in world.event_ids().items()) > 0.95 * len(ids)


def test_the_latest_few_backups_are_kept_and_only_their_owner_may_read_them(empty, tmp_path):
    (empty.root / "backups").mkdir()
    (empty.root / "backups/mine.zip").touch(0o600)
    for day in (1, 8, 15, 22, 22):
        with Workspace(empty.root, clock=lambda day=day: datetime(2021, 3, day, tzinfo=UTC)) as workspace:
            backup.rotate(workspace)
    kept = sorted(empty.files("backups"))
    assert [path.stem for path in kept] == [*(f"maintenance-2021-03-{n:02}" for n in (8, 15, 22)), "mine"]
    backup.restore(kept[0], tmp_path / "restored")
    assert {path.stat().st_mode & 0o077 for path in (*kept, tmp_path / "restored/chronicle.toml")} == {0}


def lose_a_file(workspace, snapshot):
    workspace.objects.delete(snapshot.blocks["2020-11"].file)


def lose_a_block(workspace, snapshot):
    replace_snapshot(workspace, replace(snapshot, blocks=dict(list(snapshot.blocks.items())[1:])))


def lose_the_counts(workspace, snapshot):
    replace_snapshot(workspace, replace(snapshot, counts=None))


def lose_the_ids(workspace, _):
    with workspace.database.transaction() as connection:
        connection.execute(delete(tables.memberships).where(tables.memberships.c.day == BUILT.first))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lose_a_file, "is missing or damaged"),
        (lose_a_block, "differ on the articles of 2020-10-01"),
        (lose_the_counts, "not the sum of its blocks"),
        (lose_the_ids, "have no event id"),
    ],
)
def test_verifying_finds_damage_that_no_night_would_meet(world, damage, message):
    with world.open() as workspace:
        damage(workspace, world.snapshot())
        with pytest.raises(WorkspaceError, match=f"{message}.*chronicle refit"):
            verify(workspace)


def test_pruning_deletes_only_what_is_old_and_superseded(world):
    world.night(MONDAY)
    site, files, fates = world.files("site"), world.files("state/objects"), world.status().articles
    with world.open() as workspace:
        assert ": 0 superseded" in prune(workspace)[0]
    with Workspace(world.root, clock=lambda: datetime.now(UTC) + timedelta(91)) as workspace:
        promised = prune(workspace, dry_run=True)
        assert world.files("state/objects") == files
        assert prune(workspace)[0] == promised[0].replace("Would delete", "Deleted")
        assert runs.latest(workspace.database, 9) == []
        verify(workspace)
    gone = {path.parent.name for path in files.keys() - world.files("state/objects").keys()}
    assert gone >= {"snapshots", "counts"}
    assert "editions" not in gone
    assert (world.files("site"), world.status().articles) == (site, fates)
    world.night(TUESDAY)


def test_a_snapshot_of_a_newer_format_is_refused_by_name_even_by_a_refit(world):
    message = r"snapshots/\w+\.json\.zst has snapshot format 2, and this Chronicle reads format 1\. Upgrade"
    with world.open() as workspace:
        replace_snapshot(workspace, replace(world.snapshot(), format=2))
        with pytest.raises(WorkspaceError, match=message):
            refit(workspace)
    with pytest.raises(WorkspaceError, match=message):
        chronicle.update(world.root, BUILT.last)
