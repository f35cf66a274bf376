"""Whatever the sampler does, its counts equal a recount and what is held fixed stays fixed."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from chronicle.core.method_settings import ModelSettings
from chronicle.method.tahbm import NO_EVENT, Assignments
from chronicle.method.tahbm.gibbs import scratch_for, sweep
from chronicle.method.tahbm.sampler import LEAST_LIKENESS, NEIGHBOURS
from chronicle.method.tahbm.state import count_events, count_uses, fit_gaussians, uses_of
from tests.tahbm.arrays import groups
from tests.tahbm.news import DAY, jumble, plain, sampler_of

SETTINGS = ModelSettings(
    topics=4, alpha=0.5, beta_topic=0.3, beta_event=0.1, vocabulary=40, weigh_words=True, gamma_relevance=1,
    gamma_switch=0.5, epsilon=0.3, events_per_day=0.3, tau=2, max_sigma=2, max_span_days=5,
    start_similarity=0.3, sweeps=3, optimise=True,
)  # fmt: skip
pytestmark = pytest.mark.parametrize("seed", range(8))


def cells(counts):
    return {place: count for place, count in np.ndenumerate(counts) if count}


def uses(sampler, switch, labels):
    """How often each word has that switch, by its article's label."""
    owners = np.repeat(labels, sampler.articles.lengths)
    chosen = sampler.latent.is_event_word == switch
    return Counter(zip(sampler.corpus.words[chosen].tolist(), owners[chosen].tolist(), strict=True))


def assert_counts_are_right(sampler, elsewhere=None):
    latent, topics = sampler.latent, sampler.topics
    pairs, words = Counter(zip(latent.relevant, latent.topics, strict=True)), uses(sampler, 0, latent.topics)
    totals = Counter((topic,) for _, topic in words.elements())
    if elsewhere:
        number = dict(zip(sampler.articles.words, sampler.corpus.words, strict=True))
        pairs.update(zip(elsewhere.relevant, elsewhere.topics, strict=True))
        owners = np.repeat(elsewhere.topics, elsewhere.lengths)
        far = [
            (w, z) for w, z, x in zip(elsewhere.words, owners, elsewhere.is_event_word, strict=True) if not x
        ]
        words.update((number[word], topic) for word, topic in far if word in number)
        totals.update((topic,) for _, topic in far)
    assert cells(topics.relevance_counts) == pairs
    assert cells(topics.word_counts) == words
    assert cells(topics.word_totals) == totals
    assert 0 <= latent.events.min() <= latent.events.max() < len(latent.events)
    for event in set(latent.events):
        days = sampler.corpus.days[latent.events == event]
        assert days[-1] - days[0] <= SETTINGS.max_span_days


def assert_every_step_keeps_the_counts(sampler, elsewhere=None):
    sampler.start()
    assert_counts_are_right(sampler, elsewhere)
    started = groups(sampler.latent.events)
    for step in [sampler.sweep, sampler.move_topics, sampler.merge_and_split] * 2:
        step()
        assert_counts_are_right(sampler, elsewhere)
    sampler.sweep(greedy=True)
    assert_counts_are_right(sampler, elsewhere)
    assert groups(sampler.latent.events) != started


def warm(seed):
    """Sampled articles with late ones among them, and which of them all are free."""
    random = np.random.default_rng(seed)
    old, _ = sampler_of(jumble(random), SETTINGS, seed, unlabelled=np.ones(150, bool)).run()
    late = jumble(random, size=30, days=6, first_key=1000)
    articles = Assignments.join([old, replace(late, days=late.days + 20)])
    return articles, (articles.days >= DAY + 18) & (articles.days <= DAY + 27)


def test_counts_equal_a_recount_after_every_step_of_a_first_fit(seed):
    random = np.random.default_rng(seed)
    assert_every_step_keeps_the_counts(
        sampler_of(jumble(random), SETTINGS, seed, unlabelled=random.random(150) < 0.5)
    )


def test_counts_equal_a_recount_after_every_step_of_a_warm_start(seed):
    articles, free = warm(seed)
    window = articles.days >= DAY + 6
    elsewhere = articles.take(~window)
    sampler = sampler_of(articles.take(window), SETTINGS, seed, free[window], free[window], elsewhere)
    assert_every_step_keeps_the_counts(sampler, elsewhere)


