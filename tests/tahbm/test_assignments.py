"""Articles can be cut up and joined again, and their counts add and subtract."""

from collections import Counter
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from chronicle.core.fingerprints import hash_text
from chronicle.core.records import Period
from chronicle.method.tahbm import NO_EVENT, Assignments, SharedCounts
from tests.tahbm.news import DAY, articles_of, jumble, plain

seeds = pytest.mark.parametrize("seed", range(5))


def labelled(seed):
    random = np.random.default_rng(seed)
    articles = jumble(random, size=60, days=12)
    return replace(
        articles,
        relevant=random.integers(0, 2, 60).astype(np.int8),
        topics=random.integers(0, 3, 60).astype(np.int32),
        events=random.integers(NO_EVENT, 5, 60),
        is_event_word=random.integers(0, 2, len(articles.words)).astype(np.int8),
    )


def rows(articles):
    columns, found = plain(articles), []
    uses = zip(columns.pop("words"), columns.pop("is_event_word"), strict=True)
    for values in zip(*columns.values(), strict=True):
        row = dict(zip(columns, values, strict=True))
        found.append(row | {"uses": [next(uses) for _ in range(row["lengths"])]})
    return found


def test_new_articles_keep_their_own_words_in_sorted_order():
    texts = [["b", "a", "b", "c"], [], ["c", "a"]]
    articles = articles_of([DAY] * 3, texts)
    assert [[word for word, _ in row["uses"]] for row in rows(articles)] == [
        sorted(map(hash_text, text)) for text in texts
    ]
    assert articles.events.tolist() == [NO_EVENT] * 3


@seeds
def test_taking_articles_takes_their_words_along(seed):
    articles, order = labelled(seed), np.random.default_rng(seed).permutation(60)[:25]
    whole = rows(articles)
    assert rows(articles.take(order)) == [whole[i] for i in order]
    assert rows(articles.take(articles.topics == 1)) == [row for row in whole if row["topics"] == 1]


@seeds
def test_joining_shuffled_parts_restores_the_order_of_day_and_key(seed):
    articles = labelled(seed)
    parts = np.split(np.random.default_rng(seed).permutation(60), [0, 10, 45])
    joined = rows(Assignments.join([articles.take(part) for part in parts]))
    assert joined == sorted(rows(articles), key=lambda row: (row["days"], row["keys"]))


def test_a_period_includes_both_its_ends():
    period = Period(date.fromordinal(DAY + 1), date.fromordinal(DAY + 2))
    assert articles_of(range(DAY, DAY + 4), [["a"]] * 4).within(period).keys.tolist() == [1, 2]


@seeds
def test_shared_counts_equal_a_count_by_hand(seed):
    every = rows(labelled(seed))
    sampled = [row for row in every if row["events"] != NO_EVENT]
    counts = SharedCounts.of(labelled(seed), 3)
    assert dict(zip(counts.words, counts.article_frequency, strict=True)) == Counter(
        word for row in every for word in dict(row["uses"])
    )
    assert {
        (counts.words[w], z): n
        for (w, z), n in np.ndenumerate(counts.word_counts(np.arange(len(counts.words))))
        if n
    } == Counter((word, row["topics"]) for row in sampled for word, x in row["uses"] if not x)
    assert Counter(dict(np.ndenumerate(counts.relevance_topic_counts))) == Counter(
        (row["relevant"], row["topics"]) for row in sampled
    )
    assert counts.days == len({row["days"] for row in every})


@seeds
def test_shared_counts_add_and_subtract(seed):
    articles = labelled(seed)
    is_early = articles.days < DAY + 4
    whole, early, late, nothing = (
        SharedCounts.of(part, 3)
        for part in (articles, articles.take(is_early), articles.take(~is_early), Assignments.join([]))
    )
    assert plain(early + late) == plain(whole)
    assert plain(whole - late) == plain(early)
    assert plain(whole - early - late) == plain(nothing)
