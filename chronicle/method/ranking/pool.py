"""The stories of a period, ready to be ranked. Chronicles share one pool, and each filters it."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.arrays import Flags, Floats, Indices, Table, positions
from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import ChronicleSettings
from chronicle.core.records import Article, Period
from chronicle.core.text.bags import unit_rows, without_light_words
from chronicle.core.text.places import countries_of
from chronicle.core.text.tokens import Lemmatizer, Text, language_of, split_lead, untagged
from chronicle.core.text.translations import territories
from chronicle.method.reader import Reader
from chronicle.method.stories import Stories
from chronicle.method.stories.vocabulary import Vocabulary, between_strangers
from chronicle.method.telling import Report

SIMILARITY = 0.2
STORIES_AT_ONCE = 64
BACKGROUND_DAYS, ECHO_DAYS = 21, 90
SILENT_DAYS = 45
"""After this long without an article, a source counts as gone."""
MARGIN_DAYS = 3
LEAST_CAPACITY = 0.05
"""Or a stray article on a day without other news would look like a great event."""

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
        lemmas_of: Lemmatizer,
        read: Fetcher,
        search: Searcher,
        reader: Reader,
        left_out: Table,
    ) -> None:
        self.left_out = left_out
        """The stories that their month had no room for."""
        self.vocabulary = vocabulary
        self.lemmas_of, self.search, self.reader = lemmas_of, search, reader
        self._fetch, self._fetched = read, dict[int, Report]()
        self.table, self.members, self.sources = stories.table, stories.members, stories.sources
        is_copy = self.members["key"] != self.members["original"]
        self.reports, self.copies = self.members[~is_copy], self.members[is_copy]
        self.days, self.languages = self.table["day"], stories.languages
        self.words = vocabulary.adopted(stories.words, stories.lemmas)
        self.lead_words = vocabulary.adopted(stories.lead_words, stories.lemmas)
        self.all_words = self.words + self.lead_words
        self.vectors = without_light_words(vocabulary.happenings(self.all_words))
        self.names = vocabulary.names(self.lead_words)
        self._reports = _by(self.reports["story"], len(self))
        self._copies = _by(positions(self.copies["original"], self.reports["key"]), len(self.reports))

    def __len__(self) -> int:
        return len(self.table)

    def text(self, written: str, language: str | None = None) -> Text:
        return Text(written, self.lemmas_of(written, language))

    def translations(self, name: str) -> list[str]:
        """The lemmas that the news's other languages may have for that of a name."""
        others = [each for each in self.lemmas_of.languages if each != language_of(name)]
        _, codes = (others and countries_of(untagged(name), language_of(name))) or ("", frozenset())
        return [
            lemma
            for language in others
            for written in (untagged(name), *(e for e, code in territories(language) if {code} == codes))
            for lemma in self.lemmas_of(written, language)
        ]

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
    def days_led(self) -> Indices:
        """For each story: on how many days an outlet had more articles on it than on any other, summed."""
        members = pd.DataFrame(self.members[["day", "source", "story"]])
        counts = members.groupby(["day", "source", "story"]).size()
        leading = counts[(counts > 1) & (counts == counts.groupby(["day", "source"]).transform("max"))]
        return np.bincount(leading.index.get_level_values("story"), minlength=len(self))


def _by(groups: NDArray[np.integer], size: int) -> sparse.csr_array:
    places = np.arange(len(groups))
    return sparse.csr_array((np.ones(len(groups), bool), (groups, places)), shape=(size, len(groups)))


def _items(groups: sparse.csr_array, chosen: Sequence[int]) -> Indices:
    parts = (groups.indices[groups.indptr[each] : groups.indptr[each + 1]] for each in chosen)
    return np.concatenate([np.zeros(0, np.intp), *parts])


@dataclass(frozen=True)
class FilteredPool:
    """The news that one chronicle may draw on."""

    pool: Pool
    allowed: Flags
    """Whether the chronicle's rules let an entry rest on each of the pool's reports."""
    rules: ChronicleSettings = field(default_factory=ChronicleSettings)
    barred: Set[int] = frozenset()
    """The keys of the articles whose source the rules do not admit, copies too."""

    def may_cite(self, article: Article) -> bool:
        """Beside an entry. The article may be older than the pool."""

        def spaced(text: str) -> str:
            return f" {' '.join(self.pool.lemmas_of(text, article.language))} "

        phrases = (each for each in map(spaced, self.rules.exclude) if each.strip())
        is_excluded = any(each in spaced(split_lead(article)[0]) for each in phrases)
        return not is_excluded and self.rules.admits(article.source, article.url)

    @property
    def sizes(self) -> Indices:
        """The number of each story's allowed reports."""
        return np.bincount(self.pool.reports["story"][self.allowed], minlength=len(self.pool))


