import json

import pytest
from typer.testing import CliRunner

from chronicle.cli import app
from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Example, Reference
from chronicle.fiction import write_reference
from chronicle.pipeline.workspace import Workspace
from chronicle.service.explain import evaluate
from tests.ranking.newsroom import NOW, PAST


def run(room, *arguments):
    return CliRunner().invoke(app, ["evaluate", "disasters", "-w", str(room.root), *arguments]).stdout


def test_the_held_out_third_is_found_again(room):
    report = json.loads(run(room, "--json"))
    held_out = [e for e in room.sample.reference("disasters", PAST).examples if str(e.date) >= report["from"]]
    found = [verdict for verdict in report["verdicts"] if verdict["expected"]]
    assert len(found) + len(report["missed"]) + len(report["unreported"]) == len(held_out)
    assert report["recall"] >= 0.5
    assert report["date_error"] <= 1.5


def test_a_gold_file_of_another_topic_scores_nothing(room, tmp_path):
    right, wrong = (write_reference(room.sample.reference(t, NOW), tmp_path) for t in ("disasters", "sports"))
    assert json.loads(run(room, "--gold", str(right), "--json"))["precision"]["10"] >= 0.8
    assert "Recall  0.00 (0 found" in run(room, "--gold", str(wrong))


def test_a_period_without_news_is_named(room):
    gold = Reference("gold", (Example(NOW.first.replace(year=1999), "Floods kill 40."),))
    with Workspace(room.root) as workspace, pytest.raises(WorkspaceError, match="no news from 1999-01-01"):
        evaluate(workspace, "disasters", gold.examples)
