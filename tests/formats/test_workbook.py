from datetime import datetime

import openpyxl
import pytest

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import Columns
from chronicle.inputs.formats.office import parse_workbook

COLUMNS = Columns({"date": ("date",), "text": ("text",)}, content=("text",))


def read(path, book=None):
    if book:
        book.save(path)
    return list(parse_workbook(path, COLUMNS, InputSettings()))


def test_the_first_sheet_with_a_table_is_read_and_the_others_are_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Storms")
    for row in (
        ["Storms of 2021"],
        [],
        ["Date", "Text"],
        [datetime.fromisoformat("2021-03-01"), "Hail", "check"],
    ):
        sheet.append(row)
    sheet.append([datetime.fromisoformat("2021-04-01"), 7.0])
    sheet.append(["3 May 2021", "#N/A"])
    sheet["A5"].number_format = "mmm-yy"
    book.create_sheet("Empty")
    note, *records = read(tmp_path / "a.xlsx", book)
    assert note.text == 'Only the sheet "Storms" was read. The other sheets were not: Sheet.'
    assert [(each.row, *each.fields.values()) for each in records] == [
        (4, "2021-03-01", "Hail"),
        (5, "2021-04", "7"),
        (6, "3 May 2021", ""),
    ]
    assert "Storms of 2021" in records[0].caption


def test_a_workbook_without_the_columns_lists_its_own(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Issued", "Story"])
    with pytest.raises(InputError, match="It has: Issued, Story"):
        read(tmp_path / "a.xlsx", book)


def test_something_else_under_the_suffix_is_named(tmp_path):
    (tmp_path / "a.xlsx").write_text("date,text")
    with pytest.raises(InputError, match="not an Excel workbook"):
        read(tmp_path / "a.xlsx")
