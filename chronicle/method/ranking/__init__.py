"""Which stories a chronicle lists: their relevance, their importance, and the rankers."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from math import exp
from typing import Protocol, Self, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_expit

from chronicle.core.arrays import Flags, Floats, Indices, Table, earlier_alike, positions
from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import ChronicleSettings
from chronicle.core.records import REMOVED, Article, Example, Period, Quote
from chronicle.core.settings import Settings
from chronicle.core.text.bags import without_light_words
from chronicle.core.text.tokens import LemmasOf, Text, split_lead
from chronicle.method.editing import Subject
from chronicle.method.embeddings.words import Matrix, unit
from chronicle.method.fitted import Judgement, Linear, Phrasing
from chronicle.method.labels import Labels
from chronicle.method.reader import Reader
from chronicle.method.stories import Stories
from chronicle.method.stories.vocabulary import Encoder, Vocabulary
from chronicle.method.telling import Report, Told

# The stories of a period, ready to be ranked. Chronicles share one pool.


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


TITLES = 4
NEAREST = 3
"""A single edit counts for a third of what several alike do."""
LEADING = 100


@dataclass(frozen=True)
class Feedback:
    wanted: tuple[str, ...] = ()
    unwanted: tuple[str, ...] = ()
    pinned: tuple[Quote, ...] = ()
    hidden: tuple[Quote, ...] = ()
    """The same entries, as lines to show to a language model."""

    @classmethod
    def of(cls, subjects: Iterable[Subject]) -> Self:
        wanted, unwanted = [], []
        for each in subjects:
            if each.is_hidden:
                unwanted.append(each)
            elif {"pinned", "added"}.intersection(each.marks):
                wanted.append(each)
        return cls(_gists(wanted), _gists(unwanted), _lines(wanted), _lines(unwanted))

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unwanted)

    def liking(self, gists: Sequence[str], pool: Pool) -> Floats:
        """From -1 to 1 for each candidate. `gists` has the best first.

        What the leading ones have in common is taken out. Or hiding one quake would count against
        every disaster.
        """

        def meant(texts: Sequence[str]) -> Matrix:
            return pool.encoder.of_texts([pool.text(text) for text in texts])

        own = meant(gists)
        usual = own[:LEADING].mean(axis=0)

        def nearness(texts: Sequence[str]) -> Floats:
            if not texts:
                return np.zeros(len(gists))
            likeness = unit(own - usual) @ unit(meant(texts) - usual).T
            return np.asarray(np.sort(likeness, axis=1)[:, -NEAREST:].sum(axis=1) / NEAREST, float)

        return nearness(self.wanted) - nearness(self.unwanted)


def gist(line: str, titles: Sequence[str]) -> str:
    return " ".join([line, *titles[:TITLES]]).strip()


def _gists(subjects: Iterable[Subject]) -> tuple[str, ...]:
    lines = ((each.item.entry, (each.text or each.item.entry.text).replace(REMOVED, "")) for each in subjects)
    return tuple(
        filter(None, (gist(line, [cited.title for cited in entry.articles]) for entry, line in lines))
    )


def _lines(subjects: Iterable[Subject]) -> tuple[Quote, ...]:
    """Each is one article's own, so that a takedown finds it."""
    entries = (each.item.entry for each in subjects if each.item.entry.articles)
    return tuple(e.rests_on[0] if e.rests_on else Quote(e.date, e.text, e.articles[0]) for e in entries)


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
            return f" {' '.join(self.pool.lemmas_of(text))} "

        is_excluded = any(spaced(term) in spaced(split_lead(article)[0]) for term in self.rules.exclude)
        return not is_excluded and self.rules.admits(article.source, article.url)

    @property
    def sizes(self) -> Indices:
        """The number of each story's allowed reports."""
        return np.bincount(self.pool.reports["story"][self.allowed], minlength=len(self.pool))


@dataclass(frozen=True)
class Opinion:
    """A language model's, on one story."""

    reason: str
    event: str
    """Its name for what happened."""
    importance: int
    """From 0 to 100."""
    line_fault: str | None = None
    """Why the line that it wrote was rejected."""


