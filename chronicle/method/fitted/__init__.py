"""The weights that ship with Chronicle. `python -m fitting` writes the files; do not edit them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import TypeAdapter
from scipy.special import expit

from chronicle.core.arrays import Floats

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


@dataclass(frozen=True)
class Weights:
    """The ranker's. They are part of the reader's bundle, as they weigh its answers."""

    skimmed: dict[str, Linear]
    """Whether a story is of the kind, by its skim: if that is asked for in `words`, and if by `examples`.

    Each has a form `abroad`, for a story in another language than the question.
    """
    judged: dict[str, Linear]
    """The same, once the judge has read it. Also whether a turn is of a running `story`."""
    shortlist: Linear
    """Whether an editor wants a story, by its record alone."""
    story: Linear
    """The same once its articles have been read, given that it belongs and has a line to print."""
    turn: Linear
    line: Linear
    """Whether an editor would print a line."""
    judged_line: Linear
    """The same for a story's best few, which the judge reads."""
    repeat: Linear
    """Whether two candidates tell the same happening."""
    twin: Linear
    """The same for two reports in different languages."""
    fields: list[str]
    """The words for the broad kinds of news, by which a reference's scope is known."""
    least: dict[str, float]
    """In log odds: to belong to a `kind`, a `reference` or a `story`, for a `line`, and for `worth`."""


@dataclass(frozen=True)
class FactModels:
    """Whether a place or a count that the reader has marked is the entry's."""

    country: Linear
    town: Linear
    """Or a region."""
    count: Linear


@cache
def facts() -> FactModels:
    return TypeAdapter(FactModels).validate_json((FOLDER / "facts.json").read_bytes())
