"""One date, as a person or a program wrote it. Nothing is guessed, but for the century of a short year.

dateutil reads only the time of day. Given the rest it would fill in missing parts, swap day and month to
make them fit, and take the end of a range for an hour.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser

from chronicle.core.errors import InputError
from chronicle.core.settings import DateOrder, InputSettings
from chronicle.core.text import one_line
from chronicle.inputs.formats import NO_DATE, Item, Record, UnusableRecordError

LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "ru", "tr")

_ENGLISH = parser.parserinfo()
_FILLERS = {
    "published", "posted", "at", "on", "of", "the", "st", "nd", "rd", "th", "t", "tues", "thur", "thurs",
    "de", "del", "er", "º", "o", "le", "um", "uhr", "à", "г", "года", "年", "月", "日", "년", "월", "일",
}  # fmt: skip

PLAUSIBLE_YEARS = range(1700, 2200)
MAX_DATE_CHARS = 100

UNREADABLE = "unreadable date"
INCOMPLETE = "incomplete date"
IMPLAUSIBLE = "implausible year"
_SPREADSHEET_EPOCH = datetime.combine(date(1899, 12, 30), time())
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# dateutil has no such table, and dateparser's guesses at ambiguous names: its IST is Israel's, never India's.
_ZONE_HOURS = {
    "UT": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9,
    "WET": 0, "WEST": 1, "MEZ": 1, "MESZ": 2, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "WIB": 7,
    "AWST": 8, "BRT": -3, "AKST": -9, "AKDT": -8, "HST": -10, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_BLANKS = {"", "-", "?", "n/a", "na", "nan", "nat", "none", "null", "tbd", "unknown", "undated", "n.d."}

_DASHES = re.compile("[\u2010-\u2015\u2212]")
_WHOLE_FLOAT = re.compile(r"^(\d+)\.0$")
_ISO = re.compile(r"(\d{4}-\d\d-\d\d|\d{8})($|[T ])")
_NUMBER = re.compile(r"-?[1-9]\d*(\.\d+)?")
_SHORT_DATE = re.compile(r"(\d\d?)[-/. ](\d\d?|[^\W\d]{3,9})[-/. ](\d\d?)(?![\d:])")
_COMPACT = re.compile(r"(1[7-9]|2[01])\d\d[01]\d[0-3]\d(\d{4}|\d{6})?")
_TIME_OF_DAY = re.compile(
    r"""(?<!\d)(?P<clock>\d\d?((?::\d\d?|h\d\d)(:\d\d?([.,]\d+)?)?|(?=\ ?(?i:[ap]m)$))
            (\ ?(?i:[ap]\.?m\b\.?))?)
        \ ?((?P<region>[A-Z]\w+/[A-Z]\w+)|(?P<abbreviation>([A-Z]{1,5}|gmt|utc)\b))?
        \ ?(?P<offset>[+-]\d\d?(:?\d\d)?\b)?
        \ ?(\([A-Za-z ]+\)|\[[\w/]+\]|[A-Z]{3,4}$)?  # the zone's name, as JavaScript, Java and Go add it""",
    re.VERBOSE,
)
_DAY_RANGE = re.compile(
    r"(^| )\d\d?(st|nd|rd|th|\.)? ?[-/&] ?\d\d?(?!\d)|^\d\d?, ?\d\d? |[^\W\d] [-/&] \d\d?$"
)


def date_text(value: object) -> str:
    """A cell or a JSON value as the text of a date, without the apostrophe that guards it in spreadsheets."""
    text = "" if value is None else one_line(str(value)[:MAX_DATE_CHARS])
    text = _DASHES.sub("-", unicodedata.normalize("NFKC", text)).removeprefix("'").removeprefix("+")
    return "" if text.lower() in _BLANKS else _WHOLE_FLOAT.sub(r"\1", text)


def written_date(record: Record) -> str:
    """A record's date, put together if the year, month and day have a column each."""
    fields = record.fields
    if "date" in fields and not isinstance(fields["date"], dict):
        return in_year(date_text(fields["date"]), date_text(fields.get("year")))
    return " ".join(date_text(fields.get(part)) for part in ("year", "month", "day")).strip()


