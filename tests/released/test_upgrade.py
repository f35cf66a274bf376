"""A workspace and a backup that the first release made, on the sample news. Never make them again."""

import json
import os
import re
import signal
from dataclasses import replace
from datetime import date
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from threading import current_thread, main_thread
from zipfile import ZipFile

import feedparser
import pytest
from sqlalchemy import Engine, event

import chronicle
from chronicle import fiction
from chronicle.core.records import REMOVED, Period
from chronicle.pipeline.workspace import Workspace
from chronicle.service import forget
from chronicle.service.backup import restore
from chronicle.service.edit import Editor
from chronicle.service.forget import purge
from chronicle.service.maintain import maintain
from chronicle.store import progress, tables
from tests.pipeline.test_faults import in_a_process
from tests.pipeline.world import World

FORMAT_1 = Path(__file__).parent / "format_1"
NEXT_DAY = date(2024, 1, 22)


def unpack(root):
    with ZipFile(FORMAT_1 / "workspace.zip") as archive:
        archive.extractall(root)
    return World(root)


@pytest.fixture
def old(tmp_path):
    return unpack(tmp_path / "old")


def format_of(world):
    with Workspace(world.root, migrating=False) as workspace:
        return workspace.database.format()


def keys(document, path=""):
    """With their places. Coverage, outlets and settings have data for keys."""
    if isinstance(document, list):
        return {path, *(key for each in document for key in keys(each, path))}
    if not isinstance(document, dict) or path.endswith(("coverage", "outlets")):
        return {path}
    return {path}.union(*(keys(value, f"{path}.{key}") for key, value in document.items()))


def assert_goes_on(world, released):
    """`released` is an untouched copy of what the release left."""
    before = released.published("disasters")
    fiction.generate(Period(NEXT_DAY, NEXT_DAY)).write_news(world.root / "inbox")
    chronicle.update(world.root, NEXT_DAY)
    now = world.published("disasters")
    assert now["as_of"] == str(NEXT_DAY)
    # So little news may leave an entry without relatives.
    assert keys(now) >= {key for key in keys(before) if not re.search("(related|precedents)[.]", key)}

    def feed_ids(each):
        feed = feedparser.parse((each.root / "site/disasters/feed.xml").read_bytes())
        return {"": feed.feed.id} | {item.link: item.id for item in feed.entries}

    was, is_now = feed_ids(released), feed_ids(world)
    assert len(kept := was.keys() & is_now.keys()) > 2
    assert all(was[link] == is_now[link] for link in kept)

    def edited(edition):
        return {
            (e["id"], *e["edits"]): "reworded" in e["edits"] and e["text"]
            for e in edition["entries"]
            if e["edits"]
        }

    assert edited(now) == edited(before) != {}
    with world.open() as workspace:
        [hidden] = [edit.item.entry for edit in Editor(workspace, "disasters").log() if edit.action == "hide"]
    cited = {article["id"] for entry in now["entries"] for article in entry["articles"]}
    assert not cited & {hidden.articles[0].id, "2024-01-21-abe96aefd4"}
    for path, (content, _) in released.files("site").items():
        assert (own := world.root / path.relative_to(released.root)).exists()
        if path.match("editions/*.json"):
            assert keys(json.loads(own.read_bytes())) >= keys(json.loads(content))
            assert [e["text"] for e in json.loads(own.read_bytes())["entries"]] == [
                REMOVED if e["id"] == hidden.id else e["text"] for e in json.loads(content)["entries"]
            ]


def test_a_released_workspace_just_works_and_keeps_its_event_ids(old, tmp_path):
    ids, blocks, census = old.event_ids(), old.snapshot().blocks, old.status().articles
    chronicle.update(old.root, date(2024, 1, 21))
    assert (old.event_ids(), old.snapshot().blocks, old.status().articles) == (ids, blocks, census)
    assert_goes_on(old, unpack(tmp_path / "released"))


def test_so_does_a_released_backup(old, tmp_path):
    restore(FORMAT_1 / "backup.zip", tmp_path / "restored")
    assert_goes_on(World(tmp_path / "restored"), old)


