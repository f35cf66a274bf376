"""Moves of whole events, and the evidence that decides them."""

import math
from statistics import pstdev

import numpy as np
import pytest

from chronicle.method.tahbm.moves import log_evidence, merge_events, move_topics, split_events
from chronicle.method.tahbm.state import Topics
from tests.tahbm import oracle
from tests.tahbm.arrays import corpus_of, groups, latent_of, priors_of

MODEL = oracle.Model(
    topics=3, alpha=0.7, gamma_s=0.9, gamma_x=1.3, epsilon=0.05, beta_z=0.35, topic_mass=4.2,
    beta_w=tuple(0.01 * (1 + word) for word in range(12)), event_mass=6.0, kappa=2.0, slot_mass=9.0, tau=1.5,
)  # fmt: skip
QUAKE, FLOOD = [0, 1, 2, 3], [4, 5, 6, 7]


@pytest.mark.parametrize("seed", range(20))
def test_evidence_is_an_events_factor_of_the_joint(seed):
    random = np.random.default_rng(seed)
    days = sorted(random.integers(100, 108, 8).tolist())
    texts = [sorted(random.integers(0, 6, random.integers(1, 7)).tolist()) for _ in days]
    z, x = random.integers(0, 3, 8), [random.integers(0, 2, len(text)) for text in texts]
    corpus = corpus_of(days, texts)
    latent = latent_of(corpus, [0] * 8, topics=z, is_event_word=np.concatenate(x))
    members = np.sort(random.choice(8, 1 + seed % 5, replace=False))

    own = tuple(days[m] for m in members)
    words = [word for m in members for word, on in zip(texts[m], x[m], strict=True) if on]
    expected = (
        oracle.event_topics(MODEL, z[members].tolist())
        * oracle.event_words(MODEL, words)
        * oracle.event_days(own, min(pstdev(own), 2.0) + MODEL.tau)
    )
    # The kernel takes the density at mid-day for the day's mass, which costs up to 1 / (24 σ²) an article.
    tolerance = 1e-6 + (len(own) - 1) / (24 * MODEL.tau**2)
    found = log_evidence(members, corpus, latent, priors_of(MODEL, max_sigma=2.0))
    assert found == pytest.approx(math.log(expected), abs=tolerance)


def merged(days, texts, slots, pairs, max_span=14):
    corpus = corpus_of(days, texts)
    latent = latent_of(corpus, slots)
    merge_events(np.array(pairs, np.int32), corpus, latent, priors_of(MODEL, max_span=max_span))
    return groups(latent.events)


def split(days, texts):
    corpus = corpus_of(days, texts)
    latent = latent_of(corpus, [0] * len(days))
    split_events(np.zeros(1, np.int32), corpus, latent, priors_of(MODEL))
    return groups(latent.events)


def test_a_merge_joins_the_fragments_of_one_event():
    assert merged([1, 1, 2, 2, 3], [QUAKE] * 5, [0, 0, 1, 1, 2], [(0, 2), (2, 4)]) == groups([0] * 5)


def test_a_merge_leaves_different_events_apart():
    slots = [0, 0, 0, 1, 1, 1]
    assert merged([1] * 6, [QUAKE] * 3 + [FLOOD] * 3, slots, [(0, 3)]) == groups(slots)


@pytest.mark.parametrize(("max_span", "expected"), [(4, [0, 0, 0]), (3, [0, 0, 1])])
def test_merges_stop_at_the_longest_span(max_span, expected):
    assert merged([1, 3, 5], [QUAKE] * 3, [0, 1, 2], [(0, 1), (1, 2)], max_span) == groups(expected)


def test_a_split_parts_two_events_of_the_same_days():
    assert split([1, 1, 1, 1, 2, 2, 2, 2], [QUAKE, FLOOD] * 4) == groups([0, 1] * 4)


def test_a_split_parts_the_same_words_at_a_long_silence():
    assert split([1] * 10 + [14] * 10, [QUAKE[:2]] * 20) == groups([0] * 10 + [1] * 10)


def test_a_split_leaves_one_event_whole():
    assert split([1, 1, 2, 2, 2, 3], [QUAKE, QUAKE[1:], QUAKE[:3]] * 2) == groups([0] * 6)


def test_an_events_common_topic_is_drawn_in_proportion_to_the_joint():
    texts, s = [[0, 0, 1, 2, 3], [0, 1, 1], [0, 2, 2, 3]], (1, 1, 0)
    settled = [(1, 0, [0, 1]), (0, 1, [0, 0, 2, 3]), (1, 1, [1, 2]), (0, 2, [3])]
    pairs, words = np.zeros((2, 3), np.int64), np.zeros((12, 3), np.int32)
    for label, topic, text in [*settled, *zip(s, [0] * 3, texts, strict=True)]:
        pairs[label, topic] += 1
        np.add.at(words[:, topic], text, 1)
    corpus = corpus_of([1, 1, 1], texts)
    latent = latent_of(corpus, [0, 0, 0], relevant=s, is_event_word=0)
    topics = Topics(pairs, words, words.sum(axis=0, dtype=np.int64))
    state = corpus, latent, topics, priors_of(MODEL), np.random.default_rng(0)
    drawn = []
    for _ in range(10_000):
        move_topics(np.zeros(1, np.int32), *state)
        drawn.append(latent.topics[0])

    more_s, more_z, more_words = zip(*settled, strict=True)
    joint = [
        oracle.relevance_and_topics(MODEL, s + more_s, z)
        * oracle.topic_words(MODEL, z, (*texts, *more_words))
        for z in ((topic,) * 3 + more_z for topic in range(3))
    ]
    assert np.bincount(drawn, minlength=3) / len(drawn) == pytest.approx(
        np.divide(joint, sum(joint)), abs=0.02
    )
