"""Focus time, similar events and linking on Wikipedia's events, with every method as a row."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.embeddings.baselines import Baselines
from benchmarks.embeddings.tasks import (
    HALVES,
    TOP,
    mean,
    print_header,
    print_row,
    questions_and_answers,
    reciprocal_rank,
)
from chronicle.method.embeddings import EventMethod, Similarity, TimeMethod
from chronicle.method.embeddings.index import EventIndex, best
from chronicle.method.embeddings.similar import MATCH, timeliness
from chronicle.service.events import Catalogue


def focus(data: Path, half: str, only_default: bool) -> None:
    catalogue = Catalogue.of_file(data / "portal.jsonl.gz")
    questions, answers = questions_and_answers(data / "focus-queries.jsonl.gz", half)
    baselines = Baselines(catalogue.index)

    def ours(method, text):
        return [each.year for each in catalogue.when(text, method, TOP)]

    def theirs(scores, text):
        return best(scores(text), TOP).tolist()

    methods = {f"`{method}`": partial(ours, method) for method in TimeMethod} | {
        "TF-IDF": partial(theirs, baselines.tfidf_years),
        "Maximum likelihood": partial(theirs, baselines.maximum_likelihood),
        "LDA": partial(theirs, baselines.lda),
        "Adj": partial(theirs, baselines.adj),
        "LOAD": partial(theirs, baselines.load_years),
    }
    print_header("Focus time", "MRR inside", "MRR outside")
    for name, method in _chosen(methods, only_default):
        ranks = {"inside": [], "outside": []}
        for question, answer in zip(questions, answers, strict=True):
            ranks[answer["set"]].append(reciprocal_rank(method(question.text), [answer["year"]]))
        print_row(name, *map(mean, ranks.values()))


def similar(data: Path, half: str, only_default: bool) -> None:
    catalogue = Catalogue.of_file(data / "events.jsonl.gz")
    questions, answers = questions_and_answers(data / "similar-queries.jsonl.gz", half)
    index, baselines = catalogue.index, Baselines(catalogue.index)
    # With the categories hidden from the method, they can judge whether a precedent is of the same type.
    hidden = replace(index.reports, categories=[""] * len(index.reports))
    blind = replace(catalogue, index=EventIndex(hidden, index.vocabulary, index.lemmas_of))

    def ours(catalogue, kind, method, event):
        return [hit.row for hit in catalogue.similar(event, kind, method, TOP)]

    def theirs(scores, event):
        (row,) = index.rows_of[event]
        return [other for other in best(scores(index.reports.texts[row]), TOP + 1) if other != row][:TOP]

    methods = {
        f"`{method}`": partial(ours, catalogue, Similarity.STORY, method) for method in EventMethod
    } | {
        "TF-IDF": partial(theirs, baselines.tfidf_reports),
        "LOAD": partial(theirs, baselines.load_reports),
        "`default`, categories hidden": partial(ours, blind, Similarity.STORY, EventMethod.DEFAULT),
        "`default` precedents, categories hidden": partial(
            ours, blind, Similarity.PRECEDENT, EventMethod.DEFAULT
        ),
    }
    print_header("Similar events", "P@10", "R@10", "Same category")
    for name, method in _chosen(methods, only_default):
        figures = []
        for question, answer in zip(questions, answers, strict=True):
            rows, (own,) = method(question.id), index.rows_of[question.id]
            correct = sum(index.reports.events[row] in answer["relevant"] for row in rows)
            alike = (index.categories[rows] == index.categories[own]).sum()
            figures.append((correct / TOP, correct / len(answer["relevant"]), alike / TOP))
        print_row(name, *map(mean, np.transpose(figures)))


def link(data: Path, half: str, only_default: bool) -> None:
    catalogue = Catalogue.of_file(data / "events.jsonl.gz")
    questions, answers = questions_and_answers(data / "cited-articles.jsonl.gz", half)
    index, baselines = catalogue.index, Baselines(catalogue.index)
    cited = [[index.rows_of[event][0] for event in answer["events"]] for answer in answers]

    def ours(method, article, day):
        return [hit.row for hit in catalogue.link(article.title, article.text, day, method, TOP)[0]]

    def theirs(scores, article, day):
        return best(scores(f"{article.title}\n{article.text}") * timeliness(index, day), TOP).tolist()

    methods = {f"`{method}`": partial(ours, method) for method in EventMethod} | {
        "TF-IDF": partial(theirs, baselines.tfidf_reports),
        "LOAD": partial(theirs, baselines.load_reports),
    }
    print_header("Linking", "P@1, text", "MRR, text", "P@1, with date", "MRR, with date")
    for name, method in _chosen(methods, only_default):
        cells = []
        for dated in (False, True):
            rankings = [method(each, each.day if dated else None) for each in questions]
            ranks = np.array(list(map(reciprocal_rank, rankings, cited)))
            cells += [mean(ranks == 1), mean(ranks)]
        print_row(name, *cells)

    print_header(
        "`default` says that none fits", "Though the first is right", "With the cited events struck out"
    )
    for name, dated in (("Text", False), ("With date", True)):
        right, absent = [], []
        for each, rows in zip(questions, cited, strict=True):
            hits, fits = catalogue.link(
                each.title, each.text, each.day if dated else None, EventMethod.DEFAULT, TOP
            )
            right += [not fits for hit in hits[:1] if hit.row in rows]
            absent.append(all(hit.score < MATCH for hit in hits if hit.row not in rows))
        print_row(name, mean(right), mean(absent))


def _chosen(methods: dict, only_default: bool) -> list:
    return [(name, method) for name, method in methods.items() if "default" in name or not only_default]


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (focus, similar, link)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with portal.jsonl.gz and the other files")
    parser.add_argument("--task", choices=tasks, action="append", help="by default, all")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--only-default", action="store_true", help="skip the slow rows")
    arguments = parser.parse_args()
    for task in arguments.task or tasks:
        tasks[task](arguments.data, arguments.half, arguments.only_default)
