"""Whether a written line says only what the lines that it rests on do. In doubt it does not."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from chronicle.core.records import Quote
from chronicle.core.text.dates import MONTHS, WEEKDAYS, mentions
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.numbers import numerals
from chronicle.core.text.places import countries_named, folded, gazetteer
from chronicle.core.text.tokens import LemmasOf, Lemmatizer, length
from chronicle.method.reader import Reader, Reading, Role
from chronicle.method.subediting.translation import FIGURES, LIKELY, Translation
from chronicle.method.telling import LONGEST

CONTEXT = 3
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_NO_WHOLE_NUMBER = re.compile(
    rf"""(?P<digits>\d+(?:[.,:/–-]\d+)*)(?P<ordinal>st|nd|rd|th)?
      | \b(?:{_ORDINALS}|(?:twent|thirt|fort|fift|sixt|sevent|eight|ninet)ieth|\w+teenth
        | (?:(?:tens|hundreds)\ of\ )?(?:dozen|score|hundred|thousand|million|billion|trillion)s
        | dozen|[mb]illion|half|twice|thrice|zero)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SHARE = re.compile(r"(?i)%| ?per ?cent\b")
_BREAK = re.compile(r"(?i)[,;:.?!] |\b(?:and|but|as|after|while)\b")
_ANY_DAY = date(2000, 7, 1)
MOST_SOURCES = 4
LEAST_SUPPORT = 0.5
"""The share of a line's words, other than stop words, that its sources must have."""
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W\d_]+")
_NO_PROSE = re.compile(r"[<>{}\[\]|\\@]|://|\bwww\.")
_RELATIVE_DAY = re.compile(
    r"(?i)\b(?:to(?:day|night|morrow)|yesterday|(?:last|this|next) (?:night|morning|week|month|year))\b"
)


@dataclass(frozen=True)
class Grounding:
    lemmatizer: Lemmatizer
    is_common: Callable[[str], bool]
    """Whether the news uses a lemma, and not as a name."""
    reader: Reader
    language: str = ENGLISH
    """That which the line must be in."""

    @property
    def lemmas_of(self) -> LemmasOf:
        return self.lemmatizer.of(self.language)

    def fault(self, text: str, sources: Sequence[Quote]) -> str | None:
        """Why the line cannot stand, if it cannot."""
        if not 0 < len(sources) <= MOST_SOURCES:
            return f"it must rest on 1 to {MOST_SOURCES} lines"
        if length(text) > LONGEST or _NO_PROSE.search(text) or not self.lemmas_of(text):
            return "it is no plain line"
        if {self.language, *(each.article.language or ENGLISH for each in sources)} != {ENGLISH}:
            translation = Translation(self.lemmatizer, self.is_common, self.reader)
            return translation.fault(text, self.language, sources)
        if found := _RELATIVE_DAY.search(text):
            return f"it says “{found[0]}”"
        for unfounded in (self._dates, self._amounts, self._names):
            if missing := unfounded(text, sources):
                return f"its sources do not say “{missing[0]}” of it"
        own, theirs = self.lemmas_of(text), {lemma for each in sources for lemma in self.lemmas_of(each.text)}
        is_supported = sum(lemma in theirs for lemma in own) >= LEAST_SUPPORT * len(own)
        return None if is_supported else "too few of its words are in its sources"

    def _dates(self, text: str, sources: Sequence[Quote]) -> list[str]:
        theirs = {found.period for each in sources for found in mentions(each.text, each.date)}
        own = mentions(text, sources[0].date)
        return [text[each.start : each.end] for each in own if each.period not in theirs]

    def _amounts(self, text: str, sources: Sequence[Quote]) -> list[str]:
        texts = [text, *(each.text for each in sources)]
        own, *others = (
            amounts(*each, self.lemmas_of) for each in zip(texts, self.reader.read(texts), strict=True)
        )
        theirs = [amount for each in others for amount in each]
        return [each.written for each in own if not any(map(each.follows_from, theirs))]

    def _names(self, text: str, sources: Sequence[Quote]) -> list[str]:
        """A country may stand for its people, and the reverse. Two names together must be so in a source."""
        for start, end, _ in reversed(_values(text)):
            text = f"{text[:start]}some{text[end:]}"
        written = [_words(each.text) for each in sources]
        capitalised = {word.lower() for words in written for word in words if not word.islower()}
        forms = {form for words in written for word in words for form in self._forms(word)}
        pairs = {(a.lower(), b.lower()) for words in written for a, b in pairwise(words)}
        known = {code for each in sources for code in countries_named(each.text).values()}
        excused = {
            word for name, code in countries_named(text).items() if code in known for word in _words(name)
        }

        def is_found(word: str, place: int) -> bool:
            if word in (*MONTHS, *WEEKDAYS) or (word.isupper() and len(word) > 1):  # "May" is not "may".
                return word.lower() in capitalised
            is_plain = (word.islower() or not place) and not self._is_name(word)
            return is_plain or not forms.isdisjoint(self._forms(word))

        missing = [
            word for at, word in enumerate(_words(text)) if not (word in excused or is_found(word, at))
        ]
        for a, b in pairwise(re.sub(r"[^\w\s]", " . ", _plain(text)).split()):
            are_names = all(e.istitle() and self._is_name(e) for e in (a, b))
            if are_names and excused.isdisjoint((a, b)) and (a.lower(), b.lower()) not in pairs:
                missing.append(f"{a} {b}")
        return missing

    def _is_name(self, word: str) -> bool:
        """A word that the news never used may be one."""
        is_place = word.istitle() and word in gazetteer() and bool(self.lemmas_of(word))
        return is_place or not all(map(self.is_common, self.lemmas_of(word)))

    def _forms(self, word: str) -> set[str]:
        return {word.lower(), *self.lemmas_of(word)}


