"""JSON and JSON Lines to records, in bounded memory."""

import json
import re
from ast import literal_eval
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TextIO
from warnings import catch_warnings

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import excerpt, listed
from chronicle.inputs.formats import (
    MAX_RECORD_CHARS,
    MAX_SKIPPED_CHARS,
    TOO_DEEP,
    TOO_LARGE,
    Columns,
    Item,
    Record,
    UnusableRecordError,
)
from chronicle.inputs.formats.files import UNDECODABLE, is_undecodable, json_encoding, open_text, read_lines

# Scrapers leave raw tabs and other control characters inside strings.
DECODER = json.JSONDecoder(strict=False)
LONGEST_LITERAL = 200_000
_PRINTED = re.compile(r"""\[?\{['"][\w@$ -]+['"]: |\[['"].*['"]\]$""", re.DOTALL)

MAX_DEPTH = 100_000

_BETWEEN = re.compile(r"[\s,:\ufeff]*")
_STRUCTURE = re.compile(r'\\.?|["\[\]{}]', re.DOTALL)
_BARE_WORD = re.compile(r'.[^\s,:"\[\]{}]*')

WRAPPERS = {
    "articles", "items", "results", "docs", "documents", "data", "records", "rows", "news", "stories",
    "posts", "hits", "response", "entries", "events", "timeline", "bindings",
}  # fmt: skip
MAX_WRAPPER_DEPTH = 3

_LINE_PER_OBJECT = re.compile(r"\s*\{[^\n]*\}\s*\n\s*\{")


