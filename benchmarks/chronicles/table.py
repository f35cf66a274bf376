"""The paper's Table 1 on your own news, with the default and its ablation as further rows.

Every method's chronicles are also written to OUT/<method>/<name>/chronicle.json, to read or score otherwise.
"""

import argparse
import json
import re
from collections import defaultdict
from datetime import date
from pathlib import Path
from statistics import mean

import tomlkit

import chronicle
from benchmarks.chronicles import ablation, baselines
from benchmarks.chronicles.news import News
from chronicle.core.records import Period
from chronicle.core.settings import Settings
from chronicle.inputs.references import read_reference, reference_files
from chronicle.method.ranking.paper import PaperEvents
from chronicle.pipeline.stages import bursts
from chronicle.pipeline.workspace import Workspace

TOP = 100


def built(folder, arguments, period, **settings):
    """The news of a workspace with the period's chronicles. A second run reuses the workspace."""
    if not folder.exists():
        chronicle.init(folder, news=arguments.news, references=arguments.reference, seed=arguments.seed)
        path = folder / "chronicle.toml"
        path.write_text(tomlkit.dumps(tomlkit.loads(path.read_text()).unwrap() | settings))
    chronicle.backfill(folder, period.first, period.last)
    return News(Workspace(folder), period)


def chronicles(arguments, period):
    """Each method, chronicle, its entries, and the news that they were chosen from."""
    # The paper's 2,000 sweeps would take hours, and change little after its start.
    paper = {"preset": "paper", "model": {"sweeps": arguments.sweeps}}
    news = built(arguments.out / "workspace-paper", arguments, period, **paper)
    names = news.workspace.chronicles()
    words = {day: found.words for day, found in bursts.read_bursts(news.workspace.database, period).items()}
    detectors = {
        "NB+basic": baselines.naive_bayes(news, arguments.seed),
        "B-HAC+basic": baselines.burst_hac(news, words),
        "TaHBM+basic": PaperEvents(news.pool.reports).of_report,
    }
    for name in names:
        yield "Random", name, baselines.at_random(news, period, TOP, arguments.seed), news
        for method, clusters in detectors.items():
            examples = news.workspace.reference(name).examples
            yield method, name, baselines.basic(news, clusters, examples, period, TOP), news
        yield "The paper's approach", name, news.chosen(name, period), news

    news = built(arguments.out / "workspace", arguments, period)
    for name in names:
        yield "Default", name, news.chosen(name, period), news
        for method, variant in ablation.variants(news.ranker(name)) if arguments.ablation else ():
            yield method, name, news.chosen(name, period, variant), news

    if arguments.ablation:
        news = built(arguments.out / "workspace-filter", arguments, period, bursts={"filter": True})
        for name in names:
            yield "with the burst filter", name, news.chosen(name, period), news


def save(folder, chosen):
    entries = [
        {"rank": rank, "date": str(each.date), "text": each.text} for rank, each in enumerate(chosen, 1)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "chronicle.json").write_text(json.dumps({"entries": entries}, indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--news", type=Path, required=True)
    parser.add_argument("--reference", type=Path, required=True)
    parser.add_argument(
        "--gold", type=Path, required=True, help="the year's right entries, named as the references"
    )
    parser.add_argument("--year", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sweeps", type=int, default=25, help="of the paper's sampler")
    parser.add_argument("--ablation", action="store_true")
    arguments = parser.parse_args()

    period, settings = Period(date(arguments.year, 1, 1), date(arguments.year, 12, 31)), Settings().input
    gold = {
        each.name: each for each in (read_reference(p, settings) for p in reference_files([arguments.gold]))
    }
    results = defaultdict(list)
    for method, name, chosen, news in chronicles(arguments, period):
        save(arguments.out / re.sub(r"\W+", "-", method.lower()) / name, chosen)
        results[method].append(news.compare(chosen, gold[name].examples))
    print("| Method | P@50 | P@100 | Recall | Date error |\n|---|---|---|---|---|")
    for method, each in results.items():
        figures = [(e.precision(50), e.precision(100), e.recall, e.date_error or 0) for e in each]
        print(
            f"| {method} |", " | ".join(f"{mean(column):.2f}" for column in zip(*figures, strict=True)), "|"
        )


if __name__ == "__main__":
    main()