@dataclass(frozen=True)
class Candidate:
    """Some stories, told as one entry."""

    text: str
    date: date
    score: float
    stories: list[int]
    """Rows of the pool, the leading one first."""
    reports: list[int]
    """Rows of the pool's reports: the quoted one, then the others, the closest first."""
    features: dict[str, float] = field(default_factory=dict)
    rejection: str | None = None
    """Why it is no entry, however few others there are."""
    told: Told | None = None
    opinion: Opinion | None = None
    rests_on: tuple[Quote, ...] = ()
    """If a language model wrote the text."""


def by_score(found: Sequence[Candidate], model: Linear) -> list[Candidate]:
    scored = (replace(each, score=float(model.score(each.features))) for each in found)
    return sorted(scored, key=lambda each: -each.score)


class Ranker(Protocol):
    def candidates(
        self, offer: FilteredPool, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        """Enough to fill `top` and leave some near misses, the best first."""

    def room(self, top: int, days: int) -> int:
        """How many entries a chronicle of so many days of news may have."""


class Trained(Ranker, Protocol):
    """It learns from a reference. It is stored as JSON, so it is a dataclass of plain values."""

    @classmethod
    def train(
        cls, examples: Sequence[Example], labels: Labels, offers: Sequence[FilteredPool], settings: Settings
    ) -> Self:
        """`offers` hold the news of the reference's period. There may be none."""


@runtime_checkable
class Explained(Ranker, Protocol):
    def model(self, pool: Pool) -> Linear:
        """It scores a candidate's features."""

    def is_off_topic(self, story: int, offer: FilteredPool) -> bool: ...

    def nearest_examples(self, stories: Sequence[int], pool: Pool) -> list[tuple[Example, ...]]:
        """For each story, the entries of the reference that are most like it."""


def under_rules(pool: Pool, rules: ChronicleSettings, barred: Set[int]) -> FilteredPool:
    """`barred` are the keys of the articles whose source the rules do not admit."""

    def mention(terms: Sequence[str]) -> Flags:
        phrases = [" ".join(pool.lemmas_of(term)) for term in terms]
        if "" in phrases:
            raise WorkspaceError(
                f"The term {terms[phrases.index('')]!r} in chronicle.toml has only stop words, "
                "which are not indexed. Spell it another way."
            )
        return np.isin(pool.reports["key"], np.array(list(pool.search(phrases)), np.int64))

    allowed = ~np.isin(pool.reports["key"], np.array(list(barred), np.int64))
    if rules.require:
        allowed &= mention(rules.require)
    if rules.exclude:
        allowed &= ~mention(rules.exclude)
    return FilteredPool(pool, allowed, rules, barred)


LIKING, LIKING_WEIGHT = "editors' pins and hides", 4.0
"""A feature that no label can show the worth of, as it is the editors' own."""


def add_liking(candidates: Sequence[Candidate], feedback: Feedback, pool: Pool) -> None:
    """The best come first."""
    if not feedback or not candidates:
        return
    keys = [pool.reports["key"][each.reports[:TITLES]].tolist() for each in candidates]
    read = pool.read({key for own in keys for key in own})
    titles = ([read[key].article.title for key in own if key in read] for own in keys)
    gists = [gist(each.text, own) for each, own in zip(candidates, titles, strict=True)]
    for each, liking in zip(candidates, feedback.liking(gists, pool).tolist(), strict=True):
        each.features[LIKING] = liking


BELONGING = "belonging"
LEAST_BELONGING, LEAST_LINE, LEAST_SCORE = 0.35, -2.5, -2.5


def judged(candidates: Sequence[Candidate], judgement: Judgement) -> Sequence[Candidate]:
    """Each gains the logarithm of the chance that it belongs, as a feature."""
    for each in candidates:
        each.features[BELONGING] = float(log_expit(judgement.belonging.score(each.features)))
    return candidates


def rejection(candidate: Candidate) -> str | None:
    if exp(candidate.features[BELONGING]) < LEAST_BELONGING:
        return "off topic"
    if candidate.features["line"] < LEAST_LINE:
        return "no direct report"
    return "too slight" if candidate.score < LEAST_SCORE else None