def under_rules(pool: Pool, rules: ChronicleSettings, barred: Set[int]) -> FilteredPool:
    """`barred` are the keys of the articles whose source the rules do not admit."""

    def mention(terms: Sequence[str]) -> Flags:
        if empty := [term for term in terms if not pool.lemmas_of.in_each_language(term)]:
            raise WorkspaceError(
                f"The term {empty[0]!r} in chronicle.toml has only stop words, "
                "which are not indexed. Spell it another way."
            )
        return np.isin(
            pool.reports["key"], np.array(list(pool.search(pool.lemmas_of.phrases(terms))), np.int64)
        )

    allowed = ~np.isin(pool.reports["key"], np.array(list(barred), np.int64))
    if rules.require:
        allowed &= mention(rules.require)
    if rules.exclude:
        allowed &= ~mention(rules.exclude)
    return FilteredPool(pool, allowed, rules, barred)


class Storylines:
    """Of some stories: those that are like each, and have a name in common with it."""

    def __init__(
        self, pool: Pool, leads: Indices, before: int = BACKGROUND_DAYS, after: int = ECHO_DAYS
    ) -> None:
        days, found = pool.days[leads], []
        for some in np.array_split(np.argsort(days), -(-len(days) // STORIES_AT_ONCE)):
            lo, hi = np.searchsorted(pool.days, [days[some[0]] - before, days[some[-1]] + after + 1])
            pairs = (pool.vectors[lo:hi] @ pool.vectors[leads[some]].T).tocoo()
            alike = pairs.data > SIMILARITY
            found.append((pairs.data[alike], some[pairs.col[alike]], lo + pairs.row[alike]))
        similarity, rows, stories = map(np.concatenate, zip(*found, strict=True))
        pairs = sparse.coo_array((similarity, (rows, stories)), shape=(len(leads), len(pool)))
        pairs.data *= (between_strangers(pairs, pool.names[leads], pool.names) == 1) | (
            stories == leads[rows]
        )
        what = unit_rows(pool.vectors, ~(pool.vocabulary.is_name | pool.vocabulary.is_number) * 1.0)
        self._what = np.asarray(what[leads[rows]].multiply(what[stories]).sum(axis=1))
        self._pairs, self._gaps = pairs, pool.days[stories] - days[rows]
        self._sizes = np.bincount(pool.reports["story"], pool.reports["closeness"], len(pool))

    def similarities(self, first: int, last: int) -> sparse.csr_array:
        """Leads by all stories, for the stories that are so many days later."""
        pairs = self._pairs.copy()
        pairs.data *= (first <= self._gaps) & (self._gaps <= last)
        pairs.eliminate_zeros()
        return pairs.tocsr()

    def articles(self, first: int, last: int) -> sparse.csr_array:
        """The same, as the number of articles that each story adds to the lead's storyline."""
        return self.similarities(first, last).multiply(self._sizes).tocsr()

    def amount(self, first: int, last: int) -> Floats:
        """Of the articles that speak of the same happening, and not only of the same country or people."""
        pairs, is_counted = self._pairs, (first <= self._gaps) & (self._gaps <= last)
        weights = np.sqrt(pairs.data * self._what) * self._sizes[pairs.col] * is_counted
        return np.asarray(np.bincount(pairs.row, weights, pairs.shape[0]))


def capacity(pool: Pool, on_topic: Flags) -> Floats:
    """For each story, relative to the day of a typical story. Neither thin days nor a flood set the standard.

    It moves when a source comes or goes, and not when much happens.
    """
    members, first = pool.members, pool.members["day"][0]
    by_day, order = np.zeros(members["day"][-1] - first + 1), np.argsort(members["source"], kind="stable")
    for own in np.split(members[order], np.flatnonzero(np.diff(members["source"][order])) + 1):
        days = own["day"] - first
        spells = [
            (each[0] - MARGIN_DAYS, each[-1] + MARGIN_DAYS + 1)
            for each in np.split(days, np.flatnonzero(np.diff(days) > SILENT_DAYS) + 1)
        ]
        rate = (on_topic[own["story"]].sum() + 0.01 * len(np.unique(own["story"]))) / sum(
            stop - start for start, stop in spells
        )
        for start, stop in spells:
            by_day[max(start, 0) : stop] += rate
    own_days = np.clip(pool.days - first, 0, len(by_day) - 1)
    return np.asarray(np.maximum(by_day[own_days] / np.median(by_day[own_days]), LEAST_CAPACITY))
