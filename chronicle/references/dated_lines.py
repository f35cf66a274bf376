"""A line of a list, split into its date and its text."""

import re

from chronicle.formats.dates import PLAUSIBLE_YEARS, date_text, is_english_month, month_number
from chronicle.references.spans import NOTHING, Partial, as_date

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
