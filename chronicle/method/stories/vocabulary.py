"""The words of some months' news: which are rare, which are names, and what they mean.

Each month has a tally of its words, so that a year's is a sum and needs no articles.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Any, Self
from unicodedata import category

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.arrays import Bags, Floats, Indices, packed, unpacked
from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Article
from chronicle.core.text.bags import inverse_frequency, presence, unit_rows
from chronicle.core.text.dates import WEEKDAYS
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.sentences import rubric
from chronicle.core.text.tokens import Lemmatizer, language_of, name_votes, untagged
from chronicle.method.embeddings.words import MIN_COUNT, Matrix, WordVectors, unit

OPENING_CHARACTERS = 300
LEAST_RUBRIC_USES = 5
_USUAL = TextSettings()
_WORD = re.compile(r"(?:\w\.){2,}|\w+")


def _as_written(chunk: str) -> list[str]:
    """An English name is its own lemma, so the lemmatizer and its seconds are not needed to find it."""
    return _WORD.findall(chunk.lower())


@dataclass(frozen=True)
class Tally:
    languages: Mapping[str, int]
    """How many articles each has."""
    lemmas: Sequence[str]
    uses: NDArray[np.int64]
    """How many articles' leads have each lemma."""
    name_votes: NDArray[np.int64]
    rubric_uses: Mapping[str, int]

    @classmethod
    def of(
        cls,
        articles: Sequence[Article],
        leads: Sequence[Sequence[str]],
        settings: TextSettings = _USUAL,
    ) -> Self:
        uses, votes = Counter(chain.from_iterable(map(set, leads))), Counter[str]()
        lemmas, languages = sorted(uses), [each.language or ENGLISH for each in articles]
        for language in set(languages):
            own = compress(articles, (each == language for each in languages))
            openings = (text for each in own for text in (each.title, each.text[:OPENING_CHARACTERS]))
            lemmas_of = _as_written if language == ENGLISH else Lemmatizer(settings).of(language)
            votes.update(name_votes(openings, lemmas_of, language))
        return cls(
            Counter(languages),
            lemmas,
            np.array([uses[lemma] for lemma in lemmas], np.int64),
            np.array([votes[lemma] for lemma in lemmas], np.int64),
            Counter(filter(None, (rubric(each.title) for each in articles))),
        )

    @classmethod
    def sum(cls, parts: Sequence["Tally"]) -> Self:
        places, lemmas = pd.factorize(np.fromiter(chain(*(p.lemmas for p in parts)), object), sort=True)
        uses, votes = (
            np.bincount(places, np.concatenate([[], *counts])).astype(np.int64)
            for counts in ([p.uses for p in parts], [p.name_votes for p in parts])
        )
        languages, rubrics = Counter[str](), Counter[str]()
        for part in parts:
            languages.update(part.languages)
            rubrics.update(part.rubric_uses)
        return cls(languages, list(lemmas), uses, votes, rubrics)

    def commonest(self, most: int) -> Self:
        kept = np.sort(np.argsort(-self.uses, kind="stable")[:most])
        lemmas = [self.lemmas[place] for place in kept.tolist()]
        return replace(self, lemmas=lemmas, uses=self.uses[kept], name_votes=self.name_votes[kept])

    @property
    def articles(self) -> int:
        return sum(self.languages.values())

    @property
    def rubrics(self) -> frozenset[str]:
        return frozenset(name for name, uses in self.rubric_uses.items() if uses >= LEAST_RUBRIC_USES)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "articles": np.array(self.articles),
            **{f"in {code}": np.array(n) for code, n in sorted(self.languages.items()) if code != ENGLISH},
            "lemmas": packed(self.lemmas),
            "uses": self.uses,
            "name votes": self.name_votes,
            "rubrics": packed(self.rubric_uses),
            "rubric uses": np.array(list(self.rubric_uses.values()), np.int64),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        rubrics = dict(zip(unpacked(arrays["rubrics"]), arrays["rubric uses"].tolist(), strict=True))
        lemmas = unpacked(arrays["lemmas"])
        others = Counter({name[3:]: int(arrays[name]) for name in arrays if name.startswith("in ")})
        languages = Counter({ENGLISH: int(arrays["articles"]) - others.total()}) + others
        return cls(languages, lemmas, arrays["uses"], arrays["name votes"], rubrics)


NAME_WEIGHT = 1.3
NAME_MEANING = 0.5
"""What names and numbers count for: next year's events have others."""
STRANGER_SHARE = 0.5
"""What is left of the similarity of two texts that have no name in common: a crash here, a crash there."""
RARE_SHARE = 0.005
"""In a script without capitals, texts are no strangers if they share a word that so few articles have."""
STEM_LETTERS = 4
STEM_SIMILARITY = 0.4
_DAYS = frozenset(map(str.lower, WEEKDAYS))
"""They are written as names are, but two quakes on a Thursday are still strangers."""


