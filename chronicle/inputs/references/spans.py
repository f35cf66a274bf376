"""The days that an entry names, and lines split into their date and their text."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from chronicle.core.records import Period
from chronicle.core.settings import DateOrder
from chronicle.inputs.formats import NO_DATE, UnusableRecordError
from chronicle.inputs.formats.dates import (
    IMPLAUSIBLE,
    PLAUSIBLE_YEARS,
    UNREADABLE,
    date_text,
    full_year,
    is_english_month,
    month_number,
    numbers_and_months,
    parse_day,
    possible_orders,
)

NO_YEAR = "no year"
ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")

# Seasons are among them: which months they mean depends on the hemisphere.
_HEDGES = re.compile(
    r"\b(c|ca|circa|about|around|early|late|mid|in|from|since|between|spring|summer|autumn|fall|winter)\b[.-]?"
    r"|\s*(-|to)\s*(present|ongoing|now)$|[~?]|\[\w{1,3}\]|\([^\W\d][^()\d]*\)",
    re.IGNORECASE,
)
_RANGE_MARK = re.compile(r"-+|[/&]|\b(to|until|till|through|and|bis|au|al)\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d.,])(?:1[7-9]|2[01])\d\d(?!\d)")
_TIMESTAMP = re.compile(r"\d{4}[-_.]\d\d[-_.]\d\d")

MAX_DATE_LENGTH = 60

# A hyphen inside a word or a date, and the colon of a time of day, separate nothing.
_SEPARATOR = re.compile(
    r"\s*(?:[-–—―]+(?=\s|$)|(?<=\s)[-–—]+|[–—]+(?=\D)|:(?!\d\d\b)|(?<=\d{4}):|[|;\t)\]：]|$)[\s:–—]*(?:-\s+)?"
)
_SHORT_MONTHS = "jan feb mar apr may mai maj mei jun jul aug sep oct nov dec"
_COUNTER = re.compile(r"(?:Day |#)?\d{1,4} ?\| ?|Day \d{1,4} ?[-–—:,] ?")
_FULL_DAY = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d? [^\W\d]{3,9} \d{4}|[^\W\d]{3,9} \d\d?, \d{4}"
)
_BREAK = re.compile(r"[.,]?\s+|,")
_AT_THE_END = re.compile(r"\s*(?:\(([^()]{6,40})\)|\s[-–—]\s([^–—]{6,40}?))(\.?)$")
_LOOKS_LIKE_A_DAY = re.compile(
    r"""(\d{4}-\d\d-\d\d | \d{8} | \d\d?[/.]\d\d?[/.]\d{4}
        | (\d\d\ (?P<after>\w+) | (?P<before>\w+)\ \d\d)(?=,?(\ \d{4})?(:|\ [-–—])))\b[\s:–—-]*""",
    re.VERBOSE,
)


class Partial(NamedTuple):
    """As much of a date as was written."""

    year: int | None = None
    month: int | None = None
    day: int | None = None


NOTHING = Partial()
_LEAP_YEAR = Partial(2000)


def parse_span(text: str, order: DateOrder | None, around: Partial = NOTHING) -> Period:
    """`around` has the year and month that a heading, another column or the file's name gives."""
    first, last = _written_ends(text, order, around)
    if (year := first.year or last.year or around.year) is None:
        raise UnusableRecordError(NO_YEAR)
    first_month = first.month or (first.day and (last.month or around.month))
    last_month = last.month or (last.day and first_month)
    if (first.day and not first_month) or (last.day and not last_month):
        raise UnusableRecordError(UNREADABLE)
    first_year, last_year = first.year or year, last.year or year
    if (last_month or 12) < (first_month or 1) and not (first.year and last.year):
        # Over the new year. The year at hand is that of the end which has it, or which it is listed under.
        if last.year or (not first.year and around.month == last_month):
            first_year -= 1
        else:
            last_year += 1
    if first_year not in PLAUSIBLE_YEARS:
        raise UnusableRecordError(IMPLAUSIBLE)
    try:
        start = date(first_year, first_month or 1, first.day or 1)
        end = date(last_year, last_month or 12, last.day or monthrange(last_year, last_month or 12)[1])
    except ValueError:
        raise UnusableRecordError(UNREADABLE) from None
    if end < start:
        raise UnusableRecordError(UNREADABLE)
    return Period(start, end)


