"""A workspace and its backup as format 1 wrote them. Every version must open both, so never remake them.

They hold fictional news up to 21 January 2024, with six edits and one takedown.
"""

import json
import shutil
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.records import Period
from chronicle.pipeline.workspace import Workspace
from chronicle.service.backup import restore, verify
from chronicle.service.edit import Editor
from chronicle.service.maintain import refit
from chronicle.service.published import rollback
from chronicle.store import articles

FIXTURE = Path(__file__).with_name("format_1")
FORGOTTEN = "2024-01-21-abe96aefd4"
NEXT_DAY = date(2024, 1, 22)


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


def entries(root):
    found = chronicle.edition(root, "disasters").entries
    return [(each.id, str(each.date), each.text, list(each.edits)) for each in found]


def edited(lines):
    return [line for line in lines if line[-1]]


def test_it_opens_whole(root):
    assert entries(root) == as_published()
    with Workspace(root) as workspace:
        verify(workspace)
        assert len(articles.read(workspace.database, Period(date.min, date.max))) == 611
        actions = [edit.action for edit in Editor(workspace, "disasters").log()]
        assert actions == ["pin", "reword", "hide", "add", "redate", "undo"]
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
