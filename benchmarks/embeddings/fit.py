"""Fit the default focus time's weights by maximum likelihood, and show what `OWN_YEARS` trades off.

It uses the tuning half of the queries and of any gold, and day-page events that are in neither half.
"""

import argparse
import re
from datetime import date
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.embeddings.tasks import HALVES, TOP, mean, print_header, print_row, read, reciprocal_rank
from chronicle.method.embeddings import focus
from chronicle.method.embeddings.index import best
from chronicle.pipeline.workspace import Workspace
from chronicle.service.events import Catalogue

PENALTY = 0.02
FIRST = 1900
GOLD_ENTRIES = 600


def examples(data: Path) -> list[tuple[str, int]]:
    queries = read(data / "focus-queries.jsonl.gz")
    ids, texts = {each["id"] for each in queries}, {each["text"] for each in queries}
    others = [
        (re.sub(r"\b(19|20)\d\d\b", "", each["text"]), int(each["date"][:4]))
        for each in read(data / "day-pages.jsonl.gz")
        if each["id"] not in ids and each["text"] not in texts
    ]
    return [(each["text"], each["year"]) for each in queries[HALVES["tuning"]]] + others[::2]


def year_cases(data: Path):
    """Each example's features, ballots, votes for earlier years and answer, with years from FIRST."""
    index, cases = Catalogue.of_file(data / "portal.jsonl.gz").index, []
    years = np.arange(FIRST, index.years.max() + 1)
    for text, year in examples(data):
        rows, features, overlap = _candidates(index, text)
        if len(rows) == focus.SHORTLIST:
            votes = focus.ballots(index, rows)[:, years], focus.earlier_years(index, overlap)[years]
            cases.append((features, *votes, year - FIRST, year >= index.years.min()))
    return map(np.array, zip(*cases, strict=True))


def day_cases(root: Path, gold: Path):
    """Each entry's features, which candidates are within a day of it, and whether none is."""
    with Workspace(root) as workspace:
        index = Catalogue.of_workspace(workspace).index
    entries, cases = read(gold)[HALVES["tuning"]], []
    for entry in entries[:: len(entries) // GOLD_ENTRIES or 1]:
        rows, features, _ = _candidates(index, entry["texts"][0])
        if len(rows) == focus.SHORTLIST:
            right = abs(index.reports.happened[rows] - date.fromisoformat(entry["date"]).toordinal()) <= 1
            cases.append((features, right, not right.any()))
    return map(np.array, zip(*cases, strict=True))


def _candidates(index, text):
    query = index.query(text)
    overlap = index.overlap(query)
    return *(focus.candidates(index, query, overlap) if len(query.columns) else ([], [])), overlap


def fit(features, right, right_otherwise):
    def loss(weights):
        odds = np.exp(np.clip(features @ weights, -50, 50))
        for_answer, for_all = (odds * right).sum(axis=1) + right_otherwise + 1e-3, odds.sum(axis=1) + 1
        pull = odds * (right / for_answer[:, None] - 1 / for_all[:, None])
        value = PENALTY * weights @ weights - np.log(for_answer / for_all).sum()
        return value, 2 * PENALTY * weights - np.tensordot(pull, features, 2)

    return minimize(loss, np.zeros(len(focus.WEIGHTS)), jac=True, method="L-BFGS-B").x


def main(data: Path, workspaces: list[list[Path]]) -> None:
    features, ballots, earlier, answers, inside = year_cases(data)
    each = np.arange(len(answers))
    sets = [
        (features, ballots[each, :, answers], earlier[each, answers]),
        *(day_cases(*pair) for pair in workspaces),
    ]
    weights = fit(*map(np.concatenate, zip(*sets, strict=True)))
    print(dict(zip(focus.WEIGHTS, weights.round(1).tolist(), strict=True)))
    print_header("Odds of the reports' own years", "MRR inside", "MRR outside")
    for odds in (1, 1.5, 2, 3, 5, 10):
        scores = odds * np.einsum("qr,qry->qy", np.exp(features @ weights), ballots) + earlier
        ranks = np.array(
            [reciprocal_rank(best(s, TOP).tolist(), [a]) for s, a in zip(scores, answers, strict=True)]
        )
        print_row(odds, mean(ranks[inside]), mean(ranks[~inside]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--dating", nargs=2, metavar=("WORKSPACE", "GOLD"), type=Path, action="append", default=[]
    )
    main(*vars(parser.parse_args()).values())
