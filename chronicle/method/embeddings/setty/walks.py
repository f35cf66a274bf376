"""Biased random walks. The chance of a step from v to x, having come from t, goes as weight × α × β.

α is node2vec's: 1/p back to t, 1 to a neighbour of t, and 1/q further away. β is the event-centric
bias. It depends on the edge alone, so it is folded into the weights, and α is applied by rejection.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.compiling import kernel
from chronicle.method.embeddings.setty.node_vectors import EventGraph, NodeKind

Nodes = NDArray[np.int32]
Floats = NDArray[np.float64]


def event_centric(graph: EventGraph) -> sparse.csr_array:
    """The steps' weights times β: the overlap into an event of another type than v's, and otherwise 1.

    The talk takes the overlap into entities and times too. fitting/README.md has why that is left out.
    """
    steps = graph.steps().tocoo()
    own, other = graph.types[steps.row], graph.types[steps.col]
    strays = (graph.kinds[steps.col] == NodeKind.EVENT) & (own >= 0) & (own != other)
    steps.data[strays] *= overlaps(graph, steps.row[strays], steps.col[strays])
    return steps.tocsr()


def overlaps(graph: EventGraph, sources: NDArray[np.integer], targets: NDArray[np.integer]) -> Floats:
    """For each pair of nodes, the Jaccard index of their neighbours."""
    edges = graph.edges
    return _overlaps(
        edges.indptr.astype(np.int64), edges.indices.astype(np.int32), np.column_stack([sources, targets])
    )


def walk(edges: sparse.csr_array, starts: Nodes, length: int, p: float, q: float, random: Generator) -> Nodes:
    """A row of nodes for each start. A walk that finds no way on is filled up with -1."""
    offsets, targets = edges.indptr.astype(np.int64), edges.indices.astype(np.int32)
    return _walk(
        offsets, targets, edges.data.astype(float), starts.astype(np.int32), length, 1 / p, 1 / q, random
    )


@kernel
def _joined(offsets: NDArray[np.int64], targets: Nodes, one: int, other: int) -> bool:
    low, high = offsets[one], offsets[one + 1]
    while low < high:
        middle = (low + high) // 2
        if targets[middle] < other:
            low = middle + 1
        else:
            high = middle
    return bool(low < offsets[one + 1] and targets[low] == other)


@kernel
def _overlaps(offsets: NDArray[np.int64], targets: Nodes, pairs: NDArray[np.integer]) -> Floats:
    found = np.empty(len(pairs))
    for pair in range(len(pairs)):
        small, large = int(pairs[pair, 0]), int(pairs[pair, 1])
        if offsets[small + 1] - offsets[small] > offsets[large + 1] - offsets[large]:
            small, large = large, small
        shared = 0
        for at in range(offsets[small], offsets[small + 1]):
            shared += _joined(offsets, targets, large, int(targets[at]))
        degrees = offsets[small + 1] - offsets[small] + offsets[large + 1] - offsets[large]
        found[pair] = shared / (degrees - shared)
    return found


@kernel
def _walk(
    offsets: NDArray[np.int64],
    targets: Nodes,
    cumulative: Floats,
    starts: Nodes,
    length: int,
    back: float,
    away: float,
    random: Generator,
) -> Nodes:
    """`cumulative` holds the weights, and is summed in place."""
    for node in range(len(offsets) - 1):
        for edge in range(offsets[node] + 1, offsets[node + 1]):
            cumulative[edge] += cumulative[edge - 1]
    walks = np.full((len(starts), length), -1, np.int32)
    ceiling = max(back, 1.0, away)
    for number in range(len(starts)):
        previous, current = -1, int(starts[number])
        walks[number, 0] = current
        for step in range(1, length):
            first, last = offsets[current], offsets[current + 1] - 1
            if last < first or cumulative[last] == 0:
                break
            while True:
                low, high, drawn = first, last, random.random() * cumulative[last]
                while low < high:
                    middle = (low + high) // 2
                    if cumulative[middle] <= drawn:
                        low = middle + 1
                    else:
                        high = middle
                target = int(targets[low])
                if previous < 0:
                    break
                if target == previous:
                    alpha = back
                else:
                    alpha = 1.0 if away == 1 or _joined(offsets, targets, previous, target) else away
                if alpha == ceiling or random.random() * ceiling < alpha:
                    break
            previous, current = current, target
            walks[number, step] = current
    return walks
