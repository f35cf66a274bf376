"""Which line tells a story, on which day, and with which facts. Only this package chooses a line."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import numpy as np

from chronicle.core.arrays import Bags, Flags, Floats, Indices
from chronicle.core.records import Article
from chronicle.core.text.bags import unit_rows
from chronicle.core.text.numbers import Count, counts
from chronicle.core.text.places import PlaceMention, mentioned
from chronicle.core.text.sentences import clean_title, opening, shortened
from chronicle.core.text.tokens import LemmasOf, Text, length
from chronicle.method.reader import Judgements
from chronicle.method.stories.vocabulary import Vocabulary

SENTENCES = 2
LONGEST = 45
COMFORTABLE = 30
"""A longer sentence is offered in a shortened form too."""


@dataclass(frozen=True, slots=True)
class Line(Text):
    position: int = 0
    """0 for the title, then the number of the sentence."""
    counts: tuple[Count, ...] = ()
    places: tuple[PlaceMention, ...] = ()
    is_whole: bool = True
    language: str = "en"

    @property
    def toll(self) -> Count | None:
        """For ranking. What is stated comes from the reader."""
        return next((each for each in self.counts if each.seems_a_toll), None)


def headline(title: str) -> str:
    """The line of an article of which only the title is at hand."""
    return clean_title(title)


def in_context(line: str, article: Article) -> str:
    """A sentence after its headline, without which "the blast" could be any."""
    title = headline(article.title)
    return line if line == title or not title else f"{title} | {line}"


def read_lines(article: Article, lemmas_of: LemmasOf, language: str) -> tuple[Line, ...]:
    """At least one, the title first. `language` serves for an article that has none."""
    language = article.language or language or "en"

    def line(text: str, position: int, whole: str) -> Line:
        found = counts(text, lemmas_of, language), mentioned(text, language)
        return Line(text, lemmas_of(text), position, *found, text == whole, language)

    title = headline(article.title)
    lines = tuple(
        line(form, position, text)
        for position, text in enumerate([title, *opening(article, language, SENTENCES)])
        for form in forms(text, not position, language)
    )
    return lines or (line(_beginning(title or article.text), 0, title),)


def _beginning(text: str) -> str:
    """Without spaces, it is cut by the share of its letters."""
    words = " ".join(text.split()[:LONGEST])
    return words[: len(words) * LONGEST // max(length(words), LONGEST)]


def forms(text: str, is_title: bool, language: str) -> list[str]:
    """Whole and shortened, as far as each is of a length to print."""
    words, found = length(text), [text]
    if language == "en" and (words > COMFORTABLE or (is_title and ";" in text)):
        most = min(words - 1, COMFORTABLE)
        found.append(shortened(text, most) or (words > LONGEST and shortened(text, LONGEST)) or "")
    return [form for form in found if 0 < length(form) <= LONGEST]


RUNNERS_UP = 5
NOT_JUDGED = Judgements(np.zeros((0, 0), np.float32), *np.zeros((3, 0)))


@dataclass(frozen=True, slots=True)
class Report:
    """An article of a story."""

    article: Article
    lines: tuple[Line, ...]
    closeness: float = 1.0
    """Its similarity to the story's lead."""
    prominence: float = 0.0
    is_own: bool = True
    """Otherwise it belongs to a later story of the same storyline."""


@dataclass(frozen=True)
class Told:
    line: Line
    date: date
    quoted: int
    """The place of the line's article among the story's reports."""
    score: float = 0.0
    """The log odds that an editor would print one of its lines. `line` may be a lesser one, for its toll."""
    reasons: dict[str, float] = field(default_factory=dict)
    """What each feature added to that, over the story's average line."""
    others: tuple[tuple[Article, Line], ...] = ()
    """The next best lines."""
    judged: Judgements = field(default=NOT_JUDGED, compare=False)
    """What the judge makes of its best few lines, in their order."""

    @property
    def runners_up(self) -> tuple[tuple[Article, Line], ...]:
        return self.others[:RUNNERS_UP]

    @property
    def best_lines(self) -> list[Line]:
        return [self.line, *(line for _, line in self.runners_up)]


TOLL_WORDS = "dead death die kill toll rise reach injure wound people official"
"""Lemmas that every deadly event's reports have, and that so tell none from another."""
Aspect = Literal["whole", "who", "what", "kind"]


class Likeness:
    """How alike a story's lines are. Headlines may share a country and nothing else, so names count apart.

    `stories` has each line's story. A line is only ever compared with those of its own.
    """

    def __init__(self, words: Bags, stories: Indices, vocabulary: Vocabulary) -> None:
        whole, is_common = vocabulary.happenings(words), ~vocabulary.is_name & ~vocabulary.is_number
        self.vectors: dict[Aspect, Bags] = {
            "whole": whole,
            "who": unit_rows(whole, 1.0 * vocabulary.is_name),
            "what": unit_rows(whole, 1.0 * is_common),
            "kind": unit_rows(whole, 1.0 * is_kind_word(vocabulary)),
        }
        self._stories, self._lines = stories, np.repeat(np.arange(len(stories)), np.diff(whole.indptr))
        uses, self._uses = np.unique(
            stories[self._lines] * whole.shape[1] + whole.indices, return_inverse=True
        )
        self._owners = uses // whole.shape[1]

    def centrality(self, aspect: Aspect, weights: Floats) -> Floats:
        """The cosine of each line and the weighted sum of its story's lines."""
        values = self.vectors[aspect].data
        gists = np.bincount(self._uses, values * weights[self._lines])
        lengths = np.sqrt(np.bincount(self._owners, gists**2, self._stories.max() + 1) + 1e-9)
        products = np.bincount(self._lines, values * gists[self._uses], len(weights))
        return np.asarray(products / lengths[self._stories])

    def to_happening(self, weights: Floats) -> Floats:
        """As `centrality`, but high only if both its names and its other words are theirs."""
        who, what = self.centrality("who", weights), self.centrality("what", weights)
        return np.where(np.bincount(self._stories, who)[self._stories] > 0, np.sqrt(who * what), what)

    def to_lines(self, chosen: Indices) -> Floats:
        """The cosine of each line and the one that `chosen` has in its place."""
        return np.asarray(self.vectors["whole"].multiply(self.vectors["whole"][chosen]).sum(axis=1), float)


def is_kind_word(vocabulary: Vocabulary) -> Flags:
    """Which words say what kind of thing happened."""
    found: Flags = ~vocabulary.is_name & ~vocabulary.is_number
    found[vocabulary.bags([TOLL_WORDS.split()]).indices] = False
    return found