def test_the_events_counts_that_a_sweep_keeps_up_equal_a_recount(seed):
    sampler = sampler_of(jumble(np.random.default_rng(seed)), SETTINGS, seed)
    sampler.start()
    corpus, latent = sampler.corpus, sampler.latent
    for _ in range(4):
        events, table = count_events(corpus, latent, SETTINGS.topics), count_uses(corpus, latent)
        fit_gaussians(corpus, latent, events, sampler.priors)
        state = corpus, latent, sampler.topics, events, table, sampler.priors
        scratch = scratch_for(corpus, SETTINGS.topics, sampler.nearest.shape[1])
        sweep(np.arange(150), np.zeros(150, bool), *state, sampler.nearest, False, scratch, sampler.random)

        expected = uses(sampler, 1, latent.events)
        assert {(word, event): uses_of(table, event, word) for word, event in expected} == expected
        assert np.count_nonzero(table.counts) == len(expected)
        assert cells(events.sizes) == Counter((event,) for event in latent.events)
        assert cells(events.topic_counts) == Counter(zip(latent.events, latent.topics, strict=True))
        assert cells(events.word_totals) == Counter((event,) for _, event in expected.elements())
        assert sorted(events.vacant[: events.vacant[-1]]) == np.flatnonzero(events.sizes == 0).tolist()


def test_an_articles_neighbours_are_the_likest_within_a_span(seed):
    sampler = sampler_of(jumble(np.random.default_rng(seed)), SETTINGS, seed)
    gaps = (sampler.corpus.days - sampler.corpus.days[:, None]) / SETTINGS.max_span_days
    fits = (sampler.vectors @ sampler.vectors.T).toarray() / (1 + 2 * gaps**2) * (abs(gaps) <= 1)
    np.fill_diagonal(fits, 0)
    fits[fits <= LEAST_LIKENESS] = 0

    assert sampler.nearest[:, 0].tolist() == list(range(150))
    found = np.take_along_axis(fits, sampler.nearest[:, 1:], axis=1)
    assert found == pytest.approx(-np.sort(-fits)[:, :NEIGHBOURS], abs=1e-6)


def test_a_sweep_changes_nothing_in_articles_that_are_not_free(seed):
    articles, free = warm(seed)
    sampler = sampler_of(articles, SETTINGS, seed, free, np.ones(len(articles), bool))
    sampler.start()
    before = replace(articles, **sampler.latent._asdict()).take(~free)
    sampler.sweep()
    after = replace(articles, **sampler.latent._asdict()).take(~free)
    assert groups(after.events) == groups(before.events)
    assert plain(replace(after, events=before.events)) == plain(before)


@pytest.mark.parametrize("optimise", [False, True])
def test_articles_that_are_not_free_change_only_with_their_whole_event(seed, optimise):
    articles, free = warm(seed)
    settings, given = SETTINGS.model_copy(update={"optimise": optimise}), plain(articles)
    found, _ = sampler_of(articles, settings, seed, free, np.ones(len(articles), bool)).run()
    assert plain(articles) == given
    assert NO_EVENT not in found.events
    before, after = articles.take(~free), found.take(~free)
    assert plain(replace(after, topics=before.topics, events=before.events)) == plain(before)
    # A merge can reach an event that reaches the free days, and nothing reaches further.
    far = (before.days < DAY + 18 - 10) | (before.days > DAY + 27 + 10)
    assert groups(after.events[far]) == groups(before.events[far])
    assert after.topics[far].tolist() == before.topics[far].tolist()
    if not optimise:
        assert groups(after.events) == groups(before.events)
        for event in set(before.events[after.topics != before.topics]):
            own = before.events == event
            assert len(set(before.topics[own])) == len(set(after.topics[own])) == 1


def test_only_unlabelled_articles_change_their_relevance(seed):
    random = np.random.default_rng(seed)
    articles = replace(jumble(random), relevant=random.integers(0, 2, 150).astype(np.int8))
    unlabelled = random.random(150) < 0.5
    changed = (
        sampler_of(articles, SETTINGS, seed, unlabelled=unlabelled).run()[0].relevant != articles.relevant
    )
    assert changed[unlabelled].any()
    assert not changed[~unlabelled].any()
