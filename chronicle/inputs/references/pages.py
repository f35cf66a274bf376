"""Chronicles in HTML, as on Wikipedia. Word, Markdown and wikitext are turned into HTML first."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from lxml.html import HtmlElement

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import DATE_COLUMNS, Columns, Item, UnusableRecordError
from chronicle.inputs.formats.dates import date_text
from chronicle.inputs.formats.files import read_document, read_text
from chronicle.inputs.formats.markup import decode_page, element_text, parse_html
from chronicle.inputs.formats.office import word_html
from chronicle.inputs.formats.tables import header_position
from chronicle.inputs.references.entries import entry_text
from chronicle.inputs.references.lists import escape_day_numbers, paragraph_blocks
from chronicle.inputs.references.outline import UNMARKED, Block, Heading, OutlineLine, clean, outline_records
from chronicle.inputs.references.spans import as_date, sole_year

MAX_DEPTH = 200
MAX_COLUMNS = 100

_LISTS = ("ul", "ol", "dl")
_CLUTTER_TAGS = {"script", "style", "nav", "footer", "aside", "figure", "form", "button", "noscript"}
_CLUTTER_CLASSES = {
    "reference", "references", "mw-ref", "reflist", "mw-editsection", "noprint", "navbox", "sidebar",
    "infobox", "hatnote", "toc", "thumb", "gallery", "ambox", "catlinks", "printfooter", "sortkey",
    "shortdescription",
}  # fmt: skip

MAX_WIKITEXT_CHARS = 2_100_000
"""MediaWiki's own limit."""
MOST_UNCLOSED = 30
"""The parser tries each again and again."""
_BRACKET = re.compile(r"\{\{|\}\}|\[|\]|(?m:^[ :]*\{\||^ *\|\}(?!\}))|<!--|-->|<(/?)([A-Za-z]\w*)[^<>]*(>?)")
_OPENED_BY = {"}}": "{{", "]": "[", "|}": "{|", "-->": "<!--"}
_SINGLE_TAGS = ("br", "hr", "wbr", "li", "dd", "dt", "td", "th", "tr")
_NO_TEXT = re.compile(r"(?i)\s*(?:file|image|category|datei|bild|fichier|archivo)\s*:")
_DATED = re.compile(r"dts|date table sorting|(?:start|end|film) date(?: and age)?|date")
_WRAPPING = {"nowrap": 1, "nobr": 1, "small": 1, "flag": 1, "flagcountry": 1, "ill": 1, "sort": 2, "lang": 2}
_DASHES = ("snd", "spnd", "ndash", "mdash", "spaced ndash", "spaced en dash")
_BULLET = re.compile(r"([*#:;]+)\s*(.*)")


