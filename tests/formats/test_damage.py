"""Whatever a file holds, reading it gives records or a message."""

import random
import re
from contextlib import suppress
from io import BytesIO
from pkgutil import resolve_name
from zipfile import ZipFile, is_zipfile

import pytest

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats.registry import FORMATS
from chronicle.inputs.references import read_entries
from tests.documents import ods, zipped
from tests.references.samples import SAMPLES
from tests.sources.exports import EXPORTS
from tests.sources.press import atom, json_feed, page, read_file, rss, story

STORIES = [story(1), story(2)]
NEWS = {name: export(STORIES) for name, export in EXPORTS.items()} | {
    "a.rss": rss(STORIES),
    "a.atom": atom(STORIES),
    "a.json": json_feed(STORIES),
    "a.html": page(extra='<script type="application/ld+json">[{"@type": "Article", "@graph": [1]}]</script>'),
    "a.xml": "<urlset><url><loc>/a</loc><news><title>A</title>"
    "<publication_date>1</publication_date></news></url></urlset>",
    "a.csv": """date,headline,text\n2021-03-15,"{'main': 'A', 'b': [1]}","['A &amp; b [+1 chars]']"\n""",
    "a.sgml": '<DOC id="AFP_ENG_20210315.1" type="story"><HEADLINE>A</HEADLINE><TEXT><P>B</P></TEXT></DOC>',
}
PIECES = [*"[]{}<>|&*:-=\"'\\\n\t\0²٣", "\n\n", "9" * 30, "null", "{{", "]]", "!!int ", "*a ", "0"]
ROUNDS = 40


def damaged(content, draw):
    """Some pieces are cut, repeated or put in. In a zip file, they are pieces of its document."""
    if is_zipfile(BytesIO(content)):
        with ZipFile(BytesIO(content)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist() if "style" not in name.lower()}
        main = "content.xml" if "content.xml" in parts else "word/document.xml"
        parts = {name: re.sub(rb"<Relationship [^>]*styles[^>]*>", b"", part) for name, part in parts.items()}
        return zipped(parts | {main: damaged(parts[main], draw)})
    for _ in range(draw.randint(1, 4)):
        start = draw.randrange(len(content) + 1)
        stop = start + draw.choice([0, 1, 5, 40, 400])
        piece = draw.choice([b"", content[start:stop] * 2, draw.choice(PIECES).encode()])
        content = content[:start] + piece + content[stop:]
    return content


def read(path, content, is_news):
    path.write_bytes(content)
    return read_file(path, content) if is_news else read_entries(path, InputSettings()).rows


@pytest.mark.parametrize(("name", "is_news"), [*((e, True) for e in NEWS), *((e, False) for e in SAMPLES)])
def test_a_damaged_file_gives_records_or_a_message(tmp_path, name, is_news):
    content, draw = (NEWS if is_news else SAMPLES)[name], random.Random(name)
    content = content.encode() if isinstance(content, str) else content
    assert read(tmp_path / name, content, is_news)
    for _ in range(ROUNDS):
        with suppress(InputError):
            read(tmp_path / name, damaged(content, draw), is_news)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.yaml", lambda: LAUGHS, "with its aliases"),
        ("a.yaml", lambda: "&a [*a]", "with its aliases"),
        ("a.yaml", lambda: "- " * 100_000, "nested more than"),
        ("a.ods", lambda: ods(["date", "text"], ["2023", "a"], repeated=10**9), "more than 5,000,000 cells"),
        ("a.docx", lambda: zipped({"word/document.xml": bytes(101_000_000)}), "more than 100,000,000 bytes"),
        ("a.wiki", lambda: "{{a|[[b|" * 10_000, "never closed"),
        ("a.wiki", lambda: "</ref>" * 99 + "<ref>" * 99, "never closed"),
        ("a.docx", lambda: zipped({"word/document.xml": "<a/>" * 2_000_001}), "XML tags"),
        ("a.ics", lambda: "BEGIN:VEVENT\n" * 10_000, "do not pair up"),
    ],
)
def test_what_is_past_a_limit_is_refused(tmp_path, name, make, message):
    content = make()
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content.encode() if isinstance(content, str) else content, False)


def test_every_parser_in_the_registry_exists():
    assert all(
        resolve_name(f"chronicle.inputs.{e}") for each in FORMATS for e in (each.news, each.reference) if e
    )
