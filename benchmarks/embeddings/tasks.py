"""The tasks' files, and tables of results."""

import gzip
import json
from pathlib import Path

import numpy as np

from chronicle.method.embeddings import EventQuestion
from chronicle.service.events import read_questions

TOP = 10
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def questions_and_answers(path: Path, half: str) -> tuple[list[EventQuestion], list[dict]]:
    """The methods get the questions, which the product's reader has stripped of the answers."""
    questions = read_questions(path, ("id",), dated=True)
    return questions[HALVES[half]], read(path)[HALVES[half]]


def reciprocal_rank(ranking: list, correct: list) -> float:
    return next((1 / rank for rank, each in enumerate(ranking[:TOP], 1) if each in correct), 0.0)


def mean(values) -> str:
    return f"{np.mean(list(values)):.3f}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
