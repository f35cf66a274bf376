from datetime import date

import pytest

from chronicle.core.errors import InputError
from chronicle.core.records import Example, Reference, SetAside
from chronicle.core.settings import InputSettings
from chronicle.inputs.references import read_reference, reference_files


def read(tmp_path, content, name="storms.csv"):
    (tmp_path / name).write_text(content)
    return read_reference(tmp_path / name, InputSettings())


def test_entries_are_sorted_and_unusable_rows_reported(tmp_path):
    content = 'Storms\nDate;Event\n20.11.2021;"Hail\nfalls."\nMay 2021;Wind.\n3.2.2021;Snow.\n4.2.2021\n'
    assert read(tmp_path, content) == Reference(
        "storms",
        (
            Example(date(2021, 2, 3), "Snow."),
            Example(date(2021, 5, 1), "Wind.", days=31),
            Example(date(2021, 11, 20), "Hail falls."),
        ),
        (SetAside(7, "no text", "4.2.2021"),),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no usable entry"),
        ("date,text\n", "no usable entry"),
        ("date,text\nsoon,Wind.\n", "row 2, unreadable date: soon"),
        ("2021-02-03,Snow.\n", "no header"),
        ("date,text\n03/02/2021,Snow.\n", "date_order"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"storms.csv.*{message}"):
        read(tmp_path, content)


def test_an_unsupported_type_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"supported types are .*\.csv"):
        read(tmp_path, "", "storms.pdf")


@pytest.mark.parametrize("twin", ["storms.tsv", "Storms.csv.gz"])
def test_two_files_cannot_share_a_name(tmp_path, twin):
    (tmp_path / "storms.csv").touch()
    assert reference_files([tmp_path, tmp_path / "storms.csv"]) == [tmp_path / "storms.csv"]
    (tmp_path / twin).touch()
    with pytest.raises(InputError, match="would both be the chronicle"):
        reference_files([tmp_path])
