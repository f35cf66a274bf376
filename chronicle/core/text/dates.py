"""The dates that a text mentions."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import product

from babel.dates import get_relative_name

from chronicle.core.records import Period
from chronicle.core.text.lexicon import END, LETTER, START, any_of, lexicon, locale

MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_MONTH = "|".join([*MONTHS, r"(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?"])
_DAY = r"[0-3]?\d(?!\d|[.,:]\d)"
_ORDINAL = r"(?:st|nd|rd|th)?\b"
_YEAR = r"(?:1[5-9]|20)\d\d(?!\d|[.,]\d)"
_EXPRESSION = re.compile(
    rf"""(?<![\w$£€.,])(?:
        (?P<iso>{_YEAR}-[01]\d-[0-3]\d)
      | (?:(?P<day_first>{_DAY}){_ORDINAL}\ (?:of\ )?)? (?P<month>{_MONTH})
        (?(day_first)|(?:\ (?P<day>{_DAY}){_ORDINAL})?) (?:,?\ (?P<month_year>{_YEAR}))?
      | (?P<year>{_YEAR})
      | (?P<weekday>{"|".join(WEEKDAYS)})
      | (?P<relative>(?i:today|yesterday|last\ night))
    )(?!\w)""",
    re.VERBOSE,
)
_RELATIVE = re.compile(
    r"(?i)\b(?P<relative>yesterday|today|tomorrow|tonight|last night|this (?:morning|afternoon|evening))\b"
)
# Quick tests that spare most headlines the search above.
_ANY_YEAR = re.compile(_YEAR)
_ANY_DAY = re.compile(r"day|DAY|ast night|\d(?:-\d|(?:st|nd|rd|th)? (?:of )?[A-Z])|[a-z.] [0-3]?\d(?!\d)")
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_NUMBERS = dict(zip(f"{_SMALL} seventeen eighteen nineteen".split(), range(1, 20), strict=True))
_NUMBERS |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_YEARS_BACK = re.compile(
    rf"""(?<![\w.,-])(?:
        (\d{{1,3}}|{"|".join(_NUMBERS)}) (?:st|nd|rd|th)? [ -]
        (?:years?\ (?:ago|after|earlier|later|since)|(?:year\ )?anniversary)
      | (?:in|after|for)\ (?:over\ |nearly\ |almost\ |more\ than\ )? (\d\d)\ years
    )\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class DateMention:
    start: int
    end: int
    period: Period
    """A day, a month or a year."""


def mentions(text: str, written: date | None = None, language: str = "en") -> Iterator[DateMention]:
    """Dates that leave out their year are found only if it is known when the text was `written`.

    A weekday is the latest such day, as news mostly looks back. A day and month is the nearest one.
    """
    calendar = _calendar(language)
    for match in calendar.expression.finditer(text):
        with suppress(ValueError, OverflowError):  # 31 April
            if period := calendar.resolve(match, written):
                yield DateMention(match.start(), match.end(), period)


def has_relative_day(text: str, language: str = "en") -> bool:
    """Whether it says "yesterday", "tonight" or the like."""
    return any(each["relative"] for each in _calendar(language).relative.finditer(text))


def years_recalled(text: str, written: date) -> list[int]:
    """The earlier years that a text names, or points to as in "ten years ago" and "the 25th anniversary"."""
    years = {mention.period.first.year for mention in mentions(text)} if _ANY_YEAR.search(text) else set()
    if "year" in (lower := text.lower()) or "anniversary" in lower:
        counts = (match[1] or match[2] for match in _YEARS_BACK.finditer(lower))
        years.update(written.year - (_NUMBERS.get(count) or int(count)) for count in counts)
    return sorted(year for year in years if 0 < year < written.year)


def day_reported(text: str, written: date, language: str = "en") -> date:
    """The first day of the past three that a text mentions, or else the day it was written."""
    if language == "en" and not _ANY_DAY.search(text):
        return written
    periods = (mention.period for mention in mentions(text, written, language))
    return next(
        (p.first for p in periods if p.first == p.last and 0 <= (written - p.first).days <= 3), written
    )


