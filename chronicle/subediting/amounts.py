"""Every number in a line, in digits or in English words, with what it is said of."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from text_to_num import text2num

from chronicle.reader.protocol import Reading, Role
from chronicle.text.dates import mentions
from chronicle.text.numbers import MULTIPLES, NUMBER_WORD
from chronicle.text.tokens import LemmasOf

CONTEXT = 3
_FIGURES = ("dead", "injured", "missing", "displaced", "magnitude")
_ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
]
_MULTIPLES = MULTIPLES | {"trillion": 10**12, "k": 1000, "m": 10**6, "mln": 10**6, "bn": 10**9, "bln": 10**9}
AMOUNT = re.compile(
    rf"""(?P<currency>[$£€¥])?(?:
        (?P<digits>\d+(?:[.,:/–-]\d+)*)(?P<ordinal>st|nd|rd|th)?
      | \b(?P<place>{"|".join(_ORDINALS)}|(?:twent|thirt|fort|fift|sixt|sevent|eight|ninet)ieth|\w+teenth)\b
      | \b(?P<words>{NUMBER_WORD}(?:(?:[ -]|(?<=dred)\ and\ ){NUMBER_WORD})*)
      | \b(?P<vague>(?:(?:tens|hundreds)\ of\ )?(?:dozen|score|hundred|thousand|million|billion|trillion)s
            |dozen|[mb]illion|half|twice|thrice|zero)\b
    )(?:[ -]?(?P<multiple>{"|".join(_MULTIPLES)})\b)?(?P<share>%|\ ?per\ ?cent\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_BREAK = re.compile(r"(?i)[,;:.?!] |\b(?:and|but|as|after|while)\b")
_ANY_DAY = date(2000, 7, 1)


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
        before, after = (
            _BREAK.split(text[since : match.start()])[-1],
            _BREAK.split(text[match.end() : until])[0],
        )
        yield Amount(
            match[0],
            f"{match['currency'] or ''}{_value(match)}{'%' * bool(match['share'])}",
            next((each.role for each in marks if each.touches(*match.span())), None),
            frozenset(lemmas_of(before.replace("-", " "))[-1:]),
            frozenset(lemmas_of(after.replace("-", " "))[:CONTEXT]),
        )


def _value(match: re.Match[str]) -> str:
    written = (match["digits"] or match["place"] or match["words"] or match["vague"]).lower()
    if written in _ORDINALS or match["ordinal"]:
        return f"{_ORDINALS.index(written) + 1 if written in _ORDINALS else written}th"
    times = _MULTIPLES.get((match["multiple"] or "").lower(), 1)
    with suppress(ValueError, ArithmeticError):
        plain = re.sub(r",(?=\d{3}\b)", "", written)
        number = Decimal(text2num(written, "en") if match["words"] else plain)
        return f"{(number * times).normalize():f}"
    return f"{'-'.join(sorted(re.split('[-–]', written)))} {times}"  # A score has either side first.
