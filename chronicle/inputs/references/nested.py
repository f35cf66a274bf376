"""Timelines whose entries lie at any depth: under years, under their dates, or in pairs with them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import ClassVar

import yaml

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import MAX_RECORD_CHARS, Columns, Item, Record
from chronicle.inputs.formats.dates import date_text
from chronicle.inputs.formats.files import inner_suffix, read_text
from chronicle.inputs.formats.json_files import WRAPPERS, flattened, json_values, parse_json, parse_json_lines
from chronicle.inputs.references.entries import MAX_ENTRIES
from chronicle.inputs.references.spans import as_date

MAX_DEPTH = 200
_PARTS = {"years", "months", "days", "children", *WRAPPERS}
Dating = Mapping[str, object]
"""The `year`, `month` or `date` that a level hands down."""


def parse_nested_json(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    """A flat one is read as a table is, record by record."""
    parse, fault = parse_json if inner_suffix(path) == ".json" else parse_json_lines, None
    try:
        flat = list(islice(parse(path, columns, settings), MAX_ENTRIES + 1))
    except InputError as error:
        flat, fault = [], error
    records = [each for each in flat if isinstance(each, Record)]
    is_flat = any(_has_text(each.fields) and each.fields.keys() & {"date", "year"} for each in records)
    if not is_flat or any(_parts(each.cells, columns) for each in records):
        with suppress(InputError):
            nested = list(islice(_nested_records(path, list(json_values(path)), columns), MAX_ENTRIES + 1))
            if any(isinstance(each, Record) and _has_text(each.fields) for each in nested):
                flat, fault = list(nested), None
    if fault:
        raise fault
    yield from flat


def parse_yaml(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    text, notes = read_text(path, settings)
    try:
        _check_size(path, text)
        documents = list(yaml.load_all(text, _Loader))
    except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}. Correct it.") from error
    yield from notes
    yield from _nested_records(path, documents, columns)


def _nested_records(path: Path, document: object, columns: Columns) -> Iterator[Record | SetAside]:
    def walk(value: object, dating: Dating, depth: int) -> Iterator[tuple[Dating, Mapping[str, object]]]:
        if depth > MAX_DEPTH:
            raise InputError(f"{path} is nested more than {MAX_DEPTH} deep. Make it a flat list.")
        if isinstance(value, list):
            is_pair = len(value) == 2 and (own := _dated(value[0], dating)) != dating
            for each in value[1:] if is_pair else value:
                yield from walk(each, own if is_pair else dating, depth + 1)
        elif isinstance(value, dict):
            fields = columns.pick(cells := flattened({str(key): each for key, each in value.items()}))
            inner = _inner(value, fields, dating, columns)
            for each, own in inner:
                yield from walk(each, own, depth + 1)
            if not inner and (dating or columns.has_date(fields) or _has_text(fields)):
                yield dating, cells
        elif isinstance(value, str) and dating:
            yield dating, {"text": value}

    for row, (dating, cells) in enumerate(walk(document, {}, 0), start=1):
        fields = {**dating, **columns.pick(cells)}
        yield Record(
            row, fields, " | ".join(str(e) for e in fields.values() if isinstance(e, str | int)), cells
        )


def _inner(
    item: Mapping[object, object], fields: Mapping[str, object], dating: Dating, columns: Columns
) -> list[tuple[object, Dating]]:
    """What lies below an object, each with its dating. Nothing, if the object is an entry itself."""
    if by_date := [(each, own) for key, each in item.items() if (own := _dated(key, dating)) != dating]:
        return by_date
    given = {
        key: e for key in ("year", "month", "day", "date") if isinstance(e := fields.get(key), str | int)
    }
    own = {**dating, **given}
    if parts := _parts(item, columns):
        return [(each, own) for each in parts]
    is_entry = _has_text(fields) and columns.has_date({**dating, **fields})
    lists = (each for each in item.values() if isinstance(each, dict | list))
    return [] if is_entry or given else [(each, own) for each in lists]


def _parts(item: Mapping[object, object] | Mapping[str, object], columns: Columns) -> list[object]:
    """The lists of entries that an object has, such as a year's "events"."""
    has_text = _has_text(columns.pick({str(key): each for key, each in item.items()}))
    return [
        each
        for key, each in item.items()
        if str(key).lower() in _PARTS and key not in ("articles", "items") * has_text
        if isinstance(each, list) and each and (isinstance(each[0], dict) or not has_text)
    ]


def _dated(key: object, dating: Dating) -> Dating:
    """With what a key, or the first of a pair, adds if it is a date."""
    if not isinstance(key, str | int):
        return dating
    if (text := date_text(key)).isdecimal() and len(text) <= 2 and "year" in dating and "date" not in dating:
        return {**dating, "day" if "month" in dating else "month": text}
    if not (ends := as_date(text)):
        return dating
    if ends[0].day or ends[0] != ends[1] or (ends[0].month and ends[0].year):
        return {**dating, "date": text}
    return {**dating, "month" if ends[0].month else "year": text}


def _has_text(fields: Mapping[str, object]) -> bool:
    return any(isinstance(text := fields.get(key), str) and text.strip() for key in ("title", "text"))


class _Loader(yaml.CSafeLoader):
    """It keeps words and dates as they are written: "No" is no truth value, and 30 February no crash."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [each for each in own if each[0].endswith((":null", ":merge"))]
        for first, own in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


def _check_size(path: Path, text: str) -> None:
    """Before it is loaded, since a few aliases of aliases can stand for billions of values."""
    size, sizes, opened = 0, dict[str | None, int](), list[tuple[str | None, int]]()
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            sizes[event.anchor], size = 2 * MAX_RECORD_CHARS, size + 1  # It may not hold itself.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
        if len(opened) > MAX_DEPTH or size > MAX_RECORD_CHARS:
            raise InputError(
                f"{path} is nested more than {MAX_DEPTH} deep, or comes to over {MAX_RECORD_CHARS:,} "
                "characters with its aliases. Make it a flat list."
            )
