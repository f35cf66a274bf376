"""Reading and analysing the news, and what becomes of each record."""

import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

import chronicle
from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.records import Article
from chronicle.pipeline.stages import ingest as module
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.ingest import ingest
from chronicle.store.census import Census, faulty_files
from tests.pipeline.world import MONDAY, NIGHTS, TUESDAY, news

QUAKE = Article("1", MONDAY, "Quake strikes the northern coast", "Houses fell in three towns.", "Wire")


def take_in(world, through=NIGHTS.last):
    """How many articles were new, and how many days were analysed."""
    with world.open() as workspace:
        return ingest(workspace), analyse(workspace, through)


def test_reading_a_file_twice_changes_nothing(empty, monkeypatch):
    monkeypatch.setattr(module, "BATCH", 7)
    path = empty.deliver("week", news(NIGHTS))
    assert take_in(empty) == (len(news(NIGHTS)), 7)
    state, fates = empty.state(), empty.status().articles
    assert take_in(empty) == (0, 0)
    assert empty.state() == state
    shutil.copy(path, path.with_stem("again"))
    empty.deliver("week", reversed(news(NIGHTS)))
    assert take_in(empty) == (0, 0)
    assert empty.status().articles == fates


def test_every_records_fate_is_counted_once_even_after_the_workspace_moves(empty, tmp_path):
    articles = [
        QUAKE,
        replace(QUAKE, source="Herald"),
        Article("2", MONDAY, "It is ..."),
        Article("3", TUESDAY, "Floods close the port"),
    ]
    empty.deliver("first", [replace(QUAKE, text="Houses fell in two towns.")])
    empty.deliver("mixed", articles, '{"date": "2021-03-01"}')
    expected = Census(
        kept=1,
        filtered=0,
        duplicate=1,
        wordless=1,
        deferred=1,
        corrected=1,
        set_aside={"no title or text": 1},
    )
    take_in(empty, MONDAY)
    assert empty.status().articles == expected
    moved = empty.copy(tmp_path / "moved")
    take_in(moved, MONDAY)
    assert moved.status().articles == expected


def test_a_corrected_file_clears_what_was_set_aside(empty):
    empty.deliver("file", [QUAKE], "{broken")
    take_in(empty)
    assert sum(empty.status().articles.set_aside.values()) == 1
    empty.deliver("file", [QUAKE])
    take_in(empty)
    assert empty.status().articles.set_aside == {}


def test_a_late_original_makes_a_later_article_a_duplicate(empty):
    empty.configure(text={"duplicate_days": 2})
    empty.deliver("copy", [replace(QUAKE, id="2", date=MONDAY + timedelta(2))])
    take_in(empty)
    empty.deliver("original", [QUAKE])
    assert take_in(empty) == (1, 2)
    assert empty.status().articles.duplicate == 1


def test_a_lost_source_and_an_unreadable_file_do_not_stop_the_rest(empty, caplog):
    empty.configure(news={"paths": ["lost"]})
    (empty.root / "inbox" / "a.jsonl.gz").write_bytes(b"\x1f\x8b damaged")
    empty.deliver("b", [QUAKE])
    assert take_in(empty) == (1, 1)
    assert "lost does not exist" in caplog.text
    with empty.open() as workspace:
        [file] = faulty_files(workspace.database)
    assert "a.jsonl.gz" in file.error


def test_a_run_says_what_it_lacks(empty):
    with pytest.raises(WorkspaceError, match="no reference chronicle"):
        chronicle.update(empty.root, MONDAY)
    (empty.root / "references" / "quakes.csv").write_text("date,text\n2020-01-01,A quake.\n")
    empty.deliver("file", [QUAKE])
    with pytest.raises(InputError, match=r"no news from 2021-03-02\. The news runs from 2021-03-01"):
        chronicle.backfill(empty.root, TUESDAY, TUESDAY)
