"""The weights that ship with Chronicle. `python -m fitting` writes the files; do not edit them."""

import re
from bisect import bisect
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise, repeat
from math import sqrt
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import TypeAdapter
from scipy.special import expit

from chronicle.core.arrays import Floats
from chronicle.core.text.dates import WEEKDAYS
from chronicle.core.text.places import LARGE_CITY, folded, gazetteer

FOLDER = Path(__file__).parent
Value = TypeVar("Value", float, Floats)


@dataclass(frozen=True)
class Linear:
    """Log odds from named features. One that is not given counts as usual, and so says nothing."""

    intercept: float
    weights: dict[str, float]
    usual: dict[str, float]

    def contributions(self, features: Mapping[str, Value]) -> dict[str, Value]:
        known = (name for name in self.weights if name in features)
        return {name: self.weights[name] * (features[name] - self.usual[name]) for name in known}

    def score(self, features: Mapping[str, Value]) -> Floats:
        return np.asarray(sum(self.contributions(features).values()) + self.intercept)

    def probability(self, features: Mapping[str, float]) -> float:
        return float(expit(self.score(features)))

    def centred(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        """Rows by weights: how far each feature is from the usual."""
        usual = self.usual
        return np.array([[row.get(name, usual[name]) - usual[name] for name in self.weights] for row in rows])

    def moved(self, by: Mapping[str, float]) -> "Linear":
        """A feature that it did not have is usually 0."""
        weights = self.weights | {name: self.weights.get(name, 0) + step for name, step in by.items()}
        return Linear(self.intercept, weights, dict.fromkeys(by, 0.0) | self.usual)


@dataclass(frozen=True)
class Prior:
    """Tolls tell large from small in a list of disasters, and little in one of elections."""

    without_figures: Linear
    with_figures: Linear

    def blended(self, share: float) -> Linear:
        """For a reference that has a figure in this share of its entries."""
        a, b = self.without_figures, self.with_figures
        weights = {name: own + share * (b.weights[name] - own) for name, own in a.weights.items()}
        return Linear(a.intercept + share * (b.intercept - a.intercept), weights, a.usual)


@dataclass(frozen=True)
class Weights:
    line: Linear
    """Whether an editor would print a line."""
    shortlist: Prior
    """Whether a story belongs in a chronicle, by its record alone."""
    story: Prior
    """The same, once its articles have been read."""


@dataclass(frozen=True)
class Judgement:
    belonging: Linear
    """Whether a candidate is of the kind, or of the story, that a query asks for."""
    worth: Linear
    """Whether an editor would keep one that is."""


@dataclass(frozen=True)
class Queries:
    plain_list: Judgement
    encoded_list: Judgement
    """With a sentence encoder."""
    timeline: Judgement


@dataclass(frozen=True)
class FactModels:
    """Whether a place or a count that the reader has marked is the entry's."""

    country: Linear
    town: Linear
    """Or a region."""
    count: Linear


@dataclass(frozen=True)
class Phrases:
    words: list[str]
    """The common words of English. Any other is masked."""
    printable: dict[str, float]
    momentous: dict[str, float]


@cache
def weights() -> Weights:
    return TypeAdapter(Weights).validate_json((FOLDER / "weights.json").read_bytes())


@cache
def queries() -> Queries:
    return TypeAdapter(Queries).validate_json((FOLDER / "queries.json").read_bytes())


@cache
def facts() -> FactModels:
    return TypeAdapter(FactModels).validate_json((FOLDER / "facts.json").read_bytes())


@cache
def phrases() -> Phrases:
    return TypeAdapter(Phrases).validate_json((FOLDER / "phrases.json").read_bytes())


TOKEN = re.compile(r"(?:[A-Z]\.){2,}|\d+(?:[.,-]\d+)*|[^\W\d_]+|'s\b|[:;?!,$%(]|(?<!\w)[\"'](?=\w)|\s-+\s")
SIZES = (10, 30, 100, 1000)
_QUOTES = str.maketrans("‘’“”–—", "''\"\"--")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Phrasing:
    """Two scores, each 0 for a usual sentence: whether it tells a finished event, and whether a great one."""

    def __init__(self, model: Phrases) -> None:
        self.model, self.words = model, frozenset(model.words)
        self._scores = lru_cache(maxsize=50_000)(self._score)

    def of(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Without a model there are none."""
        if not self.words:
            return {}
        printable, momentous = np.array([self._scores(text) for text in texts]).reshape(-1, 2).T
        return {"printable": printable, "momentous": momentous}

    def _score(self, text: str) -> tuple[float, float]:
        own = phrases_of(text, self.words)
        printable, momentous = (
            sum(map(weights.get, own, repeat(0.0))) / sqrt(len(own)) + weights[""]
            for weights in (self.model.printable, self.model.momentous)
        )
        return printable, momentous


@cache
def phrasing(language: str) -> Phrasing:
    return Phrasing(phrases() if language == "en" else Phrases([], {}, {}))


def phrases_of(text: str, words: Container[str]) -> list[str]:
    """Its masked words, their pairs, and the way that it begins."""
    own = ["^", *masked(text, words), "."]
    return list(dict.fromkeys([*own, *map(" ".join, pairwise(own)), " ".join(own[:3])]))


def masked(text: str, words: Container[str]) -> list[str]:
    found = [""]
    for token in TOKEN.findall(text.translate(_QUOTES)):
        if token.isupper() and len(token) > 3 and token.lower() in words:
            found.append("SHOUT")
        if (word := token.lower() if token.lower() in words else _mask(token)) != found[-1]:
            found.append(word)
    return found[1:]


@lru_cache(maxsize=100_000)
def _mask(token: str) -> str:
    if token[0].isdigit():
        if (digits := token.replace(",", "")).isdecimal():
            return "YEAR" if _YEAR.fullmatch(token) else f"NUMBER{bisect(SIZES, float(digits))}"
        return "SCORE" if "-" in token else "DECIMAL"
    if not token[0].isalpha():
        return token.strip()
    if token[0].islower():
        return "WORD" + next((ending for ending in ("ed", "ing", "s") if token.endswith(ending)), "")
    if token in WEEKDAYS:
        return "DAY"
    known = (each for each in gazetteer().get(folded(token), ()) if each.population >= LARGE_CITY)
    return next(("PEOPLE" if each.rank == "people" else "PLACE" for each in known), "NAME")
