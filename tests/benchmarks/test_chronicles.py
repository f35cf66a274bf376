"""Benchmarks run to their end on a little fictional news. Their figures are not judged."""

import gzip
import json
import re
import runpy
import shutil
import sys
from dataclasses import asdict
from datetime import date
from pathlib import Path

import pytest

import chronicle
from benchmarks.chronicles import ablation
from benchmarks.speed import disk, runs
from chronicle import fiction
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


def test_the_table_with_its_ablation(run):
    inputs = "--news news --reference reference --gold gold"
    printed = run(f"chronicles.table {inputs} --year 2021 --out out --sweeps 2 --ablation")
    rows = [
        "Random",
        "The paper's approach",
        "Default",
        "without joining stories",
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


def test_the_speed_of_a_sweep_and_the_growth_of_the_disk(run, monkeypatch):
    monkeypatch.setattr(disk, "EXAMPLES", PAST)
    monkeypatch.setattr(disk, "QUARTERS", [Period(NOW.first, NOW.first)])
    corpora = "--headlines news --abstracts news --full-text news"
    unused = "--reference reference --abstracts-reference reference --peer true"
    printed = run(f"speed {corpora} {unused} --only sweeps disk")
    assert [float(ratio) > 0 for ratio in re.findall(r"against LDA \| ([\d.]+)×", printed)] == [True] * 3
    for part in ("the news itself", "editions", "the site"):
        assert int(re.search(rf"quarter: {part} \| (\d+)", printed)[1]) > 0


def test_a_commands_cost_is_its_own_time_and_memory():
    work = "import time; held = b'x' * 200_000_000; time.sleep(0.3); print('seconds', 1.5)"
    cost = runs.cost(sys.executable, "-c", work)
    assert (cost.seconds > 0.3, cost.gigabytes, cost.printed) == (True, pytest.approx(0.22, abs=0.03), [1.5])
    with pytest.raises(SystemExit, match="No luck"):
        runs.cost(sys.executable, "-c", "raise SystemExit('No luck')")
