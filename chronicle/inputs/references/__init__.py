"""Read a reference chronicle, from a file or from the web."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from statistics import median
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.links import has_token, masked
from chronicle.core.records import Example, Period, Reference, SetAside
from chronicle.core.settings import InputSettings, NewsSettings
from chronicle.core.text import listed
from chronicle.inputs.formats import NO_DATE, Note, Record, UnusableRecordError
from chronicle.inputs.formats.dates import FileDates, date_text
from chronicle.inputs.formats.files import find_files, inner_suffix, unpacked
from chronicle.inputs.formats.registry import parser_of, suffixes
from chronicle.inputs.references import entries, queries
from chronicle.inputs.references.entries import (
    ENTRY_COLUMNS,
    MAX_ENTRIES,
    date_around,
    entry_date,
    entry_text,
    is_decoration,
    likely_columns,
    without_addresses,
)
from chronicle.inputs.references.lists import undated_lines
from chronicle.inputs.references.spans import (
    NO_YEAR,
    NOTHING,
    Partial,
    as_date,
    parse_span,
    sole_year,
    span_orders,
)
from chronicle.inputs.web import FetchError, Web

_SHORTEST_SENTENCE = 15
SITE_FILES = ("index.html", "site.css", "site.js", "world.svg", "chronicle.jsonschema")
"""They stand beside the chronicles' folders, so no chronicle can have one of these names."""

MAX_NAME_CHARS = 80
_SUFFIXES = {
    "csv": ".csv",
    "json": ".json",
    "spreadsheetml": ".xlsx",
    "wordprocessingml": ".docx",
    "calendar": ".ics",
    "yaml": ".yaml",
    "markdown": ".md",
    "plain": ".txt",
}


class DatedEntry(NamedTuple):
    row: int
    period: Period
    """All the days that its date may mean."""
    text: str


@dataclass(frozen=True)
class ReferenceRows:
    """What became of each row of a reference, in the file's order."""

    path: Path
    rows: Sequence[DatedEntry | SetAside]
    notes: Sequence[str]

    def reference(self) -> Reference:
        examples = sorted(
            Example(row.period.first, row.text, (row.period.last - row.period.first).days + 1)
            for row in self.rows
            if isinstance(row, DatedEntry)
        )
        set_aside = [row for row in self.rows if isinstance(row, SetAside)]
        if not examples:
            yearless = [row for row in set_aside if row.reason == NO_YEAR]
            cause = "".join(
                f" (row {row.row}, {row.reason}: {row.excerpt[:120]})" for row in (yearless or set_aside)[:1]
            )
            remedy = (
                f"Put the year in a heading, or in the file's name, as in {_name(self.path)}-2024."
                if yearless
                else "Give each entry a date such as 2024-03-15 and a sentence."
            )
            raise InputError(f"{self.path} has no usable entry{cause}. {remedy}")
        return Reference(_name(self.path), tuple(examples), tuple(set_aside))


def read_reference(path: Path, settings: InputSettings) -> Reference:
    if path.suffix.lower() == queries.SUFFIX:
        return Reference(_name(path), (), query=queries.read_query(path))
    return read_entries(path, settings).reference()


def read_examples(path: Path, settings: InputSettings) -> list[str]:
    """For a query, which needs no dates."""
    reading = read_entries(path, settings)
    dated = sum(isinstance(row, DatedEntry) for row in reading.rows)
    if (
        inner_suffix(path) == ".txt"
        and 2 * dated <= len(reading.rows)
        and (lines := undated_lines(path, settings))
    ):
        return lines
    texts = [
        row.text if isinstance(row, DatedEntry) else row.excerpt
        for row in reading.rows
        if isinstance(row, DatedEntry) or row.reason in (NO_DATE, NO_YEAR)
    ]
    return texts or [each.text for each in reading.reference().examples]  # That says why there are none.


def read_entries(path: Path, settings: InputSettings) -> ReferenceRows:
    parse = parser_of(path, "reference")
    items = list(islice(parse(path, ENTRY_COLUMNS.mapped(settings), settings), MAX_ENTRIES + 1))
    if len(items) > MAX_ENTRIES:
        raise InputError(
            f"{path} has more than {MAX_ENTRIES:,} entries. Keep the period that you have news for."
        )
    records = [item for item in items if isinstance(item, Record) and not is_decoration(item.fields)]
    reader = _Reader(path, records, settings)
    rows = [*reader.rows(), *(item for item in items if isinstance(item, SetAside))]
    notes = [*(item.text for item in items if isinstance(item, Note)), *reader.notes(rows)]
    return ReferenceRows(path, sorted(rows, key=lambda row: row.row), notes)


def download_reference(url: str, settings: NewsSettings) -> tuple[str, bytes]:
    """A name for its file, made of the last part of its address, and its content."""
    try:
        response = Web(settings).get(url, is_users_own=True)
    except FetchError as error:
        raise InputError(
            f"{masked(url)} was not read: {error}. Check the address, or save the page and name the file."
        ) from error
    last = PurePosixPath(unquote(urlsplit(url).path))
    kind = response.headers.get("Content-Type", "")
    served_as = next((suffix for word, suffix in _SUFFIXES.items() if word in kind), ".html")
    stem, suffix = (
        (last.stem, last.suffix.lower())
        if last.suffix.lower() in suffixes("reference")
        else (last.name, served_as)
    )
    stem = fingerprint(stem)[:4] if has_token(stem) else stem  # The name is published.
    name = re.sub(r"[^\w-]+", "_", stem).strip("_-").lower()[:MAX_NAME_CHARS] or "chronicle"
    # A code host shows a table inside a page, under the table's own name.
    return name + (".html" if "html" in kind else suffix), response.body


