"""A workspace and its backup as format 1 wrote them. Every version must open both, so never remake them.

They hold fictional news up to 21 January 2024, with six edits and one takedown.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.codecs import decode
from chronicle.core.fingerprints import article_digest
from chronicle.core.records import Edition, Period
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.workspace import Workspace
from chronicle.service.backup import restore, verify
from chronicle.service.edit import Editor
from chronicle.service.maintain import refit
from chronicle.service.published import rollback
from chronicle.store import articles, editions
from chronicle.store.editions import read_edition
from tests.pipeline.world import World

FIXTURE = Path(__file__).with_name("format_1")
FORGOTTEN = "2024-01-21-abe96aefd4"
NEXT_DAY = date(2024, 1, 22)
ALL_DAYS = Period(date.min, date.max)


@pytest.fixture(params=["workspace", "backup"])
def root(request, tmp_path):
    if request.param == "workspace":
        shutil.unpack_archive(FIXTURE / "workspace.zip", tmp_path)
    else:
        restore(FIXTURE / "backup.zip", tmp_path)
    return tmp_path


def as_published():
    with ZipFile(FIXTURE / "workspace.zip") as archive:
        entries = json.loads(archive.read("site/disasters/chronicle.json"))["entries"]
    return [(each["id"], each["date"], each["text"], each["edits"]) for each in entries]


def first_editions():
    """Each from the one file that held it."""
    with ZipFile(FIXTURE / "backup.zip") as archive:
        rows = map(json.loads, archive.read("store/editions.jsonl").splitlines())
        return [decode(Edition, archive.read(f"objects/{row['version']}")) for row in rows]


def entries(root):
    found = chronicle.edition(root, "disasters").entries
    return [(each.id, str(each.date), each.text, list(each.edits)) for each in found]


def edited(lines):
    return [line for line in lines if line[-1]]


def test_it_opens_whole(root):
    assert entries(root) == as_published()
    with Workspace(root) as workspace:
        verify(workspace)
        assert len(articles.read(workspace.database, ALL_DAYS)) == 611
        actions = [edit.action for edit in Editor(workspace, "disasters").log()]
        assert actions == ["pin", "reword", "hide", "add", "redate", "undo"]
        history = editions.history(workspace.database, "disasters")
        assert [read_edition(workspace.objects, each.version) for each in history] == first_editions()
        rollback(workspace, "disasters", None)
    assert "2024-01-02" in [day for _, day, _, marks in entries(root) if "redated" in marks]


def test_nights_and_a_refit_go_on_from_it(root):
    fiction.generate(Period(NEXT_DAY, NEXT_DAY)).write_news(root / "inbox/new")
    chronicle.update(root, NEXT_DAY)
    with Workspace(root) as workspace:
        refit(workspace)
        assert articles.named(workspace.database, FORGOTTEN) == []

    assert chronicle.edition(root, "disasters").as_of == NEXT_DAY
    assert edited(entries(root)) == edited(as_published()) != []


def test_reading_its_files_again_undoes_no_correction(tmp_path, tmp_path_factory):
    for folder in (tmp_path, other := tmp_path_factory.mktemp("other")):
        shutil.unpack_archive(FIXTURE / "workspace.zip", folder)
    with Workspace(other) as workspace:
        first, second, *_ = (each.article for each in articles.read(workspace.database, ALL_DAYS))
    before, after = (replace(each, text=f"{each.text} It was corrected.") for each in (first, second))
    with closing(sqlite3.connect(tmp_path / "state/store.sqlite")) as connection, connection:
        connection.execute(
            "INSERT INTO articles (digest, key, day, id, title, text, source, url, superseded) "
            "SELECT ?, key, day, id, title, ?, source, url, 0 FROM articles WHERE digest = ?",
            (article_digest(before), before.text, article_digest(first)),
        )
        connection.execute("UPDATE articles SET superseded = 1 WHERE digest = ?", (article_digest(first),))
    World(tmp_path).deliver("0-first-by-name", [after])

    with Workspace(tmp_path) as workspace:
        ingest(workspace)
        assert [each.article for each in articles.read(workspace.database, ALL_DAYS)[:2]] == [before, after]
