"""From a record to an entry's date and text, by its columns or by the user's template."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median

import tomlkit

from chronicle.core.errors import InputError
from chronicle.core.text import listed, one_line
from chronicle.inputs.formats import DATE_COLUMNS, Columns, Record, UnusableRecordError, plain_name
from chronicle.inputs.formats.dates import (
    IMPLAUSIBLE,
    PLAUSIBLE_YEARS,
    UNREADABLE,
    date_text,
    in_year,
    month_number,
)
from chronicle.inputs.formats.markup import html_text, is_html, without_entities
from chronicle.inputs.references.spans import Partial, as_date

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

LEAST_WORDS_OF_PROSE, LEAST_WORDS_OF_A_HEADLINE = 4, 2
"""Counting only words in lower case, since names and lists of places have few."""
_ADDRESS = re.compile(r"\s*<?(?:https?://|www\.|wd:)\S+\s*$|Q\d+$")
_LABEL = re.compile(r"(?i)[^\W_]label$")
_REMARK = re.compile(r"note|remark|comment|source|cit|refer|caption|credit|status")
_DETAIL = re.compile(r"type|categor|actor|countr|locat|place|region|address|venue|tag|keyword|date|time")

_PLACE = re.compile(r"\{([^{}]+)\}")
_PIECE = re.compile(r"\{[^{}]+\}|\[(?:\{[^{}]+\}|[^\[\]{}])*\]")
_ROLES = {
    "{}": "type|kind|category|event|disaster|hazard|name",
    " in {}": "country|location|place|region|city|state|area",
    "[ kills {}]": "death|dead|killed|fatalit",
}


def entry_text(fields: Mapping[str, object]) -> str:
    """The headline and the text as one line."""
    title, text = (_plain(fields.get(key), "slide" in fields) for key in ("title", "text"))
    if not title or text.startswith(title.rstrip(".")):
        return text or title
    return title + (" " if title[-1] in ".!?:" else ": ") + text if text else title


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


def is_decoration(fields: Mapping[str, object]) -> bool:
    """TimelineJS's title slide, and the eras on its axis."""
    return "slide" in fields and str(fields.get("type")).strip().lower() in ("title", "era")


def without_addresses(records: Sequence[Record]) -> Sequence[Record]:
    """A column called "event" may hold each event's address."""
    for key in ("title", "text"):
        values = [str(value) for each in records if (value := each.fields.get(key))]
        if 2 * sum(bool(_ADDRESS.match(value)) for value in values) > len(values):
            records = [e._replace(fields={k: v for k, v in e.fields.items() if k != key}) for e in records]
    return records


def likely_columns(records: Sequence[Record], names: Sequence[str]) -> list[str]:
    """The likeliest first. A column of remarks is taken only where no other tells what happened."""
    cells = {name: [str(each.cells.get(name) or "") for each in records] for name in names}
    words = {name: median(sum(map(str.islower, cell.split())) for cell in cells[name]) for name in names}
    prose = sorted((name for name in names if words[name] >= LEAST_WORDS_OF_PROSE), key=lambda e: -words[e])
    telling = [
        name
        for name in sorted(names, key=lambda each: -words[each])
        if words[name] >= LEAST_WORDS_OF_A_HEADLINE
        and not _REMARK.search(plain_name(name))
        and not _DETAIL.search(plain_name(name))
        and (name in prose or (prose and 2 * len(set(cells[name])) > len(records) + 1))
    ]
    # Wikidata's query service names an item's label so, and ReliefWeb a disaster's name.
    labels = [name for name in names if _LABEL.search(name) and not _DETAIL.search(plain_name(name))][:1]
    named = ["name"] if "name" in names and "glide" in names else []
    return list(dict.fromkeys([*labels, *telling, *prose, *named]))


def fill(template: str, cells: Mapping[str, object]) -> str:
    """A part in square brackets is left out if a cell in it is empty. A row with no cell gives nothing."""
    values = {plain_name(name): _text(value) for name, value in reversed(list(cells.items()))}

    def value(place: re.Match[str]) -> str:
        return values.get(plain_name(place[1]), "")

    def piece(found: re.Match[str]) -> str:
        is_whole = all(map(value, _PLACE.finditer(found[0])))
        return _PLACE.sub(value, found[0].removeprefix("[").removesuffix("]")) if is_whole else ""

    return one_line(_PIECE.sub(piece, template)) if any(map(value, _PLACE.finditer(template))) else ""


def check_template(path: Path, template: str, names: Iterable[str]) -> None:
    names = list(names)
    places = _PLACE.findall(template)
    unknown = [place for place in places if plain_name(place) not in map(plain_name, names)]
    if unknown or not places:
        cause = f"names {{{unknown[0]}}}, which is not a column" if unknown else "names no {column}"
        raise InputError(
            f"The template for {path} {cause}. The columns are: {listed(names)}. "
            "Correct it under [input.templates] in chronicle.toml."
        )


def advice(name: str, names: Iterable[str], columns: Columns) -> str:
    """The sheet's columns, and a template made of the likeliest, ready to be pasted."""
    names = list(names)
    located = columns.locate(names)
    dates = {each for key in ("date", "year", "month", "day") for each in located.get(key, ())}
    free = [each for each in names if each not in dates]
    if not free:
        return f'Its columns are: {listed(names)}. Add one called "text".'
    parts = []
    for wording, meaning in _ROLES.items():
        fitting = (each for word in meaning.split("|") for each in free if word in each.lower())
        if column := next(fitting, None):
            parts.append(wording.format(f"{{{column}}}"))
            free.remove(column)
    if len(parts) < 2:
        parts += [f" {{{column}}}" for column in free[:3]]
    setting = tomlkit.dumps({name: "".join(parts).strip() + "."}).strip()
    return (
        f"Its columns are: {listed(names)}. To make a sentence of each row, add this to chronicle.toml:\n\n"
        f"[input.templates]\n{setting}\n\n"
        'If one column has the sentence, name that under [input.columns] instead, as in text = "Notes".'
    )


def _plain(value: object, is_markup: bool) -> str:
    text = "" if value is None or isinstance(value, dict | list) else str(value)
    return one_line(html_text(text) if is_markup or is_html(text) else without_entities(text))


def _cell(record: Record, key: str) -> str:
    value = record.fields.get(key)
    text = "" if isinstance(value, dict) else date_text(value)
    return "" if text in ("0", "00") else text  # As databases write an unknown month or day.


def _text(value: object) -> str:
    return "" if value is None else re.sub(r"^(\d+)\.0$", r"\1", one_line(str(value)))
