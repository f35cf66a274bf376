import io
import json
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import MAX_RECORD_CHARS, TOO_DEEP, TOO_LARGE, Columns, json_files
from chronicle.inputs.formats.json_files import Scanner, parse_json

COLUMNS = Columns({"date": ("date",), "text": ("text",)}, content=("text",))
A, B = '{"date": 1, "text": "a"}', '{"date": 2, "text": "b"}'
values = st.recursive(
    st.none() | st.integers() | st.text('a"\\[]{},é\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('k"}'), inner, max_size=3),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("json") / "a.json"

    def read(content, encoding="utf-8"):
        path.write_bytes(content.encode(encoding))
        items = parse_json(path, COLUMNS, InputSettings())
        return [item.reason if isinstance(item, SetAside) else item.fields.get("text") for item in items]

    return read


@pytest.mark.parametrize(
    "content",
    [
        f"[{A}, {B}]",
        f"\ufeff[\r\n{A},\r\n{B},\r\n]",
        f"{A}\n{B}\n",
        f"[{A}][{B}]",
        f'{{"status": "ok", "articles": [{A}, {B}], "next": null}}',
        f'{{"response": {{"total": 2, "results": [{A}, {B}]}}}}',
        f'{{"hits": {{"hits": [{{"_source": {A}}}, {{"_source": {B}}}]}}}}',
        f'{{"quakes": [{A}, {B}]}}',
        f'{{"x1": {A}, "x2": {B}}}',
        '{"date": {"0": 1, "1": 2}, "text": {"0": "a", "1": "b"}}',
        '{"columns": ["date", "text"], "index": [0, 1], "data": [[1, "a"], [2, "b"]]}',
        f'[{{"date": 1, "text": "a", "score": NaN, "raw": "\t"}}, {B}]',
        '{\n"date": 1, "text": "a", "items": [{"tag": 1}]\n}\n{\n"date": 2, "text": "b"\n}',
    ],
)
def test_the_shapes_that_exports_have(read, content):
    assert read(content) == ["a", "b"]


def test_what_powershell_writes(read):
    assert read(f"[{A}]", "utf-16") == ["a"]


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ("{'date': oops}", "not valid JSON"),
        ("7", "not a JSON object"),
        # Python 3.14 parses as deep as the stack allows.
        ("[" * 5000 + "]" * 5000, TOO_DEEP if sys.version_info < (3, 14) else "not a JSON object"),
        (f'{{"text": "{"x" * 3 * MAX_RECORD_CHARS}"}}', TOO_LARGE),
    ],
    ids=["broken", "number", "deep", "large"],
)
def test_a_bad_record_costs_only_itself(read, record, reason):
    assert read(f"[{A}, {record}, {B}]") == ["a", reason, "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f'[{A}, {{"date": 2, "te', "cut short"),
        ("[" * 200_000, "nested more than"),
        ("<html>", "not valid JSON"),
        ('[{"day": 1, "words": "a"}]', "The first has: day, words.*input.columns"),
    ],
    ids=["cut", "deep", "html", "keys"],
)
def test_a_fault_of_the_whole_file_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@settings(max_examples=60)
@given(st.lists(values, max_size=5), st.integers(1, 30), st.sampled_from([None, 1]))
def test_values_are_cut_apart_wherever_the_buffer_ends(items, limit, indent):
    texts = [json.dumps([item], indent=indent) for item in items]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "MAX_RECORD_CHARS", limit)
        scanner, taken = Scanner("a", io.StringIO(f"[{' , '.join(texts)}]")), []
        scanner.peek()
        scanner.enter()
        while scanner.has_more():
            taken.append(scanner.take()[: limit + 1])
    assert taken == [text[: limit + 1] for text in texts]


@given(
    st.lists(st.sampled_from([*'[]{}",:\\ 1\n', '"data"', '"date"', '"text"', '"columns"', A]), max_size=14)
)
def test_any_text_gives_records_or_a_message(read, pieces):
    with suppress(InputError):
        assert len(read("".join(pieces))) <= len(pieces)
