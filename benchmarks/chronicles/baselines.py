"""The baselines of the paper's Table 1: three ways to find events, ranked by its basic criterion."""

from datetime import date

import numpy as np
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering

from chronicle.core.text.bags import unit_rows
from chronicle.method.ranking import Candidate
from chronicle.method.stories import within
from chronicle.method.telling.options import FirstParagraph

NB_CLUSTERS_A_DAY = 5000 / 730
NB_ROUNDS = 5
NB_SMOOTHING = 0.05
HAC_SIMILARITY = 0.3


def at_random(news, period, top, seed):
    chosen = np.random.default_rng(seed).permutation(np.flatnonzero(within(news.pool.reports, period)))
    return [_candidate(news.pool, [row], 0) for row in chosen[:top]]


def basic(news, clusters, examples, period, top):
    """A cluster scores the sum of its articles' similarities to their nearest reference entry."""
    pool, vocabulary = news.pool, news.pool.vocabulary
    entries = vocabulary.happenings(vocabulary.bags([pool.lemmas_of(example.text) for example in examples]))
    nearest = (vocabulary.happenings(vocabulary.bags(news.leads)) @ entries.T).max(axis=1).toarray().ravel()
    # A cluster that ignores time would otherwise be dated by an article from before the period, and lost.
    clusters = np.where(within(pool.reports, period), clusters, -1)
    scores = np.bincount(clusters[clusters >= 0], nearest[clusters >= 0])
    best = np.argsort(-scores, kind="stable")[:top]
    return [_candidate(pool, np.flatnonzero(clusters == each), scores[each]) for each in best if scores[each]]


def _candidate(pool, rows, score):
    [told] = FirstParagraph().tell([list(pool.read([int(pool.reports["key"][rows[0]])]).values())])
    return Candidate(told.line.written, told.date, float(score), [], list(map(int, rows)))


def naive_bayes(news, seed):
    """A mixture of multinomials that knows nothing of time, by hard EM from random articles."""
    words, random = news.pool.vocabulary.bags(news.leads), np.random.default_rng(seed)
    size = min(round(NB_CLUSTERS_A_DAY * len(np.unique(news.pool.reports["day"]))), words.shape[0])
    counts, lengths = words[random.permutation(words.shape[0])[:size]], words.sum(axis=1)
    for _ in range(NB_ROUNDS):
        gains = counts.copy()
        gains.data = np.log1p(gains.data / NB_SMOOTHING)
        costs = np.log(counts.sum(axis=1) + NB_SMOOTHING * words.shape[1])
        parts = np.array_split(np.arange(words.shape[0]), -(-words.shape[0] // 4000))
        clusters = np.concatenate(
            [np.argmax((words[p] @ gains.T).toarray() - lengths[p, None] * costs, axis=1) for p in parts]
        )
        members = (np.ones(len(clusters), np.float32), (clusters, np.arange(len(clusters))))
        counts = sparse.csr_array(members, shape=(size, len(clusters))) @ words
    return clusters


def burst_hac(news, burst_words):
    """Average-link clustering on BurstVSM (Zhao et al. 2012): a word counts only while it bursts.

    Months are clustered apart to bound the memory. Articles with no burst word get -1.
    """
    vocabulary, days = news.pool.vocabulary, list(map(date.fromordinal, news.pool.reports["day"]))
    bursting = [
        [word for word in lead if word in burst_words.get(day, ())]
        for day, lead in zip(days, news.leads, strict=True)
    ]
    vectors = unit_rows(vocabulary.bags(bursting), vocabulary.rarity)
    months = np.array([day.year * 12 + day.month for day in days])
    clusters = np.full(len(days), -1)
    for month in np.unique(months):
        rows = np.flatnonzero((months == month) & (np.diff(vectors.indptr) > 0))
        if len(rows) > 1:
            distances = np.maximum(1 - (vectors[rows] @ vectors[rows].T).toarray(), 0)
            model = AgglomerativeClustering(
                None, metric="precomputed", linkage="average", distance_threshold=1 - HAC_SIMILARITY
            )
            clusters[rows] = clusters.max() + 1 + model.fit_predict(distances)
    return clusters
