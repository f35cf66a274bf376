import json
import shutil

import pytest
from typer.testing import CliRunner

import chronicle
from chronicle.cli import app
from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import ChronicleSettings
from chronicle.pipeline.workspace import Workspace
from chronicle.service.explain import explain
from tests.ranking.newsroom import TOP


@pytest.fixture(scope="module")
def workspace(room):
    with Workspace(room.root) as opened:
        yield opened


def test_an_entry_is_explained_by_its_id_and_by_its_words(room, workspace):
    entry = next(each for each in chronicle.edition(room.root, "disasters").entries if each.rank == 3)
    printed = (
        CliRunner().invoke(app, ["explain", "disasters", entry.id, "-w", str(room.root), "--json"]).stdout
    )
    found = json.loads(printed)
    assert (found["fate"], found["rank"], found["score"]) == ("listed", 3, entry.score)
    assert sum(found["contributions"].values()) > 0
    assert len(found["nearest"]) == 3
    by_words = explain(workspace, "disasters", entry.text.lower())
    assert (by_words.fate, by_words.rank) == ("listed", 3)


def test_the_last_runs_accounts_answer_without_the_stories_and_as_they_would(room, workspace, monkeypatch):
    text = chronicle.edition(room.root, "disasters").entries[0].text.lower()
    with monkeypatch.context() as patch:
        patch.setattr("chronicle.pipeline.stages.lookup.read_pool", None)
        quick = explain(workspace, "disasters", text)
    shutil.rmtree(room.root / "state/objects/accounts")
    assert explain(workspace, "disasters", text) == quick


def test_the_first_story_left_out_is_below_the_cut(room, workspace):
    runner_up = room.chosen(room.rankers["disasters"], top=TOP + 1)[-1]
    found = explain(workspace, "disasters", runner_up.text)
    assert (found.fate, found.rank) == ("below the cut", TOP + 1)
    assert found.score < found.cut


def test_a_cup_final_is_off_topic_and_a_yeti_was_never_collected(room, workspace):
    final = room.chosen(room.rankers["sports"])[0]
    assert explain(workspace, "disasters", final.text).fate == "off topic"
    assert explain(workspace, "disasters", "Yeti abducts a lighthouse keeper").fate == "never collected"


def test_a_rule_that_excludes_it_is_named(room, workspace, monkeypatch):
    flood = room.chosen(room.rankers["disasters"], require=("flood",))[0]
    rules = {"disasters": ChronicleSettings(require=("cup",))}
    monkeypatch.setattr(workspace, "settings", workspace.settings.model_copy(update={"chronicles": rules}))
    assert explain(workspace, "disasters", flood.text).fate == "excluded"


@pytest.mark.parametrize(("text", "year", "cause"), [("the", None, "no word"), ("flood", 1999, "no edition")])
def test_a_question_that_cannot_be_answered_says_why(workspace, text, year, cause):
    with pytest.raises(WorkspaceError, match=cause):
        explain(workspace, "disasters", text, year)