def in_year(text: str, year: str) -> str:
    """With its two-digit year written out, if that is the one in a column of its own."""
    if not (re.fullmatch(r"\d{4}", year) and (found := _SHORT_DATE.match(text))):
        return text
    if found[3] == year[2:]:
        return text[: found.start(3)] + year + text[found.end(3) :]
    return year + text[found.end(1) :] if found[1] == year[2:] else text


@lru_cache(maxsize=4096)
def parse_day(text: str, order: DateOrder | None, zone: tzinfo | None) -> date:
    """The day that `text` names: in `zone` if it has an offset and a zone is given, else as written.

    `order` may be None only if `text` has no `possible_orders`.
    """
    if not text:
        raise UnusableRecordError(NO_DATE)
    try:
        moment = _moment(text, order)
        if moment.year not in PLAUSIBLE_YEARS:
            raise UnusableRecordError(IMPLAUSIBLE)
        return (moment.astimezone(zone) if zone and moment.tzinfo else moment).date()
    except (ValueError, ArithmeticError, KeyError):
        raise UnusableRecordError(UNREADABLE) from None


def parse_instant(text: str, order: DateOrder | None) -> datetime | None:
    """Of a date that `parse_day` has read, if it has an offset."""
    return moment.astimezone(UTC) if (moment := _moment(text, order)).tzinfo else None


def possible_orders(text: str) -> set[DateOrder]:
    """The orders in which a date like 13/02/2024 can be read: none, if the order makes no difference."""
    if _ISO.match(text):
        return set()
    numbers, words = _parts(_TIME_OF_DAY.sub(" ", text, count=1))
    if words or not _is_year_last(numbers):
        return set()
    first, second = int(numbers[0]), int(numbers[1])
    if first == second or not (1 <= min(first, second) <= 12 and max(first, second) <= 31):
        return set()
    # 24-01-02 may just as well begin with its year, so it proves nothing.
    if max(first, second) <= 12 or re.match(r"\d\d-\d\d-\d\d\b", text):
        return {"day-first", "month-first"}
    return {"day-first" if first > 12 else "month-first"}


class FileDates:
    """Settles the order. `reread` is called once at most, and only if the order matters."""

    def __init__(
        self,
        origin: object,
        reread: Callable[[], Iterable[Item]],
        settings: InputSettings,
        date_of: Callable[[Record], str] = written_date,
        orders_of: Callable[[str], set[DateOrder]] = possible_orders,
    ) -> None:
        self._origin, self._reread, self._settings = origin, reread, settings
        self._date_of, self._orders_of = date_of, orders_of
        self._order: DateOrder | None = None

    def read(self, record: Record) -> tuple[str, DateOrder | None]:
        """The record's date as written, and the order to read it in."""
        text = self._date_of(record)
        if self._order is None and self._orders_of(text):
            self._order = self._find_order(record)
        return text, self._order

    def _find_order(self, asking: Record) -> DateOrder:
        """The file's own dates come before the setting, which is shared by files of all origins."""
        proofs: dict[DateOrder, Record] = {}
        for record in self._reread():
            if isinstance(record, Record):
                orders = self._orders_of(self._date_of(record))
                if len(orders) == 1:
                    proofs.setdefault(orders.pop(), record)
        if len(proofs) == 1:
            return next(iter(proofs))
        if self._settings.date_order:
            return self._settings.date_order
        if proofs:
            cause = " but ".join(f"{self._cite(record)} is {order}" for order, record in proofs.items())
        else:
            cause = (
                f"{self._cite(asking)} is ambiguous, and no other date tells whether day or month comes first"
            )
        raise InputError(
            f'{self._origin}: {cause}. Set date_order = "day-first" or "month-first" under [input] in '
            "chronicle.toml, or write the dates as YYYY-MM-DD."
        )

    def _cite(self, record: Record) -> str:
        return f'"{self._date_of(record)}" in row {record.row}'


def numbers_and_months(text: str) -> tuple[list[str], list[int]]:
    """The numbers in a date, and the months that it names. Any other telling word makes it unreadable."""
    numbers, words = _parts(text)
    months = [month for month in map(month_number, words) if month]
    if len(months) < len(words):
        raise UnusableRecordError(UNREADABLE)
    return numbers, months


def month_number(word: str) -> int | None:
    return _ENGLISH.month(word) or _months().get(word.lower())


def is_english_month(word: str) -> bool:
    return bool(_ENGLISH.month(word))


