"""Every format, and its parsers for news and for references. A parser is loaded only when it is needed."""

import re
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, NamedTuple, cast

from chronicle.inputs.formats import Parser
from chronicle.inputs.formats.files import inner_suffix, read_start, unsupported
from chronicle.inputs.formats.markup import bare, root_element

Kind = Literal["news", "reference"]
START_BYTES = 300_000


class Format(NamedTuple):
    suffixes: str
    """With spaces between them."""
    news: str = ""
    reference: str = ""
    """Each parser is named as in "module:function", within `chronicle.inputs`."""
    sign: bytes = b""
    """A pattern that the start of the file must have too."""
    roots: tuple[str, ...] = ()
    """The first elements by which it is known under any suffix."""


_PRESS = (
    rb"(?m)^[ \t]*(?:\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+|End of Document|Document \w{12,})\s*$"
    rb"|ProQuest document ID:|class=.article \w\wArticle|>\d+ of \d+ DOCUMENTS?<"
)
_WIKITEXT = rb"(?m)^\{\||\[\[[^\[\]\n]{1,200}\]\]|\{\{[Dd]ts\|"
_DELIMITED, _WORKBOOK = "formats.tables:parse_delimited", "formats.office:parse_workbook"
_JSON, _FEED = "formats.json_files:parse_json", "news.feeds:parse_feed"

# The first that fits is taken.
FORMATS = (
    Format("", _FEED, sign=rb'(?s)\A\{.{0,4000}"version"\s*:\s*"[^"]*jsonfeed\.org'),
    Format("", "news.corpora:parse_gigaword", roots=("doc",)),
    Format(".xml .rss .atom", _FEED, roots=("rss", "feed", "rdf", "urlset")),
    Format(".jsonl .ndjson", _JSON, sign=rb"\A(?:\[\s*\{|\{\s*\n)"),
    Format(".jsonl .ndjson", "formats.json_files:parse_json_lines", "references.nested:parse_nested_json"),
    Format(".json", _JSON, "references.nested:parse_nested_json"),
    Format(".yaml .yml", reference="references.nested:parse_yaml"),
    Format(".csv .tsv", _DELIMITED, _DELIMITED),
    Format(".xlsx .xlsm", _WORKBOOK, _WORKBOOK),
    Format(".ods", "formats.office:parse_ods", "formats.office:parse_ods"),
    Format(".parquet", "formats.tables:parse_parquet"),
    Format(".sgml", "news.corpora:parse_gigaword"),
    Format(".warc", "news.corpora:parse_warc"),
    Format(".txt .html .htm", "news.press:parse_export", sign=_PRESS),
    Format(".docx", "news.press:parse_export", "references.pages:parse_word"),
    Format(".rtf", "news.press:parse_export"),
    Format(".html .htm", "news.pages:parse_page", "references.pages:parse_web_page"),
    Format(".txt", reference="references.pages:parse_wikitext", sign=_WIKITEXT),
    Format(".wiki .wikitext .mediawiki", reference="references.pages:parse_wikitext"),
    Format(".txt", _DELIMITED, "references.lists:parse_plain_text"),
    Format(".md .markdown", reference="references.pages:parse_markdown"),
    Format(".ics .ical", reference="references.lists:parse_calendar"),
)


def suffixes(kind: Kind) -> list[str]:
    return list(dict.fromkeys(e for each in FORMATS if getattr(each, kind) for e in each.suffixes.split()))


def format_of(path: Path, kind: Kind) -> Format:
    start = bare(read_start(path, START_BYTES)).replace(b"\r", b"\n")
    suffix, root = inner_suffix(path), root_element(start)
    for each in FORMATS:
        is_named = suffix in each.suffixes.split() or bool(each.sign and not each.suffixes)
        if getattr(each, kind) and (root in each.roots or (is_named and re.search(each.sign, start))):
            return each
    raise unsupported(path, "news file" if kind == "news" else "reference chronicle", suffixes(kind))


def parser_of(path: Path, kind: Kind) -> Parser:
    return cast(Parser, resolve_name(f"chronicle.inputs.{getattr(format_of(path, kind), kind)}"))
