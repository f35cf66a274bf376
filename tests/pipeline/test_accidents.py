"""Mishaps that must lose nothing, do nothing twice and raise no false alarm."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from time import sleep

import pytest

from chronicle.core.errors import InputError, WorkspaceError
from chronicle.pipeline.stages import snapshots
from chronicle.service import forget
from chronicle.service.backup import backup
from chronicle.service.edit import Editor
from chronicle.service.forget import purge
from chronicle.service.maintain import maintain
from chronicle.service.published import release, rollback
from chronicle.store import editions, opening, takedowns
from chronicle.store.progress import lease
from tests.pipeline.test_faults import in_a_process
from tests.pipeline.world import BUILT, MONDAY, NAMES


def edit(world, action, *arguments):
    with world.open() as workspace:
        return getattr(Editor(workspace, "sports"), action)(*arguments)


def texts(world):
    return {entry["text"] for entry in world.published("sports")["entries"]}


def reword_twice(world):
    for entry, text in zip(world.published("sports")["entries"], ("First.", "Second."), strict=False):
        edit(world, "reword", entry["id"], text)


def forget_one(world, workspace):
    quoted = world.published("sports")["entries"][0]["articles"][0]
    forget.delete(workspace, forget.of_articles(workspace, [quoted["id"]]), "desk", "")
    return purge(workspace)


@pytest.mark.parametrize("lose", [os.remove, lambda path: path.write_bytes(b"")])
def test_a_lost_store_is_not_started_afresh(world, lose):
    site = world.files("site")
    lose(world.root / "state/store.sqlite")
    for _ in range(2):
        with pytest.raises(WorkspaceError, match=r"missing or empty.*chronicle restore"):
            world.night(MONDAY)
    assert world.files("site") == site


def with_the_site_blocked(world, command):
    """Once while a file stands where the site needs a folder, and once more when that is mended."""
    folder, aside = world.root / "site/sports", world.root / "aside"
    folder.rename(aside)
    folder.touch()
    with pytest.raises(WorkspaceError, match="run again"):
        command()
    folder.unlink()
    aside.rename(folder)
    command()


def test_an_edit_that_is_run_again_counts_once(world):
    reword_twice(world)
    with_the_site_blocked(world, lambda: edit(world, "undo"))
    assert {"First.", "Second."} & texts(world) == {"First."}
    with_the_site_blocked(world, lambda: edit(world, "hide", "First."))
    assert "First." not in texts(world)
    assert [each.action for each in edit(world, "log")] == ["reword", "reword", "undo", "hide"]


def test_so_do_a_rollback_and_its_release(world):
    reword_twice(world)
    with world.open() as workspace:
        with_the_site_blocked(world, lambda: rollback(workspace, "sports", None))
        assert {"First.", "Second."} & texts(world) == {"First."}
        with_the_site_blocked(world, lambda: release(workspace, "sports", None))
        assert not editions.held(workspace.database, "sports")
    assert {"First.", "Second."} <= texts(world)


def test_an_empty_reference_stops_no_takedown_and_no_maintenance(world):
    world.only("sports")
    (world.root / "references/empty.csv").touch()
    with world.open() as workspace:
        for notes in (forget_one(world, workspace), maintain(workspace)):
            assert any("empty.csv" in note for note in notes)
        assert not takedowns.unfinished(workspace.database)


def test_two_references_of_one_name_hold_up_no_other(world):
    for name in ("Storms.csv", "storms.txt"):
        (world.root / "references" / name).write_text("date,text\n2020-11-01,A storm.\n")
    with pytest.raises(InputError, match=r"Storms\.csv and .*storms\.txt would both"):
        world.night(MONDAY)
    assert {world.published(name)["as_of"] for name in NAMES} == {str(MONDAY)}


@pytest.mark.parametrize("pattern", ["*", "*.idx", "*.term", "*.fast", "meta.json"])
def test_a_search_index_that_was_cut_short_is_rebuilt(world, pattern):
    world.configure(maintenance={"refresh_days": 0})
    with world.open() as workspace, workspace.search_engine() as engine:
        count = engine.count(BUILT)
        for path in (world.root / "state/search/tantivy").glob(pattern):
            content = path.read_bytes()
            path.unlink()  # This process may still have it mapped.
            path.write_bytes(content[: len(content) // 2])
        maintain(workspace)
        assert engine.count(BUILT) == count


def test_a_reference_may_quote_what_looks_like_a_stored_file(world, tmp_path):
    world.only("sports")
    with (world.root / "references/sports.csv").open("a") as file:
        file.write(f"2020-12-01,See https://example.org/news/{'ab' * 12}.html for the final.\n")
    world.night(MONDAY)
    with world.open() as workspace:
        backup(workspace, tmp_path / "backup.zip")
        assert maintain(workspace)[0].startswith("Verified")


def test_a_takedown_deletes_no_file_that_another_run_is_reading(world):
    has_begun = Event()

    def slow_run():
        with world.open() as workspace, lease(workspace.database, "slow work"):
            version = workspace.database.head(snapshots.HEAD)
            has_begun.set()
            for _ in range(100):
                sleep(0.05)
                workspace.objects.read(version)
        return version

    with ThreadPoolExecutor() as pool, world.open() as workspace:
        reader = pool.submit(slow_run)
        has_begun.wait()
        forget_one(world, workspace)
        assert not workspace.objects.path(reader.result()).exists()


def test_a_killed_backup_leaves_nothing(world, tmp_path):
    def work():
        opening._dump = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        with world.open() as workspace:
            backup(workspace, folder / "backup.zip")

    (folder := tmp_path / "backups").mkdir()
    assert in_a_process(work) == -signal.SIGKILL
    assert list(folder.iterdir()) == []
