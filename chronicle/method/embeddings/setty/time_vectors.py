"""Focus time by Setty's word vectors: years are tokens, and the nearest year's vector is the answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from chronicle.method.embeddings.focus import Focus, support
from chronicle.method.embeddings.index import EventIndex, Floats, QueryVector, Rows, best
from chronicle.method.embeddings.setty import find_entities
from chronicle.method.embeddings.words import unit

SMOOTHING = 100
"""The Dirichlet prior's mass. Reports are short."""
FEEDBACK_REPORTS = 5
FEEDBACK_WORDS = 20
FEEDBACK_SHARE = 0.2
BACKGROUND_SHARE = 0.7
ALPHA = 0.9
"""The share of the co-occurring words in an event-specific time vector."""
PSEUDO_RELEVANT = 10


@dataclass(frozen=True)
class TimeVectors:
    words: Floats
    """For each column of the vocabulary."""
    years: Rows
    times: Floats
    """The global vector of each year."""

    @classmethod
    def train(cls, index: EventIndex, seed: int) -> Self:
        from chronicle.method.embeddings.setty.skipgram import WINDOW, skipgram

        recalled, sentences = index.reports.recalled, []
        for row, report in enumerate(index.reports.texts):
            lemmas, sentence = index.lemmas_of(report), []
            # The dateline is a temporal expression too. Repeating it keeps it within each word's window.
            for start in range(0, len(lemmas), 2 * WINDOW):
                middle = start + WINDOW
                sentence += [*lemmas[start:middle], str(index.years[row]), *lemmas[middle : middle + WINDOW]]
            # Years in figures are tokens already; "ten years ago" is not.
            earlier = map(str, recalled.indices[recalled.indptr[row] : recalled.indptr[row + 1]])
            sentences.append(sentence + [year for year in earlier if year not in lemmas])
        years, size = np.union1d(index.years, recalled.indices), len(index.vocabulary.lemmas)
        numbers = {str(year): number for number, year in enumerate(years, size)} | index.vocabulary.columns
        text = [number for each in sentences for number in (*(numbers[e] for e in each if e in numbers), -1)]
        vectors = skipgram(np.array(text, np.int32), size + len(years), 3, 2, seed)
        return cls(vectors[:size], years, vectors[[numbers[str(year)] for year in years]])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"words": self.words, "years": self.years, "times": self.times}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["words"], arrays["years"], arrays["times"])

    def focus_time(
        self, index: EventIndex, text: str, method: str, top: int, model: str | None
    ) -> list[Focus]:
        """`method` is global, or early (ef-) or late (lf-) fusion by mean, tfidf or, if late, ner."""
        query = index.query(text)
        if not self.words[query.columns].any():
            return []
        rows = pseudo_relevant(index, query, PSEUDO_RELEVANT)
        years, times = self.specific(index, rows, 0 if method == "global" else ALPHA)
        if method == "lf-ner":
            parts, weights = self._entities_and_words(index, query, next(find_entities(index, [text], model)))
        else:
            parts = self.words[query.columns]
            weights = (
                query.emphasis * index.rarity[query.columns] if "tfidf" in method else np.ones(len(parts))
            )
        scores = (late_fusion if method.startswith("lf") else early_fusion)(parts, weights, unit(times))
        odds = 1 / np.arange(1, len(rows) + 1)
        order = np.argsort(-scores, kind="stable")[:top]
        return [support(index, int(years[at]), float(scores[at]), rows, odds) for at in order]

    def specific(self, index: EventIndex, rows: Rows, alpha: float) -> tuple[Rows, Floats]:
        """The reports' years, each moved from its global vector towards the words that occur with it."""
        dated = index.reports.recalled[rows].toarray()
        dated[np.arange(len(rows)), index.years[rows]] = 1
        years, bags = np.flatnonzero(dated.any(axis=0)), index.bags[rows]
        dated = dated[:, years].T
        context = dated @ (bags @ self.words) / (dated @ np.diff(bags.indptr))[:, None]
        return years, (1 - alpha) * self.times[np.searchsorted(self.years, years)] + alpha * context

    def _entities_and_words(
        self, index: EventIndex, query: QueryVector, names: list[str]
    ) -> tuple[Floats, Floats]:
        """One vector for each entity, which counts double, and one for each other word."""
        entities = [index.query(name).columns for name in names]
        others = np.setdiff1d(query.columns, [column for columns in entities for column in columns])
        parts = [*(unit(self.words[columns].sum(axis=0)) for columns in entities), *self.words[others]]
        return np.array(parts), np.repeat([2.0, 1.0], [len(entities), len(others)])


def pseudo_relevant(index: EventIndex, query: QueryVector, count: int) -> Rows:
    """Best first."""
    if not len(query.columns):
        return query.columns
    model = np.zeros(len(index.vocabulary.columns))
    model[query.columns] = 1 / len(query.columns)
    feedback = feedback_model(index, _retrieve(index, model, FEEDBACK_REPORTS))
    return _retrieve(index, (1 - FEEDBACK_SHARE) * model + FEEDBACK_SHARE * feedback, count)


def feedback_model(index: EventIndex, rows: Rows) -> Floats:
    """The distribution of words that, mixed with the background, best explains the reports. By EM."""
    columns, counts = np.unique(index.bags[rows].indices, return_counts=True)
    background = BACKGROUND_SHARE * index.frequency[columns] / index.bags.nnz
    topic = counts / counts.sum()
    for _ in range(20):
        own = (1 - BACKGROUND_SHARE) * topic
        topic = counts * own / (own + background)
        topic /= topic.sum()
    kept, model = best(topic, FEEDBACK_WORDS), np.zeros(len(index.vocabulary.columns))
    model[columns[kept]] = topic[kept] / topic[kept].sum()
    return model


def _retrieve(index: EventIndex, model: Floats, count: int) -> Rows:
    columns, bags = np.flatnonzero(model), index.bags
    seen = index.having(columns, model[columns] * np.log1p(bags.nnz / (SMOOTHING * index.frequency[columns])))
    return best((seen > 0) * np.exp(seen) / (np.diff(bags.indptr) + SMOOTHING), count)


def early_fusion(parts: Floats, weights: Floats, times: Floats) -> Floats:
    """The cosine of each time with the parts' centroid."""
    return times @ unit(weights @ parts)


def late_fusion(parts: Floats, weights: Floats, times: Floats) -> Floats:
    """Each part scores the times by itself, from 0 to 1, and the scores are averaged."""
    cosines = parts @ times.T
    spread = np.ptp(cosines, axis=1, keepdims=True)
    scaled = (cosines - cosines.min(axis=1, keepdims=True) + 1e-9) / (spread + 1e-9)
    scores: Floats = weights @ scaled / weights.sum()
    return scores