@dataclass(frozen=True)
class _Calendar:
    expression: re.Pattern[str]
    relative: re.Pattern[str]
    months: dict[str, int]
    weekdays: dict[str, int]
    days: dict[str, int]
    """From now. All these names are in lower case."""

    def resolve(self, match: re.Match[str], written: date | None) -> Period | None:
        said = {part.rstrip("_"): words.lower() for part, words in match.groupdict().items() if words}
        if "year" in said:
            return Period(date(int(said["year"]), 1, 1), date(int(said["year"]), 12, 31))
        name, number = said.get("month", "0").rstrip("."), said.get("day_first") or said.get("day")
        month, year = (
            int(name) if name.isdecimal() else self.months.get(name, 0),
            int(said.get("month_year", 0)),
        )
        if year and not number:
            return Period(date(year, month, 1), date(year, month, monthrange(year, month)[1]))
        if "iso" in said:
            day = date.fromisoformat(said["iso"])
        elif year and number:
            day = date(year + 2000 * (year < 100), month, int(number))
        elif written is None:
            return None
        elif month and number:
            day = date(written.year - round((month - written.month) / 12), month, int(number))
        elif number:
            day = (written - timedelta(written.day * (int(number) > written.day))).replace(day=int(number))
        elif said.get("weekday") in self.weekdays:
            day = written - timedelta((written.weekday() - self.weekdays[said["weekday"]]) % 7)
        elif said.get("relative") in self.days:
            day = written + timedelta(self.days[said["relative"]])
        else:  # "May" or "March" alone is often no date.
            return None
        return Period(day, day)


@cache
def _calendar(language: str) -> _Calendar:
    known, own = locale(language), lexicon(language)
    months = {
        name.lower().rstrip("."): number
        for context, width in product(("format", "stand-alone"), ("wide", "abbreviated"))
        for number, name in known.months[context][width].items()
        if name.isascii() or not name[0].isdecimal()
    }
    weekdays = {name.lower(): number for number, name in known.days["format"]["wide"].items()}
    if language == "en":
        days = {"today": 0, "yesterday": -1, "last night": -1}
        return _Calendar(_EXPRESSION, _RELATIVE, months | {"sept": 9}, weekdays, days)
    # "w środę", "в среду"
    weekdays |= {e[:-1] + ending: n for e, n in weekdays.items() if e[-1] in "aаяe" for ending in "ęyuуыю"}
    names = [(get_relative_name("day", offset, locale=known), offset) for offset in range(-2, 3)]
    # Hindi has one word for yesterday and tomorrow.
    days = {
        name.lower(): n for name, n in names if name and (name, -n if n else None) not in names
    } | own.days
    weekday = any_of(weekdays)
    relative = rf"{own.no_day}|(?P<relative>{any_of([*own.days, *(name for name, _ in names if name)])})"
    # A date says more than the weekday before it. A group's name may end in underscores, to be given again.
    expression = rf"""(?<![\d$£€.,]){START}(?:
        (?P<iso>{_YEAR}-[01]\d-[0-3]\d)
      | (?:{weekday}{LETTER}*,?\ \(?)?(?:
            (?P<day_first>{_DAY})(?:\.|er|º)?\ (?:de\ )?(?P<month>{any_of(months)})
            (?:\.?,?\ (?:del?\ )?(?P<month_year>{_YEAR}))?
          | (?P<day_>[0-3]?\d)\.(?P<month_>[01]?\d)\.(?P<month_year_>{_YEAR}|\d\d)?(?!\d)
        )
      | (?:(?:(?P<month_year__>{_YEAR})[年년]\ ?)?(?P<month__>[01]?\d)[月월]\ ?)?(?P<day>[0-3]?\d)[日일]
      | (?P<year>{_YEAR})
      | (?P<weekday>{weekday}){LETTER}*
      | (?-x:{relative})
    ){END}"""
    return _Calendar(
        re.compile(expression, re.IGNORECASE | re.VERBOSE),
        re.compile(rf"(?i){START}(?:{relative}){END}"),
        months,
        weekdays,
        days,
    )
