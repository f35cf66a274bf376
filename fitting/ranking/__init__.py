"""Fit the weights by which the ranker reads the judge's answers and the coverage."""