class Vocabulary:
    """Arrays have an item for each column. Forms of one name, such as Peru and Peruvian, share a column."""

    def __init__(self, tally: Tally, vectors: WordVectors) -> None:
        self.lemmas, self.articles, self.rubrics = tally.lemmas, tally.articles, tally.rubrics
        self.articles_by_language = tally.languages
        self.main_language = max(sorted(tally.languages), key=tally.languages.__getitem__, default=ENGLISH)
        self.languages = np.array([*map(language_of, self.lemmas)], str)
        self.is_name = (tally.name_votes > 0) & np.array([each not in _DAYS for each in self.lemmas], bool)
        self.is_number = np.array([not lemma[0].isalpha() for lemma in self.lemmas], bool)
        self._vectors = vectors
        roots = self._roots(tally)
        self.columns = dict(zip(self.lemmas, roots.tolist(), strict=True))
        totals = np.array([tally.languages.get(code, 0) for code in self.languages.tolist()], np.int64)
        self.uses = np.minimum(np.bincount(roots, tally.uses, len(roots)), totals)
        self.rates, self.rarity = self.uses / np.maximum(totals, 1), inverse_frequency(self.uses, totals)
        """Among the articles of each word's language."""
        is_caseless = np.array([category(lemma[0]) == "Lo" for lemma in self.lemmas], bool)
        is_rare = self.uses <= np.maximum(RARE_SHARE * totals, MIN_COUNT)
        self._may_be_name = self.is_name | (is_caseless & is_rare & (self.languages != ENGLISH))

    @cached_property
    def word_vectors(self) -> Matrix:
        return self._vectors.with_identity(self.lemmas)

    def _roots(self, tally: Tally) -> Indices:
        """The commonest form of a name gives the column. A form too rare for a word vector stands alone."""
        roots, names = np.arange(len(self.lemmas)), np.flatnonzero(self.is_name & (tally.uses >= MIN_COUNT))
        names = names[np.argsort(-tally.uses[names], kind="stable")]
        lemmas = [self.lemmas[word] for word in names.tolist()]
        vectors, stems = self._vectors.with_identity(lemmas), dict[tuple[str, str], list[int]]()
        for place, lemma in enumerate(lemmas):
            known = stems.setdefault((untagged(lemma)[:STEM_LETTERS], language_of(lemma)), [])
            if known and (likeness := vectors[known] @ vectors[place]).max() >= STEM_SIMILARITY:
                roots[names[place]] = names[known[likeness.argmax()]]
            else:
                known.append(place)
        return roots

    def is_common(self, lemma: str) -> bool:
        """Whether the news uses it, and not as a name."""
        return (column := self.columns.get(lemma)) is not None and not self.is_name[column]

    def bags(self, texts: Sequence[Sequence[str]]) -> Bags:
        """Texts, given as lemmas. Words that the news lacks are dropped."""
        return self._bags(chain.from_iterable(texts), np.cumsum([0, *map(len, texts)]))

    def _bags(self, lemmas: Iterable[str], starts: Indices) -> Bags:
        columns = np.fromiter(map(self.columns.get, lemmas, repeat(-1)), np.intp)
        known_before = np.append(0, np.cumsum(columns >= 0))
        return presence(known_before[starts], columns[columns >= 0], len(self.lemmas))

    def adopted(self, bags: Bags, lemmas: Sequence[str]) -> Bags:
        """Bags that have a column for each of `lemmas`, in this vocabulary's columns."""
        return bags @ self._bags(lemmas, np.arange(len(lemmas) + 1))

    def happenings(self, bags: Bags) -> Bags:
        """Unit vectors that are close if they tell of the same happening."""
        return unit_rows(bags, self.rarity * np.where(self.is_name, NAME_WEIGHT, 1).astype(np.float32))

    def meanings(self, bags: Bags) -> Matrix:
        """Unit vectors that are close if they speak of the same matter: weighted sums of word vectors."""
        weights = np.where(self.is_name | self.is_number, NAME_MEANING, 1) * np.sqrt(self.rarity)
        return unit(bags.multiply(weights.astype(np.float32)).tocsr() @ self.word_vectors)

    def names(self, bags: Bags) -> Bags:
        return bags[:, np.flatnonzero(self._may_be_name)]


def between_strangers(pairs: sparse.coo_array, row_names: Bags, column_names: Bags) -> Floats:
    """For each pair, the factor that its similarity takes: 1 if the two share a name."""
    if not pairs.nnz:
        return np.ones(0)
    shared = row_names[pairs.row].multiply(column_names[pairs.col]).sum(axis=1)
    return np.where(shared > 0, 1, STRANGER_SHARE)
