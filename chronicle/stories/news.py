"""The articles of some weeks, and which of them are alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.arrays import Bags, Floats, Indices, Table
from chronicle.stories.vocabulary import Vocabulary, between_strangers
from chronicle.text.bags import bag
from chronicle.text.phrasing import Phrasing

REACH_DAYS = 14
LINK_SIMILARITY = 0.15
MOMENT_SIMILARITY, MOMENT_DAYS = 0.22, 3
LONG_WORDS = 40
"""From so many words, the event model knows better what belongs together than two leads' cosine does."""
EVENT_WEIGHT, MOST_MATES = 2, 3
LEAST_WORD_SHARE = 0.1
"""Of the weight of a moment's heaviest word. Below this, a word is one report's aside."""


class News:
    """`reports` are the event model's articles in time order, and `copies` their duplicates."""

    def __init__(
        self,
        reports: Table,
        copies: Table,
        sources: Sequence[str],
        titles: Sequence[str],
        leads: Sequence[Sequence[str]],
        lengths: NDArray[np.integer],
        bursts: Floats,
        vocabulary: Vocabulary,
        phrasing: Phrasing,
    ) -> None:
        """`lengths` counts the words that the event model read.

        `bursts` has the summed weight of the burst words in each report's lead.
        """
        from chronicle.text.neighbours import neighbours  # Loading numba takes a second.

        self.reports, self.copies, self.sources = reports, copies, sources
        self.titles, self.lengths, self.phrasing = titles, lengths, phrasing
        self.days, self.bursts, self.vocabulary = reports["day"], bursts, vocabulary
        self.lead_words, self.lemmas = bag(leads)
        self.words = vocabulary.bags(leads)
        self.names = vocabulary.names(self.words)
        # Each pair of reports that are near in words and time, once, with the earlier as the row.
        self.links = neighbours(
            vocabulary.happenings(self.words), self.days, REACH_DAYS, LINK_SIMILARITY
        ).tocoo()
        self.links.data *= between_strangers(self.links, self.names, self.names)

    def __len__(self) -> int:
        return len(self.reports)

    def moments(self, rows: Indices) -> Bags:
        """Each report's words with those of the other reports of its happening: one headline says little."""
        links = self.links
        close = (links.data >= MOMENT_SIMILARITY) & (
            self.days[links.col] - self.days[links.row] <= MOMENT_DAYS
        )
        half = sparse.csr_array((links.data[close], (links.row[close], links.col[close])), shape=links.shape)
        near = (half + half.T + sparse.eye_array(len(self), dtype=np.float32)).tocsr()
        return _without_asides(near[rows] @ self.lead_words + self._of_events(rows))

    def _of_events(self, rows: Indices) -> Bags:
        """For long reports: the mean of their event's leads. It weighs more in a larger event."""
        _, events, sizes = np.unique(self.reports["event"], return_inverse=True, return_counts=True)
        weights = (EVENT_WEIGHT * np.minimum(sizes - 1, MOST_MATES) / sizes).astype(np.float32)
        members = sparse.csr_array((weights[events], (events, np.arange(len(self)))))
        long = np.flatnonzero(self.lengths[rows] >= LONG_WORDS)
        own = sparse.csr_array(
            (np.ones(len(long), np.float32), (long, events[rows[long]])), (len(rows), len(sizes))
        )
        return own @ _without_asides(members @ self.lead_words)


def _without_asides(words: Bags) -> Bags:
    heaviest = np.repeat(words.max(axis=1).toarray(), np.diff(words.indptr))
    words.data[words.data < LEAST_WORD_SHARE * heaviest] = 0
    words.eliminate_zeros()
    return words
