"""The event index: reports as weighted stems and as vectors, and the ways to compare a text with them.

A report's vector is the weighted sum of its words' vectors. It is worked out for a shortlist when a
question is asked, so new word vectors never mean embedding the past again.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import MAXYEAR, date
from functools import cached_property, lru_cache
from itertools import chain
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from chronicle.core.text.dates import day_reported, years_recalled
from chronicle.core.text.tokens import find_names
from chronicle.method.embeddings.words import Packable

# Text to stems. The rest of Chronicle uses spaCy's lemmas, but spaCy takes seconds to load, which a single
# question cannot afford. So its stop words are stored with the index, and tantivy's Snowball stemmer does
# the rest.


_WORD = r"\d+(?:[.,]\d+)+|\w+"  # 7.8 stays whole.
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,}|\b[A-Z]{2,3}\b")
_SNOWBALL = {
    "arabic", "danish", "dutch", "english", "finnish", "french", "german", "greek", "hungarian", "italian",
    "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish", "tamil", "turkish",
}  # fmt: skip


@dataclass(frozen=True)
class Stemmer:
    language: str
    """Its name in English, in lower case."""
    stop_words: list[str]

    @classmethod
    def for_language(cls, code: str) -> Self:
        from spacy.util import get_lang_class

        language = get_lang_class(code)
        vocab = language().vocab
        stop_words = sorted(word for word in language.Defaults.stop_words if not vocab[word].like_num)
        return cls(language.__name__.lower(), [*stop_words, *ascii_lowercase])

    def __call__(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._stems_of_chunk, text.split())))

    @cached_property
    def _stems_of_chunk(self) -> Callable[[str], list[str]]:
        builder = TextAnalyzerBuilder(Tokenizer.regex(_WORD)).filter(Filter.lowercase())
        builder = builder.filter(Filter.custom_stopword(self.stop_words))
        if self.language in _SNOWBALL:
            builder = builder.filter(Filter.stemmer(self.language))
        analyzer = builder.filter(Filter.ascii_fold()).build()

        @lru_cache(maxsize=500_000)
        def stems(chunk: str) -> list[str]:
            # U.S. is US, and neither that nor WHO is a stop word.
            initials = [found.replace(".", "").lower() for found in _INITIALS.findall(chunk)]
            return initials + analyzer.analyze(_INITIALS.sub(" ", chunk))

        return stems


if TYPE_CHECKING:
    from chronicle.method.embeddings.words import WordVectors


@dataclass(frozen=True)
class Lexicon(Packable):
    language: str
    stop_words: list[str]
    stems: list[str]
    vectors: NDArray[np.float32]
    """One for each stem, and then one of zeros."""

    @classmethod
    def train(cls, texts: Sequence[str], stemmer: Stemmer, seed: int) -> Self:
        from chronicle.method.embeddings.words import WordVectors

        learned = WordVectors.train([stemmer(text) for text in texts], seed)
        return cls._of(stemmer, learned.words, learned.vectors)

    @classmethod
    def from_lemmas(cls, lemmas: "WordVectors", stemmer: Stemmer) -> Self:
        """Each stem takes the vector of its shortest lemma."""
        rows: dict[str, int] = {}
        for row, lemma in sorted(enumerate(lemmas.words), key=lambda pair: len(pair[1])):
            if len(stems := stemmer(lemma)) == 1:
                rows.setdefault(stems[0], row)
        return cls._of(stemmer, list(rows), lemmas.vectors[list(rows.values())])

    @classmethod
    def _of(cls, stemmer: Stemmer, stems: list[str], vectors: NDArray[np.float32]) -> Self:
        padded = np.vstack([vectors, np.zeros(vectors.shape[1])]).astype(np.float32)
        return cls(stemmer.language, stemmer.stop_words, stems, padded)

    @cached_property
    def stemmer(self) -> Stemmer:
        return Stemmer(self.language, self.stop_words)

    def rows(self, vocabulary: Sequence[str]) -> NDArray[np.intp]:
        """Where each stem's vector is."""
        known = {stem: row for row, stem in enumerate(self.stems)}
        return np.array([known.get(stem, len(self.stems)) for stem in vocabulary], np.intp)


# Reports of events, and their analysis. It needs no training, so a month of them is analysed once.


