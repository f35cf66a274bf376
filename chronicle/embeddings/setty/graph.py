"""The event graph: events, categories, entities and months, joined where they occur together."""

import re
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.blocks import block_name
from chronicle.embeddings.index import EventIndex
from chronicle.embeddings.setty.entities import find_entities


class Kind(IntEnum):
    EVENT = 0
    CATEGORY = 1
    ENTITY = 2
    TIME = 3


@dataclass(frozen=True)
class EventGraph:
    names: list[str]
    """Events come first, in the order of `EventIndex.rows_of`. An entity's name is its stems."""
    kinds: NDArray[np.int8]
    types: NDArray[np.intp]
    """The category that most of a node's events have, or -1. Times have none."""
    edges: sparse.csr_array
    """From row to column: the events that have both, times the column's inverse frequency."""

    @property
    def sizes(self) -> NDArray[np.intp]:
        """How many events each node is joined to. An event is joined to none."""
        return np.asarray(np.diff(self.edges[:, np.flatnonzero(self.kinds == Kind.EVENT)].indptr))

    def steps(self) -> sparse.csr_array:
        """The edges that walks take: between an event and what it shares with others.

        Among entities a walk would seldom meet an event, and from an event's own it can only turn back.
        """
        pairs, is_event = self.edges.tocoo(), self.kinds == Kind.EVENT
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
        nodes = {(Kind.EVENT, event): number for number, event in enumerate(index.rows_of)}
        pairs = set()
        for row, event in enumerate(reports.events):
            names = reports.entities[row].split("\t") if reports.entities[row] else next(recognised)
            parts = [
                (Kind.EVENT, event),
                (Kind.CATEGORY, reports.categories[row]),
                (Kind.TIME, block_name(date.fromordinal(reports.days[row]))),
                # "Wang Yi (politician)" is "Wang Yi" in an article.
                *(
                    (Kind.ENTITY, " ".join(index.stemmer(re.sub(r" \([^()]*\)$", "", name))))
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
    votes = together[:, np.flatnonzero(kinds == Kind.CATEGORY)]
    if not votes.nnz:
        return np.full(len(kinds), -1)
    return np.where((votes.sum(axis=1) > 0) & (kinds != Kind.TIME), votes.argmax(axis=1), -1)


def _edges(together: sparse.csr_array, events: int) -> sparse.csr_array:
    rarity = np.log1p(events / together.diagonal())
    pairs = together.tocoo()
    kept = pairs.row != pairs.col
    rows, columns = pairs.row[kept], pairs.col[kept]
    edges = sparse.csr_array((pairs.data[kept] * rarity[columns], (rows, columns)), shape=pairs.shape)
    edges.sort_indices()
    return edges
