from datetime import date
from pathlib import Path

import numpy as np
import pytest

from chronicle.core.errors import WorkspaceError
from chronicle.core.locations import write_whole
from chronicle.core.records import Example
from chronicle.method.tahbm import SharedCounts
from chronicle.pipeline.stages import snapshots
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.store.objects import Objects
from tests.tahbm.news import jumble, plain

EXAMPLE = Example(date(2020, 1, 1), "Séisme")


def test_a_record_is_named_by_its_content(tmp_path):
    objects = Objects(tmp_path)
    name = objects.put_record("examples", EXAMPLE)
    assert objects.record(name, Example) == EXAMPLE
    assert objects.put_record("examples", EXAMPLE) == name
    assert objects.put_record("examples", Example(EXAMPLE.date, "Flood")) != name


def test_blocks_and_counts_come_back_as_they_were_written(tmp_path):
    objects, articles = Objects(tmp_path), jumble(np.random.default_rng(0))
    is_early = articles.days < np.median(articles.days)
    blocks = [snapshots.write_block(objects, articles.take(part)) for part in (~is_early, is_early)]
    assert plain(snapshots.read_blocks(objects, [block.file for block in blocks])) == plain(articles)
    counts = SharedCounts.of(articles, 3)
    snapshot = Snapshot("settings", 3, counts=snapshots.write_counts(objects, counts))
    assert plain(snapshots.read_counts(objects, snapshot)) == plain(counts)


def test_arrays_are_never_pickled(tmp_path):
    with pytest.raises(ValueError, match="allow_pickle"):
        Objects(tmp_path).put_arrays("arrays", {"a": np.array([{}])})


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("{}")])
def test_a_damaged_object_is_noticed_and_writing_it_again_repairs_it(tmp_path, damage):
    objects = Objects(tmp_path)
    name = objects.put_record("examples", EXAMPLE)
    damage(objects.path(name))
    with pytest.raises(WorkspaceError, match="missing or damaged"):
        objects.record(name, Example)
    assert objects.record(objects.put_record("examples", EXAMPLE), Example) == EXAMPLE


def test_a_reader_keeps_the_old_file_and_an_equal_file_is_left_alone(tmp_path):
    path = tmp_path / "folder" / "file"
    write_whole(path, b"old")
    with path.open("rb") as reader:
        inode = path.stat().st_ino
        write_whole(path, b"old")
        assert path.stat().st_ino == inode
        write_whole(path, b"new")
        assert (reader.read(), path.read_bytes()) == (b"old", b"new")


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    write_whole(tmp_path / "file", b"old")
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(WorkspaceError, match="No space left"):
        write_whole(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
