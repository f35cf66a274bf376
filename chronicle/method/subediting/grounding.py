"""Whether a written line says only what the lines that it rests on do. In doubt it does not."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from text_to_num import text2num

from chronicle.core.records import Quote
from chronicle.core.text.dates import MONTHS, WEEKDAYS, mentions
from chronicle.core.text.numbers import MULTIPLES, NUMBER_WORD
from chronicle.core.text.places import countries_named, folded, gazetteer
from chronicle.core.text.tokens import LemmasOf
from chronicle.method.reader import Reader, Reading, Role
from chronicle.method.telling import LONGEST

CONTEXT = 3
_FIGURES = ("dead", "injured", "missing", "displaced", "magnitude")
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_MULTIPLES = MULTIPLES | {"trillion": 10**12, "k": 1000, "m": 10**6, "mln": 10**6, "bn": 10**9, "bln": 10**9}
AMOUNT = re.compile(
    rf"""(?P<currency>[$£€¥])?(?:
        (?P<digits>\d+(?:[.,:/–-]\d+)*)(?P<ordinal>st|nd|rd|th)?
      | \b(?P<place>{_ORDINALS}|(?:twent|thirt|fort|fift|sixt|sevent|eight|ninet)ieth|\w+teenth)\b
      | \b(?P<words>{NUMBER_WORD}(?:(?:[ -]|(?<=dred)\ and\ ){NUMBER_WORD})*)
      | \b(?P<vague>(?:(?:tens|hundreds)\ of\ )?(?:dozen|score|hundred|thousand|million|billion|trillion)s
            |dozen|[mb]illion|half|twice|thrice|zero)\b
    )(?:[ -]?(?P<multiple>{"|".join(_MULTIPLES)})\b)?(?P<share>%|\ ?per\ ?cent\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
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
    lemmas_of: LemmasOf
    is_common: Callable[[str], bool]
    """Whether the news uses a lemma, and not as a name."""
    reader: Reader
    is_english: bool = True

    def fault(self, text: str, sources: Sequence[Quote]) -> str | None:
        """Why the line cannot stand, if it cannot."""
        if not 0 < len(sources) <= MOST_SOURCES:
            return f"it must rest on 1 to {MOST_SOURCES} lines"
        if len(text.split()) > LONGEST or _NO_PROSE.search(text) or not self.lemmas_of(text):
            return "it is no plain line"
        if found := _RELATIVE_DAY.search(text):
            return f"it says “{found[0]}”"
        for unfounded in (self._dates, self._amounts, self._names):
            if missing := unfounded(text, sources):
                return f"its sources do not say “{missing[0]}” of it"
        own, theirs = self.lemmas_of(text), {lemma for each in sources for lemma in self.lemmas_of(each.text)}
        # In other languages, numbers in words are known only as words.
        least = LEAST_SUPPORT if self.is_english else 1
        is_supported = sum(lemma in theirs for lemma in own) >= least * len(own)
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
        text = AMOUNT.sub("some", text)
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
    marks = [each for each in reading.marks if each.role in _FIGURES and each.probability >= 0.5]
    found = [e for e in AMOUNT.finditer(text) if not any(at.start <= e.start() < at.end for at in dates)]
    starts, ends = [*(e.start() for e in found[1:]), len(text)], [0, *(e.end() for e in found)]
    for match, since, until in zip(found, ends, starts, strict=False):
        before = _BREAK.split(text[since : match.start()])[-1]
        after = _BREAK.split(text[match.end() : until])[0]
        yield Amount(
            match[0],
            f"{match['currency'] or ''}{_value(match)}{'%' * bool(match['share'])}",
            next((each.role for each in marks if each.touches(*match.span())), None),
            frozenset(lemmas_of(before.replace("-", " "))[-1:]),
            frozenset(lemmas_of(after.replace("-", " "))[:CONTEXT]),
        )


def _value(match: re.Match[str]) -> str:
    written = (match["digits"] or match["place"] or match["words"] or match["vague"]).lower()
    if written in (ordinals := _ORDINALS.split("|")):
        return f"{ordinals.index(written) + 1}th"
    if match["ordinal"]:
        return f"{written}th"
    times = _MULTIPLES.get((match["multiple"] or "").lower(), 1)
    with suppress(ValueError, ArithmeticError):
        plain = re.sub(r",(?=\d{3}\b)", "", written)
        number = Decimal(text2num(written, "en") if match["words"] else plain)
        return f"{(number * times).normalize():f}"
    return f"{'-'.join(sorted(re.split('[-–]', written)))} {times}"  # A score has either side first.


def _plain(text: str) -> str:
    """Without accents, unless little else would be left."""
    return "".join(folded(letter) or letter for letter in text)


def _words(text: str) -> list[str]:
    return [word.replace(".", "") for word in _WORD.findall(re.sub(r"['’]s\b", "", _plain(text)))]
