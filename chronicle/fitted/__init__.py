"""The weights that ship with Chronicle. `python -m fitting` writes the files; do not edit them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import TypeAdapter
from scipy.special import expit

from chronicle.arrays import Floats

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
class Facts:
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
def facts() -> Facts:
    return TypeAdapter(Facts).validate_json((FOLDER / "facts.json").read_bytes())


@cache
def phrases() -> Phrases:
    return TypeAdapter(Phrases).validate_json((FOLDER / "phrases.json").read_bytes())
