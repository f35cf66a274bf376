"""Counts in English text, such as the 43 of "43 dead". Prices, ages, scores and dates are not counts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from text_to_num import text2num

from chronicle.core.text.dates import mentions
from chronicle.core.text.tokens import LemmasOf, is_title_case

MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
VAGUE = {
    "hundreds of thousands": 200_000,
    "tens of thousands": 20_000,
    "thousands": 2000,
    "hundreds": 200,
    "scores": 40,
    "dozens": 24,
}
NUMBER_WORD = (
    r"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand)\b"
)
_NUMBER = re.compile(
    rf"""(?<![\w$£€¥.,:/–-])(?<!aged\ )(?<![,.]\ (?=\d\d,\ ))(?>
        (?P<vague>{"|".join(map(re.escape, VAGUE))})
      | (?:
            (?P<digits>\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,3}}\.\d+(?=\ million)|\d{{1,7}})
          | (?P<words>{NUMBER_WORD}(?:(?:[ -]|(?<=dred)\ and\ ){NUMBER_WORD})*)
          | a(?=\ dozen)
        )(?:\ (?P<multiple>dozen|thousand|million)\b)?
    )(?![\w%/–-]|[.,:]\d|,\ (?:was|is)\ )
    (?!\ (?:percent|per\ cent|billion|(?:year|month|week|day|hour|minute)s?)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_COUNTED = re.compile(r"(?i) (?:people|dead|killed|died|deaths|injured|wounded|missing)\b")
_CLAUSE_END = re.compile(r"[,;:.?!] ")
_RUNNING_TOTAL = re.compile(r"(?i)\btoll\b")
_DEATH = frozenset(["kill", "dead", "die", "death", "drown", "perish", "slay", "body", "massacre"])
_OTHER_HARM = frozenset(["injure", "wound", "hurt", "miss", "flee", "displace", "homeless"])
CONTEXT = 2
_ANY_DAY = date(2000, 7, 1)


class Number(NamedTuple):
    value: int
    start: int
    end: int
    is_vague: bool
    """As "dozens" is."""


class Count(NamedTuple):
    """A number, with the lemmas beside it that may say what it counts."""

    value: int
    context: tuple[str, ...]
    is_running_total: bool
    seems_a_toll: bool = False
    """By the nearest word of harm. That is enough for ranking, which sees too many lines to read them."""


def counts(text: str, lemmas_of: LemmasOf) -> tuple[Count, ...]:
    found = []
    for value, start, end, _ in numbers(text):
        before, after = _CLAUSE_END.split(text[:start])[-1], _CLAUSE_END.split(text[end:])[0]
        earlier, later = lemmas_of(before), lemmas_of(after)
        context = filter(str.isalpha, earlier[-CONTEXT:] + later[:CONTEXT])
        is_total = bool(_RUNNING_TOTAL.search(before))
        harms = (e for e in (*earlier[-1:], *later[: CONTEXT + 1]) if e in _DEATH or e in _OTHER_HARM)
        seems_a_toll = harm in _DEATH if (harm := next(harms, "")) else is_total
        found.append(Count(value, tuple(context), is_total, seems_a_toll))
    return tuple(found)


def numbers(text: str) -> Iterator[Number]:
    for match in _NUMBER.finditer(text):
        is_date = any(each.start <= match.start() < each.end for each in mentions(text, _ANY_DAY))
        is_label = re.search(r"\w [A-Z]\w* $", text[: match.start()]) and not is_title_case(
            text
        )  # Flight 447
        if not (is_date or is_label) or _COUNTED.match(text, match.end()):
            with suppress(ValueError):  # "two three"
                if value := _value(match):
                    yield Number(value, match.start(), match.end(), bool(match["vague"]))


def _value(match: re.Match[str]) -> int:
    if match["vague"]:
        return VAGUE.get(match["vague"].lower(), 0)
    words, digits = (match["words"] or "").lower(), (match["digits"] or "1").replace(",", "")
    amount = text2num(words, "en") if words else float(digits)
    return round(amount * MULTIPLES.get((match["multiple"] or "").lower(), 1))
