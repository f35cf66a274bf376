"""From the fields of a record to the date and the text of a reference's entry."""

import re
from collections.abc import Mapping

from chronicle.formats.columns import DATE_COLUMNS, Columns
from chronicle.formats.dates import IMPLAUSIBLE, PLAUSIBLE_YEARS, UNREADABLE, date_text, in_year, month_number
from chronicle.formats.markup import html_text, is_html, without_entities
from chronicle.formats.records import Record, UnusableRecordError
from chronicle.formats.text import one_line
from chronicle.references.spans import Partial, as_date

MAX_ENTRIES = 200_000
ENTRY_COLUMNS = Columns(
    names=DATE_COLUMNS | {
        "date": (*DATE_COLUMNS["date"], "when", "start"),
        "title": ("text.headline", "headline", "title", "event", "events", "event_name", "titel", "titre"),
        "text": (
            "text.text", "text", "entry", "description", "event_description", "summary", "details", "content",
            "what", "what_happened", "ereignis", "beschreibung", "événement", "texte", "evento",
            "descripción",
        ),
        # What marks a TimelineJS slide, whose texts are HTML.
        "slide": ("media", "asset", "text.headline", "text.text", "end_year", "display_date"),
        "type": ("type",),
    },
    content=("title", "text"),
    dates=(("date",), ("year",), ("month",), ("day",)),
    content_optional=True,
)  # fmt: skip
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def is_decoration(fields: Mapping[str, object]) -> bool:
    """TimelineJS's title slide, and the eras on its axis."""
    return "slide" in fields and str(fields.get("type")).strip().lower() in ("title", "era")


def entry_text(fields: Mapping[str, object]) -> str:
    """The headline and the text as one line."""
    title, text = (_plain(fields.get(key), "slide" in fields) for key in ("title", "text"))
    if not title or text.startswith(title.rstrip(".")):
        return text or title
    return title + (" " if title[-1] in ".!?:" else ": ") + text if text else title


def _plain(value: object, is_markup: bool) -> str:
    text = "" if value is None or isinstance(value, dict | list) else str(value)
    return one_line(html_text(text) if is_markup or is_html(text) else without_entities(text))


def _cell(record: Record, key: str) -> str:
    value = record.fields.get(key)
    text = "" if isinstance(value, dict) else date_text(value)
    return "" if text in ("0", "00") else text  # As databases write an unknown month or day.


def entry_date(record: Record) -> str:
    """The finest of the date, day, month and year that the record has."""
    if written := _cell(record, "date") or _cell(record, "day"):
        return in_year(written, _cell(record, "year"))
    month = _cell(record, "month")
    if month.isdecimal() and 1 <= int(month) <= 12:
        return _MONTHS[int(month) - 1]
    return month or _cell(record, "year")


def date_around(record: Record) -> Partial:
    """The year and month in the record's coarser columns."""
    year, month = _cell(record, "year"), _cell(record, "month")
    if re.fullmatch(r"-?\d+", year) and int(year) not in PLAUSIBLE_YEARS and not _cell(record, "date"):
        raise UnusableRecordError(IMPLAUSIBLE)
    number = int(month) if month.isdecimal() and len(month) <= 2 else month_number(month.rstrip("."))
    named = ends[0] if not number and (ends := as_date(month)) else Partial(month=number)
    if year and not year.isdecimal() and entry_date(record) != year and not _cell(record, "date"):
        raise UnusableRecordError(UNREADABLE)
    return Partial(int(year) if year.isdecimal() else named.year, named.month)
