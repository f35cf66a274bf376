"""Logistic regression on chances, with a level of its own for each group of rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from chronicle.core.arrays import Bags, Floats
from chronicle.method.fitted import Linear

LEVEL_SCALE = 10
"""So large that the levels all but escape the penalty."""


class Row(NamedTuple):
    features: dict[str, float]
    target: float
    group: str


def logistic(rows: Floats | Bags, targets: Floats, groups: Sequence, c: float) -> tuple[Floats, float]:
    """The weights, and the mean level. How much is good in each corpus is not to be learned."""
    groups = np.unique(groups, return_inverse=True)[1]
    levels = sparse.csr_array((np.full(len(groups), LEVEL_SCALE), (np.arange(len(groups)), groups)))
    both = sparse.hstack([sparse.csr_array(rows), levels], "csr")
    model = LogisticRegression(C=c, fit_intercept=False, solver="newton-cg").fit(
        sparse.vstack([both, both]), np.repeat([1, 0], len(targets)), np.append(targets, 1 - targets)
    )
    weights, own = np.split(model.coef_[0], [rows.shape[1]])
    return weights, float((levels @ own).mean())


def linear(rows: Sequence[Row], c: float) -> Linear:
    names, table, usual, spread = _table(rows)
    weights, intercept = logistic((table - usual) / spread, *_answers(rows), c)
    return _named(names, intercept, weights / spread, usual)


def _table(rows: Sequence[Row]) -> tuple[list[str], Floats, Floats, Floats]:
    """A feature that a row lacks is usual."""
    names = list(dict.fromkeys(name for row in rows for name in row.features))
    table = np.array([[row.features.get(name, np.nan) for name in names] for row in rows])
    usual = np.nanmean(table, axis=0)
    return names, np.where(np.isnan(table), usual, table), usual, np.nanstd(table, axis=0) + 1e-6


def _answers(rows: Sequence[Row]) -> tuple[Floats, list[str]]:
    return np.array([row.target for row in rows], float), [row.group for row in rows]


def _named(names: Sequence[str], intercept: float, weights: Floats, usual: Floats) -> Linear:
    named = (dict(zip(names, values.round(3).tolist(), strict=True)) for values in (weights, usual))
    return Linear(round(intercept, 3), *named)
