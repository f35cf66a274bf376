"""The paper's ranking (Ge et al. 2015, section 4): five features of each event, and its earliest article."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chronicle.core.arrays import Floats, Table
from chronicle.core.records import Example, Period
from chronicle.core.settings import Settings
from chronicle.method.labels import POSITIVE, UNLABELLED, Labels
from chronicle.method.ranking import Candidate, Feedback
from chronicle.method.ranking.pool import FilteredPool
from chronicle.method.stories import MEMBER
from chronicle.method.telling.options import FirstParagraph

PAIRS_PER_POSITIVE = 200


def fit_pairwise(high: Floats, low: Floats, c: float, prior: Floats, random: np.random.Generator) -> Floats:
    """Weights under which rows of `high` outscore rows of `low` by a margin.

    The penalty is on the distance from `prior`, so with few pairs or none the weights stay near it.
    Each row of `high` counts once, however many pairs it is in. The hinge is squared, to be smooth.
    """
    from scipy.optimize import minimize  # Only training needs it.

    if not len(high) or not len(low):
        return prior
    rivals = random.integers(len(low), size=(len(high), PAIRS_PER_POSITIVE))
    differences = (high[:, None] - low[rivals]).reshape(-1, high.shape[1])

    def loss(weights: NDArray[np.float64]) -> tuple[float, Floats]:
        shortfall, shift = np.maximum(1 - differences @ weights, 0), weights - prior
        scale = c / PAIRS_PER_POSITIVE
        return (
            float(0.5 * shift @ shift + scale * shortfall @ shortfall),
            shift - 2 * scale * shortfall @ differences,
        )

    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B").x)


FEATURES = ("P(s=1|e)", "P(e|z)", "sigma", "|D|", "|D|/sigma")
PRIOR = np.array([1.0, 0, 0, 0, 0.5])
"""With nothing to learn from, an event ranks by its relevance and its articles a day."""
NEAR_MISSES = 20


class PaperEvents:
    """The events of some reports, numbered by first appearance."""

    def __init__(self, reports: Table) -> None:
        self.reports = reports
        _, firsts, numbers = np.unique(reports["event"], return_index=True, return_inverse=True)
        self.of_report = np.argsort(np.argsort(firsts))[numbers]
        self.sizes = np.bincount(self.of_report)

    def means(self, values: NDArray[np.number] | NDArray[np.bool_]) -> Floats:
        return np.bincount(self.of_report, values) / self.sizes

    def features(self, relevance: Sequence[float], settings: Settings) -> Floats:
        """Events by FEATURES. Eq 1 leaves z free, so it is summed over."""
        days, topics, model = self.reports["day"], self.reports["topic"], settings.model
        spread = np.sqrt(self.means((days - self.means(days)[self.of_report]) ** 2))
        sigma = np.minimum(spread, model.max_sigma) + model.tau
        # Per day of news, so that a year in progress compares with a whole one.
        topic_sizes = np.bincount(topics) / max(len(np.unique(days)), 1)
        impact = np.bincount(self.of_report, 1 / topic_sizes[topics])
        return np.column_stack(
            [self.means(np.array(relevance)[topics]), impact, sigma, self.sizes, self.sizes / sigma]
        )


def topic_relevance(pools: Sequence[FilteredPool], labels: Labels, settings: Settings) -> tuple[float, ...]:
    """P(s=1|z) in the first pool, from the labelled articles or, where s was sampled, from all."""
    reports, model = pools[0].pool.reports if pools else np.zeros(0, MEMBER), settings.model
    s = reports["relevant"] if reports["relevant"].any() else labels.of(reports["key"], reports["day"])
    positive = np.bincount(reports["topic"][s == POSITIVE], minlength=model.topics)
    labelled = np.bincount(reports["topic"][s != UNLABELLED], minlength=model.topics)
    overall = (positive.sum() + model.gamma_relevance) / (labelled.sum() + 2 * model.gamma_relevance)
    return tuple(((positive + overall) / (labelled + 1)).tolist())


@dataclass(frozen=True)
class PaperRanker:
    relevance: tuple[float, ...]
    weights: tuple[float, ...]

    @classmethod
    def train(
        cls, examples: Sequence[Example], labels: Labels, pools: Sequence[FilteredPool], settings: Settings
    ) -> Self:
        relevance = topic_relevance(pools, labels, settings)
        if not pools:
            return cls(relevance, tuple(PRIOR))
        events = PaperEvents(reports := pools[0].pool.reports)
        rows = events.features(relevance, settings)
        scale = rows.std(axis=0) + 1e-9
        is_high = events.means(labels.of(reports["key"], reports["day"]) == POSITIVE) > 0
        is_low = ~is_high & labels.covers(events.means(reports["day"]).astype(int))
        random = np.random.default_rng(settings.seed)
        weights = fit_pairwise(
            rows[is_high] / scale, rows[is_low] / scale, settings.ranking.svm_c, PRIOR, random
        )
        return cls(relevance, tuple(weights / scale))

    def candidates(
        self, filtered: FilteredPool, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        reports, events = filtered.pool.reports, PaperEvents(filtered.pool.reports)
        scores = events.features(self.relevance, settings) @ self.weights
        allowed = np.flatnonzero(filtered.allowed)
        numbers, at = np.unique(events.of_report[allowed], return_index=True)
        firsts = allowed[at][np.argsort(-scores[numbers], kind="stable")].tolist()
        firsts = [row for row in firsts if date.fromordinal(reports["day"][row]) in period]
        read = filtered.pool.read(reports["key"][firsts[: top + NEAR_MISSES]].tolist())
        firsts = [row for row in firsts if reports["key"][row] in read]
        found = []
        for row, told in zip(
            firsts, FirstParagraph().tell([[read[key]] for key in reports["key"][firsts]]), strict=True
        ):
            event = events.of_report[row]
            members = allowed[events.of_report[allowed] == event].tolist()
            stories = list(dict.fromkeys(reports["story"][members].tolist()))
            found.append(Candidate(told.line.written, told.date, float(scores[event]), stories, members))
        return found

    def room(self, top: int, days: int) -> int:
        return top
