import pytest

from tests.once import built_once
from tests.pipeline.world import World


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Two chronicles, built once. Tests that change anything take `world`."""
    shared = built_once(tmp_path_factory, "world", lambda root: World.create(root).build())
    return World(shared).copy(tmp_path_factory.mktemp("built") / "copy")


@pytest.fixture
def world(built, tmp_path):
    return built.copy(tmp_path / "copy")


@pytest.fixture
def empty(tmp_path):
    """A workspace with neither news nor references."""
    world = World.create(tmp_path / "empty", names=())
    (world.root / "inbox" / "archive.jsonl").unlink()
    return world
