import gzip

import pytest

from chronicle.core.errors import InputError
from chronicle.inputs.formats import MAX_RECORD_CHARS, files
from chronicle.inputs.formats.files import read_lines

PACKED = gzip.compress(b"one\ntwo\n" * 100)


def read(path, content):
    path.write_bytes(content)
    return list(read_lines(path, "utf-8"))


def test_line_ends_and_byte_order_marks(tmp_path):
    assert read(tmp_path / "a", "\ufeffa\r\nb\r\ufeffc".encode()) == [(1, "a\n"), (2, "b\n"), (3, "c")]


@pytest.mark.parametrize(
    "content", [PACKED[:-12], b"plain text", PACKED[:10] + b"\xff" * 30], ids=["cut", "plain", "damaged"]
)
def test_a_broken_gzip_file_is_named(tmp_path, content):
    with pytest.raises(InputError, match=r"a\.gz is cut short, damaged or not a \.gz file"):
        read(tmp_path / "a.gz", content)


@pytest.mark.parametrize("length", [MAX_RECORD_CHARS, MAX_RECORD_CHARS * 3])
def test_a_long_line_is_not_held_whole(tmp_path, length):
    (_, cut), following = read(tmp_path / "a", b"x" * length + b"\nnext")
    assert len(cut) == MAX_RECORD_CHARS + 1
    assert following == (2, "next")


def test_an_endless_line_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_SKIPPED_CHARS", MAX_RECORD_CHARS * 2)
    with pytest.raises(InputError, match="line 1 runs past"):
        read(tmp_path / "a", b"x" * MAX_RECORD_CHARS * 3)


def test_a_file_that_vanished_is_named(tmp_path):
    with pytest.raises(InputError, match="gone cannot be read"):
        list(read_lines(tmp_path / "gone", "utf-8"))
