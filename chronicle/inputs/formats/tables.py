"""Tables: a header and the rows under it, from CSV, TSV or Parquet."""

import csv
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import EXCERPT_CHARS, excerpt, listed, one_line
from chronicle.inputs.formats import (
    MAX_RECORD_CHARS,
    TOO_LARGE,
    Columns,
    Item,
    Note,
    Record,
    UnusableRecordError,
)
from chronicle.inputs.formats.files import (
    UNDECODABLE,
    Line,
    check_expansion,
    is_undecodable,
    open_seekable,
    read_lines,
    text_encoding,
)
from chronicle.inputs.formats.json_files import flattened, revived

MAX_ROWS_TO_HEADER = 50

SEPARATORS = ",;\t|"
MAX_HEADER_CHARS = 100_000

BATCH_ROWS = 64


class Row(NamedTuple):
    number: int
    cells: Sequence[str]
    raw: str


class NoHeaderError(InputError):
    def __init__(self, origin: object, columns: Columns, first_rows: Iterable[Sequence[str]]) -> None:
        likeliest = max(first_rows, key=lambda cells: len(list(filter(None, cells))), default=())
        super().__init__(
            f"{origin} has no header with the columns {columns.needed}. It has: {listed(likeliest)}. Add a "
            'header, or name your columns under [input.columns] in chronicle.toml, as in date = "Issued".'
        )


