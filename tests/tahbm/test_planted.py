"""The sampler finds events that were planted among other news."""

from collections import Counter

import numpy as np
import pytest

from chronicle.core.method_settings import ModelSettings
from chronicle.method.tahbm import Assignments
from tests.tahbm.news import DAY, articles_of, plain, sampler_of

PLANTED = {
    "quake in the north": ("quake", 20),
    "quake in the south": ("quake", 23),
    "flood": ("flood", 21),
    "election": ("vote", 8),
    "final": ("match", 22),
    "strike": ("labour", 35),
    "final, played again": ("match", 55),
}
REPORTS = 12
# The priors' masses suit this small corpus, which has few subjects and few words.
SETTINGS = ModelSettings(
    topics=10, alpha=0.05, beta_topic=0.05, beta_event=0.002, vocabulary=2000, weigh_words=True,
    gamma_switch=0.5, epsilon=0.01, events_per_day=5000, tau=1, max_sigma=4, max_span_days=14,
    start_similarity=0.3, sweeps=6, optimise=True,
)  # fmt: skip
SUBJECTS = ["quake", "flood", "vote", "match", "labour", "market", "court", "film"]


def planted_news(seed):
    """Reports draw on common words, their subject's words and their event's own names."""
    random = np.random.default_rng(seed)

    def some(prefix, among, count):
        return [f"{prefix} {word}" for word in random.choice(among, count, replace=False)]

    def report(subject, names):
        return some("common", 300, 6) + some(subject, 25, 7) + some(names, 8, 6)

    rows = [
        (name, start + min(random.geometric(0.5) - 1, 3), report(subject, name.split(",")[0]))
        for name, (subject, start) in PLANTED.items()
        for _ in range(REPORTS)
    ]
    rows += [(None, random.integers(60), report(random.choice(SUBJECTS), f"noise {i}")) for i in range(900)]
    names, days, texts = zip(*rows, strict=True)
    return articles_of(DAY + np.array(days), texts), names


def assert_recovered(found, names):
    for name in PLANTED:
        own = np.array([names[key] == name for key in found.keys])
        event, together = Counter(found.events[own].tolist()).most_common(1)[0]
        strangers = [names[key] for key in found.keys[(found.events == event) & ~own]]
        assert together >= 0.75 * REPORTS, name
        assert strangers in ([], [None], [None, None]), name


@pytest.mark.parametrize("seed", range(3))
def test_planted_events_are_recovered_with_two_quakes_in_one_week_among_them(seed):
    articles, names = planted_news(seed)
    assert_recovered(sampler_of(articles, SETTINGS, seed).run()[0], names)


def test_planted_events_are_recovered_when_their_days_come_one_by_one():
    articles, names = planted_news(3)
    found, last = Assignments.join([]), 0
    for day in DAY + np.array([19, 20, 21, 22, 23, 24, 25, 26, 60]):
        found = Assignments.join([found, articles.take((last < articles.days) & (articles.days <= day))])
        found, last = sampler_of(found, SETTINGS, day, free=found.days > last - 3).run()[0], day
    assert_recovered(found, names)


def test_sampling_raises_the_likelihood_of_the_start():
    _, trace = sampler_of(planted_news(0)[0], SETTINGS).run()
    assert trace[-1] > trace[0]


def test_the_same_seed_repeats_and_another_does_not():
    articles, _ = planted_news(0)
    first, again, other = (plain(sampler_of(articles, SETTINGS, seed).run()[0]) for seed in (1, 1, 2))
    assert first == again
    assert first != other
