"""TaHBM, the time-aware hierarchical Bayesian model of events (Ge et al. 2015, section 3.2).

fitting/README.md gives the joint distribution that the kernels sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from chronicle.core.codecs import stored
from chronicle.core.fingerprints import hash_text
from chronicle.core.records import Period
from chronicle.core.text.bags import encode, presence
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.tokens import language_of

NO_EVENT = -1
_PER_WORD = ("words", "is_event_word")
_WORD_BITS = 47


def word_number(lemma: str) -> int:
    """Its hash. Outside English that is negative, and lies just above the number of its language."""
    if (language := language_of(lemma)) == ENGLISH:
        return hash_text(lemma)
    return (-int(language, 36) << _WORD_BITS) + 1 + hash_text(lemma) % ((1 << _WORD_BITS) - 1)


def language_numbers(words: NDArray[np.int64]) -> NDArray[np.int64]:
    """0 for English."""
    return np.minimum(words, 0) >> _WORD_BITS << _WORD_BITS


@stored("keys digests days lengths relevant topics events words is_event_word")
@dataclass(frozen=True)
class Assignments:
    """Articles in order of day and key. Words are hashes, so that blocks need no common vocabulary."""

    keys: NDArray[np.int64]
    digests: NDArray[np.int64]
    """Of each article's content: a corrected article keeps its key and gets a new digest."""
    days: NDArray[np.int32]
    lengths: NDArray[np.int32]
    relevant: NDArray[np.int8]
    """s"""
    topics: NDArray[np.int32]
    """z"""
    events: NDArray[np.int64]
    """e, or NO_EVENT for an article that has not been sampled yet."""
    words: NDArray[np.int64]
    """All articles' words end to end, sorted within each article."""
    is_event_word: NDArray[np.int8]
    """x"""

    @classmethod
    def unsampled(
        cls, keys: Sequence[int], digests: Sequence[int], days: Sequence[int], texts: Sequence[Sequence[str]]
    ) -> Self:
        offsets, numbers, vocabulary = encode(texts)
        words = np.array([word_number(word) for word in vocabulary], np.int64)[numbers]
        lengths = np.diff(offsets).astype(np.int32)
        return cls(
            keys=np.array(keys, np.int64),
            digests=np.array(digests, np.int64),
            days=np.array(days, np.int32),
            lengths=lengths,
            relevant=np.zeros(len(keys), np.int8),
            topics=np.zeros(len(keys), np.int32),
            events=np.full(len(keys), NO_EVENT, np.int64),
            words=words[np.lexsort((words, np.repeat(np.arange(len(keys)), lengths)))],
            is_event_word=np.zeros(len(words), np.int8),
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        parts = parts or [cls.unsampled([], [], [], [])]
        joined = cls(**{f.name: np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)})
        return joined.take(np.lexsort((joined.keys, joined.days)))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def offsets(self) -> NDArray[np.int64]:
        return np.concatenate([[0], np.cumsum(self.lengths, dtype=np.int64)])

    @property
    def contents(self) -> NDArray[np.int64]:
        """A hash of each article's version and words. It has other words once its language is another."""
        sums = np.append(0, np.cumsum(self.words))
        return np.asarray(self.digests + np.diff(sums[self.offsets]))

    def is_within(self, period: Period) -> NDArray[np.bool_]:
        return (period.first.toordinal() <= self.days) & (self.days <= period.last.toordinal())

    def within(self, period: Period) -> Self:
        return self.take(self.is_within(period))

    def take(self, selection: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        rows = np.arange(len(self))[selection]
        lengths = self.lengths[rows].astype(np.int64)
        shifts = self.offsets[rows] - (np.cumsum(lengths) - lengths)
        words = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        return type(self)(
            **{f.name: getattr(self, f.name)[words if f.name in _PER_WORD else rows] for f in fields(self)}
        )


@stored("words article_frequency cells cell_counts relevance_topic_counts days")
@dataclass(frozen=True)
class SharedCounts:
    """The counts that tie all time blocks together. They are sums over articles, so they add and subtract."""

    words: NDArray[np.int64]
    article_frequency: NDArray[np.int64]
    """How many articles have each word. The number of a language but English counts as a word of its own."""
    cells: NDArray[np.int64]
    """Ascending. Each is a word's place times the number of topics, plus a topic. Most words have few."""
    cell_counts: NDArray[np.int32]
    """How often that topic has that word."""
    relevance_topic_counts: NDArray[np.int64]
    days: NDArray[np.int64]
    """One number: how many days have articles."""

    @classmethod
    def of(cls, articles: Assignments, topics: int) -> Self:
        """The counts of some whole days. Unsampled articles add only their words' frequency."""
        languages = language_numbers(articles.words[articles.offsets[:-1][articles.lengths > 0]])
        words, numbers = np.unique(np.append(articles.words, languages[languages < 0]), return_inverse=True)
        numbers, of_languages = np.split(numbers, [len(articles.words)])
        sampled = articles.events != NO_EVENT
        counted = np.repeat(sampled, articles.lengths) & (articles.is_event_word == 0)
        cells = (numbers * topics + np.repeat(articles.topics, articles.lengths))[counted]
        pairs = (articles.relevant.astype(int) * topics + articles.topics)[sampled]
        present = presence(articles.offsets, numbers, len(words)).indices
        frequency = np.bincount(np.append(present, of_languages), minlength=len(words))
        cells, counts = np.unique(cells, return_counts=True)
        return cls(
            words,
            frequency,
            cells,
            counts.astype(np.int32),
            np.bincount(pairs, minlength=2 * topics).reshape(2, topics),
            np.array(len(np.unique(articles.days))),
        )

    @property
    def topics(self) -> int:
        return int(self.relevance_topic_counts.shape[1])

    def of_languages(self, rows: NDArray[np.intp], total: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For some words: how many of `total` articles their language has, and how many uses of words."""
        languages = language_numbers(self.words)
        is_language, places = self.words == languages, np.unique(languages, return_inverse=True)[1]
        articles, uses = (
            np.bincount(places, self.article_frequency * each).astype(np.int64)
            for each in (is_language, ~is_language)
        )
        return np.where(languages[rows] < 0, articles[places[rows]], total - articles.sum()), uses[
            places[rows]
        ]

    def word_counts(self, rows: NDArray[np.intp]) -> NDArray[np.int32]:
        """Some of its words, by topics."""
        places, counts = np.full(len(self.words), -1), np.zeros((len(rows), self.topics), np.int32)
        places[rows] = np.arange(len(rows))
        words, topics = np.divmod(self.cells, self.topics)
        is_asked = places[words] >= 0
        counts[places[words[is_asked]], topics[is_asked]] = self.cell_counts[is_asked]
        return counts

    @property
    def word_totals(self) -> NDArray[np.int64]:
        return np.bincount(self.cells % self.topics, self.cell_counts, self.topics).astype(np.int64)

    def __add__(self, other: Self) -> Self:
        return self._plus(other, 1)

    def __sub__(self, other: Self) -> Self:
        return self._plus(other, -1)

    def _plus(self, other: Self, sign: int) -> Self:
        words, frequency = _summed(
            [self.words, other.words], [self.article_frequency, sign * other.article_frequency]
        )
        # The cells of a word that is gone cancel out, whichever place they are given.
        cells, counts = _summed(
            [self._cells_among(words), other._cells_among(words)],
            [self.cell_counts, sign * other.cell_counts],
        )
        return type(self)(
            words,
            frequency,
            cells,
            counts.astype(np.int32),
            self.relevance_topic_counts + sign * other.relevance_topic_counts,
            np.array(self.days + sign * other.days),
        )

    def _cells_among(self, words: NDArray[np.int64]) -> NDArray[np.int64]:
        rows, topics = np.divmod(self.cells, self.topics)
        return np.asarray(np.searchsorted(words, self.words)[rows] * self.topics + topics)


def _summed(
    names: Sequence[NDArray[np.int64]], amounts: Sequence[NDArray[np.integer]]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The names in order, each with its sum, unless that is 0."""
    distinct, places = np.unique(np.concatenate(names), return_inverse=True)
    sums = np.bincount(places, np.concatenate(amounts), len(distinct)).astype(np.int64)
    return distinct[sums != 0], sums[sums != 0]
