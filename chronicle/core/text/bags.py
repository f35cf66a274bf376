"""Texts as bags of lemmas, and the duplicates among them."""

import re
from collections.abc import Sequence
from itertools import chain
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

LEAST_WEIGHT = 0.05
SHINGLE = 3
PROBES = 4
"""Two texts that overlap by 0.8 miss each other's four smallest hashes once in 600 times."""
MOST_COMPARED = 200
"""Of the texts that share a hash, so that a flood takes no quadratic time."""
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|without|nicht|keine?n?|pas|non|não|niet)\b|n['’]t\b")
_OPPOSITES = [
    pair.split("/")
    for pair in (
        "for/against",
        "up/down",
        "over/under",
        "above/below",
        "before/after",
        "more/less",
        "most/least",
        "on/off",
        "in/out",
        "first/last",
    )
]


def encode(texts: Sequence[Sequence[str]]) -> tuple[NDArray[np.int64], NDArray[np.int64], list[str]]:
    """Where each text starts, its words' numbers, and the vocabulary in alphabetical order."""
    offsets = np.cumsum([0, *map(len, texts)])
    flat = np.fromiter(chain.from_iterable(texts), dtype=object, count=offsets[-1])
    words, vocabulary = pd.factorize(flat, sort=True)
    return offsets, words, list(vocabulary)


def presence(offsets: NDArray[np.integer], words: NDArray[np.integer], size: int) -> sparse.csr_array:
    """Texts by words, with a 1 where the text has the word."""
    matrix = sparse.csr_array(
        (np.ones(len(words), np.float32), words.astype(np.int32), offsets.astype(np.int32)),
        shape=(len(offsets) - 1, size),
    )
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix


def bag(texts: Sequence[Sequence[str]]) -> tuple[sparse.csr_array, list[str]]:
    offsets, words, vocabulary = encode(texts)
    return presence(offsets, words, len(vocabulary)), vocabulary


def inverse_frequency(frequency: NDArray[np.number], total: int | NDArray[np.number]) -> NDArray[np.float32]:
    """Smoothed, so that a word seen once does not outweigh all the others in its text."""
    weights: NDArray[np.float32] = np.log((total + 10) / (frequency + 5.0)).astype(np.float32)
    return weights


def without_light_words(vectors: sparse.csr_array) -> sparse.csr_array:
    """They are the common ones: they add little to a similarity, and most of the time that it takes."""
    heavy = sparse.csr_array(vectors, copy=True)
    heavy.data[heavy.data < LEAST_WEIGHT] = 0
    heavy.eliminate_zeros()
    return heavy


def unit_rows(matrix: sparse.csr_array, weights: NDArray[np.floating] | None = None) -> sparse.csr_array:
    """Weigh the columns, then scale each row to length 1."""
    scaled = sparse.csr_array(matrix, copy=True)
    if weights is not None:
        scaled.data *= weights[scaled.indices]
    lengths = np.sqrt(scaled.power(2).sum(axis=1))
    scaled.data /= np.repeat(np.maximum(lengths, 1e-12), np.diff(scaled.indptr))
    return scaled


def compact(matrix: sparse.csr_array) -> NDArray[np.float64]:
    """A few rows as a dense array of the words that they have, which is far quicker to multiply."""
    words, columns = np.unique(matrix.indices, return_inverse=True)
    dense = np.zeros((len(matrix.indptr) - 1, len(words)))
    dense[np.repeat(np.arange(len(dense)), np.diff(matrix.indptr)), columns] = matrix.data
    return dense


def find_originals(
    titles: Sequence[str],
    lemmas: Sequence[Sequence[str]],
    days: Sequence[int],
    min_overlap: float,
    max_days: int,
) -> list[int | None]:
    """For each article, in time order, the position of an earlier one with the same text.

    A title that gives other figures, or says the opposite, is news, however little the body has changed.
    """
    shingles = [_shingles(text) for text in lemmas]
    figures = [re.findall(r"\d+", title) for title in titles]
    recent: dict[int, list[int]] = {}
    originals: list[int | None] = []
    for this, own in enumerate(shingles):
        buckets = [recent.setdefault(probe, []) for probe in sorted(own)[:PROBES]]
        for bucket in buckets:
            while bucket and days[this] - days[bucket[0]] > max_days:
                del bucket[0]
        copied = (
            other
            for bucket in buckets
            for other in bucket[-MOST_COMPARED:]
            if figures[this] == figures[other]
            and len(own & shingles[other]) >= min_overlap * len(own | shingles[other])
            and not _says_otherwise(titles[this], titles[other])
        )
        originals.append(next(copied, None))
        for bucket in buckets:
            bucket.append(this)
    return originals


def _says_otherwise(title: str, other: str) -> bool:
    """The words that turn a title's sense are stop words, so its lemmas do not show them."""
    title, other = title.lower(), other.lower()
    if bool(_NEGATION.search(title)) != bool(_NEGATION.search(other)):
        return True
    own, theirs = (set(re.findall(r"\w+", each)) for each in (title, other))
    return any({a, b} <= own ^ theirs and (a in own) != (b in own) for a, b in _OPPOSITES)


def _shingles(lemmas: Sequence[str]) -> frozenset[int]:
    starts = range(max(len(lemmas) - SHINGLE + 1, 1)) if lemmas else ()
    return frozenset(crc32(" ".join(lemmas[i : i + SHINGLE]).encode()) for i in starts)
