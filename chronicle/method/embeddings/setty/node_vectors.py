"""Similar events and linking by Setty's network embeddings: skip-gram over walks on the event graph."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.arrays import packed, unpacked
from chronicle.core.periods import block_name
from chronicle.core.text.bags import unit_rows
from chronicle.method.embeddings.index import QUERY_WORDS, EventIndex, Floats, Hit
from chronicle.method.embeddings.setty import find_entities
from chronicle.method.embeddings.similar import timeliness
from chronicle.method.embeddings.words import unit

WALKS_PER_EVENT = 10
WALK_LENGTH = 40
P, Q = 1.0, 1.0
LONGEST_NAME = 6
MATCH = 0.5
"""Below this score, an article is about none of the events."""


class NodeKind(IntEnum):
    EVENT = 0
    CATEGORY = 1
    ENTITY = 2
    TIME = 3


@dataclass(frozen=True)
class EventGraph:
    names: list[str]
    """Events come first, in the order of `EventIndex.rows_of`. An entity's name is its lemmas."""
    kinds: NDArray[np.int8]
    types: NDArray[np.intp]
    """The category that most of a node's events have, or -1. Times have none."""
    edges: sparse.csr_array
    """From row to column: the events that have both, times the column's inverse frequency."""

    @property
    def sizes(self) -> NDArray[np.intp]:
        """How many events each node is joined to. An event is joined to none."""
        return np.asarray(np.diff(self.edges[:, np.flatnonzero(self.kinds == NodeKind.EVENT)].indptr))

    def steps(self) -> sparse.csr_array:
        """The edges that walks take: between an event and what it shares with others.

        Among entities a walk would seldom meet an event, and from an event's own it can only turn back.
        """
        pairs, is_event = self.edges.tocoo(), self.kinds == NodeKind.EVENT
        kept = is_event[pairs.col] | (is_event[pairs.row] & (self.sizes[pairs.col] > 1))
        steps = sparse.csr_array((pairs.data[kept], (pairs.row[kept], pairs.col[kept])), shape=pairs.shape)
        steps.sort_indices()
        return steps

    @classmethod
    def build(cls, index: EventIndex, model: str | None) -> Self:
        """Reports that list no entities have theirs recognised, by the spaCy `model` if there is one."""
        reports = index.reports
        unlisted = (text for text, names in zip(reports.texts, reports.entities, strict=True) if not names)
        recognised = find_entities(index, unlisted, model)
        nodes = {(NodeKind.EVENT, event): number for number, event in enumerate(index.rows_of)}
        pairs = set()
        for row, event in enumerate(reports.events):
            names = reports.entities[row].split("\t") if reports.entities[row] else next(recognised)
            parts = [
                (NodeKind.EVENT, event),
                (NodeKind.CATEGORY, reports.categories[row]),
                (NodeKind.TIME, block_name(date.fromordinal(reports.days[row]))),
                # "Wang Yi (politician)" is "Wang Yi" in an article.
                *(
                    (NodeKind.ENTITY, " ".join(index.lemmas_of(re.sub(r" \([^()]*\)$", "", name))))
                    for name in names
                ),
            ]
            pairs |= {(nodes[parts[0]], nodes.setdefault(part, len(nodes))) for part in parts if part[1]}
        events, members = np.array(sorted(pairs)).T
        incidence = sparse.csr_array((np.ones(len(pairs)), (events, members)))
        kinds = np.array([kind for kind, _ in nodes], np.int8)
        together = (incidence.T @ incidence).tocsr()
        return cls(
            [name for _, name in nodes], kinds, _types(together, kinds), _edges(together, len(index.rows_of))
        )


def _types(together: sparse.csr_array, kinds: NDArray[np.int8]) -> NDArray[np.intp]:
    votes = together[:, np.flatnonzero(kinds == NodeKind.CATEGORY)]
    if not votes.nnz:
        return np.full(len(kinds), -1)
    return np.where((votes.sum(axis=1) > 0) & (kinds != NodeKind.TIME), votes.argmax(axis=1), -1)


def _edges(together: sparse.csr_array, events: int) -> sparse.csr_array:
    rarity = np.log1p(events / together.diagonal())
    pairs = together.tocoo()
    kept = pairs.row != pairs.col
    rows, columns = pairs.row[kept], pairs.col[kept]
    edges = sparse.csr_array((pairs.data[kept] * rarity[columns], (rows, columns)), shape=pairs.shape)
    edges.sort_indices()
    return edges


@dataclass(frozen=True)
class NodeVectors:
    events: Floats
    """In the order of `EventIndex.rows_of`."""
    names: list[str]
    entities: Floats
    """One for each name."""

    @classmethod
    def train(cls, graph: EventGraph, is_event_centric: bool, seed: int) -> Self:
        from chronicle.method.embeddings.setty.walks import event_centric  # Loading numba takes a second.

        return cls.from_walks(graph, event_centric(graph) if is_event_centric else graph.steps(), seed)

    @classmethod
    def from_walks(cls, graph: EventGraph, steps: sparse.csr_array, seed: int) -> Self:
        from chronicle.method.embeddings.setty.skipgram import skipgram
        from chronicle.method.embeddings.setty.walks import walk

        random = np.random.default_rng(seed)
        events, entities = (np.flatnonzero(graph.kinds == kind) for kind in (NodeKind.EVENT, NodeKind.ENTITY))
        starts = random.permutation(np.repeat(events, WALKS_PER_EVENT)).astype(np.int32)
        walks = walk(steps, starts, WALK_LENGTH, P, Q, random)
        text = np.pad(walks, ((0, 0), (0, 1)), constant_values=-1).ravel()
        vectors = skipgram(text, len(graph.names), 1, 1, seed)
        # Such as the entities of one event, whose vector they take.
        unmet = entities[~vectors[entities].any(axis=1)]
        vectors[unmet] = unit_rows(graph.edges[unmet][:, events]) @ vectors[events]
        return cls(vectors[events], [graph.names[node] for node in entities], vectors[entities])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"events": self.events, "names": packed(self.names), "entities": self.entities}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["events"], unpacked(arrays["names"]), arrays["entities"])

    @cached_property
    def _entity_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def of_text(self, index: EventIndex, text: str) -> Floats:
        """The centroid of the graph's entities that the text names."""
        lemmas = index.lemmas_of(text)[:QUERY_WORDS]
        phrases = {
            " ".join(lemmas[at : at + n + 1]) for at in range(len(lemmas)) for n in range(LONGEST_NAME)
        }
        names = sorted(phrases & self._entity_rows.keys())
        # An entity may be a common word, such as "Protest", which says little.
        specificity = index.weights**2 * np.where(index.is_name, 1, 0.3)
        weights = np.array([specificity[index.columns_of(name.split())].sum() for name in names])
        return unit(weights @ self.entities[[self._entity_rows[name] for name in names]])

    def similar(self, index: EventIndex, event_or_text: str, top: int) -> list[Hit]:
        if event_or_text in index.rows_of:
            vector = self.events[np.searchsorted(index.first_rows, index.rows_of[event_or_text][0])]
        else:
            vector = self.of_text(index, event_or_text)
        return index.hits(index.first_rows, self.events @ vector, top, [event_or_text])

    def link(self, index: EventIndex, title: str, text: str, day: date | None, top: int) -> list[Hit]:
        cosines = self.events @ self.of_text(index, f"{title}\n{text}")
        return index.hits(index.first_rows, cosines * timeliness(index, day)[index.first_rows], top)