def full_year(digits: str) -> int:
    """Two digits mean the latest such year up to the next, as news and chronicles tell of the past."""
    latest = datetime.now(UTC).year + 1
    return int(digits) if len(digits) == 4 else latest - (latest - int(digits)) % 100


def _telling_words(text: str) -> list[str]:
    """The words other than weekdays and fillers, in lower case."""
    words = [
        word
        for word in re.findall(r"[^\W\d_]+", text.lower().replace("-feira", ""))
        if word not in _FILLERS and _ENGLISH.weekday(word) is None
    ]
    # A weekday comes first, and only its place tells the Spanish "mar" for Tuesday from March.
    may_open_with_weekday = len(words) > 1 or (words and not _ENGLISH.month(words[0]))
    if may_open_with_weekday and words[0] in _weekdays() and text.lower().startswith(words[0]):
        is_month = month_number(words[0]) and (len(words) == 1 or not re.match(r"\w+\.?,", text))
        return words if is_month else words[1:]
    return words


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.lower().rstrip("."): number
        for language in LANGUAGES
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
            get_month_names("abbreviated", "stand-alone", language),
        )
        for number, name in names.items()
    } | {"mrz": 3}


@cache
def _weekdays() -> set[str]:
    from babel.dates import get_day_names

    return {
        name.lower().rstrip(".").removesuffix("-feira")
        for language in LANGUAGES
        for names in (get_day_names("wide", locale=language), get_day_names("abbreviated", locale=language))
        for name in names.values()
    }


@lru_cache(maxsize=4096)
def _moment(text: str, order: DateOrder | None) -> datetime:
    if _ISO.match(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if _NUMBER.fullmatch(text):
        return _from_number(text)
    day = _calendar_day(_TIME_OF_DAY.sub(" ", text, count=1), order)
    if not (found := _TIME_OF_DAY.search(text)):
        return datetime.combine(day, time())
    zone = found["offset"] or (found["abbreviation"] or "").upper()
    clock = re.sub(r"(?i)^((?:1[3-9]|2\d):.*\d) ?pm", r"\1", found["clock"].replace("h", ":"))  # 13:00 PM
    moment = parser.parse(f"{day} {clock} {zone}", tzinfos=_offset_seconds)
    return moment.replace(tzinfo=ZoneInfo(found["region"])) if found["region"] and not zone else moment


def _from_number(text: str) -> datetime:
    if _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    number = float(text)
    if 10_000 <= number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(days=number)
    if 1e8 <= abs(number) < 1e10:
        return _UNIX_EPOCH + timedelta(seconds=number)
    if 1e10 <= abs(number) < 1e13:
        return _UNIX_EPOCH + timedelta(milliseconds=number)
    raise UnusableRecordError(INCOMPLETE if int(number) in PLAUSIBLE_YEARS else UNREADABLE)


def _calendar_day(text: str, order: DateOrder | None) -> date:
    numbers, months = numbers_and_months(text)
    match numbers, months:
        case [digits], [] if len(digits) == 8:
            return date.fromisoformat(digits)
        case [year, month, day], [] if len(year) == 4:
            return date(int(year), int(month), int(day))
        case [first, second, year], [] if _is_year_last(numbers):
            day, month = (first, second) if order == "day-first" else (second, first)
            return date(full_year(year), int(month), int(day))
        case [year, day], [named_month] if len(year) == 4:
            return date(int(year), named_month, int(day))
        case [day, year], [named_month] if len(year) in (2, 4) and not _DAY_RANGE.search(text):
            return date(full_year(year), named_month, int(day))
    raise UnusableRecordError(INCOMPLETE if len(numbers) + len(months) < 3 else UNREADABLE)


def _parts(text: str) -> tuple[list[str], list[str]]:
    return re.findall(r"\d+", text), _telling_words(text)


def _is_year_last(numbers: list[str]) -> bool:
    return len(numbers) == 3 and len(numbers[0]) <= 2 and len(numbers[2]) in (2, 4)


def _offset_seconds(abbreviation: str | None, seconds: int | None) -> int | None:
    """An unknown abbreviation gives no offset, which leaves the day as written."""
    if seconds is None and abbreviation in _ZONE_HOURS:
        return _ZONE_HOURS[abbreviation] * 3600
    return seconds
