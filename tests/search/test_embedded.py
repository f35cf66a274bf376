"""How the embedded engine fails."""

import shutil
from datetime import date

import pytest
import tantivy

from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.core.records import Period
from chronicle.store.search import Document, TermQuery, open_engine

DAY = date(2010, 1, 12)
QUAKES = [TermQuery({"quake": 1}, Period(DAY, DAY), 10)]


@pytest.fixture
def engine(tmp_path):
    engine = open_engine(tmp_path, None, "unused")
    engine.identity()
    engine.replace_days({DAY: [Document(1, ["quake"])]})
    return engine


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"\xff" * path.stat().st_size),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("pattern", ["meta.json", "*.term", "*.idx", "*.fast"])
def test_damage_is_named_and_its_remedy_works(engine, tmp_path, pattern, damage):
    [path] = tmp_path.glob(f"tantivy/{pattern}")
    DAMAGE[damage](path)
    for call in (engine.identity, lambda: engine.search(QUAKES)):
        with pytest.raises(WorkspaceError, match="damaged") as raised:
            call()
        assert f"delete {path.parent}:" in str(raised.value)
    shutil.rmtree(path.parent)
    engine.identity()
    assert engine.search(QUAKES) == [[]]


def test_a_second_writer_is_told_to_wait_but_can_search(engine, tmp_path):
    with tantivy.Index.open(str(tmp_path / "tantivy")).writer():
        with pytest.raises(TransientError, match="Another run is writing"):
            engine.replace_days({DAY: []})
        assert engine.search(QUAKES) == [[1]]


def test_an_interrupted_write_changes_nothing_and_frees_the_index(engine):
    def interrupted():
        yield Document(2, ["quake"])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        engine.replace_days({DAY: interrupted()})
    assert engine.search(QUAKES) == [[1]]
    engine.replace_days({DAY: []})
    assert engine.search(QUAKES) == [[]]


def test_a_file_in_place_of_the_folder_is_explained(tmp_path):
    (tmp_path / "search").touch()
    with pytest.raises(WorkspaceError, match="writable folder"):
        open_engine(tmp_path / "search", None, "unused").identity()
