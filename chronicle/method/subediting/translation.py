"""Whether a written line keeps to its sources where they are not all English. In doubt it does not.

Words do not survive translation, so numbers are compared by value, places by the gazetteer, other names by
their sound, and the rest by the reader.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex
from anyascii import anyascii
from babel.units import get_unit_name
from unicode_rbnf import FormatPurpose, RbnfEngine

from chronicle.core.records import Quote
from chronicle.core.text.dates import has_relative_day, mentions
from chronicle.core.text.dictionary import dictionary
from chronicle.core.text.languages import ENGLISH, language_among, language_name, sure_language
from chronicle.core.text.lexicon import END, START, any_of, locale
from chronicle.core.text.numbers import numerals
from chronicle.core.text.places import meanings, spans
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.embeddings.words import unit
from chronicle.method.reader import Mark, Pair, Reader, Reading
from chronicle.method.reader.values import money

FIGURES = ("dead", "injured", "missing", "displaced", "magnitude")
LIKELY, SAME_KIND = 0.5, 0.5
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")


class Line(NamedTuple):
    text: str
    language: str
    date: date


@dataclass(frozen=True)
class Translation:
    lemmas_of: Lemmatizer
    is_common: Callable[[str], bool]
    reader: Reader

    def fault(self, text: str, language: str, quotes: Sequence[Quote]) -> str | None:
        line = Line(text, language, quotes[0].date)
        sources = [Line(each.text, each.article.language or ENGLISH, each.date) for each in quotes]
        possible = dict.fromkeys([language, *(each.language for each in sources)], 1)
        if (sure_language(text) or language_among(text, possible)) != language:
            return f"it is not in {language_name(language)}"
        if has_relative_day(text, language):
            return "it says “today” or the like"
        for unfounded in (self._words, self._dates, self._numbers, self._names):
            if missing := next(unfounded(line, sources), None):
                return f"its sources do not say “{missing}” of it, as far as can be checked"
        return (
            None
            if self._is_borne_out(text, [each.text for each in sources])
            else "its sources tell otherwise"
        )

    def _is_borne_out(self, text: str, sources: Sequence[str]) -> bool:
        """The same toll in the same town makes one happening for the reader, so its kind must agree too."""
        own, *theirs = unit(self.reader.judge([text, *sources]).kinds)
        is_same = any(each.same >= LIKELY for each in self.reader.relate([Pair(text, e, 0) for e in sources]))
        return is_same and any(own @ each >= SAME_KIND for each in theirs)

    def _words(self, line: Line, sources: Sequence[Line]) -> Iterator[str]:
        """In a script without capitals any word may be a name."""
        theirs = {lemma for each in sources for lemma in self.lemmas_of(each.text, each.language)}
        caseless = regex.findall(r"[\p{Lo}\p{Lm}][\p{Lo}\p{Lm}\p{M}]*", line.text)
        return (each for each in caseless if not theirs.issuperset(self.lemmas_of(each, line.language)))

    def _dates(self, line: Line, sources: Sequence[Line]) -> Iterator[str]:
        theirs = {found.period for each in sources for found in mentions(each.text, each.date, each.language)}
        rest = line.text
        for each in mentions(line.text, line.date, line.language):
            if each.period in theirs:
                rest = rest.replace(line.text[each.start : each.end], " ")
            else:
                yield line.text[each.start : each.end]
        months = " ".join(locale(line.language).months["format"]["wide"].values())
        lemmas = set(self.lemmas_of(months, line.language))
        yield from (e for e in _WORD.findall(rest) if lemmas.intersection(self.lemmas_of(e, line.language)))

    def _numbers(self, line: Line, sources: Sequence[Line]) -> Iterator[str]:
        """Only of a figure is it known what it counts. Other numbers must keep their order."""
        lines = [line, *sources]
        own, *others = map(list, map(_numbers, lines, self.reader.read([each.text for each in lines])))
        known = {each.meaning for numbers in others for each in numbers}
        yield from (each.written for each in own if not each.value or each.meaning not in known)
        for one, following in pairwise(each for each in own if not each.kind):
            for order in ([each.meaning for each in numbers] for numbers in others):
                is_there = one.meaning in order and following.meaning in order
                if is_there and following.meaning not in order[order.index(one.meaning) :]:
                    yield one.written

    def _names(self, line: Line, sources: Sequence[Line]) -> Iterator[str]:
        """Two names together must be so in a source. Sound cannot tell Austria from Australia."""
        known = {place for each in sources for _, _, places in _places(each) for place in places}
        text, placed = line.text, set[int]()
        for start, end, places in _places(line):
            if not known.isdisjoint(places):
                placed.update(range(start, end))
            elif any(not name for name, _ in places):
                yield text[start:end]
        theirs = [[word for word in _WORD.findall(each.text) if not word.islower()] for each in sources]
        names = [each for each in _WORD.finditer(text) if self._is_name(each, line.language)]
        heard = [e for e in names if any(sound_alike(e[0], word) for own in theirs for word in own)]
        yield from (each[0] for each in names if each not in heard and each.start() not in placed)
        pairs = [pair for own in theirs for pair in pairwise(own)]
        for one, following in pairwise(heard):
            is_there = any(sound_alike(one[0], a) and sound_alike(following[0], b) for a, b in pairs)
            if text[one.end() : following.start()] == " " and not (is_there or one.end() in placed):
                yield text[one.start() : following.end()]

    def _is_name(self, found: re.Match[str], language: str) -> bool:
        """A capital says nothing of the first word, or in German of a noun: those must be known words."""
        word = found[0]
        if word == word.lower():
            return False
        if word.isupper() or (found.start() and language != "de"):
            return True
        if all(map(self.is_common, self.lemmas_of(word, language))):
            return False
        words = dictionary(language)
        if language == "de":  # A compound's last part is a noun.
            return words.isdisjoint(
                [word.lower(), word, *(word[at:].title() for at in range(3, len(word) - 4))]
            )
        return word.lower() not in words


class _Number(NamedTuple):
    written: str
    value: str
    """Empty if it cannot be read."""
    kind: str = ""
    """A figure's role, a currency, "%" or "ordinal"."""

    @property
    def meaning(self) -> tuple[str, str]:
        return self.value, self.kind


