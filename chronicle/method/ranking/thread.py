"""The reports of one running story. Its first hits give it more words, so it is followed as they change."""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from chronicle.core.arrays import Bags, Floats, Indices, positions
from chronicle.core.records import Period
from chronicle.core.text.bags import inverse_frequency, unit_rows
from chronicle.core.text.tokens import Text
from chronicle.method.embeddings.words import unit
from chronicle.method.ranking.pool import FilteredPool
from chronicle.method.stories import RUN_UP_DAYS, within
from chronicle.method.stories.vocabulary import Vocabulary

COMMON_WORD = 0.6
"""Beside a name. The news may never call it a "downfall"."""
BEST, LEAST_BEST, STRICTNESS, LEAST_SEED = 10, 0.55, 6, 0.05
ANCHORS, LEAST_PRECISION, SURE = 12, 0.15, 0.5
LEAST_RELEVANCE, MOST_REPORTS = 0.2, 4000
BEFORE, AFTER = 7, 14
STORY_SHARE = 0.4
UNRELATED = 0.3
"""The similarity of two word vectors below which neither stands for the other."""


class Thread:
    """`rows` are reports of the pool, in time order. The other arrays have an item for each."""

    def __init__(self, filtered: FilteredPool, asked: Indices, days: Period) -> None:
        pool = filtered.pool
        self._vocabulary = vocabulary = pool.vocabulary
        self._has = _likeness_to(asked, vocabulary)
        weights = vocabulary.rarity[asked] * np.where(vocabulary.is_name[asked], 1, COMMON_WORD)
        self._weights = weights / weights.sum()
        of_names = self._weights @ vocabulary.is_name[asked]
        self._least = min(0.99 * of_names, LEAST_BEST) or LEAST_BEST
        words = pool.all_words.minimum(1)
        sizes = np.sqrt(filtered.sizes) * within(pool.table, _around(days, RUN_UP_DAYS, RUN_UP_DAYS))
        anchors = self._learn(asked, words, sizes)

        columns = {*anchors.tolist(), *asked.tolist()}
        found = pool.search([lemma for lemma, column in vocabulary.columns.items() if column in columns])
        rows = positions(np.array(list(found), np.int64), pool.reports["key"])
        leads = [lead for lead, row in zip(found.values(), rows, strict=True) if row >= 0]
        rows, bags = rows[rows >= 0], vocabulary.bags([each.lemmas for each in leads])
        reports = pool.reports[rows]
        of_story = self._relevance(words[reports["story"]])
        relevance = (1 - STORY_SHARE) * self._relevance(bags) + STORY_SHARE * of_story
        is_its = (
            filtered.allowed[rows]
            & (relevance > LEAST_RELEVANCE)
            & within(reports, _around(days, BEFORE, AFTER))
        )
        order = np.argsort(-relevance - 0.1 * reports["prominence"], kind="stable")
        kept = np.sort(order[is_its[order]][:MOST_REPORTS])
        self.rows, self.words, self.titles = rows[kept], bags[kept], [leads[at].written for at in kept]
        self.relevance, self.of_story = np.minimum(relevance[kept], 1), of_story[kept]
        self.match = self._match(self.words)

    def of_lines(self, lines: Sequence[Text]) -> Floats:
        return self._relevance(self._vocabulary.bags([line.lemmas for line in lines]))

    def _learn(self, asked: Indices, words: Bags, sizes: Floats) -> Indices:
        """From the stories that have most of the words. Returns those that seldom mean anything else."""
        match, rarity = self._has(words) @ self._weights, self._vocabulary.rarity
        if len(names := asked[self._vocabulary.is_name[asked]]):
            match *= words[:, names].sum(axis=1) > 0
        best = np.argsort(-match * (sizes > 0), kind="stable")[:BEST]
        weights = sizes[best] * (match[best] >= self._least) + 1e-9  # A short story has fewer.
        self._best = max(float(np.average(match[best], weights=weights)), self._least)
        seeds = np.minimum(match / self._best, 1) ** STRICTNESS
        seeds *= (seeds > LEAST_SEED) * sizes * (match[best[0]] >= self._least)
        uses = seeds @ words
        precision = uses / (sizes @ words + 2)
        own, common = np.sqrt(uses * rarity * precision), (uses * rarity) ** 0.75
        self._gists = np.column_stack([_greatest(own, uses * precision, 200), _greatest(common, common, 100)])
        self._gists /= (
            np.average(unit_rows(words, rarity) @ self._gists, axis=0, weights=seeds + 1e-12) + 1e-9
        )
        telling = np.argsort(-uses * precision, kind="stable")[: 2 * ANCHORS]
        anchors = np.asarray(telling[precision[telling] > LEAST_PRECISION][:ANCHORS])
        self._names = anchors[self._vocabulary.is_name[anchors]]
        self._sureness = np.minimum(precision[self._names] / max(precision[asked].max(), SURE), 1) ** 2
        return anchors

    def _match(self, words: Bags) -> Floats:
        """How much of the query each has. A name that is used of little else stands in for it."""
        named = (words[:, self._names].minimum(1).toarray() * self._sureness).max(axis=1, initial=0)
        return np.asarray(np.clip(self._has(words) @ self._weights / self._best, named, 1))

    def _relevance(self, words: Bags) -> Floats:
        """1 for a typical report that has the query's words."""
        gists = np.minimum(unit_rows(words, self._vocabulary.rarity) @ self._gists, 1.3)
        return np.asarray(gists.mean(axis=1) * (0.55 + 0.45 * self._match(words)))


