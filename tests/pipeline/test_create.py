from datetime import date

import pytest

import chronicle
from chronicle.core.errors import InputError, WorkspaceError
from chronicle.pipeline.workspace import Workspace


@pytest.fixture
def given(tmp_path):
    (tmp_path / "news.csv").write_text("date,title\n2020-01-01,Quake strikes\n")
    (tmp_path / "quakes.csv").write_text("date,text\n2020-01-01,A quake.\n")
    return {"news": tmp_path / "news.csv", "references": tmp_path / "quakes.csv"}


def test_references_are_copied_and_news_is_read_where_it_lies(tmp_path, given):
    chronicle.init(tmp_path / "new", **given, top=7, seed=3)
    given["references"].unlink()
    assert (tmp_path / "new/chronicle.toml").stat().st_mode & 0o077 == 0
    with Workspace(tmp_path / "new") as workspace:
        assert workspace.reference("quakes").examples[0].text == "A quake."
        assert given["news"].resolve() in workspace.news_paths()
        assert (workspace.settings.top, workspace.settings.seed) == (7, 3)
    with pytest.raises(WorkspaceError, match="a workspace already"):
        chronicle.init(tmp_path / "new")


@pytest.mark.parametrize("mistake", [{"news": "lost.csv"}, {"references": "lost.csv"}, {"top": 0}])
def test_a_mistake_writes_nothing(tmp_path, given, mistake):
    with pytest.raises(chronicle.ChronicleError, match=r"lost\.csv does not exist|top: "):
        chronicle.init(tmp_path / "new", **given | mistake)
    assert not (tmp_path / "new").exists()


def test_a_build_of_days_without_news_leaves_nothing_behind(tmp_path, given):
    with pytest.raises(InputError, match="There is no news from 2021-01-01"):
        chronicle.build(tmp_path / "new", date(2021, 1, 1), date(2021, 1, 2), **given)
    assert not (tmp_path / "new").exists()


def test_a_single_article_is_enough_for_an_edition(tmp_path, given):
    day = date(2020, 1, 1)
    chronicle.build(tmp_path / "new", day, day, **given)
    assert chronicle.edition(tmp_path / "new", "quakes").as_of == day