def parse_delimited(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    # The limit is the whole process's, and its default is below the length of a long article.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    encoding, notes = text_encoding(path, settings)
    lines = read_lines(path, encoding)
    if not (opening := list(islice(filter(_says_something, lines), MAX_ROWS_TO_HEADER))):
        return
    splits = [(line, separator) for line in opening for separator in SEPARATORS]
    candidates = [_split(text[:MAX_HEADER_CHARS], separator) for (_, text), separator in splits]
    if (at := header_position(candidates, columns)) is None:
        raise NoHeaderError(path, columns, candidates[: 3 * len(SEPARATORS)])
    yield from notes
    header, ((header_line, _), separator) = candidates[at], splits[at]
    caption = " ".join(excerpt(text) for number, text in opening if number < header_line)
    # Afresh, because the empty lines that were passed over may lie inside quoted cells.
    below = islice(read_lines(path, encoding), header_line, None)
    yield from _table_records(header, _rows(below, separator, len(header)), columns, caption)


def parse_parquet(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    import pyarrow
    import pyarrow.parquet

    with open_seekable(path) as file:
        try:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            check_expansion(path, file.seek(0, 2), sum(group.total_byte_size for group in groups))
            names = [*table.schema_arrow.names, *(column.path for column in table.schema)]
            if not columns.suffice(located := columns.locate(names)):
                raise NoHeaderError(path, columns, [table.schema_arrow.names])
            wanted = sorted({name for found in located.values() for name in found})
            batches = table.iter_batches(BATCH_ROWS, columns=wanted, use_threads=False)
            for row, item in enumerate((item for batch in batches for item in batch.to_pylist()), start=1):
                cells = flattened(item)
                fields = columns.pick(cells)
                yield Record(
                    row, fields, " | ".join(str(each)[:EXCERPT_CHARS] for each in fields.values()), cells
                )
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"{path} is cut short, damaged or not a Parquet file ({error}). Copy or export it again."
            ) from error


def first_table(
    origin: object, sheets: Mapping[str, Callable[[], Iterator[Row]]], columns: Columns
) -> Iterator[Item]:
    """Of the first sheet that has the columns. Each gives its filled rows."""
    seen = []
    for title, read in sheets.items():
        rows = read()
        opening = list(islice(rows, MAX_ROWS_TO_HEADER))
        seen += [row.cells for row in opening[:3]]
        if (at := header_position([row.cells for row in opening], columns)) is None:
            continue
        if others := [other for other in sheets if other != title and next(sheets[other](), None)]:
            yield Note(f'Only the sheet "{title}" was read. The other sheets were not: {listed(others)}.')
        header = opening[at].cells
        caption = " ".join([title, *(row.raw for row in opening[:at])])
        # A remark beside the table is in a cell of its own, and cuts no text short.
        below = (row._replace(cells=row.cells[: len(header)]) for row in chain(opening[at + 1 :], rows))
        yield from _table_records(header, below, columns, caption)
        return
    if seen:
        raise NoHeaderError(origin, columns, seen)


def header_position(candidates: Sequence[Sequence[str]], columns: Columns) -> int | None:
    """The first row that names a date and content, or else the widest that will do."""
    located = [columns.locate(cells) for cells in candidates]
    fitting = [at for at, fields in enumerate(located) if columns.suffice(fields)]
    complete = [at for at in fitting if columns.has_content(located[at])]
    widths = {at: len(list(filter(None, candidates[at]))) for at in fitting}
    wide = [at for at in fitting if widths[at] > 1]
    return complete[0] if complete else max(wide, key=widths.__getitem__, default=None)


def filled_rows(rows: Iterable[list[str]]) -> Iterator[Row]:
    numbered = enumerate(rows, start=1)
    return (
        Row(number, cells, " | ".join(filter(None, cells))) for number, cells in numbered if _is_filled(cells)
    )


def _table_records(
    header: Sequence[str], rows: Iterable[Row | SetAside], columns: Columns, caption: str = ""
) -> Iterator[Record | SetAside]:
    """A record for each row, but for empty rows and repeats of the header."""
    positions = {one_line(name): at for at, name in reversed(list(enumerate(header))) if name.strip()}
    positions = dict(reversed(positions.items()))
    for row in rows:
        if isinstance(row, SetAside):
            yield row
        elif _is_filled(row.cells[len(header) :]):
            # Usually a separator inside unquoted text: reading on would cut that text short.
            yield SetAside(row.number, "more cells than the header has", excerpt(row.raw))
        elif _is_filled(row.cells) and row.cells != header:
            cells = revived(
                {name: row.cells[at] if at < len(row.cells) else "" for name, at in positions.items()}
            )
            yield Record(row.number, columns.pick(cells), row.raw, cells, caption)


def _is_filled(cells: Sequence[str]) -> bool:
    return any(map(str.strip, cells))


def _says_something(line: Line) -> bool:
    return bool(line[1].strip(SEPARATORS + " \n"))


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _rows(lines: Iterator[Line], separator: str, width: int) -> Iterator[Row | SetAside]:
    """Split the lines into rows. A quote that is never closed gives back the lines that it swallowed."""
    taken: list[Line] = []
    given_back: deque[Line] = deque()

    def feed_one_row() -> Iterator[str]:
        size = 0
        while line := given_back.popleft() if given_back else next(lines, None):
            taken.append(line)
            size += len(line[1])
            if size > MAX_RECORD_CHARS:
                raise UnusableRecordError(TOO_LARGE)
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed_one_row(), delimiter=separator, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except (csv.Error, UnusableRecordError):
            given_back.extendleft(reversed(taken[1:]))
            yield _unquoted_row(taken[0], separator, width)
        else:
            yield _row(taken[0], cells)


def _unquoted_row(line: Line, separator: str, width: int) -> Row | SetAside:
    """Read quotes as text, as in `"We won," says mayor` in a TSV file, if they pair up and the cells fit."""
    number, text = line
    if len(text) > MAX_RECORD_CHARS:
        return SetAside(number, TOO_LARGE, excerpt(text))
    cells = text.removesuffix("\n").split(separator)
    if len(cells) != width or any(cell.count('"') % 2 for cell in cells):
        return SetAside(number, "a misplaced or unclosed quote", excerpt(text))
    return _row(line, cells)


def _row(first_line: Line, cells: list[str]) -> Row | SetAside:
    number, text = first_line
    if any(map(is_undecodable, cells)):
        return SetAside(number, UNDECODABLE, excerpt(text))
    return Row(number, cells, text)
