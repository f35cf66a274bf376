"""Fit the two models of phrasing."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from chronicle.core.arrays import Flags, Floats
from chronicle.method.embeddings.words import unit
from chronicle.method.fitted import Phrases, masked, phrases_of
from fitting.corpus import Corpus
from fitting.labels import WORTH
from fitting.regression import logistic

LEAST_CORPORA, LEAST_USES = 2, 3
"""A word or a phrase of only one corpus belongs to its year or its outlets."""
PRINTABLE_C, MOMENTOUS_C = 3.0, 2.0
VECTOR_SCALE = 1.5
LEAST_WEIGHT = 0.04


def word_vectors(corpora: Sequence[Corpus]) -> dict[str, Floats]:
    """Of the common words. Through them, "clinches" learns from the labels of "wins"."""
    from gensim.models import Word2Vec  # It has no build for Python 3.14.

    words = _shared([corpus.common_words for corpus in corpora])
    sentences = [masked(text, words) for corpus in corpora for text in corpus.texts]
    model = Word2Vec(sentences, vector_size=64, window=2, min_count=10, workers=1, seed=0).wv
    known = sorted(words & model.key_to_index.keys())
    return dict(zip(known, unit(model[known]), strict=True))


def fit_phrases(corpora: Sequence[Corpus], vectors: dict[str, Floats]) -> Phrases:
    of_corpora = [[phrases_of(line.text, vectors) for line in corpus.lines] for corpus in corpora]
    of_lines, lines = (
        [each for own in of_corpora for each in own],
        [line for c in corpora for line in c.lines],
    )
    uses = Counter(phrase for each in of_lines for phrase in each)
    shared = _shared([set().union(*own) for own in of_corpora])
    known = sorted({phrase for phrase in shared if uses[phrase] >= LEAST_USES} | vectors.keys())
    rows = sparse.csr_array(CountVectorizer(analyzer=list, vocabulary=known).transform(of_lines))
    rows = rows.multiply(1 / np.sqrt([[len(each)] for each in of_lines])).tocsr()
    nothing = 0 * next(iter(vectors.values()))
    meanings = VECTOR_SCALE * np.array([vectors.get(phrase, nothing) for phrase in known])
    has_own = np.array([phrase in shared for phrase in known])
    both = sparse.hstack([rows.multiply(has_own), rows @ meanings], "csr")
    origins = np.repeat(np.arange(len(corpora)), [*map(len, of_corpora)])

    def fitted(chosen: Flags, targets: Floats, c: float) -> dict[str, float]:
        own, by_meaning = np.split(
            logistic(both[chosen], targets[chosen], origins[chosen], c)[0], [len(known)]
        )
        weights = own + meanings @ by_meaning
        weights = (weights * (np.abs(weights) >= LEAST_WEIGHT)).round(2)
        kept = {phrase: weight for phrase, weight in zip(known, weights.tolist(), strict=True) if weight}
        return {"": round(-float((rows @ weights).mean()), 2)} | kept

    is_printable = np.array([line.is_printable for line in lines])
    # A great event's side stories say nothing of how great events are told.
    tells_it = is_printable & [line.grade != "repeat" for line in lines]
    return Phrases(
        list(vectors),
        fitted(np.ones(len(lines), bool), 1.0 * is_printable, PRINTABLE_C),
        fitted(tells_it, np.array([WORTH[line.grade] for line in lines]), MOMENTOUS_C),
    )


def _shared(sets: Sequence[set[str]]) -> set[str]:
    counts = Counter(item for each in sets for item in each)
    return {item for item, count in counts.items() if count >= LEAST_CORPORA}
