"""s-labels (Ge et al. 2015, section 3.3): which articles a reference chronicle speaks for.

Engine scores are unbounded and differ between engines. The cosine runs from 0 to 1 and depends
only on the news of the reference's period.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronicle.core.method_settings import LabelSettings
from chronicle.core.periods import stretches
from chronicle.core.records import Period, Reference
from chronicle.core.text.bags import bag, inverse_frequency, unit_rows
from chronicle.core.text.tokens import language_of

POSITIVE, NEGATIVE, UNLABELLED = 1, 0, -1

Search = Callable[[Iterable[tuple[Mapping[str, float], Period]]], Sequence[Sequence[int]]]
"""For each set of weighted lemmas, the keys of the articles of its period that match it best."""


class Opening(NamedTuple):
    key: int
    day: int
    lemmas: str
    """Separated by spaces."""


@dataclass(frozen=True)
class Match:
    """A positive article, and the reference entry that found it."""

    example: int
    key: int
    similarity: float


@dataclass(frozen=True)
class Labels:
    matches: tuple[Match, ...]
    hits: tuple[int, ...]
    """Articles that resemble some entry. Unless they are positive, they get no label."""
    covered: tuple[Period, ...]
    """The stretches in which every other article is negative."""
    negatives: int

    @property
    def positives(self) -> list[int]:
        return sorted({match.key for match in self.matches})

    @property
    def examples_found(self) -> int:
        return len({match.example for match in self.matches})

    def best_keys(self, most: int) -> dict[int, list[int]]:
        """For each entry that found articles, the closest of them."""
        found: dict[int, list[int]] = {}
        for match in sorted(self.matches, key=lambda match: (-match.similarity, match.key)):
            found.setdefault(match.example, []).append(match.key)
        return {example: keys[:most] for example, keys in found.items()}

    def covers(self, days: NDArray[np.integer]) -> NDArray[np.bool_]:
        return _within(self.covered, days)

    def of(self, keys: NDArray[np.int64], days: NDArray[np.integer]) -> NDArray[np.int8]:
        """POSITIVE, NEGATIVE or UNLABELLED for each article."""
        labels = np.full(len(keys), UNLABELLED, np.int8)
        labels[self.covers(days) & ~np.isin(keys, np.array(self.hits, np.int64))] = NEGATIVE
        labels[np.isin(keys, np.array(self.positives, np.int64))] = POSITIVE
        return labels


def label(
    reference: Reference,
    example_lemmas: Sequence[Sequence[str]],
    months: Iterable[Sequence[Opening]],
    read: Callable[[Collection[int]], Sequence[Opening]],
    search: Search,
    settings: LabelSettings,
) -> Labels:
    """Label the articles of the reference's period. `read` fetches some of them again, by key."""
    uses, covered, articles, in_covered = Counter[str](), covered_stretches(reference), Counter[str](), 0
    for month in months:
        uses.update(chain.from_iterable(set(each.lemmas.split()) for each in month))
        articles.update(language_of(each.lemmas) for each in month)
        in_covered += int(_within(covered, np.array([each.day for each in month])).sum())

    def rarities(words: Collection[str]) -> NDArray[np.float32]:
        totals = np.array([articles[language_of(word)] for word in words], np.float32)
        return inverse_frequency(np.array([uses[word] for word in words], np.float32), totals)

    words = [sorted(set(lemmas)) for lemmas in example_lemmas]
    weights = [
        {word: rarity**2 for word, rarity in zip(own, rarities(own).tolist(), strict=True)} for own in words
    ]
    near = [each.period.widened(settings.days_before, settings.days_after) for each in reference.examples]
    found = [search(zip(weights, periods, strict=True)) for periods in (near, [reference.period] * len(near))]
    leads = read(set(chain.from_iterable(chain(*found))))
    bags, vocabulary = bag([*(each.lemmas.split() for each in leads), *example_lemmas])
    vectors, position = unit_rows(bags, rarities(vocabulary)), {each.key: i for i, each in enumerate(leads)}

    def matches(retrieved: Sequence[Sequence[int]], threshold: float) -> Iterator[Match]:
        for i, keys in enumerate(retrieved):
            rows = sorted(position[key] for key in keys if key in position)
            similarities = vectors[np.array(rows, int)] @ vectors[[len(leads) + i]].toarray().ravel()
            for row, similarity in zip(rows, similarities.tolist(), strict=True):
                if similarity >= threshold:
                    yield Match(i, leads[row].key, round(similarity, 4))

    positives = tuple(matches(found[0], settings.similarity))
    hits = sorted({match.key for match in (*positives, *matches(found[1], settings.hit_similarity))})
    hits_covered = _within(covered, np.array([leads[position[key]].day for key in hits])).sum()
    return Labels(positives, tuple(hits), tuple(covered), in_covered - int(hits_covered))


def covered_stretches(reference: Reference) -> list[Period]:
    """The stretches that the reference speaks for. A silence far longer than its usual is no verdict."""
    days = sorted({example.date for example in reference.examples})
    usual = median([(later - earlier).days for earlier, later in pairwise(days)] or [0])
    return stretches(days, max_step=round(max(90, 5 * usual)))


def _within(periods: Sequence[Period], days: NDArray[np.integer]) -> NDArray[np.bool_]:
    inside = np.zeros(len(days), bool)
    for period in periods:
        inside |= (period.first.toordinal() <= days) & (days <= period.last.toordinal())
    return inside
