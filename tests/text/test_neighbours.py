import numpy as np
import pytest

from chronicle.core.text.bags import bag, inverse_frequency, unit_rows
from chronicle.core.text.neighbours import Neighbourhood, neighbours


def test_neighbours_equal_a_comparison_of_all_pairs():
    random = np.random.default_rng(0)
    vectors = unit_rows(bag([random.choice(list("abcdefghij"), 4).tolist() for _ in range(60)])[0])
    days = np.sort(random.integers(0, 20, 60))
    cosines = (vectors @ vectors.T).toarray()
    expected = np.triu(cosines * (cosines >= 0.45) * (days - days[:, None] <= 3), 1)
    assert expected.any()
    assert neighbours(vectors, days, 3, 0.45).toarray() == pytest.approx(expected)


def test_in_a_crowd_few_are_compared_and_those_with_a_rare_word_are_among_them():
    texts = [["say", f"word{number % 7}", f"name{number // 2}"] for number in range(2000)]
    words = bag(texts)[0]
    vectors, days = (
        unit_rows(words, inverse_frequency(words.sum(axis=0), 2000)),
        np.random.default_rng(0).integers(0, 3, 2000),
    )
    found = Neighbourhood(vectors, days).near(vectors, days - 2, days + 2, 0.1, effort=30).tocoo()
    assert np.bincount(found.row).max() == 30
    assert found.data == pytest.approx((vectors @ vectors.T).toarray()[found.row, found.col])
    assert {(number, number ^ 1) for number in range(2000)} <= set(zip(found.row, found.col, strict=True))


def test_no_texts_have_no_neighbours():
    assert neighbours(bag([])[0], np.array([], int), 3, 0.5).shape == (0, 0)
