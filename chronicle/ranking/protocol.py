"""What a ranker learns from, what it is asked, and what it answers."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Protocol, Self, runtime_checkable

import numpy as np

from chronicle.arrays import Flags, Indices
from chronicle.config import Settings
from chronicle.config.method import ChronicleSettings
from chronicle.fitted import Linear
from chronicle.labels import Labels
from chronicle.ranking.feedback import Feedback
from chronicle.ranking.pool import Pool
from chronicle.records import Article, Example, Period, Quote
from chronicle.telling.protocol import Told
from chronicle.text.tokens import split_lead


@dataclass(frozen=True)
class Offer:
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
    objection: str | None = None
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
        self, offer: Offer, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        """Enough to fill `top` and leave some near misses, the best first."""

    def room(self, top: int, days: int) -> int:
        """How many entries a chronicle of so many days of news may have."""


class Trained(Ranker, Protocol):
    """It learns from a reference. It is stored as JSON, so it is a dataclass of plain values."""

    @classmethod
    def train(
        cls, examples: Sequence[Example], labels: Labels, offers: Sequence[Offer], settings: Settings
    ) -> Self:
        """`offers` hold the news of the reference's period. There may be none."""


@runtime_checkable
class Explained(Ranker, Protocol):
    def model(self, pool: Pool) -> Linear:
        """It scores a candidate's features."""

    def is_off_topic(self, story: int, offer: Offer) -> bool: ...

    def nearest_examples(self, stories: Sequence[int], pool: Pool) -> list[tuple[Example, ...]]:
        """For each story, the entries of the reference that are most like it."""