class Amount(NamedTuple):
    written: str
    value: str
    """The same for "two million" and "2m". It has the currency, or the sign of a percentage."""
    role: Role | None
    """If it is a figure of the line's own happening. A fear or an earlier event's toll has none."""
    before: frozenset[str]
    after: frozenset[str]
    """The lemmas beside it, as far as the next number or clause."""

    def follows_from(self, source: "Amount") -> bool:
        if (self.value, self.role) != (source.value, source.role):
            return False
        if self.role or self.value[0] in "$£€¥" or re.search(r"\d-\d", self.value):  # It names its thing.
            return True
        is_label = self.written[0].isdigit() and not self.before.isdisjoint(source.before)
        if self.after and source.after:
            return not self.after.isdisjoint(source.after) or (is_label and self.before == source.before)
        return not (self.before | self.after).isdisjoint(source.before | source.after)


def amounts(text: str, reading: Reading, lemmas_of: LemmasOf) -> Iterator[Amount]:
    """Those within a date are left to it."""
    dates = [e for e in mentions(text, _ANY_DAY) if e.period.first.month == e.period.last.month]
    marks = [each for each in reading.marks if each.role in FIGURES and each.probability >= LIKELY]
    found = [each for each in _values(text) if not any(at.start <= each[0] < at.end for at in dates)]
    starts, ends = [*(each[0] for each in found[1:]), len(text)], [0, *(each[1] for each in found)]
    for (start, end, value), since, until in zip(found, ends, starts, strict=False):
        before, after = _BREAK.split(text[since:start])[-1], _BREAK.split(text[end:until])[0]
        yield Amount(
            text[start:end],
            value,
            next((each.role for each in marks if each.touches(start, end)), None),
            frozenset(lemmas_of(before.replace("-", " "))[-1:]),
            frozenset(lemmas_of(after.replace("-", " "))[:CONTEXT]),
        )


def _values(text: str) -> list[tuple[int, int, str]]:
    """Where each amount starts and ends, with its currency or its "percent", and its value."""
    numbers = [each for each in numerals(text) if not each.is_vague]
    found = {(e.start, e.end): str(e.value or text[e.start : e.end].lower()) for e in numbers}
    for match in _NO_WHOLE_NUMBER.finditer(text):
        touched = [each for each in found if each[0] < match.end() and match.start() < each[1]]
        if not any(start <= match.start() and match.end() <= end for start, end in touched):
            end = max([match.end(), *(each[1] for each in touched)])
            found = {span: value for span, value in found.items() if span not in touched}
            found[match.start(), end] = _other_value(match) + text[match.end() : end].lower()
    values = []
    for (start, end), value in sorted(found.items()):
        sign, share = text[start - 1 : start] * (text[start - 1 : start] in "$£€¥"), _SHARE.match(text, end)
        values.append((start - len(sign), share.end() if share else end, f"{sign}{value}{'%' * bool(share)}"))
    return values


def _other_value(match: re.Match[str]) -> str:
    written = (match["digits"] or match[0]).lower()
    if written in (ordinals := _ORDINALS.split("|")):
        return f"{ordinals.index(written) + 1}th"
    # A score has either side first.
    return f"{written}th" if match["ordinal"] else "-".join(sorted(re.split("[-–]", written)))


def _plain(text: str) -> str:
    """Without accents, unless little else would be left."""
    return "".join(folded(letter) or letter for letter in text)


def _words(text: str) -> list[str]:
    return [word.replace(".", "") for word in _WORD.findall(re.sub(r"['’]s\b", "", _plain(text)))]
