"""From JSON values, and from files with one on each line, to records."""

import json
import re
from ast import literal_eval
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from warnings import catch_warnings

from chronicle.errors import InputError
from chronicle.formats.columns import Columns
from chronicle.formats.lines import UNDECODABLE, is_undecodable, json_encoding, read_lines
from chronicle.formats.records import MAX_RECORD_CHARS, TOO_DEEP, TOO_LARGE, Item, Record, UnusableRecordError
from chronicle.formats.settings import InputSettings
from chronicle.formats.text import excerpt, listed
from chronicle.records import SetAside

# Scrapers leave raw tabs and other control characters inside strings.
DECODER = json.JSONDecoder(strict=False)
LONGEST_LITERAL = 200_000
_PRINTED = re.compile(r"""\[?\{['"][\w@$ -]+['"]: |\[['"].*['"]\]$""", re.DOTALL)


def decode(text: str) -> object:
    if len(text) > MAX_RECORD_CHARS:
        raise UnusableRecordError(TOO_LARGE)
    if is_undecodable(text):
        raise UnusableRecordError(UNDECODABLE)
    try:
        return DECODER.decode(text)
    except RecursionError:
        raise UnusableRecordError(TOO_DEEP) from None
    except ValueError:
        raise UnusableRecordError("not valid JSON") from None


def text_record(row: int, text: str, columns: Columns) -> Record | SetAside:
    try:
        return object_record(row, decode(text), text, columns)
    except UnusableRecordError as fault:
        return SetAside(row, str(fault), excerpt(text))


def object_record(row: int, value: object, raw: str, columns: Columns) -> Record | SetAside:
    if not isinstance(value, dict):
        return SetAside(row, "not a JSON object", excerpt(raw))
    cells = flattened(_unwrapped(value, columns))
    return Record(row, columns.pick(cells), raw, cells)


def _unwrapped(item: dict[str, object], columns: Columns) -> Mapping[str, object]:
    """A search engine wraps each document, ReliefWeb and Airtable its fields, and SPARQL each value."""
    if isinstance(source := item.get("_source"), dict):
        return source
    if isinstance(fields := item.get("fields"), dict) and not columns.has_date(columns.locate(item)):
        return item | fields
    values = {
        key: each["value"]
        for key, each in item.items()
        if isinstance(each, dict) and {"type", "value"} <= each.keys()
    }
    return values if values and len(values) == len(item) else item


def revived(cells: dict[str, str]) -> Mapping[str, object]:
    """A table's row. pandas saves an object or a list in a cell as Python would print it."""
    found = {name: _literal(cell) for name, cell in cells.items() if _PRINTED.match(cell)}
    return flattened(cells | found) if found else cells


def _literal(cell: str) -> object:
    with (
        suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError),
        catch_warnings(action="ignore"),
    ):
        if len(cell) <= LONGEST_LITERAL:
            return json.loads(cell) if re.match(r'\W{1,2}"\w+": ', cell) else literal_eval(cell)
    return cell


def flattened(item: Mapping[str, object], levels: int = 3) -> dict[str, object]:
    """With what lies inside objects under dotted names too, such as `headline.main`."""
    cells = dict(item)
    for key, value in item.items():
        if levels and isinstance(value, dict):
            cells |= {f"{key}.{inner}": each for inner, each in flattened(value, levels - 1).items()}
    return cells


def with_needed_keys(
    origin: object, items: Iterable[Record | SetAside], columns: Columns
) -> Iterator[Record | SetAside]:
    """Pass the items on. If none turns out to have the needed keys, the fault is the whole file's."""
    found, is_sufficient = "", False
    for item in items:
        if isinstance(item, SetAside):
            found = found or f"The first record is {item.reason}: {item.excerpt}"
        elif not is_sufficient:
            is_sufficient = columns.suffice(item.fields)
            found = found or f"The first has: {listed(item.cells)}"
        yield item
    if found and not is_sufficient:
        raise InputError(
            f"{origin} has no JSON object with {columns.needed}. {found}. Name your own keys under "
            '[input.columns] in chronicle.toml, as in date = "meta.issued".'
        )


def parse_json_lines(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    """One object a line."""
    records = (
        text_record(row, line, columns)
        for row, line in read_lines(path, json_encoding(path))
        if line.strip() or len(line) > MAX_RECORD_CHARS
    )
    return with_needed_keys(path, records, columns)
