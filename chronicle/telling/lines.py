"""The sentences of an article that an entry could quote."""

from dataclasses import dataclass

from chronicle.records import Article
from chronicle.text.gazetteer import Mention, mentioned
from chronicle.text.numbers import Count, counts
from chronicle.text.sentences import clean_title, opening, shortened
from chronicle.text.tokens import LemmasOf, Text

SENTENCES = 2
LONGEST = 45
COMFORTABLE = 30
"""A longer sentence is offered in a shortened form too."""


@dataclass(frozen=True, slots=True)
class Line(Text):
    position: int = 0
    """0 for the title, then the number of the sentence."""
    counts: tuple[Count, ...] = ()
    places: tuple[Mention, ...] = ()
    is_whole: bool = True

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
    """At least one, the title first."""

    def line(text: str, position: int, whole: str) -> Line:
        places = mentioned(text) if language == "en" else ()
        return Line(text, lemmas_of(text), position, counts(text, lemmas_of), places, text == whole)

    title = headline(article.title)
    lines = tuple(
        line(form, position, text)
        for position, text in enumerate([title, *opening(article, language, SENTENCES)])
        for form in forms(text, not position, language)
    )
    return lines or (line(" ".join((title or article.text).split()[:LONGEST]), 0, title),)


def forms(text: str, is_title: bool, language: str) -> list[str]:
    """Whole and shortened, as far as each is of a length to print."""
    length, found = len(text.split()), [text]
    if language == "en" and (length > COMFORTABLE or (is_title and ";" in text)):
        most = min(length - 1, COMFORTABLE)
        found.append(shortened(text, most) or (length > LONGEST and shortened(text, LONGEST)) or "")
    return [form for form in found if 0 < len(form.split()) <= LONGEST]
