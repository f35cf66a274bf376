"""Fit the weights. Leave a corpus out to measure on it."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from chronicle.method import fitted
from chronicle.method.fitted import Phrasing
from fitting.cases import cases
from fitting.corpus import Corpus
from fitting.labels import corpora
from fitting.phrases import LEAST_CORPORA, fit_phrases, word_vectors
from fitting.regression import linear, prior

C = 0.05


def fit(corpora: list[Corpus]) -> tuple[fitted.Phrases, fitted.Weights]:
    """Each corpus is scored by phrasing that was fitted on the others, or it would be trusted too far."""
    vectors, found = word_vectors(corpora), []
    for corpus in corpora:
        others = fit_phrases([each for each in corpora if each is not corpus], vectors)
        found += cases(corpus, Phrasing(others))
    line = linear([row for case in found for row in case.line_rows()], C)
    shortlist = prior([row for case in found for row in case.shortlist_rows()], C)
    story = prior([row for case in found for row in case.story_rows(line)], C)
    return fit_phrases(corpora, vectors), fitted.Weights(line, shortlist, story)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m fitting", description=__doc__)
    parser.add_argument(
        "workspaces", nargs="+", type=Path, help=f"Each is named as its labels: {', '.join(corpora())}."
    )
    parser.add_argument(
        "--out", type=Path, default=fitted.FOLDER, help="By default the package's own folder."
    )
    options = parser.parse_args(arguments)
    if unknown := {folder.name for folder in options.workspaces} - set(corpora()):
        parser.error(f"There are no labels for {', '.join(sorted(unknown))}.")
    if len(options.workspaces) <= LEAST_CORPORA:
        parser.error(f"Name at least {LEAST_CORPORA + 1} workspaces.")
    phrases, weights = fit([Corpus(folder) for folder in options.workspaces])
    options.out.mkdir(parents=True, exist_ok=True)
    for name, model, indent in ("phrases", phrases, None), ("weights", weights, 1):
        text = json.dumps(
            asdict(model), ensure_ascii=False, indent=indent, separators=(",", ":" + " " * bool(indent))
        )
        (options.out / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
