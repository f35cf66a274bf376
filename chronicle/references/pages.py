"""Chronicles in HTML, as on Wikipedia, and in Markdown and Word, which are read by way of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml.html import HtmlElement

from chronicle.errors import InputError
from chronicle.formats import InputSettings
from chronicle.formats.columns import DATE_COLUMNS, Columns
from chronicle.formats.dates import date_text
from chronicle.formats.lines import read_text
from chronicle.formats.markup import decode_page, element_text, parse_html
from chronicle.formats.office import word_html
from chronicle.formats.records import Item, UnusableRecordError
from chronicle.formats.streams import read_document
from chronicle.formats.table import header_position
from chronicle.references.entries import entry_text
from chronicle.references.lists import escape_day_numbers, paragraph_blocks
from chronicle.references.outline import UNMARKED, Block, Heading, Line, clean, outline_records
from chronicle.references.spans import as_date, sole_year

MAX_DEPTH = 200
MAX_COLUMNS = 100

_LISTS = ("ul", "ol", "dl")
_CLUTTER_TAGS = {"script", "style", "nav", "footer", "aside", "figure", "form", "button", "noscript"}
_CLUTTER_CLASSES = {
    "reference", "references", "mw-ref", "reflist", "mw-editsection", "noprint", "navbox", "sidebar",
    "infobox", "hatnote", "toc", "thumb", "gallery", "ambox", "catlinks", "printfooter", "sortkey",
    "shortdescription",
}  # fmt: skip


def parse_web_page(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    return markup_records(path, decode_page(read_document(path)), columns)


def parse_word(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    return markup_records(path, word_html(path), columns)


def markup_records(path: Path, markup: str, columns: Columns) -> Iterator[Item]:
    root = _parse(path, markup)
    title = clean(root.xpath("string(//h1)") or root.xpath("string(//title)"))
    content = [*root.xpath('//*[@id="mw-content-text"]'), *root.xpath("//main"), root][0]
    yield from outline_records([Heading(0, title), *_blocks(content, columns, 0)], sole_year(path.name))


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
        yield Line(_row(item), depth, text)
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
            yield Line(_row(element), depth + 1, text, dating)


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
