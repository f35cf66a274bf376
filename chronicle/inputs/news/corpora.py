"""The formats of news corpora: WARC, as in Common Crawl News, and the SGML of English Gigaword."""

import html
import re
from collections.abc import Iterator
from email.message import Message
from pathlib import Path
from typing import Any

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import excerpt
from chronicle.inputs.formats import MAX_RECORD_CHARS, NOT_NEWS, TOO_LARGE, Columns, Item, Record
from chronicle.inputs.formats.files import open_bytes, read_lines
from chronicle.inputs.news.pages import MAX_PAGE_BYTES, page_record

MAX_HEADER_BYTES = 1_000_000

_BEFORE_DOC = re.compile(r"(?=<DOC\s)", re.IGNORECASE)
_ATTRIBUTE = re.compile(r'\b(id|type)="([^"]*)"', re.IGNORECASE)
# AFP_ENG_20090531.0001, and in the first edition AFE20020531.0001.
_ID = re.compile(r"(?P<agency>[A-Za-z]+)[A-Za-z_]*(?P<date>\d{8})")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def parse_warc(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    """The day of the crawl is never taken for a page's date: it would make a burst of old news."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    row = 0
    with open_bytes(path) as file:
        stream = _Metered(file)
        try:
            for row, record in enumerate(WARCIterator(stream), start=1):
                stream.allowance = (record.length or 0) + MAX_HEADER_BYTES
                if record.rec_type in ("response", "resource"):
                    yield _page(row, record)
                while record.raw_stream.read(MAX_RECORD_CHARS):
                    pass
                if record.length is None or record.raw_stream.limit:
                    raise EOFError
                stream.allowance = MAX_HEADER_BYTES
        # warcio meets a record without its address with an AttributeError.
        except (ArchiveLoadFailed, EOFError, ValueError, AttributeError) as error:
            raise InputError(
                f"{path} is cut short, damaged or not a WARC file, from record {max(row, 1)} on. "
                "Download it again."
            ) from error


def parse_gigaword(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    start, size, pieces = 0, 0, list[str]()
    for number, line in read_lines(path, "utf-8"):
        for piece in _BEFORE_DOC.split(line) if "<" in line else [line]:
            if _BEFORE_DOC.match(piece):
                if start:
                    yield _document(start, "".join(pieces))
                start, size, pieces = number, 0, []
            if start and size <= MAX_RECORD_CHARS:
                pieces.append(piece)
                size += len(piece)
    if start:
        yield _document(start, "".join(pieces))


class _Metered:
    """warcio would read headers without end. It is handed what there is, so that damage costs no more."""

    def __init__(self, file: Any) -> None:
        self._file, self.allowance = file, MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        data: bytes = self._file.read1(size)
        self.allowance -= len(data)
        if self.allowance < 0:
            raise ValueError("the headers do not end")
        return data


def _page(row: int, record: Any) -> Record | SetAside:
    url, http = record.rec_headers.get_header("WARC-Target-URI", ""), record.http_headers
    kind = Message()
    kind["Content-Type"] = (http or record.rec_headers).get_header("Content-Type", "text/html")
    if "html" not in kind.get_content_type() or (http and http.get_statuscode() != "200"):
        return SetAside(row, NOT_NEWS, excerpt(url))
    page = record.content_stream().read(MAX_PAGE_BYTES + 1)
    if len(page) <= MAX_PAGE_BYTES and not record.raw_stream.read(1) and record.raw_stream.limit:
        return SetAside(row, "cut short", excerpt(url))
    return page_record(row, page, url, url, kind.get_content_charset())


def _document(row: int, sgml: str) -> Record | SetAside:
    attributes = {name.lower(): value for name, value in _ATTRIBUTE.findall(sgml.partition(">")[0])}
    if len(sgml) > MAX_RECORD_CHARS:
        return SetAside(row, TOO_LARGE, excerpt(sgml))
    if not re.search("</DOC>", sgml, re.IGNORECASE):
        return SetAside(row, "cut short", excerpt(sgml))
    # The other types are digests of many stories, advisories and tables.
    if attributes.get("type", "story") != "story":
        return SetAside(row, NOT_NEWS, excerpt(sgml))
    named = _ID.match(attributes.get("id", ""))
    fields = {
        "id": attributes.get("id"),
        "date": named and named["date"],
        "date_from": "id",
        "source": named and named["agency"],
        "title": _plain(_inside("HEADLINE", sgml)),
        "text": "\n".join(map(_plain, re.split(r"(?i)</?P>|\n\s*\n", _inside("TEXT", sgml)))),
    }
    return Record(row, fields, sgml)


def _inside(tag: str, sgml: str) -> str:
    return [*re.split(f"(?i)</?{tag}>", sgml, maxsplit=2), ""][1]


def _plain(sgml: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", sgml)).split())