YEARS = MAXYEAR + 1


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
class EventTexts(Packable):
    """One row for each report."""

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
    bags: sparse.csr_array
    """Reports by stems."""
    vocabulary: list[str]
    name_votes: NDArray[np.float32]
    """For each stem, the reports that have it: counted up if it is written as a name, else down."""

    def __len__(self) -> int:
        return len(self.events)

    @classmethod
    def analyse(cls, reports: Sequence[EventText], stemmer: Stemmer) -> Self:
        from chronicle.core.text.bags import bag, presence

        bags, vocabulary = bag([stemmer(" ".join([each.text, *each.entities])) for each in reports])
        lines = (line for each in reports for line in each.text.split("\n"))
        votes = np.where(find_names(lines, vocabulary, stemmer), 1, -1) * bags.sum(axis=0)
        recalled = [years_recalled(each.text, each.date) for each in reports]
        years = np.fromiter(chain.from_iterable(recalled), np.int32)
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
            vocabulary=vocabulary,
            name_votes=votes.astype(np.float32),
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Of one part or more."""
        vocabulary = sorted(set().union(*(part.vocabulary for part in parts)))
        numbers = {stem: number for number, stem in enumerate(vocabulary)}
        votes, bags = np.zeros(len(vocabulary), np.float32), []
        for part in parts:
            columns = np.array([numbers[stem] for stem in part.vocabulary], np.int32)
            votes[columns] += part.name_votes
            renumbered = part.bags.data, columns[part.bags.indices], part.bags.indptr
            bags.append(sparse.csr_array(renumbered, shape=(len(part), len(vocabulary))))
        return cls(
            events=[event for part in parts for event in part.events],
            texts=[text for part in parts for text in part.texts],
            categories=[category for part in parts for category in part.categories],
            entities=[names for part in parts for names in part.entities],
            keys=np.concatenate([part.keys for part in parts]),
            days=np.concatenate([part.days for part in parts]),
            happened=np.concatenate([part.happened for part in parts]),
            recalled=sparse.vstack([part.recalled for part in parts], format="csr"),
            bags=sparse.vstack(bags, format="csr"),
            vocabulary=vocabulary,
            name_votes=votes,
        )


Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]
QUERY_STEMS = 150
"""News says what happened first, so a long text is compared by how it begins."""


class QueryVector(NamedTuple):
    stems: Rows
    """The columns of the stems that the index has."""
    emphasis: Floats
    """More than 1 for those that are repeated or in the title."""
    unknown: int


class Hit(NamedTuple):
    row: int
    score: float


class Alignment(NamedTuple):
    found: Floats
    """Reports by the query's stems: 1 where the report has the stem, and less for a related one."""
    explained: Floats
    """How much of each report the query accounts for in the same way."""


class EventIndex:
    def __init__(self, reports: EventTexts, lexicon: Lexicon) -> None:
        self.reports, self.lexicon, self.stemmer = reports, lexicon, lexicon.stemmer
        self.columns = {stem: column for column, stem in enumerate(reports.vocabulary)}
        self.frequency = np.bincount(reports.bags.indices, minlength=len(self.columns))
        self.rarity = np.log((len(reports) + 1) / (self.frequency + 0.5)).astype(np.float32)
        self.unknown_rarity = float(np.log((len(reports) + 1) / 1.5)) if len(reports) else 0.0
        self.is_name = reports.name_votes > 0
        self.weights = self.rarity**0.75 * np.where(self.is_name, 1.4, 1).astype(np.float32)
        self.lengths = np.maximum(np.sqrt(reports.bags @ self.weights**2), 1e-9)
        self._vector_rows = lexicon.rows(reports.vocabulary)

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
    def is_number(self) -> NDArray[np.bool_]:
        return np.array([stem[0].isdigit() for stem in self.reports.vocabulary], bool)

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
        return self.reports.bags.T.tocsr()

    @cached_property
    def _pivoted_lengths(self) -> Floats:
        """Halfway to the mean length, as the plain cosine favours short reports."""
        lengths: Floats = np.sqrt(self.lengths * self.lengths.mean())
        return lengths

    def query(self, text: str, title: str = "") -> QueryVector:
        heading = self.stemmer(title)
        counts = Counter([*heading, *self.stemmer(text)][:QUERY_STEMS])
        known = sorted(stem for stem in counts if stem in self.columns)
        emphasis = [1 + np.log(counts[stem]) / 2 + (stem in heading) / 2 for stem in known]
        stems = np.array([self.columns[stem] for stem in known], np.intp)
        return QueryVector(stems, np.array(emphasis, np.float32), len(counts) - len(known))

    def having(self, stems: Rows, values: Floats) -> Floats:
        """For each report, the sum of the values of the stems that it has."""
        sums: Floats = self._postings[stems].T @ values
        return sums

    def overlap(self, query: QueryVector) -> Floats:
        """How many rare words each report shares with the query: about 1 for the same text."""
        weights = self.weights[query.stems]
        return self.having(query.stems, unit(query.emphasis * weights) * weights) / self._pivoted_lengths

    def word_vectors(self, stems: Rows) -> Floats:
        return self.lexicon.vectors[self._vector_rows[stems]]

    def vectors(self, rows: Rows, weights: Floats) -> Floats:
        """The reports' vectors, given a weight for each stem of the vocabulary."""
        bags, vectors = self.reports.bags[rows], self.lexicon.vectors
        mixture = weights[bags.indices], self._vector_rows[bags.indices], bags.indptr
        return unit(sparse.csr_array(mixture, shape=(len(rows), len(vectors))) @ vectors)

    def closeness(self, stems: Rows, amounts: Floats, rows: Rows, weights: Floats) -> Floats:
        """The cosine of the reports' vectors with that of some stems, or 0 where it is negative."""
        vector = unit((amounts * weights[stems]) @ self.word_vectors(stems))
        cosines: Floats = np.maximum(self.vectors(rows, weights) @ vector, 0)
        return cosines

    def align(self, query: QueryVector, rows: Rows) -> Alignment:
        """Match each word with its nearest on the other side. Every report must have a word."""
        bags = self.reports.bags[rows]
        cosines = self.word_vectors(query.stems) @ self.word_vectors(bags.indices).T
        likeness = np.where(query.stems[:, None] == bags.indices, 1, np.clip(cosines, 0, 0.99) ** 2)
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


def unit(vectors: Floats) -> Floats:
    """As in `words`, which is slow to import."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled
