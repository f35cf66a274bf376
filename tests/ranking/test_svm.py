import numpy as np

from chronicle.method.ranking.paper import fit_pairwise

PRIOR = np.array([0.0, 1.0])


def fit(c, positives=50):
    """Only the first feature tells the two apart."""
    random = np.random.default_rng(0)
    high, low = random.normal([2, 0], 1, (positives, 2)), random.normal(0, 1, (500, 2))
    return fit_pairwise(high, low, c, PRIOR, random)


def test_enough_evidence_overrules_the_prior():
    useful, useless = fit(c=1)
    assert useful > 3 * abs(useless)


def test_little_evidence_leaves_the_prior_standing():
    np.testing.assert_allclose(fit(c=0.003, positives=2), PRIOR, atol=0.05)
    np.testing.assert_array_equal(fit(c=1, positives=0), PRIOR)
