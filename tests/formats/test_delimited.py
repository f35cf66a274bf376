import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import MAX_RECORD_CHARS, TOO_LARGE, Columns, Note
from chronicle.inputs.formats.files import UNDECODABLE
from chronicle.inputs.formats.tables import SEPARATORS, parse_delimited

COLUMNS = Columns({"date": ("date",), "text": ("text",)}, content=("text",))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Each row's text, or its line and the reason why it was set aside."""
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, saved_as="utf-8", **settings):
        path.write_bytes(content.encode(saved_as))
        return [
            (item.row, item.reason) if isinstance(item, SetAside) else item.fields.get("text")
            for item in parse_delimited(path, COLUMNS, InputSettings(**settings))
            if not isinstance(item, Note)
        ]

    return read


@pytest.mark.parametrize(
    "content",
    [
        'date,text\n1,"Fire, café"\n',
        "\ufeffDate;TEXT\r\n1;Fire, café\r\n",
        "text\tdate\nFire, café\t1",
        'sep=;\n"Our year, so far;\n;\ndate;text\n;\n1;Fire, café;;\n\n',
        ' Date (UTC) , "text"\n1, "Fire, café"\n',
        ',date,text,\n0,1,"Fire, café",note\n,date,text,\n',
    ],
)
def test_tables_as_people_save_them(read, content):
    assert read(content) == ["Fire, café"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "café",
        "“Überflutung” – 5 € für São Tomé",
        "£3 ±½ °C §2 ©®",
        "It’s a fire",
        "Séisme à Nîmes",
        "Tempête Xynthia: 47 morts",
        "Londra è una grande città",
    ],
)
def test_excels_usual_encodings_need_no_setting(read, encoding, text):
    assert read(f"date,text\n1,{text}\n", encoding) == [text]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("Windows-1252", "café"),
        ("Windows-1250", "Powódź w Łodzi"),
        ("Windows-1250", "Pożar w Gdańsku, zginęło pięć osób"),
        ("Windows-1251", "Землетрясение разрушило город"),
        ("CP932", "地震で家が倒れた"),
    ],
)
def test_an_encoding_that_nobody_named_is_found_and_comes_with_a_note(tmp_path, encoding, text):
    (tmp_path / "a.csv").write_bytes(f"date;text\n1;{text}\n".encode(encoding))
    note, record = parse_delimited(tmp_path / "a.csv", COLUMNS, InputSettings())
    assert record.fields["text"] == text
    assert f"read as {encoding}." in note.text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1251", "Землетрясение разрушило город"), ("cp932", "地震で家が倒れた"), ("mac_roman", "Nîmes")],
)
def test_the_setting_holds_but_leaves_unicode_alone(read, encoding, text):
    for saved_as in (encoding, "utf-8", "utf-16"):
        assert read(f"date,text\n1,{text}\n", saved_as, encoding=encoding) == [text]


def test_what_is_no_text_is_refused(read):
    with pytest.raises(InputError, match=r"table\.csv is not text.*encoding = "):
        read("".join(map(chr, range(256))), "latin-1")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_file_is_read(read, encoding):
    rows = f"1,{'The river rose. ' * 1000}\n" * 30
    assert read(f"date,text\n{rows}2,café", encoding)[-1] == "café"


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.text(
        st.characters(min_codepoint=0xA1, max_codepoint=0x2FFF, categories=["L", "P", "S", "N"]), min_size=1
    )
)
def test_utf8_is_never_taken_for_anything_else(read, text):
    assert read(f"date,text\n1,{text}\n") == [text]


def test_a_stray_byte_costs_only_its_row(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"date,text\n1,caf\xe9\n2,caf\xc3\xa9\n")
    bad, good = parse_delimited(tmp_path / "a.csv", COLUMNS, InputSettings(encoding="utf-8"))
    assert (bad.reason, good.fields["text"]) == (UNDECODABLE, "café")


def test_a_missing_column_is_named(read):
    with pytest.raises(InputError, match=r'columns "date" and "text".*It has: year, text.*input.columns'):
        read("year,text\n2021,Fire\n")


@pytest.mark.parametrize("last", ["Storm", '"Storm"'])
def test_an_unclosed_quote_costs_only_its_row(read, last):
    rows = read(f'date,text\n1,"Fire\n2,Flood\n3,{last}\n')
    assert rows == [(2, "a misplaced or unclosed quote"), "Flood", "Storm"]


def test_quotes_in_unquoted_text_are_kept(read):
    assert read('date\ttext\n1\t"We won," says mayor\n') == ['"We won," says mayor']


def test_text_is_never_cut_at_an_unquoted_separator(read):
    assert read('date,text\n1,"a\nb"\n2,Fire, flood\n') == ["a\nb", (4, "more cells than the header has")]


def test_long_cells_pass_up_to_the_limit(read):
    long, too_long = "x" * 200_000, "x" * MAX_RECORD_CHARS
    assert read(f"date,text\n1,{too_long}\n2,{long}\n") == [(2, TOO_LARGE), long]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('a"é\n,;\t|'), max_size=5), st.sampled_from(SEPARATORS))
def test_whatever_a_csv_writer_wrote_comes_back(read, texts, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("date", "text"), *enumerate(texts)])
    assert read(content.getvalue()) == texts


@settings(derandomize=True, deadline=None, database=None)
@given(st.text('a", \x00'))
def test_no_line_harms_its_neighbours(read, line):
    rows = read(f"date,text\n1,before\n{line}\n3,after\n")
    assert (rows[0], rows[-1]) == ("before", "after")
