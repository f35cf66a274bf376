"""What the model is told of a chronicle and of one story, and when an earlier question will do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from chronicle.fingerprints import article_key, fingerprint, hash_text
from chronicle.records import Citation, Facts, Query, Quote, Reference

VERSION = 1
"""Raise it with a change to the prompt that makes earlier answers unfit. Users pay for all of them again."""
EXAMPLES, UNLIKE, EXAMPLE_WORDS = 8, 3, 28
SAME_TOLL, GROWTH, FEW_ARTICLES = 0.2, 1.5, 4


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


def shortened(text: str) -> str:
    words = text.split()
    return " ".join(words[:EXAMPLE_WORDS]) + " …" * (len(words) > EXAMPLE_WORDS)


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
        is_as_edited = _texts(self.wanted) == _texts(now.wanted) and _texts(self.unwanted) == _texts(
            now.unwanted
        )
        return self.holds_for(now) and is_as_edited and self.writes >= now.writes

    @property
    def _dead(self) -> float:
        return dead.value if (dead := self.facts.figures.get("dead")) else 0


def said(line: Quote) -> tuple[int, str]:
    """What a line is known by."""
    return article_key(line.article), line.text


def _texts(lines: Sequence[Quote]) -> set[str]:
    return {each.text for each in lines}
