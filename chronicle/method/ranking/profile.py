"""What a reference asks for, as seen in some news: its topic, the size of its events, and its grain."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, ndtr

from chronicle.core.arrays import Bags, Floats, Indices
from chronicle.core.records import Example
from chronicle.core.text.numbers import Count
from chronicle.core.text.tokens import Text
from chronicle.method.embeddings.words import Matrix, unit
from chronicle.method.ranking import Pool
from chronicle.method.ranking.relatives import SIMILARITY
from chronicle.method.stories import AFTERMATH_DAYS
from chronicle.method.stories.vocabulary import Vocabulary
from chronicle.method.telling import is_kind_word

NEAREST = 3
ROWS_AT_ONCE = 4096
LOSS_WEIGHT = 0.3
MOST_STEPS, CONVERGED = 20, 0.02


class Relevance:
    """Tells examples from the run of the news by their meaning: as a class, and by the nearest ones."""

    def __init__(self, examples: Matrix, background: Matrix) -> None:
        self.examples = examples
        self.direction = _logistic_direction(examples, background)
        usual = self._opinions(background)
        self.scale = 1 / (usual.std(axis=0) + 1e-6)
        self.scale /= (usual @ self.scale).std() + 1e-6
        self.centre = usual.mean(axis=0)

    def _opinions(self, texts: Matrix) -> Floats:
        parts = np.array_split(texts, len(texts) // ROWS_AT_ONCE + 1)
        nearest = np.concatenate([mean_of_greatest(part @ self.examples.T) for part in parts])
        return np.column_stack([texts @ self.direction, nearest]).astype(float)

    def of(self, meanings: Matrix) -> Floats:
        """In standard deviations above the run of the news."""
        return np.asarray((self._opinions(meanings) - self.centre) @ self.scale)


def _logistic_direction(examples: Matrix, background: Matrix) -> Matrix:
    """Of a logistic regression with balanced classes and an L2 penalty, by Newton's method.

    scikit-learn takes longer to import than a whole chronicle takes to rank.
    """
    sizes = [len(examples), len(background)]
    rows = np.column_stack([np.vstack([examples, background]), np.ones(sum(sizes), np.float32)])
    labels = np.repeat(np.array([1, 0], np.float32), sizes)
    weights = np.repeat(LOSS_WEIGHT * sum(sizes) / 2 / np.array(sizes, np.float32), sizes)
    penalty, found = np.append(np.ones(examples.shape[1]), 0), np.zeros(rows.shape[1], np.float32)
    for _ in range(MOST_STEPS):
        chances = expit(rows @ found)
        scaled = rows * np.sqrt(weights * chances * (1 - chances))[:, None]
        gradient = (weights * (chances - labels)) @ rows + penalty * found
        found -= (step := np.linalg.solve(scaled.T @ scaled + np.diag(penalty), gradient))
        if np.abs(step).max() < CONVERGED:
            break
    return found[:-1]


def mean_of_greatest(likeness: Matrix) -> Floats:
    """Of each row, which it overwrites. For so few, this is quicker than sorting."""
    rows, total, count = np.arange(len(likeness)), np.zeros(len(likeness)), min(NEAREST, likeness.shape[1])
    for _ in range(count):
        at = likeness.argmax(axis=1)
        total += likeness[rows, at]
        likeness[rows, at] = -np.inf
    return total / count


# How large an event is by its figures, measured against the figures in the reference. Which figures count
# is learned too: those beside the words that the reference puts beside its own.


LEAST_SHARE = 0.05
SYNONYMS = 3


class Scale:
    def __init__(self, vocabulary: Vocabulary, examples: Sequence[Sequence[Count]]) -> None:
        uses = Counter(word for counts in examples if counts for word in set(counts[0].context))
        units = [word for word, count in uses.items() if count >= max(2, LEAST_SHARE * len(examples))]
        columns = [vocabulary.columns[word] for word in units if word in vocabulary.columns]
        likeness = vocabulary.word_vectors[columns] @ vocabulary.word_vectors.T * ~vocabulary.is_name
        nearest = [word for row in likeness for word in np.argsort(-row)[: 1 + SYNONYMS] if row[word] > 0.5]
        self.units = {*units, *(vocabulary.lemmas[word] for word in nearest)}
        sizes = [size for counts in examples if (size := self._size(counts)) is not None]
        self.share = len(sizes) / len(examples)
        self.usual = float(np.median(sizes)) if sizes else 0.0

    def _size(self, counts: Sequence[Count]) -> float | None:
        """The log of the first figure that counts. Later ones are mostly lesser harms, in greater numbers.

        An update often drops the unit: "the toll has risen to 80".
        """
        values = (
            each.value for each in counts if each.is_running_total or self.units.intersection(each.context)
        )
        return next(map(math.log, values), None)

    def of(self, counts: Sequence[Count]) -> float:
        """Above 0 for more than is usual in the reference. NaN without a figure that counts."""
        size = self._size(counts) if self.units else None
        return math.nan if size is None else self.share * min(max(size - self.usual, -3), 2.5)


FOLDS = 4
BLUR = 0.25
MOST_LESSONS = 600
SUBJECT_SHARE = 0.8
"""A name in this share of the entries is what the chronicle is about: a country, a company."""


@dataclass(frozen=True)
class Lesson:
    """A reference entry, and the openings of the articles that reported it."""

    example: Example
    text: Text
    counts: tuple[Count, ...]
    reports: tuple[Text, ...] = ()


class Profile:
    """With `cross_fitted`, each stretch of the news is judged without the entries of its own time."""

    def __init__(self, pool: Pool, lessons: Sequence[Lesson], cross_fitted: bool = False) -> None:
        lessons, vocabulary = lessons[:: -(-len(lessons) // MOST_LESSONS)], pool.vocabulary
        words = vocabulary.bags([lesson.text.lemmas for lesson in lessons])
        days, every = np.array([each.example.date.toordinal() for each in lessons]), np.arange(len(lessons))
        meanings = pool.encoder.of_texts(
            [each.text for each in lessons] + [report for each in lessons for report in each.reports]
        )
        owners = np.append(every, np.repeat(every, [len(each.reports) for each in lessons]))

        def fit(chosen: NDArray[np.integer]) -> Relevance:
            return Relevance(meanings[np.isin(owners, chosen)], pool.background)

        parts = np.array_split(every, min(FOLDS, len(lessons)))
        others = [np.setdiff1d(every, part) if len(parts) > 1 else every for part in parts]
        folds = list(map(fit, others))
        held_out = np.concatenate([fold.of(meanings[part]) for fold, part in zip(folds, parts, strict=True)])
        # Among a few days' news, entries look far more like each other than like any article.
        held_out *= min(1, _ceiling(len(pool.reports)) / max(np.median(held_out), 1e-9))
        self._typical = max(float(np.median(held_out)), 1.0)
        is_common = words.sum(axis=0) >= max(SUBJECT_SHARE * len(lessons), 3)
        self._subjects = np.flatnonzero(vocabulary.is_name & is_common)
        self._held_out = self._on_scale(held_out, words)
        self._judges = folds if cross_fitted else [fit(every)]
        self.teachers = others if cross_fitted else [every]
        self._starts = [days[part[0]] for part in parts[1:]] if cross_fitted else []
        self.scale = Scale(vocabulary, [lesson.counts for lesson in lessons])
        self.words = vocabulary.bags(
            [[lemma for text in (each.text, *each.reports) for lemma in text.lemmas] for each in lessons]
        )
        # Without reports, the words that the reference lacks are mostly just those of headlines.
        reported = float(np.mean([bool(lesson.reports) for lesson in lessons]))
        self.trust_in_words = min(3 * reported, 1)
        self.grain = _share_of_sequels(vocabulary, words, days)

    def relevance(self, words: Bags, meanings: Matrix, days: NDArray[np.integer]) -> Floats:
        """0 for the run of the news, 1 for a typical reference entry."""
        scores, stretches = np.zeros(len(days)), self.stretches(days)
        for number, judge in enumerate(self._judges):
            scores[stretches == number] = judge.of(meanings[stretches == number])
        return self._on_scale(scores, words)

    def stretches(self, days: NDArray[np.integer]) -> Indices:
        """For each day, its place in `teachers`: the lessons by which it may be judged."""
        return np.searchsorted(self._starts, days, side="right")

    def _on_scale(self, scores: Floats, words: Bags) -> Floats:
        """If the chronicle has a subject, only texts that name it count, and that gets them halfway."""
        if not len(self._subjects):
            return scores / self._typical
        names_it = words[:, self._subjects].sum(axis=1) >= 1
        return np.asarray(names_it * (scores / self._typical + 1) / 2)

    def belonging(self, relevance: Floats) -> Floats:
        """The share of the reference's own entries that look less relevant. A broad reference is lenient."""
        grid = np.linspace(-1, 3, 81)
        shares = ndtr((grid[:, None] - self._held_out) / BLUR).mean(axis=1)
        return np.asarray(np.interp(relevance, grid, shares))


