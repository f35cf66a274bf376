from collections import Counter, defaultdict
from datetime import date
from math import log

import numpy as np
import pytest
from scipy import sparse, stats

from chronicle.method.embeddings.index import EventText
from chronicle.method.embeddings.setty.node_vectors import EventGraph, NodeKind, NodeVectors
from chronicle.method.embeddings.setty.walks import event_centric, walk
from tests.embeddings import history

EVENTS = {
    "e1": ("war", "2020-01", ("arvon", "brisk")),
    "e2": ("war", "2020-02", ("arvon",)),
    "e3": ("sport", "2020-02", ("arvon", "corlu")),
    "e4": ("war", "2020-02", ("brisk",)),
}
TYPES = {event: kind for event, (kind, *_) in EVENTS.items()}
TYPES |= {"war": "war", "sport": "sport", "arvon": "war", "brisk": "war", "corlu": "sport"}
GROUPS = [{event, kind, month, *names} for event, (kind, month, names) in EVENTS.items()]


def small_graph():
    reports = [
        EventText(
            event, date.fromisoformat(f"{month}-01"), "News", kind, tuple(f"{name} (town)" for name in names)
        )
        for event, (kind, month, names) in EVENTS.items()
    ]
    return EventGraph.build(history.index_of(reports), None)


def neighbours(node):
    return set().union(*(group for group in GROUPS if node in group)) - {node}


def steps_from(node):
    """An entity, a month or a category of one event is a dead end."""
    shared = {x for x in neighbours(node) if sum(x in group for group in GROUPS) > 1}
    return shared if node in EVENTS else neighbours(node) & EVENTS.keys()


def chances(t, v, p, q, is_event_centric):
    """The formulas, from the events themselves."""
    found = {}
    for x in sorted(steps_from(v)):
        weight = sum({v, x} <= group for group in GROUPS) * log(1 + 4 / sum(x in group for group in GROUPS))
        alpha = 1 / p if x == t else 1 if x in steps_from(t) else 1 / q
        overlap = len(neighbours(v) & neighbours(x)) / len(neighbours(v) | neighbours(x))
        beta = overlap if x in EVENTS and TYPES[x] != TYPES.get(v, TYPES[x]) else 1
        found[x] = weight * alpha * (beta if is_event_centric else 1)
    return {x: value / sum(found.values()) for x, value in found.items()}


def fit_of(steps, p, q, is_event_centric):
    """The p-value of the counted steps under the formulas."""
    statistic = freedom = 0
    for (t, v), counts in steps.items():
        expected = chances(t, v, p, q, is_event_centric)
        assert counts.keys() <= expected.keys()
        statistic += sum(
            (counts[x] - share * counts.total()) ** 2 / (share * counts.total())
            for x, share in expected.items()
        )
        freedom += len(expected) - 1
    return stats.chi2.sf(statistic, freedom)


@pytest.mark.parametrize(("p", "q", "is_event_centric"), [(1, 1, True), (0.5, 3, True), (4, 0.5, False)])
def test_steps_are_as_frequent_as_the_formulas_say(p, q, is_event_centric):
    graph = small_graph()
    edges = event_centric(graph) if is_event_centric else graph.steps()
    walks = walk(edges, np.arange(len(graph.names)), 10_000, p, q, np.random.default_rng(0))
    steps = defaultdict(Counter)
    for names in np.array(graph.names)[walks].tolist():
        for t, v, x in zip(names, names[1:], names[2:], strict=False):
            steps[t, v][x] += 1
    assert fit_of(steps, p, q, is_event_centric) > 0.001
    for wrong in [
        (1.3 * p, q, is_event_centric),
        (p, 1.3 * q, is_event_centric),
        (p, q, not is_event_centric),
    ]:
        assert fit_of(steps, *wrong) < 1e-6


def test_a_walk_ends_where_no_step_has_weight():
    edges = sparse.csr_array(([1.0, 0.0], [1, 0], [0, 1, 2, 2]), shape=(3, 3))
    walks = walk(edges, np.array([0, 2]), 3, 1, 1, np.random.default_rng(0))
    assert walks.tolist() == [[0, 1, -1], [2, -1, -1]]


def test_events_that_list_no_entities_have_them_recognised():
    graph = EventGraph.build(history.index(), None)
    linked = graph.edges[[graph.names.index("dam-1")]].indices
    assert {(graph.names[n], graph.kinds[n]) for n in linked} == {
        ("hollin", NodeKind.ENTITY),
        ("2017-05", NodeKind.TIME),
    }


@pytest.mark.parametrize("is_event_centric", [True, False])
def test_node_vectors_find_events_of_the_same_place_and_repeat_with_the_seed(is_event_centric):
    index = history.index()
    graph = EventGraph.build(index, None)
    vectors = NodeVectors.train(graph, is_event_centric, 0)
    found = history.ids(vectors.similar(index, "vote-Faro-0", 5))
    assert len(found) == 5 and all("Faro" in each and each != "vote-Faro-0" for each in found)
    assert "Corlu" in history.ids(vectors.link(index, "News from Corlu", "", None, 1))[0]
    assert vectors.link(index, "xyzzy", "", None, 1) == []
    np.testing.assert_array_equal(vectors.events, NodeVectors.train(graph, is_event_centric, 0).events)