def split_date(line: str, around: Partial = NOTHING, *, needs_separator: bool = False) -> tuple[str, str]:
    """The date is empty if the line has none.

    The longest date before a separator wins, so "3 March – 5 die" is no range and "3 – 5 March: ..." is one.
    """
    if (counter := _COUNTER.match(line)) and _FULL_DAY.match(line, counter.end()):
        line = line[counter.end() :]
    bare = line.lstrip("([") if line[:1] in "([" else line
    opening = bare[:MAX_DATE_LENGTH]
    for found in reversed(list(_SEPARATOR.finditer(opening))):
        is_cut = found.start() == len(opening) < len(bare)
        if not is_cut and _is_date(written := date_text(bare[: found.start()]), around):
            return written, bare[found.end() :].strip()
    if needs_separator:
        return _mistyped(bare) or ("", line)
    for found in reversed(list(_BREAK.finditer(opening))):
        written, rest = date_text(bare[: found.start()]), bare[found.end() :].strip()
        is_set_off = "," in found[0] or rest[:1].isupper()
        if _is_plain_day(written, around) or (is_set_off and _is_plain_period(written, around)):
            # In "On 3 March, a dam bursts" the date is part of the sentence.
            return written, line if rest[:1].islower() and written[:3] in ("On ", "In ") else rest
    if (found_at_end := _AT_THE_END.search(line[-MAX_DATE_LENGTH:])) and (
        (ends := as_date(written := date_text(found_at_end[1] or found_at_end[2]))) and ends[0].month
    ):
        return written, line.removesuffix(found_at_end[0]) + found_at_end[3]
    return _mistyped(bare) or ("", line)


@lru_cache(maxsize=4096)
def as_date(text: str, around: Partial = NOTHING) -> tuple[Partial, Partial] | None:
    """The ends that `text` gives, if it is a date in either order. A bare day needs a month around it."""
    for order in ORDERS:
        with suppress(UnusableRecordError):
            ends = _written_ends(text, order, around)
            if all((end.month or 0) <= 12 and (end.day or 0) <= 31 for end in ends) and (
                around.month or any(end.month or (end.year and not end.day) for end in ends)
            ):
                return ends
    return None


def span_orders(text: str) -> set[DateOrder]:
    """The orders in which a date can be read: none, if the order makes no difference."""
    if orders := possible_orders(text):
        return orders
    readings = {}
    for order in ORDERS:
        with suppress(UnusableRecordError):
            readings[order] = parse_span(text, order, _LEAP_YEAR)
    return set(readings) if len(readings) == 1 or len(set(readings.values())) == 2 else set()


def sole_year(text: str) -> int | None:
    """The year that a title or a file's name gives, if just one. A full date there is that of an export."""
    text = _TIMESTAMP.sub(" ", text)
    years = set(map(int, _YEAR.findall(text)))
    seasons = re.findall(r"(\d{4})[-–/_](\d\d)(?!\d)", text)  # 2019-20
    years |= {int(first) + 1 for first, last in seasons if (int(first) + 1) % 100 == int(last)}
    return years.pop() if len(years) == 1 else None


def _written_ends(text: str, order: DateOrder | None, around: Partial = NOTHING) -> tuple[Partial, Partial]:
    """What is written of the first and the last day. They are the same unless `text` is a range."""
    if not text:
        raise UnusableRecordError(NO_DATE)
    text = _HEDGES.sub(" ", text).strip(" ,-")
    if decade := re.fullmatch(r"(the )?(\d{3}0)'?s", text):
        return Partial(int(decade[2])), Partial(int(decade[2]) + 9)
    if single := _partial(text, order, around):
        return single, single
    # The middle mark first: "2019-03-01-2019-03-05" has five.
    for mark in sorted(_RANGE_MARK.finditer(text), key=lambda mark: abs(2 * mark.start() - len(text))):
        first = _partial(text[: mark.start()].strip(), order, around)
        last = _partial(text[mark.end() :].strip(), order, around)
        if first and last:
            if first.year and not first.month and last.day and not last.month:  # 1990-95
                return first, Partial(first.year + (last.day - first.year) % 100)
            if bool(first.day) == bool(last.day) or (first.month and last.month):
                return first, last
    raise UnusableRecordError(UNREADABLE)


