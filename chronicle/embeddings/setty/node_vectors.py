"""Similar events and linking by Setty's network embeddings: skip-gram over walks on the event graph."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from chronicle.embeddings.index import QUERY_STEMS, EventIndex, Floats, Hit, unit
from chronicle.embeddings.linking import timeliness
from chronicle.embeddings.packing import Packable
from chronicle.embeddings.setty.graph import EventGraph, Kind

WALKS_PER_EVENT = 10
WALK_LENGTH = 40
P, Q = 1.0, 1.0
LONGEST_NAME = 6
MATCH = 0.5
"""Below this score, an article is about none of the events."""


@dataclass(frozen=True)
class NodeVectors(Packable):
    events: Floats
    """In the order of `EventIndex.rows_of`."""
    names: list[str]
    entities: Floats
    """One for each name."""

    @classmethod
    def train(cls, graph: EventGraph, is_event_centric: bool, seed: int) -> Self:
        from chronicle.embeddings.setty.walks import event_centric  # Loading numba takes a second.

        return cls.from_walks(graph, event_centric(graph) if is_event_centric else graph.steps(), seed)

    @classmethod
    def from_walks(cls, graph: EventGraph, steps: sparse.csr_array, seed: int) -> Self:
        from chronicle.embeddings.setty.skipgram import skipgram
        from chronicle.embeddings.setty.walks import walk
        from chronicle.text.bags import unit_rows

        random = np.random.default_rng(seed)
        events, entities = (np.flatnonzero(graph.kinds == kind) for kind in (Kind.EVENT, Kind.ENTITY))
        starts = random.permutation(np.repeat(events, WALKS_PER_EVENT)).astype(np.int32)
        walks = walk(steps, starts, WALK_LENGTH, P, Q, random)
        text = np.pad(walks, ((0, 0), (0, 1)), constant_values=-1).ravel()
        vectors = skipgram(text, len(graph.names), 1, 1, seed)
        unmet = entities[
            ~vectors[entities].any(axis=1)
        ]  # Such as those of one event, whose vector they take.
        vectors[unmet] = unit_rows(graph.edges[unmet][:, events]) @ vectors[events]
        return cls(vectors[events], [graph.names[node] for node in entities], vectors[entities])

    @cached_property
    def _entity_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def of_text(self, index: EventIndex, text: str) -> Floats:
        """The centroid of the graph's entities that the text names."""
        stems = index.stemmer(text)[:QUERY_STEMS]
        phrases = {" ".join(stems[at : at + n + 1]) for at in range(len(stems)) for n in range(LONGEST_NAME)}
        names = sorted(phrases & self._entity_rows.keys())
        # An entity may be a common word, such as "Protest", which says little.
        specificity = index.weights**2 * np.where(index.is_name, 1, 0.3)
        weights = np.array(
            [
                sum(specificity[index.columns[stem]] for stem in name.split() if stem in index.columns)
                for name in names
            ]
        )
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