def _ceiling(articles: int) -> float:
    """About how many standard deviations the most relevant of so many articles can stand out."""
    return float(np.log1p(articles) * 2 / 3)


def _share_of_sequels(vocabulary: Vocabulary, words: Bags, days: NDArray[np.integer]) -> float:
    """How many entries go on with the story of an earlier one: near 0 for a chronicle of whole stories."""
    vectors, names = vocabulary.happenings(words), vocabulary.names(words)
    is_alike = ((vectors @ vectors.T).toarray() > SIMILARITY) & ((names @ names.T).toarray() > 0)
    return float(np.tril(is_alike & (days[:, None] - days <= AFTERMATH_DAYS), -1).any(axis=1).mean())


# Whether a story is the reference's kind of event, among the stories that compete for its places. Against
# the run of the news, a quake in a country at war looks like war: it has the names and the toll.


RIVALS = 600
NEAREST_RIVALS = 9


class Kinds:
    """`rivals` are rows of the pool, the likeliest first."""

    def __init__(self, pool: Pool, profile: Profile, rivals: Indices) -> None:
        vocabulary, self._profile = pool.vocabulary, profile
        self._vectors = vocabulary.word_vectors
        self._weights = (vocabulary.rarity * is_kind_word(vocabulary)).astype(np.float32)
        meanings = self._meanings(pool.words[rivals[:RIVALS]])
        self._centre = meanings.mean(axis=0)
        self._examples, self._rivals = self._apart(profile.words), unit(meanings - self._centre)

    def _meanings(self, words: Bags) -> Matrix:
        return unit(words.multiply(self._weights).tocsr() @ self._vectors)

    def _apart(self, words: Bags) -> Matrix:
        """Without what all the rivals have in common."""
        return unit(self._meanings(words) - self._centre)

    def of(self, words: Bags, days: NDArray[np.integer]) -> Floats:
        """How much nearer each text is to some examples than to some rivals. The nearest rival is itself."""
        meanings, stretches, nearest = self._apart(words), self._profile.stretches(days), np.zeros(len(days))
        for number, chosen in enumerate(self._profile.teachers):
            nearest[stretches == number] = mean_of_greatest(
                meanings[stretches == number] @ self._examples[chosen].T
            )
        rivals = np.sort(meanings @ self._rivals.T, axis=1)[:, -NEAREST_RIVALS - 1 : -1]
        return np.asarray(nearest - rivals.sum(axis=1) / NEAREST_RIVALS)
