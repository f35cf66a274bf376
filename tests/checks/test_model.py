from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np

from chronicle.core.records import Period
from chronicle.method.tahbm import SharedCounts
from chronicle.pipeline.checks.suites import label_checks, model_checks
from tests.checks.suites import SETTINGS, failures
from tests.tahbm.news import articles_of

DAY = date(2021, 3, 1)
ADD_UP = "error", "the model's counts to add up"


def sampled(size=100, largest=80):
    articles = articles_of([DAY.toordinal()] * size, [["a", "b"]] * size)
    return replace(articles, events=np.maximum(np.arange(size), largest - 1))


def check(articles, stored=None, counts=None):
    size, counts = len(articles), counts or SharedCounts.of(articles, 2)
    return failures(
        model_checks(Period(DAY, DAY), articles, stored or {DAY: size}, counts, (size, 2 * size), SETTINGS)
    )


def test_a_sound_model_passes():
    assert check(sampled()) == {}


def test_counts_must_add_up():
    counts = SharedCounts.of(sampled(), 2)
    counts.cell_counts[0] += 1
    found = "201 topic words in the shared counts and 200 in the blocks"
    assert check(sampled(), counts=counts) == {"counts": (*ADD_UP, found)}
    counts.cell_counts[:2] = counts.cell_counts[:2].sum(), -1
    assert check(sampled(), counts=counts) == {"counts": (*ADD_UP, "1 negative counts")}


def test_the_model_must_hold_every_article():
    assert check(sampled(), stored={DAY: 101}) == {
        "articles-held": ("error", "the model to hold each day's articles", "100 of 101 on 2021-03-01")
    }


def test_no_event_may_swallow_the_window_unless_that_is_small():
    expected = "no event to hold over 80% of the articles"
    assert check(sampled(largest=81)) == {
        "largest-event": ("error", expected, "81 of 100 in one event in 2021-03")
    }
    assert check(sampled(size=10, largest=10)) == {}


def test_too_few_labels_of_a_class_are_a_warning():
    def labels(positives, negatives):
        return failures(
            label_checks(SimpleNamespace(positives=range(positives), negatives=negatives), SETTINGS)
        )

    assert labels(3, 3) == {}
    assert labels(2, 0) == {
        "label-counts": ("warning", "at least 3 articles of each class", "2 positive; 0 negative")
    }
