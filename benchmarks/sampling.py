"""The sampler on articles in memory, without a workspace."""

from unittest.mock import DEFAULT, patch

import numpy as np

from chronicle.core.text.tokens import Lemmatizer, split_lead
from chronicle.method.tahbm import Assignments, SharedCounts
from chronicle.method.tahbm.sampler import Sampler


def words_of(articles, settings):
    lemmas_of = Lemmatizer(settings.text)
    return [lemmas_of(" ".join(split_lead(article)))[: settings.model.max_words] for article in articles]


def fresh_sampler(articles, words, settings):
    """`articles` are in date order, and their keys are their positions."""
    keys, free = list(range(len(articles))), np.ones(len(articles), bool)
    start = Assignments.unsampled(keys, keys, [each.date.toordinal() for each in articles], words)
    counts = SharedCounts.of(start, settings.model.topics)
    return Sampler(start, free, ~free, counts, settings.model, np.random.default_rng(settings.seed))


def without_sampling():
    """Within this context, and this process, the events stay as TF-IDF starts them."""
    return patch.multiple(Sampler, sweep=DEFAULT, move_topics=DEFAULT, merge_and_split=DEFAULT)
