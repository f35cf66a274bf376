"""How much attention the news paid to what each article reports, and whether that began with it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.arrays import Bags, Floats, Indices, Table, positions
from chronicle.core.text.bags import bag
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.tokens import language_of
from chronicle.method.stories import ATTENTION
from chronicle.method.stories.vocabulary import Vocabulary, between_strangers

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
    ) -> None:
        """`lengths` counts the words that the event model read.

        `bursts` has the summed weight of the burst words in each report's lead.
        """
        from chronicle.core.text.neighbours import neighbours  # Loading numba takes a second.

        self.reports, self.copies, self.sources = reports, copies, sources
        self.titles, self.lengths = titles, lengths
        self.languages = np.array([language_of(each[0]) if each else ENGLISH for each in leads])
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


DAYS_AHEAD = 4
LEAST_SIMILARITY = 0.1
PROMINENCE = {
    "same day": 0.5,
    "next day": 0.5,
    "next days": 0.2,
    "days before": -0.3,
    "weeks before": -0.2,
    "burst": 0.2,
    "onset": 0.4,
    "name onset": 0.15,
}
"""The weights of the amounts' logarithms."""


def attention(news: News) -> Floats:
    """Reports by ATTENTION. Every amount grows with the number of sources."""
    links, surges = news.links, _Surges(news)
    gaps = news.days[links.col] - news.days[links.row]
    echoes = 1 + np.bincount(positions(news.copies["original"], news.reports["key"]), minlength=len(news))
    strength = 3 * np.maximum(links.data - LEAST_SIMILARITY, 0)

    def mass(own: NDArray[np.integer], other: NDArray[np.integer], first: int, last: int) -> Floats:
        return np.asarray(
            np.bincount(own, strength * echoes[other] * ((first <= gaps) & (gaps <= last)), len(news))
        )

    amounts = {
        "same day": mass(links.row, links.col, 0, 0) + mass(links.col, links.row, 0, 0) + echoes - 1,
        "next day": mass(links.row, links.col, 1, 1),
        "next days": mass(links.row, links.col, 2, DAYS_AHEAD),
        "days before": mass(links.col, links.row, 1, 4),
        "weeks before": mass(links.col, links.row, 5, 14),
        "burst": news.bursts,
        "onset": surges.summed((0, 1), (-3, -1)),
        "name onset": surges.of_names((0, 1), (-14, -1)),
    }
    return np.column_stack([amounts[name] for name in ATTENTION])


def prominence(amounts: Floats) -> Floats:
    """High for the report that breaks a story which many then follow."""
    return np.asarray(np.log1p(amounts) @ [PROMINENCE[name] for name in ATTENTION])


class _Surges:
    """For each word of each report: how surprising its use is in some days, given some days before."""

    def __init__(self, news: News) -> None:
        used = np.unique(news.words.indices)
        words, vocabulary = news.words[:, used], news.vocabulary
        self.uses, self.is_name = words.tocoo(), vocabulary.is_name[used]
        self.rates = vocabulary.rates[used]
        days = news.days - news.days[0]
        by_day = sparse.csr_array((np.ones(len(days), np.float32), (days + 1, np.arange(len(days)))))
        self.counts = (by_day @ words).toarray().cumsum(axis=0)
        is_in = news.languages[:, None] == np.unique(news.languages)
        self.totals = (by_day @ is_in.astype(np.float32)).cumsum(axis=0)
        """Days by languages: a word surges among the reports of its own."""
        self.languages = is_in.argmax(axis=1)[self.uses.row]
        self.days = days[self.uses.row]

    def _window(self, first: int, last: int) -> tuple[Floats, Floats]:
        lo, hi = (np.clip(self.days + shift, 0, len(self.totals) - 1) for shift in (first, last + 1))
        words, own = self.uses.col, self.languages
        return self.counts[hi, words] - self.counts[lo, words], self.totals[hi, own] - self.totals[lo, own]

    def _surprise(self, days: tuple[int, int], before: tuple[int, int]) -> Floats:
        """The Poisson log-likelihood ratio of the other reports' uses."""
        (count, total), (usual, usual_total) = self._window(*days), self._window(*before)
        # Three days at the overall rate steady a short or empty window.
        weight = 3 * self.totals[-1, self.languages] / len(self.totals)
        expected = total * (usual + weight * self.rates[self.uses.col] + 0.5) / (usual_total + weight)
        ratio = np.maximum((count - 1) / expected, 1)
        return np.asarray(np.maximum(expected * (ratio * np.log(ratio) - ratio + 1), 0))

    def summed(self, days: tuple[int, int], before: tuple[int, int]) -> Floats:
        surprise = np.sqrt(self._surprise(days, before))
        return np.asarray(np.bincount(self.uses.row, surprise, self.uses.shape[0]))

    def of_names(self, days: tuple[int, int], before: tuple[int, int]) -> Floats:
        greatest = np.zeros(self.uses.shape[0])
        np.maximum.at(greatest, self.uses.row, self._surprise(days, before) * self.is_name[self.uses.col])
        return greatest