def _numbers(line: Line, reading: Reading) -> Iterator[_Number]:
    """Those within a date are left to it. The word for "one" is mostly an article."""
    text, language = line.text, line.language
    dates = list(mentions(text, line.date, language))
    marks = [each for each in reading.marks if each.role in FIGURES and each.probability >= LIKELY]
    found = [e for e in numerals(text, language) if not any(at.start <= e.start < at.end for at in dates)]
    percent = (get_unit_name("concentr-percent", "long", locale(language)) or "%")[:4]
    for each in found:
        written = text[each.start : each.end]
        value = f"{'~' * each.is_vague}{each.value or written.replace(',', '.')}"
        sum_ = money(text, Mark("money", each.start, each.end, 1), language)
        is_share = re.match(rf"(?i)\s?(?:%|per ?cent|{re.escape(percent)})", text[each.end :])
        role = next((mark.role for mark in marks if mark.touches(each.start, each.end)), "")
        kind = sum_.currency if sum_ else "%" if is_share else role
        if kind or each.value != 1 or written[0].isdecimal():
            yield _Number(written, value, kind)
    for mark in marks:
        if not any(mark.touches(each.start, each.end) for each in found):
            yield _Number(text[mark.start : mark.end], "")
    ordinals = _ordinals(language)
    for word in re.findall(f"{START}{any_of(ordinals)}{END}", text.lower()):
        yield _Number(word, str(ordinals[word]), "ordinal")


@cache
def _ordinals(language: str) -> dict[str, int]:
    with suppress(ValueError):  # CLDR does not spell this language's.
        spell = RbnfEngine.for_language(language).format_number
        return {e: n for n in range(1, 21) for e in spell(n, FormatPurpose.ORDINAL).text_by_ruleset.values()}
    return {}


def _places(line: Line) -> Iterator[tuple[int, int, set[tuple[str, str]]]]:
    """Each name's span, and the names and countries that it may mean. A country or its people has no name."""
    free = 0
    for start, end in spans(line.text, 0, len(line.text)):
        if free <= start < end - 1 and line.text[start].isalpha() and not line.text[start].islower():
            found = meanings(line.text[start:end], line.language)
            lands = {("", each.place.country) for each in found if each.rank in ("country", "people")}
            if places := lands or {(each.place.name, each.place.country) for each in found}:
                free = end
                yield start, end, places


_SOUNDS = {
    "d?zh|dz|dj": "j", "t?s?ch|[csz]z|sh|ts|tz|z": "s", "[kg]h": "h", "ph": "f", "th": "t",
    "[cq]": "k", "x": "ks", "w": "v", "[jy]": "i", r"(?<=[aeiou])h(?![aeiou])": "",
}  # fmt: skip
"""What languages spell differently, in the order in which it is replaced."""
_ENDING = re.compile(r"(?:[aeiou]+(?:go|mu|vi|m)|s)?[aeiou]*$")
"""Of a name's case."""
FEWEST_CONSONANTS = 3


def sound_alike(one: str, other: str) -> bool:
    """In any of their cases. Between scripts only consonants count: Trump is "Tramp" in Cyrillic."""
    keys = [_sounds(each) for each in (one, other)]
    if keys[0] == keys[1] or one.isupper() or other.isupper():
        return keys[0] == keys[1]
    stems = [{key, _ENDING.sub("", key)} for key in keys]
    if len({bool(regex.match(r"\p{Latin}", each)) for each in (one, other)}) > 1:
        stems = [{re.sub("[aeiou]", "", stem) for stem in each} for each in stems]
    return any(len(stem) >= FEWEST_CONSONANTS for stem in stems[0] & stems[1])


def _sounds(word: str) -> str:
    plain = re.sub("[^a-z]", "", anyascii(word).lower())
    for spelling, sound in _SOUNDS.items():
        plain = re.sub(spelling, sound, plain)
    return re.sub(r"(.)\1+", r"\1", plain)
