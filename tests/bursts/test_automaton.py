import numpy as np
import pytest

from chronicle.method.bursts import burst_gains, decode, forward
from tests.bursts.oracle import binomial_gain, cheapest_path


@pytest.mark.parametrize("cost", [0.3, 2.5, 6.0])
@pytest.mark.parametrize("days", [1, 2, 8])
def test_viterbi_finds_the_cheapest_of_all_paths(days, cost):
    gains = np.random.default_rng(days).normal(0, 4, (days, 60))
    states = decode(forward(gains, np.full(60, cost), cost), cost)
    assert states.T.tolist() == [cheapest_path(word, cost) for word in gains.T.tolist()]
    assert 0 < states.mean() < 1


@pytest.mark.parametrize(("count", "total", "rate"), [(0, 50, 0.01), (7, 50, 0.02), (9, 9, 0.1)])
def test_the_gain_is_the_ratio_of_two_binomial_likelihoods(count, total, rate):
    assert burst_gains(count, total, np.array(rate), 3) == pytest.approx(binomial_gain(count, total, rate, 3))


def test_a_word_in_nearly_every_article_has_a_finite_gain_that_grows_with_its_count():
    gains = burst_gains(np.array([[0], [50], [100]]), 100, np.array([0.5, 0.9, 1.0]), 3)
    assert np.isfinite(gains).all()
    assert (np.diff(gains, axis=0) > 0).all()
