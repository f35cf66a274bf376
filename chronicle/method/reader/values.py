"""The number, the sum or the day that some marked words give. None unless all of them are understood."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from text_to_num import text2num

from chronicle.core.text.dates import mentions
from chronicle.core.text.numbers import MULTIPLES, NUMBER_WORD, VAGUE
from chronicle.method.reader import Mark

_MULTIPLES = MULTIPLES | {
    "k": 10**3, "lakh": 10**5, "crore": 10**7, "mln": 10**6, "mn": 10**6, "m": 10**6,
    "bln": 10**9, "bn": 10**9, "b": 10**9, "trillion": 10**12, "tn": 10**12,
}  # fmt: skip
_NUMBER = re.compile(
    rf"""(?<![\d.,])(?:
        \b(?P<vague>{"|".join(map(re.escape, VAGUE))}|millions)\b
      | (?:
            (?P<grouped>\d{{1,3}}(?:
                (?:,\d\d)*(?:,\d{{3}})+ | (?:\s\d{{3}})+ | (?:\.\d{{3}})+(?!\ ?[mbt]r?(?:il|[ln]?\b))
            ))(?!\d)
          | (?P<digits>\d{{1,12}}(?:\.\d{{1,3}})?)(?![.,]?\d)
          | \b(?P<half>half\ )?a(?=\ (?:dozen|hundred|thousand|million|billion)\b)(?!\ hundred\ and)
          | \b(?:a\ (?=hundred))?(?P<words>{NUMBER_WORD}(?:(?:[ -]|(?<=dred)\ and\ ){NUMBER_WORD})*)
        )(?:(?:[ -](?=\w\w))?(?P<multiple>{"|".join(_MULTIPLES)})s?\b)?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_RANGE = re.compile(r"(?i)\d ?(?:[-–]|to|or) ?\d|between [\d,]+ and \d")
_AND = re.compile(r"(?i)(?: (?!people|dead|killed)[\w-]+){1,3},? and (?:at least )?")
_AND_ONE = re.compile(rf"{_AND.pattern}(?:an?|his|her|their) ")
_LIST = re.compile(r"(?i)(?: (?!kill|dead|die)[\w'’-]+){1,4}(?:,|,? and(?: at least)?) ")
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


class MarkedCount(NamedTuple):
    value: int
    start: int
    is_vague: bool = False
    """As "dozens" is. Its value is then the least that it may mean."""


class Sum(NamedTuple):
    value: int
    currency: str
    is_any_dollar: bool


def count(line: str, mark: Mark) -> MarkedCount | None:
    """The whole number that the mark touches. "30 tys." is not 30, and "20 to 30" is neither."""
    match = _touched(_NUMBER, line, mark)
    if not match or any(map(str.isalnum, line[mark.start : match.start()] + line[match.end() : mark.end])):
        return None
    if " " in (match["grouped"] or "") and mark.start > match.start():  # "On May 5 120 died"
        return None
    is_a_range = any(e.start() < match.end() and match.start() < e.end() for e in _RANGE.finditer(line))
    if is_a_range and not re.search(
        r"(?i)\bfrom [\d,]+(?: to )?$", line[: match.end()].removesuffix(match[0])
    ):
        return None
    return _number(match)


def are_all_groups(line: str, numbers: Sequence[MarkedCount], others: Sequence[Mark]) -> bool:
    """Whether they form one list, and it has no more than them and `others`: not "and a teacher"."""
    starts, found = {each.start for each in numbers}, list(_NUMBER.finditer(line))
    for one, following in pairwise(found):
        between, own = line[one.end() : following.start()], {one.start(), following.start()} & starts
        left_out = following if one.start() in starts else one
        is_other = any(each.touches(*left_out.span()) for each in others)
        if len(own) == 1 and not is_other and _AND.fullmatch(between):
            return False
    if any(_AND_ONE.match(line, each.end()) for each in found if each.start() in starts):
        return False
    listed = pairwise(each for each in found if each.start() in starts)
    return all(_LIST.fullmatch(line, one.end(), following.start()) for one, following in listed)


def magnitude(line: str, mark: Mark) -> float | None:
    return float(match[0].replace(",", ".")) if (match := _touched(_MAGNITUDE, line, mark)) else None


def money(line: str, mark: Mark) -> Sum | None:
    if not (match := _touched(_NUMBER, line, mark)) or not (number := _number(match)) or number.is_vague:
        return None
    before, after = line[: match.start()].rstrip(), line[match.end() :].lstrip()
    signs = [each for each in _CURRENCY.finditer(before) if each.end() == len(before)]
    word = _CURRENCY.match(after)
    sign = signs[0] if signs else word
    unknown = line[mark.start : signs[0].start() if signs else match.start()]
    unknown += "" if word else line[match.end() : mark.end]
    if not sign or not sign.lastgroup or any(map(str.isalnum, unknown)):
        return None
    return Sum(number.value, sign.lastgroup, sign[0].lower() in ("$", "dollar"))


def day(line: str, mark: Mark, written: date) -> date | None:
    for each in mentions(line, written):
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


def _touched(pattern: re.Pattern[str], line: str, mark: Mark) -> re.Match[str] | None:
    found = [each for each in pattern.finditer(line) if mark.touches(*each.span())]
    return found[0] if len(found) == 1 else None


def _number(match: re.Match[str]) -> MarkedCount | None:
    if match["vague"]:
        return MarkedCount(VAGUE.get(match["vague"].lower(), 2 * 10**6), match.start(), True)
    with suppress(ValueError):  # "two three"
        if match["words"]:
            amount = Decimal(text2num(re.sub("^(?=hundred)", "one ", match["words"].lower()), "en"))
        else:
            amount = Decimal(match["digits"] or re.sub(r"\D", "", match["grouped"] or "1"))
        amount *= Decimal(_MULTIPLES.get((match["multiple"] or "").lower(), 1)) / (2 if match["half"] else 1)
        if amount and amount == int(amount):
            return MarkedCount(int(amount), match.start())
    return None
