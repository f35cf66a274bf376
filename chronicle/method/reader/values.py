"""Parse the words that the reader has marked: counts, sums and days.

A number, a sum or a day is None unless all of its words are understood.
"""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from chronicle.core.text.dates import mentions
from chronicle.core.text.lexicon import NOTHING, UNSPACED, lexicon
from chronicle.core.text.numbers import Number, conjunction, numerals
from chronicle.method.reader import Mark

_MAGNITUDE = re.compile(r"(?<![\d.,])\d(?:[.,]\d)?(?![.,]?\d)")
_CURRENCIES = {
    "AUD": r"AU?\$|australian dollar", "CAD": r"CA?\$|canadian dollar", "HKD": r"HK\$", "NZD": r"NZ\$",
    "SGD": r"\bS\$", "BRL": r"R\$|reais", "USD": r"U\.?S\.? ?\$|U\.?S\.? dollar|USD|(?<![A-Z])\$|dollar",
    "GBP": r"(?<![A-Z])£|GBP|(?<!an )(?<!ese )pound", "EUR": r"€|euro\b|euros|EUR\b", "JPY": r"yen\b",
    "CNY": r"yuan", "RUB": r"ro?uble", "CHF": r"swiss franc", "INR": r"₹", "PLN": r"zł|zlot",
}  # fmt: skip
_CURRENCY = re.compile("|".join(f"(?P<{code}>{signs})" for code, signs in _CURRENCIES.items()), re.IGNORECASE)
LONGEST_DELAY, WEEKDAY_DELAY = 21, 5
"""In days. A weekday that seems six days ago is more often tomorrow, in another time zone."""


class _Joints(NamedTuple):
    """What may stand between two numbers, or after one."""

    range: re.Pattern[str]
    and_: re.Pattern[str]
    and_one: re.Pattern[str]
    one_and: re.Pattern[str]
    list: re.Pattern[str]


@cache
def _joints(language: str) -> _Joints:
    own, and_ = lexicon(language), conjunction(language)
    if language == "en":
        more = r"(?: (?!people|dead|killed)[\w-]+){1,3},? and (?:at least )?"
        first = NOTHING
        one, listed = (
            rf"{more}(?:an?|his|her|their) ",
            r"(?: (?!kill|dead|die)[\w'’-]+){1,4}(?:,|,? and(?: at least)?) ",
        )
    else:
        word = rf"(?: (?!{own.dead}|{own.harmed})[\w-]+|(?!{own.dead}|{own.harmed}){UNSPACED}{{1,3}})"
        more, listed = rf"{word}{{1,3}},?{and_}", rf"{word}{{1,4}}(?:, |、|,?{and_})"
        one, first = rf"{more}(?![^.,]*(?:\d|{own.harmed}))", rf"(?:(?!{own.harmed}).)*{and_}"
    between = rf"\d{UNSPACED}? ?(?:[-–~～]|{own.to}) ?\d|between [\d,]+ and \d"
    return _Joints(*(re.compile(each, re.IGNORECASE) for each in (between, more, one, first, listed)))


class Sum(NamedTuple):
    value: int
    currency: str
    is_any_dollar: bool


def count(line: str, mark: Mark, language: str = "en") -> Number | None:
    """The whole number that the mark touches. "30 tys." is not 30, and "20 to 30" is neither."""
    if not (number := _touched(line, mark, language)):
        return None
    rest = line[mark.start : number.start] + line[number.end : mark.end]
    if any(map(str.isalnum, re.sub(lexicon(language).counters, "", rest))):
        return None
    if language == "en" and re.match(r"\d+ \d", line[number.start : mark.start + 1]):  # "On May 5 120 died"
        return None
    if language != "en" and re.match(r"-[^\W\d]{4}", line[number.end :]):  # An age: "60-latek", "60-летний"
        return None
    ranges = _joints(language).range.finditer(line)
    is_a_range = any(each.start() < number.end and number.start < each.end() for each in ranges)
    is_a_rise = re.search(r"(?i)\bfrom [\d,]+(?: to )?$", line[: number.start])
    return number if is_a_rise or not is_a_range else None


def are_all_groups(line: str, numbers: Sequence[Number], others: Sequence[Mark], language: str) -> bool:
    """Whether they form one list, and it has no more than them and `others`: not "and a teacher"."""
    joints, found = _joints(language), list(numerals(line, language))
    for one, following in pairwise(found):
        left_out = following if one in numbers else one
        is_other = any(each.touches(left_out.start, left_out.end) for each in others)
        is_joined = joints.and_.fullmatch(line, one.end, following.start)
        if (one in numbers) != (following in numbers) and not is_other and is_joined:
            return False
    own = [each for each in found if each in numbers]
    if found and found[0] in own and joints.one_and.fullmatch(line, 0, found[0].start):
        return False
    if any(joints.and_one.match(line, e.end) for e in (own if language == "en" else own[-1:])):
        return False
    return all(joints.list.fullmatch(line, one.end, following.start) for one, following in pairwise(own))


def magnitude(line: str, mark: Mark) -> float | None:
    found = [each[0] for each in _MAGNITUDE.finditer(line) if mark.touches(*each.span())]
    return float(found[0].replace(",", ".")) if len(found) == 1 else None


def money(line: str, mark: Mark, language: str = "en") -> Sum | None:
    if not (number := _touched(line, mark, language)) or number.is_vague:
        return None
    before, after = line[: number.start].rstrip(), line[number.end :].lstrip()
    signs = [each for each in _CURRENCY.finditer(before) if each.end() == len(before)]
    word = _CURRENCY.match(after)
    sign = signs[0] if signs else word
    unknown = line[mark.start : signs[0].start() if signs else number.start]
    unknown += "" if word else line[number.end : mark.end]
    if not sign or not sign.lastgroup or any(map(str.isalnum, unknown)):
        return None
    if sign[0] == "$" and language == "es":  # It is the peso's sign too.
        return None
    return Sum(number.value, sign.lastgroup, sign[0].lower() in ("$", "dollar"))


def day(line: str, mark: Mark, written: date, language: str = "en") -> date | None:
    for each in mentions(line, written, language):
        if mark.touches(each.start, each.end) and each.period.first == each.period.last:
            is_a_date = any(map(str.isdigit, line[each.start : each.end]))
            if 0 <= (written - each.period.first).days <= (LONGEST_DELAY if is_a_date else WEEKDAY_DELAY):
                return each.period.first
    return None


def words(line: str, mark: Mark) -> str:
    """As far as the ends of its first and last word, in a script that has spaces."""
    start, end = mark.start, mark.end
    while start and _is_lettered(line[start - 1]) and _is_lettered(line[start]):
        start -= 1
    while end < len(line) and _is_lettered(line[end]) and _is_lettered(line[end - 1]):
        end += 1
    return re.sub(r"['’]s?$", "", line[start:end].strip(' ,:;-"“”()'))


def _is_lettered(character: str) -> bool:
    return character.islower() or character.isupper()


def _touched(line: str, mark: Mark, language: str) -> Number | None:
    found = [each for each in numerals(line, language) if mark.touches(each.start, each.end)]
    return found[0] if len(found) == 1 and found[0].value else None
