"""Each benchmark runs to its end on a little fictional news. Its figures are not judged."""

import gzip
import json
import runpy
import shutil
import sys
from dataclasses import asdict
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

import chronicle
from benchmarks.chronicles import ablation
from benchmarks.speed import disk, release, runs
from chronicle import fiction
from chronicle.cli import app
from chronicle.core.records import Period

pytestmark = pytest.mark.slow
PAST, NOW = Period(date(2020, 12, 1), date(2020, 12, 31)), Period(date(2021, 1, 1), date(2021, 1, 20))
NEWS = fiction.generate(Period(PAST.first, NOW.last))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmarks")
    NEWS.write_news(folder / "news")
    for name, period in (("reference", PAST), ("gold", NOW)):
        fiction.write_reference(NEWS.reference("disasters", period), folder / name)
    chronicle.build(
        folder / "built", NOW.first, date(2021, 1, 18), news=folder / "news", references=folder / "reference"
    )
    return folder


@pytest.fixture
def run(data, tmp_path, monkeypatch, capsys):
    shutil.copytree(data, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command):
        module, *arguments = command.split()
        monkeypatch.setattr(sys, "argv", [module, *arguments])
        runpy.run_module(f"benchmarks.{module}", run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.fixture
def in_this_process(monkeypatch):
    """Starting Chronicle anew for each command would take minutes."""
    measured = runs.cost

    def cost(*command):
        words = list(map(str, command))
        if "chronicle" not in words:
            return measured(*command)
        result = CliRunner().invoke(app, words[words.index("chronicle") + 1 :], catch_exceptions=False)
        assert result.exit_code == 0
        return runs.Cost(1000, 1, [])

    monkeypatch.setattr(runs, "cost", cost)


def test_the_table_with_its_ablation(run):
    inputs = "--news news --reference reference --gold gold"
    printed = run(f"chronicles.table {inputs} --year 2021 --out out --sweeps 2 --ablation")
    rows = [
        "Random",
        "The paper's approach",
        "Default",
        "without choosing the sentence",
        "with the burst filter",
    ]
    assert all(f"| {row} |" in printed for row in [*rows, *(f"without {group}" for group in ablation.GROUPS)])


def test_the_editor(run):
    printed = run("chronicles.editor --workspace built --year 2021 --seeds 1 disasters=gold/disasters.csv")
    assert "| disasters | disasters |" in printed


def test_the_nights(run):
    days = "--since 2021-01-01 --from 2021-01-19 --to 2021-01-20"
    assert "keep their id" in run(f"chronicles.nights --news news --reference reference {days} --out out")


def test_the_clusters(run):
    stories = {
        article: number for number, each in enumerate(NEWS.stories[:9]) for article in each.article_ids
    }
    for name, is_labelled in (("labelled", True), ("other", False)):
        Path(name).mkdir()
        with gzip.open(f"{name}/news.jsonl.gz", "wt") as file:
            for each in (each for each in NEWS.articles if (each.id in stories) == is_labelled):
                label = {"cluster": stories[each.id]} if is_labelled else {}
                print(json.dumps(asdict(each) | label, default=str), file=file)
    assert "| Its TF-IDF start |" in run("chronicles.clusters labelled other --size 50")


def test_the_false_alarms(run, monkeypatch):
    monkeypatch.setattr("logging.disable", lambda _: None)  # It would outlast the test.
    assert "silent source" in run("false_alarms . 2020 --nights 1")


def test_the_speed(run, in_this_process, monkeypatch):
    monkeypatch.setattr(runs, "NIGHTS", 2)
    monkeypatch.setattr(runs, "ARCHIVE_SIZE", 2 * len(NEWS.articles))
    monkeypatch.setattr(disk, "EXAMPLES", PAST)
    monkeypatch.setattr(disk, "QUARTERS", [Period(NOW.first, date(2021, 1, 2))])
    corpora = "--headlines news --abstracts news --full-text news"
    printed = run(
        f"speed {corpora} --reference reference --abstracts-reference reference --peer true --repeats 1"
    )
    assert all(
        row in printed for row in ("against LDA", "against the peer", "`update`", "--help", "kB a night")
    )


def test_the_comparison_with_a_release(run, in_this_process, monkeypatch, capsys):
    monkeypatch.setattr(release, "cost", runs.cost)
    monkeypatch.setattr(release, "ADDED", 1)
    options = ["--day", "2021-01-19", "--explain", "disasters", "flood"]
    monkeypatch.setattr(sys, "argv", ["release", ".", "built", "scratch", *options])
    release.main()
    assert "Adding ten chronicles" in capsys.readouterr().out