def _greatest(values: Floats, by: Floats, count: int) -> Floats:
    return np.asarray(values * (by >= np.sort(by)[-min(count, len(by))]))


def _around(days: Period, before: int, after: int) -> Period:
    """A story may have no first day, or no last."""
    return days.widened(min(before, (days.first - date.min).days), min(after, (date.max - days.last).days))


WEEK = 7
SPAN_STRICTNESS = 4
LEAST_MATCH = 0.5
QUIET = 0.12
"""A week with less than this share of the peak's amount counts against the story going on."""
OUTCOME = 0.25
"""The share of its length by which a span runs on. An outcome comes late, and often in other words."""
SILENT_WEEKS = 8
Leads = Sequence[tuple[date, Sequence[str]]]


def span(lemmas: Sequence[str], leads: Leads, total: int, days: Period) -> Period:
    """The weeks in which its words most stand out. `leads` have some of them, of `total` articles."""
    if not leads:
        return days
    amounts = _by_week(lemmas, leads, total, days)
    usual = np.quantile(amounts, 0.25)
    sums = np.append(0, np.cumsum(amounts - usual - QUIET * (amounts.max() - usual)))
    stop = int(np.argmax(sums - np.minimum.accumulate(sums)))
    if not stop:
        return days
    start = int(np.argmin(sums[:stop]))
    after = max(round(OUTCOME * (stop - start)), 1)
    found = Period(days.first, days.first).widened(-WEEK * (start - 1), WEEK * (stop + after))
    return found.within(days)


def until_silence(lemmas: Sequence[str], leads: Leads, total: int, days: Period) -> Period:
    """From the first of the days until the story has been out of the news for some weeks."""
    if not leads:
        return days
    amounts = _by_week(lemmas, leads, total, days)
    # Beside the peak so far, or a later one could end the story before weeks that it has told.
    loud = np.flatnonzero(amounts > QUIET * np.maximum.accumulate(amounts))
    loud = loud[loud >= np.argmax(amounts > QUIET * amounts.max())]
    last = next((week for week, later in pairwise(loud) if later - week > SILENT_WEEKS), loud[-1])
    return Period(days.first, days.first).widened(0, WEEK * (int(last) + SILENT_WEEKS + 1) - 1).within(days)


def _by_week(lemmas: Sequence[str], leads: Leads, total: int, days: Period) -> Floats:
    """How much the news said of it."""
    has = np.array([[lemma in own for lemma in lemmas] for _, own in leads], bool)
    uses = has.sum(axis=0)
    weights = inverse_frequency(uses, total) * (uses > 0)
    match = has @ weights / (has @ weights).max()
    weeks = np.array([(day - days.first).days // WEEK for day, _ in leads])
    counts = np.bincount(
        weeks, match**SPAN_STRICTNESS * (match >= LEAST_MATCH), (days.last - days.first).days // WEEK + 1
    )
    return np.sqrt(counts)


def _likeness_to(columns: Indices, vocabulary: Vocabulary) -> Callable[[Bags], Floats]:
    """For texts by these columns: how nearly each text has that word.

    A name hardly stands for another. Nor does one of these words, though the news has them together.
    """
    vectors = vocabulary.word_vectors
    alike = vectors @ unit(vectors[columns]).T / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    alike = np.maximum(alike - UNRELATED, 0) / (1 - UNRELATED) * np.where(vocabulary.is_name[columns], 0.5, 1)
    alike[columns] = np.eye(len(columns))

    def of(bags: Bags) -> Floats:
        found = np.append(alike[bags.indices] * np.minimum(bags.data, 1)[:, None], 0 * alike[:1], axis=0)
        return np.asarray(np.maximum.reduceat(found, bags.indptr[:-1]) * (np.diff(bags.indptr) > 0)[:, None])

    return of
