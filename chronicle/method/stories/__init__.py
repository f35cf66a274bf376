"""From events to stories: the records that every chronicle is ranked from.

They belong to the workspace, and hold nothing of any chronicle.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.arrays import Bags, Flags, Indices, Table, packed, unpacked
from chronicle.core.records import Period
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.tokens import language_of
from chronicle.method.reader import SKIM_AXES

RUN_UP_DAYS, AFTERMATH_DAYS = 3, 45
"""How far a story reaches before and after its lead."""
ATTENTION = (
    "same day",
    "next day",
    "next days",
    "days before",
    "weeks before",
    "burst",
    "onset",
    "name onset",
)
STORY = np.dtype(
    [
        ("id", "i8"),
        # The key of its most prominent article. The fields below are that article's.
        ("lead", "i8"),
        ("event", "i8"),
        ("day", "i4"),
        ("prominence", "f4"),
        # From the reader's skim, or zeros without one.
        ("direct", "f4"),
        ("matters", "f4"),
        ("kind", "i1", SKIM_AXES),
        ("attention", "f4", len(ATTENTION)),
    ]
)
MEMBER = np.dtype(
    [
        ("story", "i4"),
        ("key", "i8"),
        # Its own key, unless it is a copy of another article.
        ("original", "i8"),
        ("day", "i4"),
        ("source", "i4"),
        # From the event model.
        ("event", "i8"),
        ("topic", "i4"),
        ("relevant", "i1"),
        # Its similarity to the story's lead.
        ("closeness", "f4"),
        ("prominence", "f4"),
    ]
)
_BAGS = ("words", "lead_words")


@dataclass(frozen=True)
class Stories:
    table: Table
    """A row for each story."""
    members: Table
    """A row for each article. `story` is a row of `table`, and `source` a place in `sources`."""
    words: Bags
    """Those of each story's lead and of the other reports of that moment, weighted by their similarity."""
    lead_words: Bags
    lemmas: Sequence[str]
    """The columns of both."""
    sources: Sequence[str]

    def __len__(self) -> int:
        return len(self.table)

    @classmethod
    def empty(cls) -> Self:
        nothing = sparse.csr_array((0, 0), dtype=np.float32)
        return cls(np.zeros(0, STORY), np.zeros(0, MEMBER), nothing, nothing, [], [])

    @classmethod
    def join(cls, parts: Sequence["Stories"]) -> "Stories":
        parts = parts or [cls.empty()]
        lemmas, columns = _united([part.lemmas for part in parts])
        sources, places = _united([part.sources for part in parts])
        members, first = [part.members.copy() for part in parts], 0
        for own, part, place in zip(members, parts, places, strict=True):
            own["story"] += first
            own["source"] = place[own["source"]]
            first += len(part)
        words, lead_words = (
            sparse.vstack(
                [_moved(getattr(p, name), to, len(lemmas)) for p, to in zip(parts, columns, strict=True)],
                "csr",
            )
            for name in _BAGS
        )
        table = np.concatenate([part.table for part in parts])
        return cls(table, np.concatenate(members), words, lead_words, lemmas, sources)

    def take(self, chosen: Flags) -> "Stories":
        """Some stories with their members, in time order. No word or source of the others is left."""
        rows = np.flatnonzero(chosen)
        rows = rows[np.lexsort((self.table["lead"][rows], self.table["day"][rows]))]
        members = self.members[chosen[self.members["story"]]]
        members = members[np.lexsort((members["key"], members["day"]))]
        numbers = np.zeros(len(self), np.intp)
        numbers[rows] = np.arange(len(rows))
        members["story"] = numbers[members["story"]]
        sources, members["source"] = np.unique(members["source"], return_inverse=True)
        words, lead_words = self.words[rows], self.lead_words[rows]
        is_used = np.bincount(np.append(words.indices, lead_words.indices), minlength=len(self.lemmas)) > 0
        columns, used = np.cumsum(is_used) - 1, np.flatnonzero(is_used).tolist()
        return Stories(
            self.table[rows],
            members,
            _moved(words, columns, len(used)),
            _moved(lead_words, columns, len(used)),
            [self.lemmas[column] for column in used],
            [self.sources[place] for place in sources.tolist()],
        )

    def foremost(self, most: int) -> "Stories":
        """The largest, and among those of one size the most prominent."""
        if len(self) <= most:
            return self
        return self.take(np.argsort(np.lexsort((-self.table["prominence"], -self.sizes))) < most)

    def with_members(self, chosen: Flags) -> Self:
        return replace(self, members=self.members[chosen])

    def during(self, days: Period) -> "Stories":
        """As far as their articles are of these days."""
        is_inside = within(self.members, days)
        cut = self.with_members(is_inside & np.isin(self.members["original"], self.members["key"][is_inside]))
        return cut.take(cut.sizes > 0)

    @property
    def sizes(self) -> Indices:
        """The number of each story's articles, copies included."""
        return np.bincount(self.members["story"], minlength=len(self))

    @property
    def languages(self) -> NDArray[np.str_]:
        """Each story has one, since no two languages share a lemma."""
        codes, bags = np.array([*map(language_of, self.lemmas), ENGLISH]), self.lead_words
        columns = np.where(np.diff(bags.indptr), np.append(bags.indices, -1)[bags.indptr[:-1]], -1)
        return np.asarray(codes[columns])

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {"table": self.table, "members": self.members}
        for name in _BAGS:
            bags = getattr(self, name).sorted_indices()
            arrays[f"{name} weights"] = bags.data.astype(np.float16)
            arrays[f"{name} columns"] = bags.indices.astype(np.int32)
            arrays[f"{name} starts"] = bags.indptr.astype(np.int32)
        return arrays | {"lemmas": packed(self.lemmas), "sources": packed(self.sources)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        table, lemmas = arrays["table"], unpacked(arrays["lemmas"])
        words, lead_words = (
            sparse.csr_array(
                (
                    arrays[f"{name} weights"].astype(np.float32),
                    arrays[f"{name} columns"],
                    arrays[f"{name} starts"],
                ),
                shape=(len(table), len(lemmas)),
            )
            for name in _BAGS
        )
        return cls(table, arrays["members"], words, lead_words, lemmas, unpacked(arrays["sources"]))


def within(table: Table, days: Period) -> Flags:
    """Which stories, or which members, are of these days."""
    return np.asarray((days.first.toordinal() <= table["day"]) & (table["day"] <= days.last.toordinal()))


def _united(lists: Sequence[Sequence[str]]) -> tuple[list[str], list[Indices]]:
    """All their items in order, and the places that each list's have among them."""
    places, items = pd.factorize(np.fromiter(chain(*lists), object), sort=True)
    return list(items), np.split(places, np.cumsum([len(each) for each in lists[:-1]], dtype=int))


def _moved(bags: Bags, columns: Indices, width: int) -> Bags:
    moved = columns[bags.indices].astype(bags.indptr.dtype)
    return sparse.csr_array((bags.data, moved, bags.indptr), shape=(bags.shape[0], width))