def test_a_dry_run_says_what_would_happen_and_an_upgrade_keeps_a_way_back(old):
    state = old.state()
    planned = chronicle.upgrade(old.root, dry_run=True)
    assert planned.migrations[0].startswith("Format 2")
    assert "rank" in planned.redone
    assert "sample" not in planned.redone
    assert old.state() == state
    assert chronicle.upgrade(old.root) == planned
    with ZipFile(planned.way_back) as kept, ZipFile(FORMAT_1 / "backup.zip") as released:
        assert json.loads(kept.read("chronicle-backup.json"))["format"] == 1
        assert sorted(kept.namelist()) == sorted(released.namelist())
        for name in ("store/edits.jsonl", "store/articles.jsonl", "store/editions.jsonl"):
            assert kept.read(name) == released.read(name)
    assert chronicle.upgrade(old.root).migrations == ()


def statements_of_an_upgrade(world, fatal=None):
    numbers = count(1)

    def before(*_):
        # A lease is renewed by the clock, in a thread of its own, so its statements differ from run to run.
        if current_thread() is main_thread() and next(numbers) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    event.listen(Engine, "before_cursor_execute", before)
    with Workspace(world.root) as workspace:
        workspace.database.heads()  # So that the last point comes after the commit.
    event.remove(Engine, "before_cursor_execute", before)
    return next(numbers) - 1


def test_a_migration_recovers_wherever_it_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "LEASE_SECONDS", 0.2)
    total = statements_of_an_upgrade(whole := unpack(tmp_path / "whole"))
    expected, formats = sorted(whole.state()[0]), []
    for point in [*range(total // 5, total - 30, total // 5), *range(total - 1, total - 30, -3)]:
        world = unpack(tmp_path / str(point))
        assert in_a_process(lambda w=world, p=point: statements_of_an_upgrade(w, p)) == -signal.SIGKILL
        formats.append(format_of(world))
        chronicle.upgrade(world.root)
        assert [line for line in sorted(world.state()[0]) if '"leases"' not in line] == expected
        with ZipFile(world.root / "state/backup-of-format-1.zip") as kept:
            assert kept.testzip() is None
        assert not list((world.root / "state").glob(".*"))
    assert len(formats) >= 10
    assert set(formats) == {1, tables.FORMAT}


def test_two_workers_may_begin_it_at_once(old):
    workers = [get_context("fork").Process(target=chronicle.status, args=(old.root,)) for _ in "ab"]
    for each in workers:
        each.start()
    for each in workers:
        each.join()
    assert ([each.exitcode for each in workers], format_of(old)) == ([0, 0], tables.FORMAT)
    with ZipFile(old.root / "state/backup-of-format-1.zip") as kept:
        assert json.loads(kept.read("chronicle-backup.json"))["format"] == 1


def but_for_facts(edition):
    """They are read again."""
    entries = (replace(each, date=None, facts=None, developments=None) for each in edition.entries)
    return replace(edition, entries=sorted(entries, key=lambda each: each.rank))


def test_a_closed_year_stays_until_it_is_backfilled_but_takes_edits_and_takedowns(old):
    later = Period(date(2025, 3, 1), date(2025, 3, 5))
    fiction.generate(later).write_news(old.root / "inbox")
    before = chronicle.edition(old.root, "disasters", 2024)
    chronicle.backfill(old.root, later.first, later.last)
    with old.open() as workspace:
        maintain(workspace)
        now = chronicle.edition(old.root, "disasters", 2024)
        assert but_for_facts(now) == but_for_facts(before)
        assert "2024 stays as" in old.status().chronicles[0].problems[0]
        assert old.status().stale == ()

        pinned = next(entry for entry in before.entries if "pinned" in entry.edits)
        Editor(workspace, "disasters").reword(pinned.id, "My words.")
        forget.delete(workspace, forget.of_articles(workspace, [pinned.articles[0].id]), "editor", "")
        purge(workspace)
    [entry] = [e for e in chronicle.edition(old.root, "disasters", 2024).entries if e.text == "My words."]
    assert pinned.articles[0] not in entry.articles
    assert not (old.root / "state/backup-of-format-1.zip").exists()
    assert chronicle.upgrade(old.root).kept == ("disasters 2024",)

    chronicle.backfill(old.root, before.period.first, before.period.last)
    assert chronicle.upgrade(old.root).kept == ()
    assert chronicle.edition(old.root, "disasters", 2024).as_of == later.last