def _partial(text: str, order: DateOrder | None, around: Partial) -> Partial | None:
    try:
        day = parse_day(text, order, None)
        return Partial(day.year, day.month, day.day)
    except UnusableRecordError as fault:
        if str(fault) == IMPLAUSIBLE:
            raise
    try:
        numbers, months = numbers_and_months(text)
    except UnusableRecordError:
        return None
    values = list(map(int, numbers))
    if 0 in values and not re.fullmatch(r"\w{3}-00", text):
        return None
    shape = "".join("Y" if len(each) == 4 else "n" if len(each) <= 2 else "?" for each in numbers)
    match shape, months:
        case "", [month]:
            return Partial(None, month)
        case "Y", [] | [_]:
            return Partial(values[0], *months)
        case "n", [month] if _is_month_and_year(text, values[0], around):
            return Partial(full_year(numbers[0]), month)
        case "n", [month] if not re.search(r" - |/", text):
            return Partial(None, month, values[0])
        case "n", []:
            return Partial(day=values[0])
        case "Yn", [] if values[1] <= 12 and " -" not in text:
            return Partial(*values)
        case "nY", [] if re.fullmatch(r"\d+[-/.]\d+", text):
            return Partial(values[1], values[0])
        case "nY", [] if "-" not in text:  # The end of "March 3-5, 2019".
            return Partial(values[1], None, values[0])
        case "nn", [] if "月" in text:
            return Partial(None, *values)
        case "nn", [] if re.fullmatch(r"\d+[/.]\d+\.?", text):
            return Partial(None, *(reversed(values) if order == "day-first" else values))
    return None


def _is_month_and_year(text: str, number: int, around: Partial) -> bool:
    """Excel writes March 2019 as Mar-19, and the 19th of March as 19-Mar."""
    if re.fullmatch(r"\w+ ['’]\d\d", text):
        return True
    return bool(re.fullmatch(r"\D{3}-\d\d", text)) and (
        not around.year or not 0 < number <= 31 or around.year % 100 == number
    )


def _mistyped(line: str) -> tuple[str, str] | None:
    """A day that does not exist is to be reported, not taken for text."""
    found = _LOOKS_LIKE_A_DAY.match(line)
    word = found and (found["after"] or found["before"])
    return (found[1], line[found.end() :]) if found and (not word or month_number(word)) else None


def _is_date(written: str, around: Partial) -> bool:
    is_count = written.isdigit() and len(written) not in (1, 2, 8) and int(written) not in PLAUSIBLE_YEARS
    # "Set" and "Ago" are months too, in some languages.
    is_word = written.isalpha() and len(written) == 3 and written.lower() not in _SHORT_MONTHS
    return not (is_count or is_word or _ends_in_a_name(written)) and as_date(written, around) is not None


def _ends_in_a_name(written: str) -> bool:
    """In "11.14 - MART" and "3 May: 45th" what follows the date is no part of it, though it could be one."""
    if not (found := re.fullmatch(r"(.*\S)\s*(?:\s[-–—]|[:|;])\s*([^\W\d]+|\d+(?:st|nd|rd|th))", written)):
        return False
    words = re.findall(r"[^\W\d]{3,}", found[1])
    if found[2][0].isdigit():
        return not re.search(r"\d(?:st|nd|rd|th)", found[1])
    return not words or (any(map(is_english_month, words)) and not is_english_month(found[2]))


def _is_plain_day(written: str, around: Partial) -> bool:
    """With no separator only a day counts, and a number after it belongs to the text unless it is a year."""
    if not (re.search(r"\w$", written) and _is_date(written, around) and (ends := as_date(written, around))):
        return False
    first, last = ends
    if re.search(r"[^\W\d]{3}.* \d\d$", written) and first.year:  # "10 March 12 people die"
        return False
    is_far_off = first.year and around.year and abs(first.year - around.year) > 1
    if is_far_off and re.search(r"[^,] \d{4}$", written):  # "10 March 2000 people flee"
        return False
    if re.fullmatch(r"\d\d?\.\d\d?", written):  # "6.8 quake"
        return False
    return bool(first.day and last.month and (first == last or " -" not in written))


def _is_plain_period(written: str, around: Partial) -> bool:
    """A month with its year, or a year where none is known. Under a year, "2000 Cup final" is a name."""
    if not (re.search(r"\d{4}$", written) and _is_date(written, around) and (ends := as_date(written))):
        return False
    return not (ends[0].day or around.month) and bool(ends[0].month or not around.year)
