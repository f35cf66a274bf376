"""Renaming and retiring."""

import re
from functools import partial
from urllib.parse import unquote

import pytest

import chronicle
from chronicle.core.errors import ChronicleError
from chronicle.service.backup import backup, restore
from chronicle.service.edit import Editor
from tests.pipeline.world import MONDAY, TUESDAY


def addresses(root):
    return {path.relative_to(root) for path in (root / "site").rglob("*") if path.is_file()}


def final_page(path):
    found = re.search(r'url=([^"]+)', path.read_text("utf-8"))
    return final_page((path.parent / unquote(found[1])).resolve()) if found else path


@pytest.fixture
def edited(world):
    world.configure(chronicles={"sports": {"top": 3}})
    world.build()
    with world.open() as workspace:
        Editor(workspace, "sports").reword(world.published("sports")["entries"][0]["id"], "My words.")
    return world


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_renamed_chronicle_keeps_its_edits_settings_and_addresses(edited, by_hand, tmp_path):
    root, before = edited.root, addresses(edited.root)
    if by_hand:
        (root / "references/sports.csv").rename(root / "references/games.csv")
        edited.night(MONDAY)
        assert "chronicle rename" in edited.status().chronicles[-1].problems[0]
    chronicle.rename(root, "sports", "games")
    chronicle.rename(root, "games", "all games")
    edited.night(TUESDAY)

    edition = edited.published("all games")
    assert (edition["name"], edition["as_of"], len(edition["entries"])) == ("all games", str(TUESDAY), 3)
    assert "My words." in [entry["text"] for entry in edition["entries"]]
    assert edited.published("sports") == edition
    assert [each.name for each in edited.status().chronicles] == ["all games", "disasters"]
    assert "sports" not in (root / "site/index.html").read_text("utf-8")
    for page in (path for path in before if path.parts[1] == "sports" and path.suffix == ".html"):
        assert final_page(root / page) == root.joinpath("site", "all games", *page.parts[2:])
    with edited.open() as workspace:
        backup(workspace, tmp_path / "backup.zip")
    restore(tmp_path / "backup.zip", tmp_path / "restored")
    assert addresses(tmp_path / "restored") >= before


def test_a_former_name_is_kept_for_its_owner(world):
    chronicle.rename(world.root, "sports", "games")
    with pytest.raises(ChronicleError, match="or there was"):
        chronicle.rename(world.root, "disasters", "sports")
    chronicle.rename(world.root, "games", "sports")
    assert final_page(world.root / "site/games/index.html") == world.root / "site/sports/index.html"
    (world.root / "references/games.csv").write_bytes((world.root / "references/sports.csv").read_bytes())
    with pytest.raises(ChronicleError, match="The address of games belongs to sports"):
        world.night(MONDAY)


@pytest.mark.parametrize(
    "names",
    [("sports", "Disasters"), ("sports", "../up"), ("sports", ""), ("none", "new"), ("sports", "Site.css")],
)
def test_a_rename_that_cannot_be_changes_nothing(world, names):
    before = world.files("site", "references")
    with pytest.raises(ChronicleError):
        chronicle.rename(world.root, *names)
    assert world.files("site", "references") == before


def test_a_retired_chronicle_stays_as_an_archive_and_can_come_back(edited):
    pages, front = edited.files("site/sports"), edited.root / "site/index.html"
    chronicle.retire(edited.root, "sports")
    edited.night(MONDAY)
    assert edited.files("site/sports") == pages
    assert "./sports/index.html" in front.read_text("utf-8").partition("Archive")[2]
    assert [each.name for each in edited.status().chronicles] == ["disasters"]

    (edited.root / "references/.retired/sports.csv").rename(edited.root / "references/sports.csv")
    edited.night(TUESDAY)
    assert "Archive" not in front.read_text("utf-8")
    assert "My words." in [entry["text"] for entry in edited.published("sports")["entries"]]


def test_no_chronicle_can_take_the_name_of_a_file_of_the_site(built):
    own = [path.name for path in (built.root / "site").iterdir() if path.is_file()]
    assert "index.html" in own
    for name in own:
        with pytest.raises(ChronicleError, match="a file of its own"):
            chronicle.find(built.root, "floods", save=name)


@pytest.mark.parametrize("mend", [partial(chronicle.rename, new="floods"), chronicle.retire])
def test_one_that_has_such_a_name_holds_up_no_other_and_can_be_mended(world, mend):
    (world.root / "references/index.html.toml").write_text('about = "floods"')
    with pytest.raises(ChronicleError, match=r"^index.html: .*chronicle rename[^\n]*$"):
        world.night(MONDAY)
    assert world.published("sports")["as_of"] == str(MONDAY)

    mend(world.root, "index.html")
    world.night(TUESDAY)
    assert {each.edition.as_of for each in world.status().chronicles} == {TUESDAY}
    assert "index.html/" not in (world.root / "site/index.html").read_text("utf-8")
