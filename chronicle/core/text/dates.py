"""The dates that English text mentions."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from chronicle.core.records import Period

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


def mentions(text: str, written: date | None = None) -> Iterator[DateMention]:
    """Dates that leave out their year are found only if it is known when the text was `written`.

    A weekday is the latest such day, as news mostly looks back. A day and month is the nearest one.
    """
    for match in _EXPRESSION.finditer(text):
        with suppress(ValueError, OverflowError):  # 31 April
            if period := _resolve(match, written):
                yield DateMention(match.start(), match.end(), period)


def years_recalled(text: str, written: date) -> list[int]:
    """The earlier years that a text names, or points to as in "ten years ago" and "the 25th anniversary"."""
    years = {mention.period.first.year for mention in mentions(text)} if _ANY_YEAR.search(text) else set()
    if "year" in (lower := text.lower()) or "anniversary" in lower:
        counts = (match[1] or match[2] for match in _YEARS_BACK.finditer(lower))
        years.update(written.year - (_NUMBERS.get(count) or int(count)) for count in counts)
    return sorted(year for year in years if 0 < year < written.year)


def day_reported(text: str, written: date) -> date:
    """The first day of the past three that a text mentions, or else the day it was written."""
    if not _ANY_DAY.search(text):
        return written
    periods = (mention.period for mention in mentions(text, written))
    return next(
        (p.first for p in periods if p.first == p.last and 0 <= (written - p.first).days <= 3), written
    )


def _resolve(match: re.Match[str], written: date | None) -> Period | None:
    if match["year"]:
        return Period(date(int(match["year"]), 1, 1), date(int(match["year"]), 12, 31))
    month = next((n for n, name in enumerate(MONTHS, 1) if name[:3] == (match["month"] or "")[:3]), 0)
    day_of_month, year = match["day_first"] or match["day"], int(match["month_year"] or 0)
    if year and not day_of_month:
        return Period(date(year, month, 1), date(year, month, monthrange(year, month)[1]))
    if match["iso"]:
        day = date.fromisoformat(match["iso"])
    elif year:
        day = date(year, month, int(day_of_month))
    elif written is None or (month and not day_of_month):  # "May" or "March" alone is often no date.
        return None
    elif month:
        day = date(written.year - round((month - written.month) / 12), month, int(day_of_month))
    elif match["weekday"]:
        day = written - timedelta((written.weekday() - WEEKDAYS.index(match["weekday"])) % 7)
    else:
        day = written - timedelta(match["relative"].lower() != "today")
    return Period(day, day)