def parse_web_page(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    return _markup_records(path, decode_page(read_document(path)), columns)


def parse_word(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    return _markup_records(path, word_html(path), columns)


def parse_markdown(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    from markdown_it import MarkdownIt

    text, notes = read_text(path, settings)
    yield from notes
    # Front matter goes, but for its title, and its lines stay so that rows keep their numbers.
    front = re.match(r"---\n\w+:.*?\n---\n", text, re.DOTALL)
    title = re.search(r"^title:(.*)", front[0], re.MULTILINE) if front else None
    text = "\n" * front[0].count("\n") + text[front.end() :] if front else text
    markdown = (
        MarkdownIt("commonmark", {"breaks": True, "maxNesting": MAX_DEPTH}).enable("table").disable("code")
    )
    tokens = markdown.parse(re.sub(r"(?m)^\[\^\w+\]:.*", "", escape_day_numbers(text)))
    for token in tokens:
        if token.map and token.nesting == 1:
            token.attrSet("data-row", token.map[0] + 1)
    root = _parse(path, markdown.renderer.render(tokens, markdown.options, {}))
    blocks = [Heading(0, title[1].strip() if title else ""), *_blocks(root, columns, 0)]
    yield from outline_records(blocks, sole_year(path.name))


def parse_wikitext(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    import mwparserfromhell

    text, notes = read_text(path, settings, MAX_WIKITEXT_CHARS)
    try:
        if _unclosed(text) > MOST_UNCLOSED:
            raise RecursionError
        lines = _wiki_html(mwparserfromhell.parse(text, skip_style_tags=True)).split("\n")
    except (RecursionError, mwparserfromhell.parser.ParserError):
        raise InputError(
            f"{path} has more than {MOST_UNCLOSED} brackets or tags that are never closed. Correct them."
        ) from None
    yield from notes
    yield from _markup_records(path, "\n".join(map(_wiki_line, lines)), columns)


def _markup_records(path: Path, markup: str, columns: Columns) -> Iterator[Item]:
    root = _parse(path, markup)
    title = clean(root.xpath("string(//h1)") or root.xpath("string(//title)"))
    content = [*root.xpath('//*[@id="mw-content-text"]'), *root.xpath("//main"), root][0]
    yield from outline_records([Heading(0, title), *_blocks(content, columns, 0)], sole_year(path.name))


def _parse(path: Path, markup: str) -> HtmlElement:
    try:
        root = parse_html(markup)
        if root.xpath("/*" * MAX_DEPTH):
            raise UnusableRecordError
    except UnusableRecordError:
        raise InputError(
            f"{path} is nested more than {MAX_DEPTH} deep. Save its list as plain text."
        ) from None
    for element in root.xpath("//body//*"):
        is_hidden = "display:none" in element.get("style", "").replace(" ", "")
        is_clutter = element.tag in _CLUTTER_TAGS or _CLUTTER_CLASSES.intersection(element.classes)
        if (is_hidden or is_clutter) and element.find(".//h1") is None:
            element.drop_tree()
    return root


def _row(element: HtmlElement) -> int:
    given = element.get("data-row", "")
    return int(given) if given.isdecimal() else element.sourceline or 0


def _blocks(element: HtmlElement, columns: Columns, depth: int) -> Iterator[Block]:
    for child in element:
        match child.tag:
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                yield Heading(int(child.tag[1]), clean(element_text(child)))
            case "li" | "dt" | "dd":
                own = _number(child, "data-depth") + (child.tag == "dd")
                yield from _bullet(child, columns, depth + own)
            case "p":
                yield from paragraph_blocks(_row(child), element_text(child).split("\n"))
            case "table":
                yield from _table(child, columns, depth)
            case _ if child.get("role") == "heading":
                yield Heading(UNMARKED, clean(element_text(child)), _row(child))
            case _:
                yield from _blocks(child, columns, depth)


def _bullet(item: HtmlElement, columns: Columns, depth: int) -> Iterator[Block]:
    nested = [each for each in item.iter(*_LISTS) if next(each.iterancestors("li", "dt", "dd")) is item]
    for each in nested:
        each.drop_tree()
    if text := clean(element_text(item)):
        yield OutlineLine(_row(item), depth, text)
    for each in nested:
        yield from _blocks(each, columns, depth if text else depth - 1)


def _table(table: HtmlElement, columns: Columns, depth: int) -> Iterator[Block]:
    """A table with a date in each row. Any other may be a layout, with lists inside."""
    elements = table.xpath("./tr | ./*/tr")
    rows = list(_spread(elements))
    if (at := header_position(rows[:3], columns)) is not None:
        header = rows[at]
    elif 2 * sum(len(cells) > 1 and bool(as_date(date_text(cells[0]))) for cells in rows) > len(rows):
        at, header = -1, ["date", *map(str, range(max(map(len, rows))))]
    else:
        yield from _blocks(table, columns, depth)
        return
    located = columns.locate(header)
    date_columns = {name for key in DATE_COLUMNS for name in located.get(key, ())}
    for element, cells in zip(elements[at + 1 :], rows[at + 1 :], strict=True):
        fields = columns.pick(named := dict(zip(header, cells, strict=False)))
        others = [cell for name, cell in named.items() if cell and name not in date_columns]
        if cells != header and (text := entry_text(fields) or ", ".join(others)):
            dating = {key: fields[key] for key in DATE_COLUMNS if key in fields}
            yield OutlineLine(_row(element), depth + 1, text, dating)


def _spread(rows: list[HtmlElement]) -> Iterator[list[str]]:
    """Each row's cells, with a cell that spans rows repeated in each."""
    hanging: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(rows):
        cells = {at: text for at, (until, text) in hanging.items() if number < until}
        at = 0
        for cell in row.xpath("./td | ./th"):
            while at in cells:
                at += 1
            if at >= MAX_COLUMNS:
                break
            cells[at] = clean(element_text(cell))
            hanging[at] = number + _number(cell, "rowspan"), cells[at]
            at += _number(cell, "colspan")
        yield [cells.get(at, "") for at in range(max(cells, default=0) + 1)]


def _number(element: HtmlElement, name: str) -> int:
    given = element.get(name, "")
    return max(1, int(given[:6])) if given.isdecimal() else 1


def _unclosed(text: str) -> int:
    opened = Counter[str]()
    for found in _BRACKET.finditer(text):
        mark = (found[2] or found[0]).lower().lstrip(" :")
        if found[1] or mark in _OPENED_BY:
            name = _OPENED_BY.get(mark, mark)
            opened[name] = max(0, opened[name] - 1)
        elif not (found[3] and (mark in _SINGLE_TAGS or found[0].endswith("/>"))):
            opened[mark] += 1
    return opened.total()


def _wiki_line(line: str) -> str:
    if bullet := _BULLET.match(line):
        return f'<ul><li data-depth="{len(bullet[1])}">{bullet[2]}</li></ul>'
    return line if line.startswith("<") else f"<p>{line}</p>"


def _wiki_html(code: Any) -> str:
    return "".join(map(_wiki_node, code.nodes)) if code else ""


def _wiki_node(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            return escape(re.sub("''+", "", node.value), quote=False)
        case "HTMLEntity":
            return escape(node.normalize())
        case "Heading":
            return f"<h{node.level}>{_wiki_html(node.title)}</h{node.level}>"
        case "Wikilink":
            return "" if _NO_TEXT.match(str(node.title)) else _wiki_html(node.text or node.title)
        case "ExternalLink":
            return _wiki_html(node.title)
        case "Template":
            return _wiki_template(node)
        case "Tag":
            return _wiki_tag(node)
    return ""


def _wiki_template(template: Any) -> str:
    """Only a wiki can fill one in. These few carry a date or some of the text."""
    name = str(template.name).strip().lower().replace("_", " ")
    given = [_wiki_html(each.value).strip() for each in template.params if not each.showkey]
    if _DATED.fullmatch(name):
        is_numeric = all(map(str.isdecimal, given[:3]))
        return (
            "-".join(each.zfill(2) for each in given[:3])
            if is_numeric
            else " ".join(given[: 1 if name == "date" else 3])
        )
    if name in ("convert", "cvt"):
        return " ".join(given[:2])
    return (
        " – " if name in _DASHES else "".join(given[_WRAPPING[name] - 1 :][:1]) if name in _WRAPPING else ""
    )


def _wiki_tag(tag: Any) -> str:
    name = str(tag.tag).lower()
    if name in ("li", "dd", "dt") and tag.wiki_markup:
        return str(tag.wiki_markup)
    if tag.wiki_markup == "|" and str(tag)[1:2] == "+":  # A table's caption.
        return ""
    if name not in ("table", "tr", "td", "th"):
        return "" if name in ("ref", "gallery", "references", "imagemap") else _wiki_html(tag.contents) or " "
    spans = "".join(
        f' {key}="{escape(str(tag.get(key).value))}"' for key in ("rowspan", "colspan") if tag.has(key)
    )
    inner = " ".join(_wiki_html(tag.contents).split())
    # The cells of the first row need no mark before them.
    inner = re.sub(r"^(.*?)(?=<tr|$)", r"<tr>\1</tr>", inner, count=1) if name == "table" else inner
    return f"<{name}{spans}>{inner}</{name}>"
