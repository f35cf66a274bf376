"""Focus time by Setty's word vectors: years are tokens, and the nearest year's vector is the answer."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from chronicle.method.embeddings.focus import Focus, support
from chronicle.method.embeddings.index import EventIndex, Floats, QueryVector, Rows, best, unit
from chronicle.method.embeddings.setty import find_entities
from chronicle.method.embeddings.words import Packable

SMOOTHING = 100
"""The Dirichlet prior's mass. Reports are short."""
FEEDBACK_REPORTS = 5
FEEDBACK_STEMS = 20
FEEDBACK_SHARE = 0.2
BACKGROUND_SHARE = 0.7


def pseudo_relevant(index: EventIndex, query: QueryVector, count: int) -> Rows:
    """Best first."""
    if not len(query.stems):
        return query.stems
    model = np.zeros(len(index.columns))
    model[query.stems] = 1 / len(query.stems)
    feedback = feedback_model(index, _retrieve(index, model, FEEDBACK_REPORTS))
    return _retrieve(index, (1 - FEEDBACK_SHARE) * model + FEEDBACK_SHARE * feedback, count)


def feedback_model(index: EventIndex, rows: Rows) -> Floats:
    """The distribution of stems that, mixed with the background, best explains the reports. By EM."""
    stems, counts = np.unique(index.reports.bags[rows].indices, return_counts=True)
    background = BACKGROUND_SHARE * index.frequency[stems] / index.reports.bags.nnz
    topic = counts / counts.sum()
    for _ in range(20):
        own = (1 - BACKGROUND_SHARE) * topic
        topic = counts * own / (own + background)
        topic /= topic.sum()
    kept, model = best(topic, FEEDBACK_STEMS), np.zeros(len(index.columns))
    model[stems[kept]] = topic[kept] / topic[kept].sum()
    return model


def _retrieve(index: EventIndex, model: Floats, count: int) -> Rows:
    stems, bags = np.flatnonzero(model), index.reports.bags
    seen = index.having(stems, model[stems] * np.log1p(bags.nnz / (SMOOTHING * index.frequency[stems])))
    return best((seen > 0) * np.exp(seen) / (np.diff(bags.indptr) + SMOOTHING), count)


ALPHA = 0.9
"""The share of the co-occurring words in an event-specific time vector."""
PSEUDO_RELEVANT = 10


@dataclass(frozen=True)
class TimeVectors(Packable):
    words: Floats
    """For each stem of the index."""
    years: Rows
    times: Floats
    """The global vector of each year."""

    @classmethod
    def train(cls, index: EventIndex, seed: int) -> Self:
        from chronicle.method.embeddings.setty.skipgram import WINDOW, skipgram

        recalled, sentences = index.reports.recalled, []
        for row, report in enumerate(index.reports.texts):
            stems, sentence = index.stemmer(report), []
            # The dateline is a temporal expression too. Repeating it keeps it within each word's window.
            for start in range(0, len(stems), 2 * WINDOW):
                middle = start + WINDOW
                sentence += [*stems[start:middle], str(index.years[row]), *stems[middle : middle + WINDOW]]
            # Years in figures are tokens already; "ten years ago" is not.
            earlier = map(str, recalled.indices[recalled.indptr[row] : recalled.indptr[row + 1]])
            sentences.append(sentence + [year for year in earlier if year not in stems])
        years = np.union1d(index.years, recalled.indices)
        tokens = [*map(str, years), *index.reports.vocabulary]
        numbers = {token: number for number, token in enumerate(tokens)}
        text = [number for each in sentences for number in (*(numbers[e] for e in each if e in numbers), -1)]
        vectors = skipgram(np.array(text, np.int32), len(tokens), 3, 2, seed)[[numbers[e] for e in tokens]]
        return cls(vectors[len(years) :], years, vectors[: len(years)])

    def focus_time(
        self, index: EventIndex, text: str, method: str, top: int, model: str | None
    ) -> list[Focus]:
        """`method` is global, or early (ef-) or late (lf-) fusion by mean, tfidf or, if late, ner."""
        query = index.query(text)
        if not self.words[query.stems].any():
            return []
        rows = pseudo_relevant(index, query, PSEUDO_RELEVANT)
        years, times = self.specific(index, rows, 0 if method == "global" else ALPHA)
        if method == "lf-ner":
            parts, weights = self._entities_and_words(index, query, next(find_entities(index, [text], model)))
        else:
            parts = self.words[query.stems]
            weights = query.emphasis * index.rarity[query.stems] if "tfidf" in method else np.ones(len(parts))
        scores = (late_fusion if method.startswith("lf") else early_fusion)(parts, weights, unit(times))
        odds = 1 / np.arange(1, len(rows) + 1)
        order = np.argsort(-scores, kind="stable")[:top]
        return [support(index, int(years[at]), float(scores[at]), rows, odds) for at in order]

    def specific(self, index: EventIndex, rows: Rows, alpha: float) -> tuple[Rows, Floats]:
        """The reports' years, each moved from its global vector towards the words that occur with it."""
        dated = index.reports.recalled[rows].toarray()
        dated[np.arange(len(rows)), index.years[rows]] = 1
        years, bags = np.flatnonzero(dated.any(axis=0)), index.reports.bags[rows]
        dated = dated[:, years].T
        context = dated @ (bags @ self.words) / (dated @ np.diff(bags.indptr))[:, None]
        return years, (1 - alpha) * self.times[np.searchsorted(self.years, years)] + alpha * context

    def _entities_and_words(
        self, index: EventIndex, query: QueryVector, names: list[str]
    ) -> tuple[Floats, Floats]:
        """One vector for each entity, which counts double, and one for each other word."""
        entities = [index.query(name).stems for name in names]
        others = np.setdiff1d(query.stems, [stem for stems in entities for stem in stems])
        parts = [*(unit(self.words[stems].sum(axis=0)) for stems in entities), *self.words[others]]
        return np.array(parts), np.repeat([2.0, 1.0], [len(entities), len(others)])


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
