"""Excel workbooks, OpenDocument spreadsheets and Word documents. Each is a zip file of XML."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from functools import partial
from html import escape
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from lxml import etree

from chronicle.core.errors import ChronicleError, InputError
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import Columns, Item
from chronicle.inputs.formats.files import check_expansion, open_seekable
from chronicle.inputs.formats.markup import check_tags
from chronicle.inputs.formats.tables import Row, filled_rows, first_table

MAX_STRINGS_BYTES = 1_000_000_000
"""A workbook keeps the text of all its cells in one part, which has to be held whole."""
MAX_ODS_BYTES = 200_000_000
MAX_CELLS = 5_000_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"
MAX_WORD_BYTES = 100_000_000
"""Unpacked, with its pictures."""
DEEPEST_LIST = 8


def parse_workbook(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    import openpyxl

    # They are about styles and extensions that would be lost on saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    with (
        _opened(path, "an Excel workbook", "sharedStrings", MAX_STRINGS_BYTES) as file,
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book,
    ):
        sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        yield from first_table(path, {sheet.title: partial(_excel_rows, sheet) for sheet in sheets}, columns)


def parse_ods(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    from python_calamine import CalamineWorkbook

    with _opened(path, "an OpenDocument spreadsheet", "content.xml", MAX_ODS_BYTES) as file:
        with ZipFile(file) as archive, archive.open("content.xml") as content:
            _check_ods_size(path, content)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        yield from first_table(
            path, {name: partial(_ods_rows, book, name) for name in book.sheet_names}, columns
        )


def word_html(path: Path) -> str:
    """Its headings, paragraphs, lists and tables.

    mammoth would flatten the style "List Bullet 2", and so part a bullet from the date above it.
    """
    import docx

    with _opened(path, "a Word document", "", MAX_WORD_BYTES) as file:
        with ZipFile(file) as archive:
            check_tags(path, (archive.read(name) for name in archive.namelist() if name.endswith(".xml")))
        document = docx.Document(file)
        styles = {style.style_id: style.name or "" for style in document.styles}
        return "\n".join(_blocks(document.element.body, styles))


@contextmanager
def _opened(path: Path, kind: str, held_whole: str, most_bytes: int) -> Iterator[IO[bytes]]:
    """The parts whose names have `held_whole` may come to `most_bytes`. `kind` is for messages."""
    with open_seekable(path) as file:
        try:
            parts = ZipFile(file).infolist()
            check_expansion(path, file.seek(0, 2), sum(part.file_size for part in parts))
            if sum(part.file_size for part in parts if held_whole in part.filename) > most_bytes:
                raise InputError(
                    f"{path} holds more than {most_bytes:,} bytes of text. Split it, or use CSV."
                )
            file.seek(0)
            yield file
        except ChronicleError:
            raise
        except Exception as error:  # The libraries let through whatever their zip and XML parsers raise.
            raise InputError(
                f"{path} is damaged, has a password or is not {kind} ({error}). Open it and save it again."
            ) from error


def _excel_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs write wrong ones, which would hide rows.
    return filled_rows(list(map(_cell_text, row)) for row in sheet.iter_rows())


def _cell_text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case datetime() if value.time() == time():
            # Excel keeps "March 2019" as the first of March, and shows no day.
            shown = re.sub(r"\[.*?\]", "", cell.number_format).lower()
            return f"{value:%Y-%m}" if value.day == 1 and "d" not in shown else str(value.date())
        case str():
            return "" if cell.data_type == "e" else value.replace("_x000D_", "")
        case _:
            return str(value).removesuffix(".0")


def _ods_rows(book: Any, name: str) -> Iterator[Row]:
    rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    return filled_rows([e if isinstance(e, str) else str(e).removesuffix(".0") for e in row] for row in rows)


def _check_ods_size(path: Path, content: IO[bytes]) -> None:
    """A few bytes can repeat a cell a billion times, and the library would make them all."""
    done = rows = height = width = text = 0
    tags = _TABLE + "table-row", _TABLE + "table"
    for _, part in etree.iterparse(content, tag=tags, resolve_entities=False):
        if part.tag == tags[1]:
            done, rows, height, width = done + height * width, 0, 0, 0
            continue
        times, columns = abs(int(part.get(_TABLE + "number-rows-repeated", 1))), 0
        rows += times
        for cell in part:
            columns += (repeats := abs(int(cell.get(_TABLE + "number-columns-repeated", 1))))
            if len(cell) or any("value" in str(name) for name in cell.attrib):
                height, width = rows, max(width, columns)
                own = sum(
                    len(e.text or "") + len(e.tail or "") + abs(int(e.get(_SPACES, 0))) for e in cell.iter()
                )
                text += times * repeats * own
        if done + height * width > MAX_CELLS or text > MAX_ODS_BYTES:
            raise InputError(
                f"{path} has more than {MAX_CELLS:,} cells or {MAX_ODS_BYTES:,} characters. Save it as CSV."
            )
        part.clear()


def _blocks(parent: Any, styles: dict[str, str]) -> Iterator[str]:
    for block in parent.xpath("./w:p | ./w:tbl | ./w:sdt/w:sdtContent/w:p"):
        if not len(block):
            continue
        if block.tag.endswith("}p"):
            yield _paragraph(block, styles.get(block.style, block.style or ""))
        else:
            yield f"<table>{''.join(_table_rows(block))}</table>"


def _paragraph(paragraph: Any, style: str) -> str:
    text = _paragraph_text(paragraph)
    if heading := re.fullmatch(r"Title|[Hh]eading ?([1-6])", style):
        return f"<h{heading[1] or 1}>{text}</h{heading[1] or 1}>"
    if paragraph.xpath("./w:pPr/w:numPr") or style.startswith("List"):
        levels = paragraph.xpath("./w:pPr/w:numPr/w:ilvl/@w:val")
        depth = 1 + min(
            int(levels[0]) if levels else int(style[-1]) - 1 if style[-1:].isdecimal() else 0, DEEPEST_LIST
        )
        return f'<ul><li data-depth="{depth}">{text}</li></ul>'
    return f"<p>{text}</p>"


def _table_rows(table: Any) -> Iterator[str]:
    above: dict[int, str] = {}
    for row in table.tr_lst:
        cells = []
        for at, cell in enumerate(row.tc_lst):
            if cell.vMerge != "continue":  # A merged cell has its text in its first row.
                above[at] = "<br>".join(map(_paragraph_text, cell.p_lst))
            cells.append(f'<td colspan="{cell.grid_span}">{above.get(at, "")}</td>')
        yield f"<tr>{''.join(cells)}</tr>"


def _paragraph_text(paragraph: Any) -> str:
    """With what was inserted or linked, and without what was deleted."""
    runs = paragraph.xpath("./w:r | ./*[not(self::w:del or self::w:moveFrom)]/w:r")
    return escape("".join(run.text for run in runs)).replace("\n", "<br>").replace("\t", " | ")
