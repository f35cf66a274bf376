"""Kleinberg's two-state automaton for batches (2003, section 4), one per word, made causal.

Entering the burst state has a constant cost and leaving it is free. With two states, all that
Viterbi's forward pass needs to remember is one number per word: the `threshold`, what it would cost to
be in the burst state tomorrow over being at rest. It lies between 0 and the transition cost.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chronicle.core.arrays import Floats
from chronicle.core.method_settings import BurstSettings
from chronicle.core.records import Period
from chronicle.core.text.tokens import language_of

UNSEEN_COUNT = 0.5
"""Added to every word's count in the window, so that a new word has a rate."""


@dataclass(frozen=True)
class DayCounts:
    articles: int
    words: Mapping[str, int]
    """How many of the articles have each word."""

    @classmethod
    def of(cls, leads: Sequence[Sequence[str]]) -> Self:
        return cls(len(leads), Counter(chain.from_iterable(map(set, leads))))


@dataclass(frozen=True)
class BurstDay:
    words: dict[str, float]
    """The words that burst on this day, with the log-likelihood that each gains by it."""
    has_history: bool

    def passes(self, lead: Sequence[str]) -> bool:
        """The paper's filter, on an article's title and first paragraph.

        A language in which nothing bursts on a day with bursts is too new or too thin to be filtered.
        """
        is_filtered = self.has_history and (not self.words or language_of(" ".join(lead)) in self._languages)
        return not is_filtered or not self.words.keys().isdisjoint(lead)

    @cached_property
    def _languages(self) -> set[str]:
        return set(map(language_of, self.words))


def detect_by_language(
    period: Period,
    news: Mapping[date, Mapping[str, DayCounts]],
    thresholds: Mapping[str, float],
    settings: BurstSettings,
) -> tuple[dict[date, BurstDay], dict[str, float]]:
    """As `detect`, with each word's rate taken among the articles of its language."""
    found, after = {day: BurstDay({}, has_history=False) for day in period}, dict[str, float]()
    for language in sorted({code for day in period for code in news.get(day, ())}):
        counts = {day: own[language] for day, own in news.items() if language in own}
        before = {word: value for word, value in thresholds.items() if language_of(word) == language}
        days, left = detect(period, counts, before, settings)
        after |= left
        for day, own in days.items():
            found[day] = BurstDay(found[day].words | own.words, found[day].has_history or own.has_history)
    return found, after


def detect(
    period: Period, news: Mapping[date, DayCounts], thresholds: Mapping[str, float], settings: BurstSettings
) -> tuple[dict[date, BurstDay], dict[str, float]]:
    """The bursts of each day in `period`, and the `thresholds` to resume from. Words at rest have none.

    `news` also holds the window before the period and, as far as it is known, the lag after it.
    A day is decoded with just that lag, so the result is the same whether days come one by one
    or all at once.
    """
    window, cost = settings.window_days, settings.transition_cost
    days = [news.get(day, DayCounts(0, {})) for day in period.widened(window, settings.lag_days)]
    totals = np.array([day.articles for day in days])
    # A word at rest that the period does not use stays at rest.
    vocabulary = sorted(set(thresholds).union(*(news[day].words for day in period if day in news)))
    counts = _count_table(days, vocabulary)

    def trailing(values: np.ndarray) -> np.ndarray:
        running = np.cumsum(values, axis=0) - values
        return np.asarray(running[window:] - running[:-window])

    has_history = trailing((totals > 0).astype(int)) >= max(settings.min_history_days, 1)
    rates = (trailing(counts) + UNSEEN_COUNT) / (trailing(totals)[:, None] + 1)
    gains = burst_gains(counts[window:], totals[window:, None].astype(float), rates, settings.scale)
    # A day without news, or without a rate to compare with, ends every burst.
    gains[~has_history | (totals[window:] == 0)] = -2 * cost
    margins = forward(gains, np.array([thresholds.get(word, cost) for word in vocabulary]), cost)

    found = {}
    for i, day in enumerate(period):
        bursting = decode(margins[i : i + settings.lag_days + 1], cost)[0] & (counts[window + i] > 0)
        found[day] = BurstDay(
            words={vocabulary[w]: round(float(gains[i, w]), 3) for w in np.flatnonzero(bursting)},
            has_history=bool(has_history[i]),
        )
    threshold = next_threshold(margins[len(found) - 1], cost)
    return found, {vocabulary[w]: float(threshold[w]) for w in np.flatnonzero(threshold < cost)}


def burst_gains(counts: Floats, totals: Floats, rates: Floats, scale: float) -> Floats:
    """The log-likelihood that `counts` of `totals` articles gain under `scale` times the usual rate."""
    rest = np.minimum(rates, 0.99)
    burst = np.minimum(rest * scale, (1 + rest) / 2)
    gains: Floats = counts * np.log(burst / rest) + (totals - counts) * (np.log1p(-burst) - np.log1p(-rest))
    return gains


def forward(gains: Floats, threshold: Floats, transition_cost: float) -> Floats:
    """Days by words: the cost of the best path that ends bursting, less that of the best at rest."""
    margins = np.empty_like(gains)
    for day, gain in enumerate(gains):
        margins[day] = threshold - gain
        threshold = next_threshold(margins[day], transition_cost)
    return margins


def next_threshold(margin: Floats, transition_cost: float) -> Floats:
    return np.clip(margin, 0, transition_cost)


def decode(margins: Floats, transition_cost: float) -> NDArray[np.bool_]:
    """Viterbi's backward pass: days by words, true where the cheapest path is bursting."""
    states = np.zeros(margins.shape, bool)
    tomorrow = np.zeros(margins.shape[1], bool)
    for day in reversed(range(len(margins))):
        states[day] = tomorrow = margins[day] < transition_cost * tomorrow
    return states


def _count_table(days: Sequence[DayCounts], vocabulary: Sequence[str]) -> Floats:
    """Days by words."""
    columns = {word: column for column, word in enumerate(vocabulary)}
    table = np.zeros((len(days), len(vocabulary) + 1))  # The last column takes all other words.
    for row, day in zip(table, days, strict=True):
        row[[columns.get(word, -1) for word in day.words]] = list(day.words.values())
    return table[:, :-1]
