"""Word vectors, by factorising the matrix that skip-gram factorises implicitly (Levy and Goldberg 2014).

On a year or two of news they rank as well as skip-gram's, and take a tenth of the time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.text.bags import bag

Matrix = NDArray[np.float32]
DIMENSIONS = 150
MIN_COUNT = 3
DIRECTIONS = 2048
ROWS_AT_ONCE = 4096
HALF_TRUSTED = 1500
"""With this many words learned, a word's vector and its identity weigh the same."""
CONTEXT_WORDS = 16
"""Texts are cut into runs of this many words, within which each word is the others' context."""


@dataclass(frozen=True)
class WordVectors:
    words: list[str]
    vectors: Matrix
    """Centred, then scaled to length 1."""

    @classmethod
    def train(cls, texts: Sequence[Sequence[str]], seed: int) -> Self:
        from sklearn.utils.extmath import randomized_svd

        runs, vocabulary = bag(
            [t[i : i + CONTEXT_WORDS] for t in texts for i in range(0, len(t), CONTEXT_WORDS)]
        )
        kept = np.flatnonzero(runs.sum(axis=0) >= MIN_COUNT)
        association = _association(runs[:, kept])
        if not association.nnz:
            return cls([], np.zeros((0, DIMENSIONS), np.float32))
        basis, strengths, _ = randomized_svd(
            association, min(DIMENSIONS, len(kept)), n_iter=3, random_state=seed
        )
        vectors = unit(basis * np.sqrt(strengths))
        return cls([vocabulary[word] for word in kept], unit(vectors - vectors.mean(axis=0)))

    def with_identity(self, vocabulary: Sequence[str]) -> Matrix:
        """A row for each word. Each also resembles itself, the more so the less news there was to learn from.

        Random directions are nearly at right angles, so with a day's news this is a match of words.
        """
        hashes = np.array([crc32(word.encode()) for word in vocabulary], np.int64)
        places = {word: row for row, word in enumerate(self.words)}
        rows = np.array([places.get(word, -1) for word in vocabulary], np.intp)
        table = unit(np.random.default_rng(0).standard_normal((DIRECTIONS, DIMENSIONS), np.float32))
        share = len(self.words) / (len(self.words) + HALF_TRUSTED)
        own = table[hashes % DIRECTIONS]
        # In parts, since a copy of them all would be the peak of a night's memory.
        for start in range(0, len(own), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            own[part] = unit(own[part] + table[hashes[part] // DIRECTIONS % DIRECTIONS]) * (1 - share)
            known = np.flatnonzero(rows[part] >= 0) + start
            own[known, : self.vectors.shape[1]] += self.vectors[rows[known]] * share
        return own

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"words": np.frombuffer(" ".join(self.words).encode(), np.uint8), "vectors": self.vectors}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["words"].tobytes().decode().split(), arrays["vectors"])


def _association(runs: sparse.csr_array) -> sparse.csr_array:
    """Words by words: their pointwise mutual information, where it is positive."""
    pairs = (runs.T @ runs).tocoo()
    distinct = pairs.row != pairs.col
    words, contexts, counts = pairs.row[distinct], pairs.col[distinct], pairs.data[distinct]
    totals = np.bincount(words, counts, runs.shape[1])
    smoothed = totals**0.75  # As in skip-gram's negative sampling: it tames rare contexts.
    information = np.log(counts * smoothed.sum() / (totals[words] * smoothed[contexts])).astype(np.float32)
    positive = information > 0
    return sparse.csr_array((information[positive], (words[positive], contexts[positive])), shape=pairs.shape)


def unit(rows: NDArray[np.floating[Any]]) -> Matrix:
    scaled: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled
