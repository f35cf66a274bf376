"""Texts that are near in both words and time, at a cost for each that does not grow with a day's news."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.compiling import kernel

Ints = NDArray[np.int32]
Weights = NDArray[np.float32]
EFFORT = 256
"""Of the texts that have a word, an even sample of this many is looked at. So many are then compared."""
GRADES = 256
"""The steps in which cosines are counted, to find the best without sorting."""


class Rows(NamedTuple):
    starts: NDArray[np.int64]
    columns: Ints
    weights: Weights

    @staticmethod
    def of(matrix: sparse.csr_array) -> "Rows":
        columns, weights = np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, np.float32)
        return Rows(matrix.indptr.astype(np.int64), columns, weights)


class Neighbourhood:
    """Some texts, as unit vectors, to look for neighbours among."""

    def __init__(self, vectors: sparse.csr_array, days: NDArray[np.integer]) -> None:
        self._order = np.argsort(days, kind="stable").astype(np.int32)
        self._days, in_order = days[self._order], vectors[self._order]
        self._texts, self._words = Rows.of(in_order), Rows.of(in_order.T.tocsr())

    def near(
        self,
        vectors: sparse.csr_array,
        first: NDArray[np.integer],
        last: NDArray[np.integer],
        least: float,
        effort: int = EFFORT,
    ) -> sparse.csr_array:
        """For each of `vectors`, its cosines of `least` and more with texts of its `first` to `last` day.

        Each cosine is exact. None is missed, unless more than `effort` of those texts share a word with it.
        """
        lo, hi = np.searchsorted(self._days, first), np.searchsorted(self._days, last, side="right")
        starts, found, cosines = _near(Rows.of(vectors), lo, hi, self._texts, self._words, least, effort)
        return sparse.csr_array((cosines, self._order[found], starts), shape=(len(first), len(self._days)))


def neighbours(
    vectors: sparse.csr_array, days: NDArray[np.integer], max_days: int, min_similarity: float
) -> sparse.csr_array:
    """The cosine of each such pair, once, with the earlier text as the row. `days` ascend."""
    pairs = Neighbourhood(vectors, days).near(vectors, days, days + max_days, min_similarity)
    return sparse.triu(pairs, 1, "csr")


@kernel
def _near(
    asked: Rows,
    lo: NDArray[np.intp],
    hi: NDArray[np.intp],
    texts: Rows,
    words: Rows,
    least: float,
    effort: int,
) -> tuple[NDArray[np.int64], Ints, Weights]:
    size = len(texts.starts) - 1
    sums, met = np.zeros(size, np.float32), np.empty(size + 1, np.int32)
    own = np.zeros(len(words.starts) - 1, np.float32)
    starts, found, cosines = np.zeros(len(lo) + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.float32)
    for row in range(len(lo)):
        count, is_exact, end = 0, True, starts[row]
        for i in range(asked.starts[row], asked.starts[row + 1]):
            word, weight = asked.columns[i], asked.weights[i]
            own[word], at = weight, words.starts[word]
            users = words.columns[at : words.starts[word + 1]]
            first, last = np.searchsorted(users, lo[row]), np.searchsorted(users, hi[row])
            stride = max(1, (last - first + effort - 1) // effort)
            is_exact &= stride == 1
            for j in range(first + row % stride, last, stride):
                met[count] = other = users[j]
                was = sums[other]
                sums[other] = now = was + weight * words.weights[at + j]
                count += (was == 0) & (now > 0)
        if len(found) < end + count:
            found = np.concatenate((found[:end], np.empty(end + count, np.int32)))
            cosines = np.concatenate((cosines[:end], np.empty(end + count, np.float32)))
        threshold, room = (0, 0) if is_exact else _threshold(sums, met[:count], effort)
        for other in met[:count]:
            cosine, sums[other] = sums[other], 0
            if not is_exact:
                grade = int(cosine * GRADES)
                room -= grade == threshold
                if grade < threshold or (grade == threshold and room < 0):
                    continue
                cosine = np.float32(0)
                for j in range(texts.starts[other], texts.starts[other + 1]):
                    cosine += own[texts.columns[j]] * texts.weights[j]
            found[end], cosines[end] = other, cosine
            end += cosine >= least
        own[asked.columns[asked.starts[row] : asked.starts[row + 1]]] = 0
        starts[row + 1] = end
    return starts, found[: starts[-1]], cosines[: starts[-1]]


@kernel
def _threshold(sums: Weights, met: Ints, most: int) -> tuple[int, int]:
    """The lowest grade among the best `most`, and how many of them have it."""
    counts, grade = np.zeros(GRADES + 1, np.int32), GRADES
    for other in met:
        counts[min(int(sums[other] * GRADES), GRADES)] += 1
    while grade and counts[grade] < most:
        most, grade = most - counts[grade], grade - 1
    return grade, most
