"""Exports of press databases. Whatever their file type, they are read as the lines that a reader sees."""

from collections.abc import Iterator
from pathlib import Path

from chronicle.errors import InputError
from chronicle.formats import InputSettings
from chronicle.formats.columns import Columns
from chronicle.formats.lines import read_text
from chronicle.formats.markup import decode_page, element_text, parse_html
from chronicle.formats.office import word_html
from chronicle.formats.records import TOO_DEEP, Item, Note, Record, UnusableRecordError
from chronicle.formats.streams import MAX_DOCUMENT_BYTES, inner_suffix, read_document
from chronicle.formats.text import one_line
from chronicle.sources.press import factiva, nexis, proquest

MAX_RTF_BYTES, MAX_RTF_GROUPS = 20_000_000, 2_000_000


def parse_export(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    text, notes = _text(path, settings)
    lines = list(map(one_line, text.splitlines()))
    for database in (proquest, nexis, factiva):
        if any(map(database.MARK.match, lines)):
            yield from notes
            for row, fields in enumerate(database.articles(lines), start=1):
                yield Record(
                    row, {**fields, "date_from": "the export's heading"}, fields["title"] or fields["text"]
                )
            return
    raise InputError(
        f"{path} is no export of Nexis, Factiva or ProQuest: no article in it ends as theirs do. "
        "Export the whole documents, not a list of results. A list of examples belongs in references/."
    )


def _text(path: Path, settings: InputSettings) -> tuple[str, list[Note]]:
    if (suffix := inner_suffix(path)) == ".txt":
        return read_text(path, settings, MAX_DOCUMENT_BYTES)
    if suffix == ".rtf":
        return _rtf_text(path), []
    try:
        markup = word_html(path) if suffix == ".docx" else decode_page(read_document(path))
        return element_text(parse_html(markup)), []
    except UnusableRecordError:
        raise InputError(f"{path} is {TOO_DEEP}. Export it again.") from None


def _rtf_text(path: Path) -> str:
    from striprtf.striprtf import rtf_to_text

    if len(data := read_document(path)) > MAX_RTF_BYTES:
        raise InputError(f"{path} is larger than {MAX_RTF_BYTES:,} bytes. Export fewer articles at a time.")
    if data.count(b"{") > MAX_RTF_GROUPS:
        raise InputError(f"{path} has more than {MAX_RTF_GROUPS:,} groups. Export fewer articles at a time.")
    try:
        text = rtf_to_text(data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, OverflowError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is no RTF file ({error}). Export it again.") from error
    return str(text).replace("|\n", "\n").replace("|", " ")  # It marks the end of a table's cell so.
