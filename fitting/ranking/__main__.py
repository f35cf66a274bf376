"""Fit the ranker's weights: python -m fitting.ranking WORKSPACE... Leave a corpus out to measure on it."""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter
from sklearn.metrics import precision_recall_curve

from chronicle.method.fitted import Linear, Weights
from chronicle.method.reader.bundle import RANKING, SHIPPED, weights
from fitting.judge.labels import catalogue
from fitting.ranking.cases import FOLDER, Corpus
from fitting.regression import Row, linear

C = 0.1
FIELDS = 50
"""The catalogue begins with so many broad kinds."""
LOST = 0.003
"""The share of a reference's wanted stories that each of its thresholds may cost."""


def fit(named: Iterable[tuple[str, Row]]) -> Weights:
    rows = defaultdict(list)
    for model, row in named:
        rows[model].append(row)
    least = {each: _best_cut(rows[f"least {each}"]) for each in ("kind", "story")}
    for each in ("reference", "line", "worth"):
        least[each] = np.quantile(
            [row.features[""] for row in rows[f"least {each}"] if row.target == 1], LOST
        )
    return Weights(
        _by_way(rows, "skimmed"),
        _by_way(rows, "judged") | {"story": linear(rows["judged story"], C)},
        *(linear(rows[model], C) for model in ("shortlist", "story", "turn", "line", "judged line")),
        linear(rows["repeat"], C),
        weights().twin,
        [each.words[0] for each in islice(catalogue().values(), FIELDS)],
        {name: round(float(each), 2) for name, each in least.items()},
    )


def _by_way(rows: dict[str, list[Row]], reading: str) -> dict[str, Linear]:
    found = {}
    for way in ("words", "examples"):
        own = rows[f"{reading} {way}"]
        abroad = [e._replace(features={k: v for k, v in e.features.items() if "words" not in k}) for e in own]
        found |= {way: linear(own, C), f"{way} abroad": linear(abroad, C)}
    return found


def _best_cut(rows: Sequence[Row]) -> float:
    """That with the best F-measure."""
    precision, recall, cuts = precision_recall_curve(
        [e.target > 0.5 for e in rows], [e.features[""] for e in rows]
    )
    return cuts[(precision * recall / (precision + recall + 1e-9))[:-1].argmax()]


def main(arguments: list[str] | None = None) -> None:
    corpora = sorted({path.stem for path in FOLDER.glob("*/*.tsv")})
    parser = argparse.ArgumentParser("python -m fitting.ranking", description=__doc__)
    parser.add_argument(
        "workspaces", nargs="+", type=Path, help=f"each named as its labels: {', '.join(corpora)}"
    )
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--rounds", type=int, default=2, help="the weights decide which stories are read")
    options = parser.parse_args(arguments)
    if unknown := {folder.name for folder in options.workspaces} - set(corpora):
        parser.error(f"There are no labels for {', '.join(sorted(unknown))}.")
    found = weights()
    for _ in range(options.rounds):
        found = fit(row for folder in options.workspaces for row in Corpus(folder).rows(found))
    write(found, options.out)


def write(found: Weights, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RANKING).write_bytes(TypeAdapter(Weights).dump_json(found, indent=1) + b"\n")


if __name__ == "__main__":
    main()