def parse_json(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    """An array of records, alone or inside the object that an API or a tool wraps it in."""
    encoding = json_encoding(path)
    with open_text(path, encoding) as file:
        is_json_lines = _LINE_PER_OBJECT.match(file.read(MAX_RECORD_CHARS))
    if is_json_lines:
        yield from parse_json_lines(path, columns, settings)
        return
    with open_text(path, encoding) as file:
        texts = _record_texts(path, Scanner(path, file), columns)
        records = (_record(row, text, columns) for row, text in enumerate(texts, start=1))
        yield from _with_needed_keys(path, records, columns)


def parse_json_lines(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    """One object a line."""
    records = (
        _record(row, line, columns)
        for row, line in read_lines(path, json_encoding(path))
        if line.strip() or len(line) > MAX_RECORD_CHARS
    )
    return _with_needed_keys(path, records, columns)


def json_values(path: Path) -> Iterator[object]:
    """Each whole value of a file, which may be as large as a record."""
    with open_text(path, json_encoding(path)) as file:
        scanner = Scanner(path, file)
        while scanner.peek():
            try:
                yield _decode(scanner.take())
            except UnusableRecordError as fault:
                raise InputError(f"{path} is {fault}.") from None


def flattened(item: Mapping[str, object], levels: int = 3) -> dict[str, object]:
    """With what lies inside objects under dotted names too, such as `headline.main`."""
    cells = dict(item)
    for key, value in item.items():
        if levels and isinstance(value, dict):
            cells |= {f"{key}.{inner}": each for inner, each in flattened(value, levels - 1).items()}
    return cells


def revived(cells: dict[str, str]) -> Mapping[str, object]:
    """A table's row. pandas saves an object or a list in a cell as Python would print it."""
    found = {name: _literal(cell) for name, cell in cells.items() if _PRINTED.match(cell)}
    return flattened(cells | found) if found else cells


class Scanner:
    """Streaming parsers such as ijson give up on a file at the first NaN or raw tab. Exports have both."""

    def __init__(self, origin: object, file: TextIO) -> None:
        self._origin, self._file = origin, file
        self._text, self._at, self._is_all_read = "", 0, False

    def peek(self) -> str:
        """The character that the next value or bracket starts with, or nothing at the end."""
        while True:
            self._fill()
            start, self._at = self._at, _BETWEEN.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at == start:
                return self._text[start : start + 1]

    def enter(self) -> None:
        self._at += 1

    def has_more(self) -> bool:
        """Whether the array or object that was entered last has more in it. If not, it is left."""
        if not (following := self.peek()):
            raise self._cut_short()
        self._at += following in "]}"
        return following not in "]}"

    def take(self) -> str:
        """The next value's text. One over `MAX_RECORD_CHARS` is cut, but stays over the limit."""
        if not (first := self.peek()):
            raise self._cut_short()
        text, start = self._text, self._at
        if first not in '"[{':
            self._at = _BARE_WORD.match(text, start).end()  # type: ignore[union-attr]
            return text[start : self._at]
        with suppress(ValueError, RecursionError):
            _, self._at = DECODER.raw_decode(text, start)
            return text[start : self._at]
        return text[start : start + min(self._skip(), MAX_RECORD_CHARS + 1)]

    def _skip(self) -> int:
        """Pass a value that is broken or too large, by its brackets alone. Returns its length."""
        depth, is_in_string, length = 0, False, 0
        while self._at < len(self._text):
            start, self._at = self._at, len(self._text)
            for found in _STRUCTURE.finditer(self._text, start):
                if found[0] == "\\" and not self._is_all_read:  # What it escapes is in the next piece.
                    self._at -= 1
                elif found[0] == '"':
                    is_in_string = not is_in_string
                elif not is_in_string:
                    depth += (found[0] in "[{") - (found[0] in "]}")
                if depth > MAX_DEPTH:
                    raise InputError(
                        f"{self._origin} is nested more than {MAX_DEPTH:,} deep. Export it again."
                    )
                if not depth and not is_in_string:
                    self._at = found.end()
                    return length + self._at - start
            if (length := length + self._at - start) > MAX_SKIPPED_CHARS:
                raise InputError(
                    f"{self._origin} has a value that runs past {MAX_SKIPPED_CHARS:,} characters. "
                    'Write the records as one array, alone or under "articles".'
                )
            self._fill()
        raise self._cut_short()

    def _fill(self) -> None:
        """Keep more than the largest record ahead."""
        if not self._is_all_read and len(self._text) - self._at <= MAX_RECORD_CHARS:
            piece = self._file.read(2 * MAX_RECORD_CHARS)
            self._text, self._at = self._text[self._at :] + piece, 0
            self._is_all_read = len(piece) < 2 * MAX_RECORD_CHARS

    def _cut_short(self) -> InputError:
        return InputError(
            f"{self._origin} is not valid JSON: it is cut short, or a quote or bracket is never closed. "
            "Correct it, or export it again."
        )


def _record(row: int, text: str, columns: Columns) -> Record | SetAside:
    try:
        if not isinstance(value := _decode(text), dict):
            raise UnusableRecordError("not a JSON object")
    except UnusableRecordError as fault:
        return SetAside(row, str(fault), excerpt(text))
    cells = flattened(_unwrapped(value, columns))
    return Record(row, columns.pick(cells), text, cells)


def _decode(text: str) -> object:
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


def _with_needed_keys(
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


def _literal(cell: str) -> object:
    with (
        suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError),
        catch_warnings(action="ignore"),
    ):
        if len(cell) <= LONGEST_LITERAL:
            return json.loads(cell) if re.match(r'\W{1,2}"\w+": ', cell) else literal_eval(cell)
    return cell


def _record_texts(path: Path, scanner: Scanner, columns: Columns) -> Iterator[str]:
    while first := scanner.peek():
        if first == "[":
            yield from _array(scanner)
        elif first != "{":
            raise InputError(f"{path} is not valid JSON: {first!r} stands outside any array or object.")
        elif (unwrapped := (yield from _wrapper(scanner, columns, MAX_WRAPPER_DEPTH))) is not None:
            yield from _other_shapes(unwrapped, columns)


def _array(scanner: Scanner) -> Iterator[str]:
    scanner.enter()
    while scanner.has_more():
        yield scanner.take()


def _wrapper(scanner: Scanner, columns: Columns, depth: int) -> Generator[str, None, str | None]:
    """Stream the records inside an object. If it wraps none, return its own text."""
    members, size, has_records = dict[str, str](), 0, False
    scanner.enter()
    while scanner.has_more():
        key = scanner.take().strip('"')
        # In what is a record itself, "items" are only a detail.
        may_wrap = key.lower() in WRAPPERS and not _is_complete(members, columns)
        opening = scanner.peek() if may_wrap else ""
        value: str | None = None
        if opening == "[":
            yield from (_named(members.get("columns"), text) for text in _array(scanner))
        elif opening == "{" and depth:
            value = yield from _wrapper(scanner, columns, depth - 1)
        else:
            value = scanner.take()
        if value is None:
            has_records = True
        elif size <= MAX_RECORD_CHARS:
            members[key] = value
            size += len(key) + len(value)
    return None if has_records else "{" + ",".join(f'"{key}":{value}' for key, value in members.items()) + "}"


def _is_complete(item: Iterable[str], columns: Columns) -> bool:
    fields = columns.locate(item)
    return columns.has_date(fields) and columns.has_content(fields)


def _named(header: str | None, text: str) -> str:
    """A row of values as an object, where the names stand apart under "columns"."""
    with suppress(UnusableRecordError):
        if (
            header
            and isinstance(names := _decode(header), list)
            and isinstance(values := _decode(text), list)
        ):
            return json.dumps(dict(zip(map(str, names), values, strict=False)))
    return text


def _other_shapes(text: str, columns: Columns) -> list[str]:
    """One record; an array under any name; or records by key, or by column as pandas writes them."""
    try:
        item = _decode(text)
    except UnusableRecordError:
        return [text]
    assert isinstance(item, dict)
    if item and all(isinstance(value, dict) for value in item.values()):
        keys = next(iter(item.values()))
        if columns.suffice(columns.locate(item)) and all(
            each.keys() == keys.keys() for each in item.values()
        ):
            return [json.dumps({name: column[key] for name, column in item.items()}) for key in keys]
        if columns.suffice(columns.locate(flattened(keys))):
            return [text for each in item.values() for text in _records_in(each, columns)]
    return _records_in(item, columns)


def _records_in(item: dict[str, object], columns: Columns) -> list[str]:
    """The object itself, unless it is only the cover of an array. TimelineJS 2 calls that array "date"."""
    cells = flattened(item)
    is_record = _is_complete(cells, columns)
    for key, value in cells.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            is_digest = key.lower() in {*WRAPPERS, "date"} and _is_complete(flattened(value[0]), columns)
            if is_digest or not is_record:
                return list(map(json.dumps, value))
    return [json.dumps(item)]
