"""The stories of a period, ready to be ranked. Chronicles share one pool."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from chronicle.arrays import Indices, Table, earlier_alike, positions
from chronicle.embeddings.words import Matrix
from chronicle.reader.protocol import Reader
from chronicle.records import Period
from chronicle.stories.encoder import Encoder
from chronicle.stories.records import Stories
from chronicle.stories.vocabulary import Vocabulary
from chronicle.telling.protocol import Report
from chronicle.text.bags import without_light_words
from chronicle.text.phrasing import Phrasing
from chronicle.text.tokens import LemmasOf, Text

BACKGROUND = 4000
MOST_WEIGHT = 20
"""No story counts for more articles than this in the run of the news, or a flood would be all of it."""
Fetcher = Callable[[Collection[int]], Mapping[int, Report]]
"""Fetches articles by key. One that is no longer stored is left out."""
Searcher = Callable[[Collection[str]], Mapping[int, Text]]
"""Finds the articles whose lead text has one of some phrases of lemmas. Gives its lemmas, and the title."""


class Pool:
    """Stories are rows of `table`. `reports` are their articles in time order, without the `copies`."""

    def __init__(
        self,
        stories: Stories,
        vocabulary: Vocabulary,
        encoder: Encoder,
        phrasing: Phrasing,
        lemmas_of: LemmasOf,
        read: Fetcher,
        search: Searcher,
        reader: Reader,
        sentences: Encoder | None,
        left_out: Table,
    ) -> None:
        self.left_out = left_out
        """The stories that their month had no room for."""
        self.vocabulary, self.encoder, self.phrasing = vocabulary, encoder, phrasing
        self.lemmas_of, self.search, self.reader = lemmas_of, search, reader
        self._sentences = sentences and (sentences, stories)
        self._fetch, self._fetched = read, dict[int, Report]()
        self.table, self.members, self.sources = stories.table, stories.members, stories.sources
        is_copy = self.members["key"] != self.members["original"]
        self.reports, self.copies = self.members[~is_copy], self.members[is_copy]
        self.days = self.table["day"]
        self.meanings = encoder.of_stories(stories)
        self.words = vocabulary.adopted(stories.words, stories.lemmas)
        self.lead_words = vocabulary.adopted(stories.lead_words, stories.lemmas)
        self.vectors = without_light_words(vocabulary.happenings(self.words + self.lead_words))
        self.names = vocabulary.names(self.lead_words)
        self._reports = _by(self.reports["story"], len(self))
        self._copies = _by(positions(self.copies["original"], self.reports["key"]), len(self.reports))

    def __len__(self) -> int:
        return len(self.table)

    def text(self, written: str) -> Text:
        return Text(written, self.lemmas_of(written))

    def read(self, keys: Collection[int]) -> dict[int, Report]:
        """Chronicles ask for much the same articles, so they are kept."""
        self._fetched.update(self._fetch([key for key in keys if key not in self._fetched]))
        return {key: self._fetched[key] for key in keys if key in self._fetched}

    def reports_of(self, stories: Sequence[int]) -> Indices:
        return _items(self._reports, stories)

    def with_copies(self, reports: Sequence[int]) -> Table:
        return np.append(self.reports[list(reports)], self.copies[_items(self._copies, reports)])

    def days_in(self, period: Period) -> int:
        """How many of a period's days have news."""
        return sum(date.fromordinal(day) in period for day in np.unique(self.reports["day"]).tolist())

    @cached_property
    def by_sentences(self) -> tuple[Encoder, Matrix] | None:
        """The sentence encoder, if there is one, and its vector for each story."""
        if not self._sentences:
            return None
        encoder, stories = self._sentences
        return encoder, encoder.of_stories(stories)

    @cached_property
    def days_led(self) -> Indices:
        """For each story: on how many days an outlet had more articles on it than on any other, summed."""
        members = pd.DataFrame(self.members[["day", "source", "story"]])
        counts = members.groupby(["day", "source", "story"]).size()
        leading = counts[(counts > 1) & (counts == counts.groupby(["day", "source"]).transform("max"))]
        return np.bincount(leading.index.get_level_values("story"), minlength=len(self))

    @cached_property
    def background(self) -> Matrix:
        """The meanings of the run of the news. Keys are hashes, so the smallest are a lasting sample."""
        stories = self.reports["story"][np.argsort(self.reports["key"])]
        is_counted = earlier_alike(stories) < MOST_WEIGHT
        return np.asarray(self.meanings[stories[is_counted][:BACKGROUND]])


def _by(groups: NDArray[np.integer], size: int) -> sparse.csr_array:
    places = np.arange(len(groups))
    return sparse.csr_array((np.ones(len(groups), bool), (groups, places)), shape=(size, len(groups)))


def _items(groups: sparse.csr_array, chosen: Sequence[int]) -> Indices:
    parts = (groups.indices[groups.indptr[each] : groups.indptr[each + 1]] for each in chosen)
    return np.concatenate([np.zeros(0, np.intp), *parts])