def reference_files(paths: Iterable[Path]) -> list[Path]:
    """The files at or under `paths`, sorted. Each names a chronicle, so no two may share a stem."""
    return [sole_file(rivals) for rivals in files_by_name(paths).values()]


def files_by_name(paths: Iterable[Path]) -> dict[str, list[Path]]:
    """Names become folders of the site, and some file systems ignore case. So do these lists."""
    files = find_files(paths)
    return {_name(a): [b for b in files if _name(b).casefold() == _name(a).casefold()] for a in files}


def sole_file(rivals: Sequence[Path]) -> Path:
    first, *others = rivals
    if others:
        raise InputError(
            f'{first} and {others[0]} would both be the chronicle "{_name(others[0])}". Rename one.'
        )
    return first


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w(?:[\w .,'()&+-]{0,98}[\w)])?", name):
        raise InputError(f"{name!r} cannot name a file and an address. Use letters, digits and hyphens.")
    if name.casefold() in SITE_FILES:
        raise InputError(f"The site has a file of its own named {name}. Choose another name.")


def _name(path: Path) -> str:
    return unpacked(path).stem


class _Reader:
    def __init__(self, path: Path, records: Sequence[Record], settings: InputSettings) -> None:
        self._path, self._columns = path, ENTRY_COLUMNS.mapped(settings)
        self._records = without_addresses(records)
        self._dates = FileDates(path, lambda: records, settings, entry_date, span_orders)
        self._names = list(dict.fromkeys(name for record in records for name in record.cells))
        self._is_wide = len(self._names) > 3
        self._template = settings.templates.get(_name(path))
        self._notes: dict[str, None] = {}
        if self._template is not None and records:
            entries.check_template(path, self._template, self._names)
        elif records and self._lacks_sentences():
            self._take_a_column()

    def _take_a_column(self) -> None:
        if not (likely := likely_columns(self._records, self._names)):
            raise InputError(f"{self._path} has no column with a sentence. {self._advice()}")
        column, *rivals = likely
        self._records = [e._replace(fields={**e.fields, "text": e.cells.get(column)}) for e in self._records]
        note = f'The entries were taken from the column "{column}".'
        if rivals:
            note += (
                f" They may be in another: {listed(rivals)}. Name the right one under [input.columns] in "
                f'chronicle.toml, as in text = "{rivals[0]}".'
            )
        self._notes[note] = None

    def _lacks_sentences(self) -> bool:
        """A database has a column for an event's name, and leaves it empty for all but a few."""
        named = [each for each in self._records if self._columns.has_content(each.fields)]
        filled = sum(bool(each.fields.get("title") or each.fields.get("text")) for each in named)
        return not named or (self._is_wide and 2 * filled < len(self._records))

    def rows(self) -> Iterator[DatedEntry | SetAside]:
        heading = NOTHING
        for record in self._records:
            text = ""
            try:
                text = (
                    entries.fill(self._template, record.cells)
                    if self._template
                    else entry_text(record.fields)
                )
                if not text and (found := _as_heading(record, heading)):
                    heading = found
                elif not text:
                    raise UnusableRecordError("no text")
                else:
                    yield DatedEntry(record.row, self._period(record, heading), text)
            except UnusableRecordError as fault:
                # An undated entry stays whole: a date can be suggested for it, and a query needs none.
                is_undated = str(fault) in (NO_DATE, NO_YEAR)
                yield SetAside(record.row, str(fault), text) if is_undated else record.set_aside(fault)

    def _period(self, record: Record, heading: Partial) -> Period:
        written, order = self._dates.read(record)
        own = date_around(record)
        around = Partial(own.year or heading.year, own.month or heading.month)
        stated = [(sole_year(record.caption), "title"), (sole_year(_name(self._path)), "file's name")]
        year, place = next(((year, place) for year, place in stated if year), (None, ""))
        if year and not around.year:
            if (ends := as_date(written, Partial(year, around.month))) and not (ends[0].year or ends[1].year):
                self._notes[f"Dates without a year were read as {year}, from the {place}."] = None
            around = around._replace(year=year)
        return parse_span(written, order, around)

    def notes(self, rows: Sequence[DatedEntry | SetAside]) -> Iterator[str]:
        yield from self._notes
        lengths = [len(row.text) for row in rows if isinstance(row, DatedEntry)]
        if lengths and median(lengths) < _SHORTEST_SENTENCE and self._is_wide and not self._template:
            yield f"Its entries are too short to find their articles. {self._advice()}"

    def _advice(self) -> str:
        return entries.advice(_name(self._path), self._names, self._columns)


def _as_heading(record: Record, before: Partial) -> Partial | None:
    """A row of a sheet with nothing but a year or a month dates the rows under it."""
    filled = [date_text(cell) for cell in record.cells.values() if cell]
    if len(filled) == 1 and (ends := as_date(filled[0])) and not ends[0].day and ends[0] == ends[1]:
        return Partial(ends[0].year or before.year, ends[0].month)
    return None
