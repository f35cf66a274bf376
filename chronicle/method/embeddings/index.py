"""Reports of events as bags of lemmas, and the ways to compare a text with them.

A report's vector is the weighted sum of its words' vectors. It is worked out for a shortlist when a
question is asked, so new word vectors never mean embedding the past again.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import MAXYEAR, date
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.arrays import Bags, packed, unpacked
from chronicle.core.records import Article
from chronicle.core.text.bags import bag, inverse_frequency, presence
from chronicle.core.text.dates import day_reported, years_recalled
from chronicle.core.text.tokens import LemmasOf
from chronicle.method.embeddings.words import WordVectors, unit
from chronicle.method.stories.vocabulary import Tally, Vocabulary

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]

VERSION = 3
"""Raise it with any change to the stored reports, or to the models that are trained on them."""
YEARS = MAXYEAR + 1
QUERY_WORDS = 150
"""News says what happened first, so a long text is compared by how it begins."""


@dataclass(frozen=True, slots=True)
class EventText:
    """A dated text about an event: a line of a list of events, or how an article begins."""

    event: str
    date: date
    text: str
    category: str = ""
    entities: tuple[str, ...] = ()
    key: int = 0
    """The article's, in a workspace."""


@dataclass(frozen=True)
class EventTexts:
    """One row for each report. Nothing here depends on other reports, so a month of them is stored once."""

    events: list[str]
    texts: list[str]
    categories: list[str]
    entities: list[str]
    """Separated by tabs."""
    keys: NDArray[np.int64]
    days: NDArray[np.int32]
    happened: NDArray[np.int32]
    """The day that the text says it is about, or else its own."""
    recalled: sparse.csr_array
    """Reports by years: the earlier years that each looks back on."""
    bags: Bags
    lemmas: list[str]
    """Of the columns of `bags`. Joined parts keep their own columns, so a lemma may have several."""

    def __len__(self) -> int:
        return len(self.events)

    @classmethod
    def of(cls, reports: Sequence[EventText], lemmas: Sequence[Sequence[str]]) -> Self:
        recalled = [years_recalled(each.text, each.date) for each in reports]
        years = np.fromiter(chain.from_iterable(recalled), np.int32)
        bags, vocabulary = bag(lemmas)
        return cls(
            events=[each.event for each in reports],
            texts=[each.text for each in reports],
            categories=[each.category for each in reports],
            entities=["\t".join(each.entities) for each in reports],
            keys=np.array([each.key for each in reports], np.int64),
            days=np.array([each.date.toordinal() for each in reports], np.int32),
            happened=np.array([day_reported(each.text, each.date).toordinal() for each in reports], np.int32),
            recalled=presence(np.cumsum([0, *map(len, recalled)]), years, YEARS),
            bags=bags,
            lemmas=vocabulary,
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Of one part or more."""
        return cls(
            events=[event for part in parts for event in part.events],
            texts=[text for part in parts for text in part.texts],
            categories=[category for part in parts for category in part.categories],
            entities=[names for part in parts for names in part.entities],
            keys=np.concatenate([part.keys for part in parts]),
            days=np.concatenate([part.days for part in parts]),
            happened=np.concatenate([part.happened for part in parts]),
            recalled=sparse.vstack([part.recalled for part in parts], format="csr"),
            bags=sparse.block_diag([part.bags for part in parts], format="csr"),
            lemmas=[lemma for part in parts for lemma in part.lemmas],
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "events": packed(self.events),
            "texts": packed(self.texts),
            "categories": packed(self.categories),
            "entities": packed(self.entities),
            "keys": self.keys,
            "days": self.days,
            "happened": self.happened,
            "year offsets": self.recalled.indptr,
            "years": self.recalled.indices,
            "word offsets": self.bags.indptr,
            "words": self.bags.indices,
            "lemmas": packed(self.lemmas),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        lemmas = unpacked(arrays["lemmas"])
        return cls(
            events=unpacked(arrays["events"]),
            texts=unpacked(arrays["texts"]),
            categories=unpacked(arrays["categories"]),
            entities=unpacked(arrays["entities"]),
            keys=arrays["keys"],
            days=arrays["days"],
            happened=arrays["happened"],
            recalled=presence(arrays["year offsets"], arrays["years"], YEARS),
            bags=presence(arrays["word offsets"], arrays["words"], len(lemmas)),
            lemmas=lemmas,
        )


def analyse(reports: Sequence[EventText], lemmas_of: LemmasOf) -> tuple[EventTexts, Tally, WordVectors]:
    """For a list of events, what the stages have already made of a workspace's articles."""
    texts = [lemmas_of(each.text) for each in reports]
    lemmas = [own + lemmas_of(" ".join(each.entities)) for own, each in zip(texts, reports, strict=True)]
    articles = [Article(each.event, each.date, "", each.text) for each in reports]
    return EventTexts.of(reports, lemmas), Tally.of(articles, lemmas), WordVectors.train(texts, seed=0)


class QueryVector(NamedTuple):
    columns: Rows
    """In the vocabulary, of the words that some report has."""
    emphasis: Floats
    """More than 1 for those that are repeated or in the title."""
    unknown: int


class Hit(NamedTuple):
    row: int
    score: float


class Alignment(NamedTuple):
    found: Floats
    """Reports by the query's words: 1 where the report has the word, and less for a related one."""
    explained: Floats
    """How much of each report the query accounts for in the same way."""


class EventIndex:
    """Rows are reports, and columns are those of the vocabulary."""

    def __init__(self, reports: EventTexts, vocabulary: Vocabulary, lemmas_of: LemmasOf) -> None:
        self.reports, self.vocabulary, self.lemmas_of = reports, vocabulary, lemmas_of
        self.bags = vocabulary.adopted(reports.bags, reports.lemmas).minimum(1)
        self.frequency = np.bincount(self.bags.indices, minlength=len(vocabulary.lemmas))
        self.rarity, self.is_name, self.is_number = (
            vocabulary.rarity,
            vocabulary.is_name,
            vocabulary.is_number,
        )
        self.unknown_rarity = float(inverse_frequency(np.array(1), vocabulary.articles))
        self.weights = self.rarity**0.75 * np.where(self.is_name, 1.4, 1).astype(np.float32)
        self.lengths = np.maximum(np.sqrt(self.bags @ self.weights**2), 1e-9)

    @cached_property
    def rows_of(self) -> dict[str, list[int]]:
        """Each event's reports."""
        rows: dict[str, list[int]] = {}
        for row, event in enumerate(self.reports.events):
            rows.setdefault(event, []).append(row)
        return rows

    @cached_property
    def first_rows(self) -> Rows:
        return np.array([rows[0] for rows in self.rows_of.values()], np.intp)

    @cached_property
    def sizes(self) -> Rows:
        """For each report, how many its event has."""
        return np.array([len(self.rows_of[event]) for event in self.reports.events], np.intp)

    @cached_property
    def years(self) -> Rows:
        days, positions = np.unique(self.reports.days, return_inverse=True)
        return np.array([date.fromordinal(day).year for day in days.tolist()], np.intp)[positions]

    @cached_property
    def categories(self) -> Rows:
        """Each report's category as a number, which is 0 for none."""
        numbers = {"": 0}
        return np.array([numbers.setdefault(name, len(numbers)) for name in self.reports.categories], np.intp)

    @cached_property
    def _postings(self) -> sparse.csr_array:
        return self.bags.T.tocsr()

    @cached_property
    def _pivoted_lengths(self) -> Floats:
        """Halfway to the mean length, as the plain cosine favours short reports."""
        lengths: Floats = np.sqrt(self.lengths * self.lengths.mean())
        return lengths

    def query(self, text: str, title: str = "") -> QueryVector:
        heading = self.lemmas_of(title)
        lemmas = [*heading, *self.lemmas_of(text)][:QUERY_WORDS]
        counts, in_title = Counter(self.columns_of(lemmas)), self.columns_of(heading)
        known = sorted(counts)
        emphasis = [1 + np.log(counts[column]) / 2 + (column in in_title) / 2 for column in known]
        unknown = sum(not self.columns_of([lemma]) for lemma in set(lemmas))
        return QueryVector(np.array(known, np.intp), np.array(emphasis, np.float32), unknown)

    def columns_of(self, lemmas: Iterable[str]) -> list[int]:
        """Without the lemmas that no report has."""
        columns = map(self.vocabulary.columns.get, lemmas)
        return [column for column in columns if column is not None and self.frequency[column]]

    def having(self, columns: Rows, values: Floats) -> Floats:
        """For each report, the sum of the values of the words that it has."""
        sums: Floats = self._postings[columns].T @ values
        return sums

    def overlap(self, query: QueryVector) -> Floats:
        """How many rare words each report shares with the query: about 1 for the same text."""
        weights = self.weights[query.columns]
        return self.having(query.columns, unit(query.emphasis * weights) * weights) / self._pivoted_lengths

    def closeness(self, columns: Rows, amounts: Floats, rows: Rows, weights: Floats) -> Floats:
        """The cosine of the reports' vectors with that of some words, or 0 where it is negative."""
        vectors = self.vocabulary.word_vectors
        vector = unit((amounts * weights[columns]) @ vectors[columns])
        cosines: Floats = np.maximum(unit((self.bags[rows] * weights) @ vectors) @ vector, 0)
        return cosines

    def align(self, query: QueryVector, rows: Rows) -> Alignment:
        """Match each word with its nearest on the other side. Every report must have a word."""
        bags, vectors = self.bags[rows], self.vocabulary.word_vectors
        cosines = vectors[query.columns] @ vectors[bags.indices].T
        likeness = np.where(query.columns[:, None] == bags.indices, 1, np.clip(cosines, 0, 0.99) ** 2)
        starts = bags.indptr[:-1]
        explained = np.add.reduceat(likeness.max(axis=0) * self.rarity[bags.indices], starts)
        return Alignment(np.maximum.reduceat(likeness, starts, axis=1).T, explained / (bags @ self.rarity))

    def hits(self, rows: Rows, scores: Floats, top: int, without: Collection[str] = ()) -> list[Hit]:
        """The best report of each of the best events."""
        found: dict[str, Hit] = {}
        for at in best(scores, len(scores)):
            if len(found) == top:
                break
            if (event := self.reports.events[rows[at]]) not in without:
                found.setdefault(event, Hit(int(rows[at]), float(scores[at])))
        return list(found.values())


def best(scores: Floats, count: int) -> Rows:
    """Where the highest positive scores are, in order. Of equals, the first comes first."""
    found = np.flatnonzero(scores > 0)
    if len(found) > count:
        values = scores[found]
        found = found[values >= np.partition(values, -count)[-count]]
    return found[np.argsort(-scores[found], kind="stable")[:count]]
