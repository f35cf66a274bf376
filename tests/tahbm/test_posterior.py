"""The kernels' long-run frequencies against the enumerated posterior, with sigma held at tau."""

from functools import cache

import numba
import numpy as np
import pytest

from chronicle.core.text.bags import presence, unit_rows
from chronicle.method.tahbm.gibbs import scratch_for, sweep
from chronicle.method.tahbm.moves import move_topics
from chronicle.method.tahbm.sampler import nearest_articles
from chronicle.method.tahbm.state import Topics, count_events, count_uses
from tests.tahbm.arrays import corpus_of, latent_of, priors_of
from tests.tahbm.oracle import Model, Settled, Story, posterior

# No two values are equal, so that a kernel which takes one for another is found out.
LOOSE = Model(
    topics=2, alpha=0.7, gamma_s=0.9, gamma_x=1.3, epsilon=0.45, beta_z=0.35, topic_mass=1.4,
    beta_w=(0.2, 0.6, 1.5), event_mass=2.6, kappa=0.25, slot_mass=1.1, tau=1.2,
)  # fmt: skip
# As in real news, words are unlikely under a topic too.
TIGHT = LOOSE._replace(
    epsilon=0.05, beta_w=(0.002, 0.004, 0.01), event_mass=5.0, topic_mass=2000.0, kappa=80.0, gamma_x=0.5
)
STORIES = (Story(10, (0, 0, 1), None), Story(10, (0,), 1), Story(11, (1, 2), None), Story(13, (0, 0), 0))
# These tell the two topics apart. Without them every marginal of z would be one half.
SETTLED = (Settled(1, 0, (2,)), Settled(0, 1, (1, 1)), Settled(1, 0, ()))
SWEEPS = 400_000
AXES = "szex"
LIMITS = {"s": 0.005, "z": 0.009, "e": 0.009, "x": 0.018, "sz": 0.014, "ze": 0.018, "zx": 0.04, "ex": 0.04}
"""The total variation allowed in each marginal: about twice what chance gives."""


@numba.njit
def run_chain(
    sweeps, unlabelled, corpus, latent, topics, events, uses, priors, neighbours, moved, room, random
):
    size = len(unlabelled)
    articles, states = np.arange(size), np.empty((sweeps, 3 * size + len(corpus.words)), np.int8)
    for state in states:
        sweep(
            articles,
            unlabelled,
            corpus,
            latent,
            topics,
            events,
            uses,
            priors,
            neighbours,
            False,
            room,
            random,
        )
        if len(moved):
            move_topics(moved, corpus, latent, topics, priors, random)
            events.topic_counts[:] = count_events(corpus, latent, len(topics.word_totals)).topic_counts
        for m in range(size):
            first = 0
            while latent.events[first] != latent.events[m]:
                first += 1
            state[m], state[size + m], state[2 * size + m] = latent.relevant[m], latent.topics[m], first
        for i in range(len(corpus.words)):
            state[3 * size + i] = latent.is_event_word[i]
    return states


@cache
def exact(model):
    probabilities, values = posterior(model, STORIES, SETTLED)
    return np.reshape(probabilities, [len(each) for each in values]), values


def positions(rows, values):
    """Where each row stands among `values`. A row that is none of them is an error."""
    digits = len(STORIES) ** np.arange(rows.shape[1])
    position = {code: i for i, code in enumerate(np.array(values) @ digits)}
    codes, inverse = np.unique(rows @ digits, return_inverse=True)
    return np.array([position[code] for code in codes])[inverse]


def frequencies(model, every_event, with_topic_moves, seed=0):
    size = len(STORIES)
    corpus = corpus_of([story.day for story in STORIES], [story.words for story in STORIES])
    latent = latent_of(corpus, range(size), relevant=[story.label or 0 for story in STORIES])
    events = count_events(corpus, latent, model.topics)
    events.means[:size], events.sigmas[:] = corpus.days + 0.5, model.tau
    events.first_days[:size] = events.last_days[:size] = corpus.days
    pairs, words = (
        np.zeros((2, model.topics), np.int64),
        np.zeros((len(model.beta_w), model.topics), np.int32),
    )
    for s, z, topic_words in (*SETTLED, *((s, 0, ()) for s in latent.relevant)):
        pairs[s, z] += 1
        for word in topic_words:
            words[word, z] += 1
    slots = np.arange(size + 1, dtype=np.int32)
    vectors = unit_rows(presence(corpus.offsets, corpus.words, len(words)))
    nearest = nearest_articles(corpus, vectors, np.arange(size), 100)
    states = run_chain(
        SWEEPS,
        np.array([story.label is None for story in STORIES]),
        corpus,
        latent,
        Topics(pairs, words, words.sum(axis=0, dtype=np.int64)),
        events,
        count_uses(corpus, latent),
        priors_of(model),
        np.tile(slots[:size], (size, 1)) if every_event else nearest,
        slots if with_topic_moves else slots[:0],
        scratch_for(corpus, model.topics, nearest.shape[1]),
        np.random.default_rng(seed),
    )
    truth, (all_s, all_z, all_e, all_x) = exact(model)
    values = all_s, all_z, [[e.index(own) for own in e] for e in all_e], [sum(x, ()) for x in all_x]
    columns = np.split(states, [size, 2 * size, 3 * size], axis=1)
    cells = np.ravel_multi_index(tuple(map(positions, columns, values)), truth.shape)
    return np.bincount(cells, minlength=truth.size).reshape(truth.shape) / len(cells)


def total_variation(first, second, kept):
    summed = tuple(axis for axis, name in enumerate(AXES) if name not in kept)
    return float(np.abs((first - second).sum(axis=summed)).sum() / 2)


def too_far(found, truth):
    distances = {kept: total_variation(found, truth, kept) for kept in LIMITS}
    return {kept: distance for kept, distance in distances.items() if distance > LIMITS[kept]}


def test_the_posterior_is_spread_widely_enough_to_show_mistakes():
    truth, _ = exact(LOOSE)
    assert truth.sum(axis=(0, 1, 3)).min() > 0.005
    assert truth.sum(axis=(0, 2, 3)).min() > 0.005
    assert truth.max() < 0.01


@pytest.mark.parametrize("with_topic_moves", [False, True])
def test_long_run_frequencies_match_the_enumerated_posterior(with_topic_moves):
    assert too_far(frequencies(LOOSE, True, with_topic_moves), exact(LOOSE)[0]) == {}


@pytest.mark.parametrize("name", ["alpha", "gamma_s", "gamma_x", "epsilon", "beta_z", "kappa", "tau"])
def test_the_limits_would_notice_a_prior_that_is_half_as_large_again(name):
    assert too_far(exact(LOOSE._replace(**{name: 1.5 * getattr(LOOSE, name)}))[0], exact(LOOSE)[0])


def test_at_tight_priors_scoring_only_the_neighbours_events_changes_little():
    truth, _ = exact(TIGHT)
    sparse, full = frequencies(TIGHT, False, True), frequencies(TIGHT, True, True)
    assert 0.2 < truth.sum(axis=(0, 1, 3))[-1] < 0.8, "Articles must neither always nor never be alone."
    assert total_variation(full, truth, "e") < 0.02
    assert total_variation(sparse, full, "e") < 0.03
    assert total_variation(sparse, truth, "e") < 0.03
    assert total_variation(sparse, truth, "sz") < 0.03
