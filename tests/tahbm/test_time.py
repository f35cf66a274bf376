"""An event's Gaussian: the mass that it gives a day, and the M step that fits it."""

import math
from statistics import fmean, pstdev

import numpy as np
import pytest
from scipy.special import log_ndtr

from chronicle.method.tahbm.gibbs import log_day_probability
from chronicle.method.tahbm.state import count_events, fit_gaussians
from tests.tahbm.arrays import corpus_of, latent_of, priors_of
from tests.tahbm.oracle import Model

DAY = 737_000
PRIORS = priors_of(Model(1, *[1.0] * 5, 1.0, (1.0,), 1.0, 1.0, 1.0, tau=0.75), max_sigma=3.0)


@pytest.mark.parametrize("sigma", [0.01, 0.05, 0.5, 1.0, 5.0, 60.0])
def test_a_day_gets_the_gaussians_mass_however_far_out_it_lies(sigma):
    mean = DAY + 0.3
    for day in [*range(DAY - 200, DAY + 200), DAY - 10_000, DAY + 10_000]:
        near, far = (day - mean, day + 1 - mean) if day > mean else (mean - day - 1, mean - day)
        outside, beyond = log_ndtr(-near / sigma), log_ndtr(-far / sigma)
        expected = outside + math.log1p(-math.exp(beyond - outside))
        tolerance = 1e-6 if near < 20 * sigma else 0.01
        assert log_day_probability(day, mean, sigma) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("sigma", [0.1, 1.0, 7.0])
def test_the_days_probabilities_add_up_to_one(sigma):
    assert sum(math.exp(log_day_probability(day, 0.8, sigma)) for day in range(-99, 99)) == pytest.approx(1)


def fitted(days, slots):
    corpus = corpus_of(days, [[0]] * len(days))
    latent = latent_of(corpus, slots)
    events = count_events(corpus, latent, 1)
    fit_gaussians(corpus, latent, events, PRIORS)
    return events


@pytest.mark.parametrize("seed", range(5))
def test_the_m_step_takes_the_mean_and_deviation_of_mid_days(seed):
    random = np.random.default_rng(seed)
    days, slots = DAY + np.sort(random.integers(0, 10, 40)), random.integers(0, 15, 40)
    events = fitted(days, slots)
    for slot in set(slots):
        own = days[slots == slot].tolist()
        assert events.means[slot] == pytest.approx(fmean(own) + 0.5, abs=1e-6)
        assert events.sigmas[slot] == pytest.approx(min(pstdev(own), 3.0) + 0.75)
        assert (events.first_days[slot], events.last_days[slot]) == (own[0], own[-1])


def test_sigma_is_tau_for_one_day_and_bounded_for_many():
    assert fitted([DAY, DAY, DAY, DAY + 20], [0, 0, 1, 1]).sigmas[:2].tolist() == [0.75, 3.75]
