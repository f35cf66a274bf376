import bz2
import gzip
import io
import lzma
import zipfile
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import pyzstd

from chronicle.core.errors import InputError
from chronicle.core.records import Article, SetAside
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats.files import find_files
from chronicle.inputs.news import read_news
from tests.sources.press import read_file

FILES = {
    ".jsonl": '{"ID": 7, "publishedAt": "2021-03-14T23:00Z", "Title": "Ferry sinks", "body": "A.\\n\\nB."}',
    ".json": '{"articles": [{"id": 7, "pub_date": "2021-03-15", "headline": {"main": "Ferry sinks"}, '
    '"body": "<p>A.</p><p>B.</p>"}]}',
    ".txt": 'id\tYear\tMonth\tDay\ttitle\ttext\tabstract\n7\t2021\t3\t15\tFerry sinks\t\t"A.\nB."\n',
    ".csv": 'id,Date,Title,Content\n7,15/03/2021,Ferry sinks,"A.\r\nB."\n',
    ".TSV": 'guid\tpub_date\ttitle\tsummary\ttext\n7\tMarch 15, 2021\tFerry  sinks\tShort.\t"A.\nB."\n',
}


def read(path):
    return list(read_news(path, InputSettings(), ZoneInfo("Asia/Tokyo"), date(2021, 6, 1)))


def content(suffix):
    row, file = {"id": 7, "title": "Ferry sinks", "text": "A.\nB."}, io.BytesIO()
    if suffix == ".parquet":
        row["published"] = datetime(2021, 3, 14, 23, tzinfo=UTC)
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), file)
    elif suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.active.append([*row, "date"])
        book.active.append([*row.values(), date(2021, 3, 15)])
        book.save(file)
    return file.getvalue() or FILES[suffix].encode()


def zipped(data, name):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize("suffix", [*FILES, ".parquet", ".xlsx"])
@pytest.mark.parametrize("packing", ["", ".gz", ".bz2", ".xz", ".zst", ".zip"])
def test_every_format_gives_the_same_article(tmp_path, suffix, packing):
    packers = {
        "": bytes,
        ".gz": gzip.compress,
        ".bz2": bz2.compress,
        ".xz": lzma.compress,
        ".zst": pyzstd.compress,
    }
    pack = packers.get(packing, lambda data: zipped(data, f"news{suffix}"))
    path = tmp_path / f"news{suffix}{packing}"
    path.write_bytes(pack(content(suffix)))
    assert read(path) == [Article("7", date(2021, 3, 15), "Ferry sinks", "A.\nB.")]


@pytest.mark.parametrize("suffix", FILES)
def test_an_empty_file_is_a_quiet_day(tmp_path, suffix):
    (tmp_path / f"news{suffix}").write_text("\n")
    assert read(tmp_path / f"news{suffix}") == []


def test_bad_records_are_set_aside_in_place(tmp_path):
    (tmp_path / "news.csv").write_text("date,title\n9999-01-01,A\n,B\n2022-01-01,C\n1912-04-15,D\n")
    *bad, good = read(tmp_path / "news.csv")
    assert bad == [
        SetAside(2, "implausible year", "9999-01-01,A"),
        SetAside(3, "no date", ",B"),
        SetAside(4, "dated in the future", "2022-01-01,C"),
    ]
    assert good.date == date(1912, 4, 15)


def test_an_unsupported_file_is_listed_and_then_refused(tmp_path):
    (tmp_path / "news.pdf").touch()
    [path] = find_files([tmp_path])
    with pytest.raises(InputError, match=r"news\.pdf is not a supported type.*\.jsonl.*\.csv"):
        read(path)


@pytest.mark.parametrize(
    ("packing", "pack"), [(".gz", gzip.compress), (".xz", lzma.compress), (".zst", pyzstd.compress)]
)
def test_a_download_that_broke_off_is_not_taken_for_whole(tmp_path, packing, pack):
    rows = "".join(f"2021-03-15,Story {number}\n" for number in range(2000))
    with pytest.raises(InputError, match="cut short"):
        read_file(tmp_path / f"a.csv{packing}", pack(f"date,title\n{rows}".encode())[:-50])


def test_the_users_own_names_come_first(tmp_path):
    columns = {"date": "meta.issued", "text": ["Inhalt", "Story"]}
    line = '{"date": "2020-01-01", "meta": {"issued": "2021-03-15"}, "STORY": "Ferry sinks."}'
    [article] = read_file(tmp_path / "a.jsonl", line, columns=columns)
    assert (article.date, article.text) == (date(2021, 3, 15), "Ferry sinks.")


def test_an_undated_story_never_takes_the_day_of_the_crawl(tmp_path):
    [row] = read_file(tmp_path / "a.csv", "date_publish,timestamp,title\n,2021-03-15,Ferry sinks\n")
    assert row.reason == "no date"


def test_a_damaged_parquet_file_is_named(tmp_path):
    with pytest.raises(InputError, match="not a Parquet file"):
        read_file(tmp_path / "a.parquet", content(".parquet")[:-20])


def test_the_only_date_column_is_taken_unless_it_is_the_crawls(tmp_path):
    [article] = read_file(
        tmp_path / "a.csv", "crawlDate,releaseDate,title\n2021-05-05,2021-03-15,Ferry sinks\n"
    )
    assert article.date == date(2021, 3, 15)
    with pytest.raises(InputError, match="no header"):
        read_file(tmp_path / "a.csv", "date_download,title\n2021-05-05,Ferry sinks\n")


def test_an_array_under_the_suffix_of_json_lines(tmp_path):
    assert read_file(tmp_path / "a.jsonl", f"[\n{FILES['.jsonl']}\n]")[0].title == "Ferry sinks"
