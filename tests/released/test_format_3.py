"""A workspace and its backup as format 3 wrote them. Every version must open both, so never remake them.

They are those of format 1, upgraded by the night of 22 January 2024.
"""

import json
import shutil
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

import chronicle
from chronicle import fiction
from chronicle.admin.backup import restore
from chronicle.admin.verify import verify
from chronicle.records import Period
from chronicle.workspace import Workspace

FIXTURE = Path(__file__).with_name("format_3")
NEXT_DAY = date(2024, 1, 23)


def lines(root):
    entries = chronicle.edition(root, "disasters").entries
    return [(each.id, each.rank, str(each.date), each.text, list(each.edits)) for each in entries]


@pytest.mark.parametrize(
    ("file", "unpack"), [("workspace.zip", shutil.unpack_archive), ("backup.zip", restore)]
)
def test_it_opens_whole_and_nights_go_on_from_it(file, unpack, tmp_path):
    with ZipFile(FIXTURE / "workspace.zip") as archive:
        entries = json.loads(archive.read("site/disasters/chronicle.json"))["entries"]
    published = [(each["id"], each["rank"], each["date"], each["text"], each["edits"]) for each in entries]
    unpack(FIXTURE / file, tmp_path)
    assert lines(tmp_path) == published
    with Workspace(tmp_path) as workspace:
        verify(workspace)

    fiction.generate(Period(NEXT_DAY, NEXT_DAY)).write_news(tmp_path / "inbox/next")
    chronicle.update(tmp_path, NEXT_DAY)
    assert chronicle.edition(tmp_path, "disasters").as_of == NEXT_DAY
    before, after = ({line[0] for line in each if line[-1]} for each in (published, lines(tmp_path)))
    assert before == after != set()
