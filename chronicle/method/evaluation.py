"""Measure a chronicle against the expected entries, as the paper does (Ge et al. 2015, section 5).

Two lines on one event share few words, so their articles decide whether they match.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import harmonic_mean, mean

import numpy as np

from chronicle.core.records import CITATIONS, Example
from chronicle.method.ranking import Candidate
from chronicle.method.ranking.pool import Pool

CUTOFFS = (10, 50, 100)


@dataclass(frozen=True)
class Verdict:
    """A written entry, and the expected one that it turned out to be."""

    written: Example
    expected: Example | None


@dataclass(frozen=True)
class Evaluation:
    verdicts: tuple[Verdict, ...]
    """In rank order."""
    missed: tuple[Example, ...]
    """Expected entries that the news reported and the chronicle left out."""
    unreported: tuple[Example, ...]
    """Expected entries for which no article was found."""

    @property
    def found(self) -> int:
        return sum(verdict.expected is not None for verdict in self.verdicts)

    @property
    def expected(self) -> int:
        return self.found + len(self.missed) + len(self.unreported)

    @property
    def recall(self) -> float:
        return self.found / self.expected

    @property
    def cutoffs(self) -> list[int]:
        """Those that the list is long enough for, and always the first."""
        return [k for k in CUTOFFS if k <= max(len(self.verdicts), CUTOFFS[0])]

    def precision(self, k: int) -> float:
        return sum(verdict.expected is not None for verdict in self.verdicts[:k]) / k

    @property
    def date_error(self) -> float | None:
        """The paper's diff: the mean number of days by which the entries found are misdated."""
        errors = [
            abs((each.written.date - each.expected.date).days) for each in self.verdicts if each.expected
        ]
        return mean(errors) if errors else None


def b_cubed(found: Sequence[Hashable], true: Sequence[Hashable]) -> tuple[float, float, float]:
    """Precision, recall and F1 of a clustering, given each item's cluster in both."""
    both = Counter(zip(found, true, strict=True))
    found_sizes, true_sizes = Counter(found), Counter(true)
    precision = sum(size**2 / found_sizes[cluster] for (cluster, _), size in both.items()) / len(found)
    recall = sum(size**2 / true_sizes[cluster] for (_, cluster), size in both.items()) / len(found)
    return precision, recall, harmonic_mean([precision, recall])


SIMILARITY = 0.2
MAX_DAYS_OFF = 7


def compare(
    chosen: Sequence[Candidate], expected: Sequence[Example], pool: Pool, leads: Sequence[Sequence[str]]
) -> Evaluation:
    """An entry is an expected one if it cites a report of it. Each counts once, at its best rank.

    `leads` has the lemmas of each of the pool's reports.
    """
    vocabulary, days = pool.vocabulary, np.array([example.date.toordinal() for example in expected])
    words = vocabulary.bags([pool.lemmas_of(example.text) for example in expected])
    pairs = (vocabulary.happenings(vocabulary.bags(leads)) @ vocabulary.happenings(words).T).tocoo()
    near = (pairs.data >= SIMILARITY) & (
        np.abs(pool.reports["day"][pairs.row] - days[pairs.col]) <= MAX_DAYS_OFF
    )
    reports: dict[int, list[tuple[float, int]]] = {}
    for article, number, similarity in zip(pairs.row[near], pairs.col[near], pairs.data[near], strict=True):
        reports.setdefault(int(article), []).append((float(similarity), int(number)))

    left, verdicts = dict(enumerate(expected)), []
    for each in chosen:
        fits = [
            (similarity, number)
            for article in each.reports[:CITATIONS]
            for similarity, number in reports.get(article, ())
            if abs(each.date.toordinal() - days[number]) <= MAX_DAYS_OFF
        ]
        verdicts.append(
            Verdict(Example(each.date, each.text), left.pop(max(fits)[1], None) if fits else None)
        )
    reported = set(pairs.col[near].tolist())
    return Evaluation(
        tuple(verdicts),
        missed=tuple(example for number, example in left.items() if number in reported),
        unreported=tuple(example for number, example in left.items() if number not in reported),
    )
