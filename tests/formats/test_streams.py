import gzip
import random
import zipfile

import pytest

from chronicle.core.errors import InputError
from chronicle.inputs.formats import files
from chronicle.inputs.formats.files import inner_suffix, open_bytes, read_document


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION_BYTES", 100_000)
    monkeypatch.setattr(files, "MAX_DOCUMENT_BYTES", 1000)


def test_a_bomb_is_refused_before_anything_is_parsed(tmp_path, small_limits):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"\n" * 5_000_000))
    with pytest.raises(InputError, match="more than 200 times its size"), open_bytes(tmp_path / "a.gz"):
        pass


def test_a_bomb_after_honest_data_is_refused_when_it_is_reached(tmp_path, small_limits):
    honest = gzip.compress(random.Random(0).randbytes(300_000))
    (tmp_path / "a.gz").write_bytes(honest + gzip.compress(bytes(1_000_000)) * 200)
    with (
        pytest.raises(InputError, match="more than 200 times its size"),
        open_bytes(tmp_path / "a.gz") as stream,
    ):
        while stream.read(1 << 20):
            pass


def test_a_document_has_a_size_limit(tmp_path, small_limits):
    (tmp_path / "a.xml").write_bytes(b"x" * 1001)
    with pytest.raises(InputError, match="larger than 1,000 bytes"):
        read_document(tmp_path / "a.xml")


def test_a_zip_file_must_hold_one_file(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "archive.zip", "w") as archive:
        archive.writestr("export/news.CSV", "one")
        archive.writestr("__MACOSX/export/._news.CSV", "clutter")
    assert (inner_suffix(path), read_document(path)) == (".csv", b"one")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("more.csv", "two")
    with pytest.raises(InputError, match=r"holds 2 files.*Unpack it"):
        inner_suffix(path)
