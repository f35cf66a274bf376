"""Which stories a chronicle lists. One pipeline serves references, words, examples and timelines.

    intent -> retrieve and group (`shortlist`, or `turns`) -> read -> score (`belonging`, `worth`) -> select

`ranker` runs it, and `paper` is the baseline. This file has what both are asked, and what they answer.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Protocol, Self

from chronicle.core.records import Period, Quote
from chronicle.core.settings import Settings
from chronicle.method.editing import Subject
from chronicle.method.ranking.pool import FilteredPool
from chronicle.method.telling import Told

IN_REFERENCE = "in the reference"


@dataclass(frozen=True)
class Feedback:
    """The lines of the entries that editors have pinned or added, and of those that they have hidden."""

    pinned: tuple[Quote, ...] = ()
    hidden: tuple[Quote, ...] = ()

    @classmethod
    def of(cls, subjects: Iterable[Subject]) -> Self:
        pinned, hidden = list[Quote](), list[Quote]()
        for each in subjects:
            entry = each.item.entry
            if entry.articles and (each.is_hidden or {"pinned", "added"}.intersection(each.marks)):
                # An article's own line, so that a takedown finds it.
                line = (
                    entry.rests_on[0] if entry.rests_on else Quote(entry.date, entry.text, entry.articles[0])
                )
                (hidden if each.is_hidden else pinned).append(line)
        return cls(tuple(pinned), tuple(hidden))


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
    written_in: str = ""
    """The language that it wrote in."""


class Ranker(Protocol):
    def candidates(
        self, filtered: FilteredPool, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        """Enough to fill `top` and leave some near misses, the best first."""

    def room(self, top: int, days: int) -> int:
        """How many entries a chronicle of so many days of news may have."""
