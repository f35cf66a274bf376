import pytest

from chronicle.core.errors import InputError
from chronicle.inputs.formats.files import find_files


def test_folders_are_searched_without_their_clutter(tmp_path):
    wanted = ["2021/a.csv", "b.jsonl", "notes.pdf"]
    for name in [*wanted, ".git/c.csv", ".~lock.a.csv#", "~$a.xlsx", "a.csv~", "a.csv.part", "Thumbs.db"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path]) == [tmp_path / name for name in wanted]


def test_a_file_reached_twice_is_listed_once(tmp_path):
    (tmp_path / "a.csv").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert find_files([tmp_path / "a.csv", tmp_path]) == [tmp_path / "a.csv"]


def test_a_hidden_file_is_read_when_named(tmp_path):
    (tmp_path / ".a.csv").touch()
    assert find_files([tmp_path / ".a.csv"]) == [tmp_path / ".a.csv"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere does not exist"):
        find_files([tmp_path / "nowhere"])


def test_the_folder_that_a_browser_saves_beside_a_page_is_passed_over(tmp_path):
    for name in ("story.html", "story_files/logo.png", "other_files/a.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path]) == [tmp_path / "other_files/a.csv", tmp_path / "story.html"]
