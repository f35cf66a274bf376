import re
from datetime import date
from pathlib import Path

import pytest

import chronicle
from tests import small_workspace
from tests.small_workspace import BUILT, NAMES, TOP, published


@pytest.fixture
def workspace(tmp_path_factory):
    return small_workspace.copy(tmp_path_factory)


def test_every_public_name_exists_and_is_documented():
    manual = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")

    assert [name for name in chronicle.__all__ if not getattr(chronicle, name, None)] == []
    assert [name for name in chronicle.__all__ if not re.search(rf"`{name}\b", manual)] == []
    assert not hasattr(chronicle, "no_such_name")


def test_an_edition_is_what_the_site_shows(workspace):
    edition = chronicle.edition(str(workspace), "disasters")

    assert (edition.period, edition.as_of) == (BUILT, BUILT.last)
    assert 0 < len(edition.entries) <= TOP
    assert [(entry.id, entry.text) for entry in edition.entries] == [
        (entry["id"], entry["text"]) for entry in published(workspace, "disasters")["entries"]
    ]


def test_an_update_tells_its_tracker_and_shows_in_the_status(workspace):
    told = {}

    def track(steps, description):
        told[description] = steps
        return steps

    chronicle.update(workspace, date(2024, 2, 1), track=track)

    assert told["Labelling"] == NAMES
    assert {each.edition.as_of for each in chronicle.status(workspace).chronicles} == {date(2024, 2, 1)}


def test_a_build_that_published_nothing_leaves_nothing_behind(tmp_path_factory, tmp_path):
    inputs = small_workspace.original(tmp_path_factory)
    (empty := tmp_path / "news").mkdir()

    with pytest.raises(chronicle.InputError):
        chronicle.build(
            tmp_path / "out", BUILT.first, BUILT.last, news=empty, references=inputs / "references"
        )

    assert not (tmp_path / "out").exists()


def test_a_new_chronicle_has_no_edition_yet(tmp_path_factory, tmp_path):
    chronicle.init(
        tmp_path, references=[small_workspace.original(tmp_path_factory) / "references/sports.csv"]
    )

    with pytest.raises(chronicle.WorkspaceError, match="sports has no edition yet"):
        chronicle.edition(tmp_path, "sports")


def test_accepting_a_check_needs_a_reason(workspace):
    with pytest.raises(chronicle.WorkspaceError, match="Give a reason"):
        chronicle.accept(workspace, "12345678", " ")
