"""Exports of Factiva, Nexis and ProQuest. Whatever the file's type, it is read as the lines that one sees."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, groupby, takewhile
from pathlib import Path

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.core.text import one_line
from chronicle.inputs.formats import TOO_DEEP, Columns, Item, Note, Record, UnusableRecordError
from chronicle.inputs.formats.dates import month_number
from chronicle.inputs.formats.files import MAX_DOCUMENT_BYTES, inner_suffix, read_document, read_text
from chronicle.inputs.formats.markup import decode_page, element_text, parse_html
from chronicle.inputs.formats.office import word_html

Fields = dict[str, str]
DATE = re.compile(
    r"(?P<before>[^\W\d]{3,})\.? \d\d?, ?\d{4}|\d\d?\.? (?:de )?(?P<after>[^\W\d]{3,})\.?,? (?:de )?\d{4}"
)
_TIME = re.compile(r"\b\d\d?:\d\d(?: ?[AP]M)?(?: [A-Z]{3,4}\b)?")
_WEEKDAY = re.compile(r"[^\W\d]+,? ")

FACTIVA_MARK = re.compile(r"(?:AN )?Do[ck]ument (?=\w*\d{6})(\w{12,})$")
_FACTIVA_LENGTH = re.compile(r"[\d,.]+ (?:words|Wörter|mots|palabras|parole)$")
_FACTIVA_COPYRIGHT = re.compile(r"(?i)\(c\)|©|copyright|.{0,80}all rights reserved")
_FACTIVA_LANGUAGE = re.compile(
    r"(?:English|Deutsch|German|Français|French|Español|Spanish|Italiano|Italian)$"
)
_FACTIVA_PAGE = re.compile(r"Page \d+ of \d+ .{0,20}Factiva|.{0,10}\d{4} Factiva, Inc")
_CLOCK = re.compile(r"\d\d?:\d\d")
_FACTIVA_CODE = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB)(?: |$)"
)
HEAD_LINES = 12

NEXIS_MARK = re.compile(
    r"(End of Document|Ende des Dokuments)$|(?:\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+)$"
)
_NEXIS_HEAD = re.compile(
    r"(?i)(?:byline|section|length|dateline|highlight|source|series|type|autor|rubrik|länge):"
)
_NEXIS_FOOT = re.compile(
    r"(?:Load-Date|LOAD-DATE|UPDATE|LANGUAGE|SPRACHE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GRAPHIC|URL"
    r"|CORRECTION(?:-DATE)?|SUBJECT|NOTES):|(?:Classification|Graphic|Notes)$|Copyright \d{4} "
)
_NEXIS_COPYRIGHT = re.compile(r"Copyright |©|All Rights Reserved")
_NEXIS_EDITION = re.compile(r"(?i).{0,40}\b(?:edition|final|correction appended)\b.{0,30}$")

PROQUEST_MARK = re.compile("ProQuest document ID:")
_PROQUEST_LABELS = (
    "Author", r"Abstract(?: \(\w+\))?", "Links", "Full text", "Title", "Subject", "Location", "People",
    "Company / organization", "Credit", "Publication (?:info|title|year|date|subject)", "Publisher",
    "(?:Place|Country|Language) of publication", "Section", "Pages", "First page", "Volume", "Issue",
    "(?:e-)?ISSN", "CODEN", "Source type", "Document (?:type|URL)", "ProQuest document (?:ID|link)",
    "Copyright", "Last updated", "Database", "Business indexing term", "Identifier / keyword",
    "Classification", "Dateline", "Column", "Edition", "Illustration", "Number of pages", "Year", "DOI",
)  # fmt: skip
_PROQUEST_LABEL = re.compile(f"({'|'.join(_PROQUEST_LABELS)}) ?: ?(.*)")
_PROQUEST_FILLER = re.compile(r"_{10,}$|Document \d+ of \d+$|https?://\S+$|ProQuest document link$")

MAX_RTF_BYTES, MAX_RTF_GROUPS = 20_000_000, 2_000_000


def parse_export(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    text, notes = _read_text(path, settings)
    lines = list(map(one_line, text.splitlines()))
    databases = (
        (PROQUEST_MARK, _proquest_articles),
        (NEXIS_MARK, _nexis_articles),
        (FACTIVA_MARK, _factiva_articles),
    )
    for mark, articles in databases:
        if any(map(mark.match, lines)):
            yield from notes
            for row, fields in enumerate(articles(lines), start=1):
                yield Record(
                    row, {**fields, "date_from": "the export's heading"}, fields["title"] or fields["text"]
                )
            return
    raise InputError(
        f"{path} is no export of Nexis, Factiva or ProQuest: no article in it ends as theirs do. "
        "Export the whole documents, not a list of results. A list of examples belongs in references/."
    )


def _read_text(path: Path, settings: InputSettings) -> tuple[str, list[Note]]:
    if (suffix := inner_suffix(path)) == ".txt":
        return read_text(path, settings, MAX_DOCUMENT_BYTES)
    if suffix == ".rtf":
        return _rtf_text(path), []
    try:
        markup = word_html(path) if suffix == ".docx" else decode_page(read_document(path))
        return element_text(parse_html(markup)), []
    except UnusableRecordError:
        raise InputError(f"{path} is {TOO_DEEP}. Export it again.") from None


def _rtf_text(path: Path) -> str:
    from striprtf.striprtf import rtf_to_text

    if len(data := read_document(path)) > MAX_RTF_BYTES:
        raise InputError(f"{path} is larger than {MAX_RTF_BYTES:,} bytes. Export fewer articles at a time.")
    if data.count(b"{") > MAX_RTF_GROUPS:
        raise InputError(f"{path} has more than {MAX_RTF_GROUPS:,} groups. Export fewer articles at a time.")
    try:
        text = rtf_to_text(data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, OverflowError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is no RTF file ({error}). Export it again.") from error
    return str(text).replace("|\n", "\n").replace("|", " ")  # It marks the end of a table's cell so.


def _between(mark: re.Pattern[str], lines: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    """Each mark with the lines before it, and at last no mark with the rest."""
    start = 0
    for at, line in enumerate(lines):
        if mark.match(line):
            yield line, lines[start:at]
            start = at + 1
    yield "", lines[start:]


def _date_of(line: str) -> str:
    """The date that a line begins with, without the weekday and the edition. Empty if there is none."""
    weekday = _WEEKDAY.match(line)
    found = DATE.match(line) or (weekday and DATE.match(line, weekday.end()))
    if not found or not month_number(found["before"] or found["after"]):
        return ""
    time = _TIME.search(line[found.end() :][:40])
    return f"{found[0]} {time[0]}" if time else found[0]


def _factiva_articles(lines: Sequence[str]) -> Iterator[Fields]:
    """Each article ends with its number. Its lines may begin with codes, such as HD for the headline."""
    for end, own in _between(
        FACTIVA_MARK, [line for line in lines if line and not _FACTIVA_PAGE.match(line)]
    ):
        if end or any(map(_FACTIVA_LENGTH.match, own)):
            is_coded = any(line == "PD" or (line.startswith("PD ") and _date_of(line[3:])) for line in own)
            yield {"id": end.rpartition(" ")[2]} | (_factiva_coded(own) if is_coded else _factiva_plain(own))


def _factiva_plain(lines: Sequence[str]) -> Fields:
    """A section and a byline may stand around the headline, which is the longest of the three."""
    length = next((at for at, line in enumerate(lines) if _FACTIVA_LENGTH.match(line)), -1)
    dated = next((at for at in range(length + 1, len(lines)) if _date_of(lines[at])), None)
    above = [line for line in lines[: max(length, 0) or dated][-3:] if not line.startswith("By ")]
    title = max(above, key=len, default="")
    if dated is None:
        return {"date": "", "title": title, "text": ""}
    head = lines[dated + 1 : dated + HEAD_LINES]
    ends = [
        at
        for mark in (_FACTIVA_COPYRIGHT, _FACTIVA_LANGUAGE)
        for at, line in enumerate(head)
        if mark.match(line)
    ]
    source = next((line for line in head if not _CLOCK.match(line)), "")
    text = "\n".join(lines[dated + 2 + (ends[0] if ends else 0) :])
    return {"date": _date_of(lines[dated]), "title": title, "source": source, "text": text}


def _factiva_coded(lines: Sequence[str]) -> Fields:
    parts, code = dict[str, list[str]](), ""
    for line in lines:
        # In the text, a paragraph may begin "IN THE" or "RE ".
        found = _FACTIVA_CODE.match(line)
        if found and not (code in ("LP", "TD") and found[1] != "TD" and ":" not in line and len(line) > 80):
            code, line = found[1], line[found.end() :]
        parts.setdefault(code, []).append(line)
    title, written, source = (" ".join(parts.get(key, ())).strip() for key in ("HD", "PD", "SN"))
    text = "\n".join([*parts.get("LP", ()), *parts.get("TD", ())])
    return {"date": written, "title": title, "source": source, "text": text}


def _nexis_articles(lines: Sequence[str]) -> Iterator[Fields]:
    """Nexis Uni ends each document with a line, and the earlier LexisNexis begins each with its number."""
    if any((mark := NEXIS_MARK.match(line)) and mark[1] for line in lines):
        for end, own in _between(NEXIS_MARK, lines):
            if end or "Body" in own:
                yield _nexis_uni([line for line in own if line])
    else:
        yield from (_lexis_nexis(_paragraphs(own)) for _, own in list(_between(NEXIS_MARK, lines))[1:])


def _nexis_uni(lines: Sequence[str]) -> Fields:
    """Its title, outlet and date stand above its copyright. A list of the results may come before them."""
    body = lines.index("Body") if "Body" in lines else len(lines)
    rights = max((at for at in range(body) if _NEXIS_COPYRIGHT.match(lines[at])), default=body)
    dated = max((at for at in range(rights) if _date_of(lines[at])), default=None)
    if dated is None:
        return {"date": "", "title": lines[0] if lines else "", "text": ""}
    title, source = ["", "", *lines[:dated]][-2:]
    return {
        "date": _date_of(lines[dated]),
        "title": title,
        "source": source,
        "text": _nexis_text(lines[body + 1 :]),
    }


def _lexis_nexis(paragraphs: Sequence[str]) -> Fields:
    """Its outlet and date come first, then its title, and then some labelled lines."""
    dated = next((at for at, each in enumerate(paragraphs[:6]) if _date_of(each)), None)
    if dated is None:
        return {"date": "", "title": "", "text": _nexis_text(paragraphs)}
    rest = list(dropwhile(_NEXIS_EDITION.match, paragraphs[dated + 1 :]))
    labelled = [at for at, each in enumerate(rest[:10]) if _NEXIS_HEAD.match(each)]
    title, body = (rest[: labelled[0]], rest[labelled[-1] + 1 :]) if labelled else (rest[:1], rest[1:])
    source = next((each for each in paragraphs[:dated] if not _NEXIS_COPYRIGHT.match(each)), "")
    return {
        "date": _date_of(paragraphs[dated]),
        "title": " ".join(title),
        "source": source,
        "text": _nexis_text(body),
    }


def _paragraphs(lines: Sequence[str]) -> list[str]:
    """A text file wraps its lines, and has an empty one after each paragraph."""
    runs = [" ".join(run) for is_filled, run in groupby(lines, bool) if is_filled]
    return runs if len(runs) > 2 else [line for line in lines if line]


def _nexis_text(paragraphs: Sequence[str]) -> str:
    return "\n".join(takewhile(lambda each: not _NEXIS_FOOT.match(each), paragraphs))


def _proquest_articles(lines: Sequence[str]) -> Iterator[Fields]:
    """Each document is its title, and then its fields, each under a label."""
    fields: dict[str, list[str]] = {}
    label = ""
    for line in filter(None, lines):
        if found := _PROQUEST_LABEL.match(line):
            fields.setdefault(label := found[1].partition(" (")[0], []).append(found[2])
        elif not _PROQUEST_FILLER.match(line):
            if "ProQuest document ID" in fields:
                yield _proquest_article(fields)
                fields, label = {}, ""
            fields.setdefault(label, []).append(line)
    if fields.keys() & {"ProQuest document ID", "Full text"}:
        yield _proquest_article(fields)


def _proquest_article(fields: Mapping[str, Sequence[str]]) -> Fields:
    def given(*labels: str) -> str:
        texts = ("\n".join(fields.get(label, ())).strip() for label in labels)
        return next((each for each in texts if each not in ("", "Not available.", "None available.")), "")

    in_citation = DATE.search(given("Publication info"))
    return {
        "id": given("ProQuest document ID"),
        "date": given("Publication date") or (in_citation[0] if in_citation else ""),
        "title": given("Title") or fields.get("", [""])[-1],
        "text": given("Full text", "Abstract"),
        "source": given("Publication title", "Publication info").partition(";")[0],
        "url": given("Document URL"),
    }
