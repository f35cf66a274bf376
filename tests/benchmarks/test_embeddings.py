"""Each benchmark runs to its end on a few fictional events. Its figures are not judged."""

import gzip
import json
import runpy
import sys
from datetime import date

import pytest

from benchmarks.embeddings import biases, dating, fit, walks
from chronicle import fiction
from chronicle.core.records import Period
from tests import small_workspace


def write(path, rows):
    with gzip.open(path, "wt") as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    stories = fiction.generate(Period(date(2023, 10, 1), date(2024, 3, 31))).stories
    events = [
        {"id": str(n), "date": each.date, "text": each.summary, "category": each.topic}
        for n, each in enumerate(stories)
    ]
    answers = {"relevant": ["0"], "events": ["0"], "year": 2023}
    asked = [
        event | answers | {"set": ("inside", "outside")[n // 4], "texts": [event["text"]]}
        for n, event in enumerate(events[:8])
    ]
    for name in ("portal", "events", "day-pages"):
        write(tmp_path / f"{name}.jsonl.gz", events)
    for name in ("focus-queries", "similar-queries", "cited-articles", "gold"):
        write(tmp_path / f"{name}.jsonl.gz", asked)
    return tmp_path


def test_the_three_tasks(data, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["embeddings", str(data)])
    runpy.run_module("benchmarks.embeddings", run_name="__main__")
    assert capsys.readouterr().out.count("| LOAD |") == 3


def test_the_fit_and_the_days(data, tmp_path_factory, capsys):
    workspace = small_workspace.copy(tmp_path_factory)
    fit.main(data, [[workspace, data / "gold.jsonl.gz"]])
    dating.main(workspace, data / "gold.jsonl.gz", "held-out")
    printed = capsys.readouterr().out
    assert "own years" in printed
    assert "| Suggested |" in printed


def test_the_walks_with_a_stand_in_for_the_peer(data, capsys):
    (peer := data / "peer").write_text("#!/bin/sh\necho 1\n")
    peer.chmod(0o755)
    walks.main(data, peer)
    biases.main(data, "held-out")
    printed = capsys.readouterr().out
    assert "| By type alone |" in printed
    assert "| 0.5, 2 | 1.00 |" in printed
