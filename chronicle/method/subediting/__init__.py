"""A language model as sub-editor: what it is asked of each story, and what its answers change."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field

from chronicle.core.codecs import UNLESS_EMPTY, stored
from chronicle.core.fingerprints import article_key, fingerprint, hash_text
from chronicle.core.records import Citation, Facts, Query, Quote, Reference
from chronicle.core.text import one_line

VERSION = 1
"""Raise it with a change to the prompt that makes earlier answers unfit. Users pay for all of them again."""
EXAMPLES, UNLIKE, EXAMPLE_WORDS = 8, 3, 28
SAME_TOLL, GROWTH, FEW_ARTICLES = 0.2, 1.5, 4
LONGEST_TEXT = 400
LONGEST_DELAY = timedelta(30)
"""From an event to its first report."""
Failure = Literal["timed out", "rate limited", "not served", "refused", "cut off", "nonsense"]
OF_THE_SERVICE = ("timed out", "rate limited", "not served")
_Words = Annotated[str, AfterValidator(lambda text: one_line(text)[:LONGEST_TEXT])]


@stored("examples guidance")
@dataclass(frozen=True)
class Brief:
    """What the chronicle is for."""

    examples: tuple[str, ...]
    guidance: str = ""
    """The editors', after what a saved query asks for."""

    @classmethod
    def of(cls, reference: Reference, guidance: str | None) -> Self:
        """They are drawn by their hashes, so that most changes to a reference leave the brief as it is."""
        query = reference.query or Query(like=tuple(each.text for each in reference.examples))
        drawn = sorted(set(query.like), key=hash_text)[:EXAMPLES]
        subject = (
            f"It lists only {'the turns of one story' if query.is_timeline else 'these'}: {query.about}."
        )
        unwanted = (
            f"Not such as: {shortened(each)}" for each in sorted(query.unlike, key=hash_text)[:UNLIKE]
        )
        said = " ".join([subject * bool(query.about), *unwanted, guidance or ""])
        return cls(tuple(shortened(text) for text in drawn), " ".join(said.split()))

    @property
    def id(self) -> str:
        return fingerprint(VERSION, self)


@stored("brief lines facts developments articles days wanted unwanted writes language")
@dataclass(frozen=True)
class Question:
    """It is about one story alone, so that no article can sway the answer on another."""

    brief: str
    """The id of its brief."""
    lines: tuple[Quote, ...]
    """The ranker's choice first."""
    facts: Facts
    developments: tuple[Quote, ...]
    articles: int
    days: int
    """On how many the story was in the news."""
    wanted: tuple[Quote, ...] = ()
    unwanted: tuple[Quote, ...] = ()
    """The lines of similar entries that editors have pinned, and hidden."""
    writes: bool = False
    language: str = field(default="", metadata=UNLESS_EMPTY)
    """That in which it asks for a line, unless it is English."""

    @cached_property
    def id(self) -> str:
        return fingerprint(self)

    @property
    def subject(self) -> int:
        """The key of an article of the story itself. Other lines may be of later stories."""
        return article_key(self.lines[0].article)

    @property
    def shown(self) -> list[Quote]:
        """As they are numbered for the model, from 1."""
        return sorted(self.lines, key=lambda line: line.date)

    @property
    def cited(self) -> set[Citation]:
        """Every article whose text it holds."""
        quotes = (*self.lines, *self.developments, *self.wanted, *self.unwanted)
        return {each.article for each in quotes} | {each.article for each in self.facts.each if each.article}

    def holds_for(self, now: "Question") -> bool:
        """Whether the story is still the same in substance."""
        if self.brief != now.brief or said(now.lines[0]) not in map(said, self.lines):
            return False
        seen = max(each.date for each in (*self.lines, *self.developments))
        return (
            abs(now._dead - self._dead) <= SAME_TOLL * self._dead
            and now.articles <= max(GROWTH * self.articles, self.articles + FEW_ARTICLES)
            and all(each.date <= seen for each in now.developments)
        )

    def covers(self, now: "Question") -> bool:
        """Whether it asks all that `now` does."""
        is_written = not now.writes or (self.writes and self.language == now.language)
        return self.holds_for(now) and self._edited == now._edited and is_written

    @property
    def _edited(self) -> list[set[str]]:
        return [{each.text for each in lines} for lines in (self.wanted, self.unwanted)]

    @property
    def _dead(self) -> float:
        return dead.value if (dead := self.facts.figures.get("dead")) else 0


@stored("story reason event belongs importance line day text rests_on")
@dataclass(frozen=True)
class Answer:
    """What the model may say. Anything else is a failure, and is not kept."""

    story: str
    reason: _Words
    event: _Words
    belongs: bool
    importance: Annotated[int, Field(ge=0, le=100)]
    line: Annotated[int, Field(ge=0)]
    day: _Words
    text: _Words = ""
    rests_on: tuple[Annotated[int, Field(ge=1)], ...] = ()


@dataclass(frozen=True)
class Reply:
    """What came back for one question: an answer, or why there is none."""

    outcome: Answer | Failure
    tokens: int | None = None
    """As the service counted them."""


@dataclass(frozen=True)
class Exchange:
    question: Question
    answer: Answer
    model: str = ""
    """Empty if the answer came in a batch."""

    @property
    def line(self) -> Quote | None:
        return self.question.shown[self.answer.line - 1] if self.answer.line else None

    @property
    def sources(self) -> tuple[Quote, ...]:
        """The lines that the written one rests on."""
        return tuple(self.question.shown[number - 1] for number in dict.fromkeys(self.answer.rests_on))

    @property
    def day(self) -> date | None:
        """None unless the story's articles could have reported an event of that day."""
        shown = self.question.shown
        try:
            day = date.fromisoformat(self.answer.day)
        except ValueError:
            return None
        return day if shown[0].date - LONGEST_DELAY <= day <= shown[-1].date else None


@stored("chronicle requests tokens failures unasked rejected_lines")
@dataclass
class Usage:
    """What one run asked for one chronicle."""

    chronicle: str
    requests: int = 0
    tokens: int = 0
    failures: dict[Failure, int] = field(default_factory=dict)
    unasked: int = 0
    """Left for the next run, for want of tokens or time, or as the service kept failing."""
    rejected_lines: int = 0

    def count(self, reply: Reply, estimate: int) -> None:
        self.requests += 1
        self.tokens += reply.tokens or estimate * (reply.outcome not in OF_THE_SERVICE)
        if not isinstance(reply.outcome, Answer):
            self.failures = dict(Counter(self.failures) + Counter([reply.outcome]))

    @property
    def failed(self) -> int:
        return sum(self.failures.values())

    @property
    def fallbacks(self) -> int:
        """Stories that are ranked or told without the model."""
        return self.failed + self.unasked + self.rejected_lines

    @property
    def causes(self) -> str:
        """Of the fallbacks."""
        left = ("left for the next run", self.unasked), ("written lines rejected", self.rejected_lines)
        return ", ".join(f"{cause} {count:,}" for cause, count in (*self.failures.items(), *left) if count)


def said(line: Quote) -> tuple[int, str]:
    """What a line is known by."""
    return article_key(line.article), line.text


def shortened(text: str) -> str:
    words = text.split()
    return " ".join(words[:EXAMPLE_WORDS]) + " …" * (len(words) > EXAMPLE_WORDS)
