"""Made-up articles for the sampler."""

import numpy as np

from chronicle.method.tahbm import Assignments, SharedCounts
from chronicle.method.tahbm.sampler import Sampler

DAY = 737_000


def articles_of(days, texts, first_key=0):
    """An article's key is its place in the lists, counted from `first_key`."""
    keys = range(first_key, first_key + len(days))
    return Assignments.join([Assignments.unsampled(keys, [-key for key in keys], days, texts)])


def jumble(random, size=150, days=45, first_key=0):
    """Few words, often repeated, so that articles keep changing events. Some articles have none."""
    texts = [[f"w{word}" for word in random.zipf(1.4, random.integers(0, 9)) % 40] for _ in range(size)]
    return articles_of(DAY + random.integers(0, days, size), texts, first_key)


def sampler_of(articles, settings, seed=0, free=None, unlabelled=None, elsewhere=None):
    return Sampler(
        articles,
        np.ones(len(articles), bool) if free is None else free,
        np.zeros(len(articles), bool) if unlabelled is None else unlabelled,
        SharedCounts.of(
            Assignments.join([articles, elsewhere] if elsewhere else [articles]), settings.topics
        ),
        settings,
        np.random.default_rng(seed),
    )


def plain(record):
    return {name: values.tolist() for name, values in vars(record).items()}
