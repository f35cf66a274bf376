"""TaHBM, the time-aware hierarchical Bayesian model of events (Ge et al. 2015, section 3.2).

fitting/README.md gives the joint distribution that the kernels sample.
"""

from chronicle.tahbm.assignments import NO_EVENT, Assignments, SharedCounts

__all__ = ["NO_EVENT", "Assignments", "SharedCounts"]
