from zipfile import ZipFile

import pytest

from chronicle.cli import demo
from tests import installs
from tests.installs import CHECKOUT
from tests.small_workspace import NAMES, as_of, site_files


@pytest.fixture
def installed(wheel):
    """The `chronicle` command of a clean install, with the oldest libraries that it allows."""
    with installs.oldest(wheel) as programs:
        yield programs / "chronicle"


@pytest.mark.services
def test_the_wheel_has_the_dags_inside_the_package(wheel):
    with ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if "dags/" in name}

    assert shipped == {f"chronicle/dags/{path.name}" for path in (CHECKOUT / "dags").glob("*.py")}


@pytest.mark.installs
def test_the_installed_demo_runs_and_runs_again(installed, tmp_path, real_reader):
    out = installs.run(installed, "demo", folder=tmp_path)
    workspace = tmp_path / "demo"

    assert "fictional" in out
    assert f"{demo.SHOWN}, {demo.BUILT.first} to {demo.NIGHT}" in out
    assert str(workspace / "site/index.html") in out
    pages = list(workspace.glob("site/**/*.html"))
    assert all("fictional" in page.read_text("utf-8") for page in pages)
    assert 'class="pin' in (workspace / f"site/{demo.SHOWN}/index.html").read_text("utf-8")
    assert "A timeline of" in (workspace / f"site/{demo.TIMELINE}/index.html").read_text("utf-8")
    assert as_of(workspace) == dict.fromkeys(NAMES, str(demo.NIGHT))

    before = site_files(workspace)
    (workspace / "notes.txt").write_text("Mine.")
    assert installs.run(installed, "demo", folder=tmp_path) == out
    assert site_files(workspace) == before
    assert (workspace / "notes.txt").exists()
