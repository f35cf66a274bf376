"""The shapes that the models pass around, and lists of words as arrays."""

import json
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Table = NDArray[np.void]
"""Rows with named fields."""
Bags: TypeAlias = sparse.csr_array
"""Texts by words."""


def packed(texts: Iterable[str]) -> NDArray[np.uint8]:
    """An array of strings would pad each to the longest."""
    return np.frombuffer(json.dumps(list(texts), ensure_ascii=False).encode(), np.uint8)


def unpacked(array: NDArray[np.uint8]) -> list[str]:
    return list(json.loads(array.tobytes()))


def positions(values: NDArray[np.integer], among: NDArray[np.integer]) -> Indices:
    """Where each value stands in `among`, or -1."""
    if not len(among):
        return np.full(len(values), -1)
    order = np.argsort(among, kind="stable")
    found = order[np.minimum(np.searchsorted(among, values, sorter=order), len(among) - 1)]
    return np.where(among[found] == values, found, -1)


def earlier_alike(values: NDArray[np.integer]) -> Indices:
    """For each value, how many of those before it are equal to it."""
    order, counts = np.argsort(values, kind="stable"), np.zeros(len(values), np.intp)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts
