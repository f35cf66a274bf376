import pytest

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import MAX_RECORD_CHARS, TOO_LARGE, Columns
from chronicle.inputs.formats.json_files import parse_json_lines

COLUMNS = Columns({"date": ("date",), "text": ("text",)}, content=("text",))
GOOD = '{"date": 1, "text": "café"}'


def read(tmp_path, content, **settings):
    (tmp_path / "a.jsonl").write_bytes(content.encode())
    return list(parse_json_lines(tmp_path / "a.jsonl", COLUMNS, InputSettings(**settings)))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"date": 1, "te', "not valid JSON"),
        ("[1]", "not a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (f'{{"text": "{"x" * MAX_RECORD_CHARS}"}}', TOO_LARGE),
    ],
    ids=["cut", "array", "deep", "large"],
)
def test_a_bad_line_costs_only_itself(tmp_path, line, reason):
    bad, good = read(tmp_path, f"\n{line}\n{GOOD}\n")
    assert (bad.row, bad.reason, bad.excerpt) == (2, reason, line[:120])
    assert (good.row, good.fields) == (3, {"date": 1, "text": "café"})


@pytest.mark.parametrize("content", [f"[{GOOD}]", '{"day": 1, "text": "a"}', '{\n"date": 1,\n"text": "a"\n}'])
def test_a_file_without_one_record_is_refused(tmp_path, content):
    with pytest.raises(InputError, match=r'a\.jsonl has no JSON object with "date" and "text"'):
        read(tmp_path, content)


def test_the_encoding_of_spreadsheets_does_not_apply(tmp_path):
    assert read(tmp_path, GOOD, encoding="cp1252")[0].fields["text"] == "café"
