"""HTML and XML: what kind of document some bytes are, and the text that a reader would see."""

import re
from collections.abc import Iterable
from html import unescape
from html.entities import html5

from lxml import etree, html

from chronicle.core.errors import InputError
from chronicle.core.text import paragraphs
from chronicle.inputs.formats import MAX_RECORD_CHARS, TOO_DEEP, TOO_LARGE, UnusableRecordError

MAX_TAGS = 2_000_000
BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "br", "dd", "div", "dl", "dt", "figcaption", "figure",
    "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "ol", "p", "pre", "section", "table",
    "tr", "ul",
})  # fmt: skip
_UNSEEN = ("head", "script", "style", "noscript", "template", "svg", "iframe", "figcaption")
_ROOT = re.compile(rb"<(?![?!])(?:\w+:)?(\w+)")
_COMMENT = re.compile(rb"<!--.*?(-->|$)", re.DOTALL)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_PARAGRAPH_MARKUP = re.compile(r"</(p|div|li)>|<br ?/?>|^\s*<p>", re.IGNORECASE)


def html_text(markup: str, without_pointers: bool = False) -> str:
    """A pointer is a paragraph or a bullet that only leads elsewhere. A text of nothing else keeps them."""
    if len(markup) > MAX_RECORD_CHARS:
        raise UnusableRecordError(TOO_LARGE)
    if "<" not in markup and "&" not in markup:
        return paragraphs(markup)
    text = element_text(root := parse_html(f"<body>{markup}"))
    if not (without_pointers and (pointers := list(filter(_is_pointer, root.iter("p", "li"))))):
        return text
    for each in pointers:
        each.clear(keep_tail=True)
    return element_text(root) or text


def parse_html(markup: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.replace("\0", "").encode(errors="ignore"), parser)
    # At its limit of 2,048 levels the parser drops the rest without raising.
    if any("depth" in error.message for error in parser.error_log):
        raise UnusableRecordError(TOO_DEEP)
    return html.Element("html") if root is None else root


def element_text(element: html.HtmlElement) -> str:
    """One line to a paragraph."""
    pieces = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, each in walk:
        pieces.append("\n" if each.tag in BLOCKS else " " if each.tag in ("td", "th") else "")
        if event == "start" and each.tag in _UNSEEN:
            walk.skip_subtree()
        elif event == "start" or each is not element:
            pieces.append(re.sub(r"\s+", " ", (each.text if event == "start" else each.tail) or ""))
    return paragraphs("".join(pieces))


def is_html(text: str) -> bool:
    """Whether a text that does not say what it is has its paragraphs in tags."""
    return "<" in text and bool(_PARAGRAPH_MARKUP.search(text))


def without_entities(text: str) -> str:
    """For text that is no HTML, where "&copy=1" and "&notes;" stay. Many are escaped twice."""
    for _ in range(2 if "&" in text else 0):
        text = _ENTITY.sub(lambda e: unescape(e[0]) if e[0][1] == "#" else html5.get(e[0][1:], e[0]), text)
    return text


def decode_page(page: bytes, charset: str | None = None) -> str:
    """As a browser would. `charset` is the one that the page's server gave."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(charset and f"text/html; charset={charset}", page)[1]


def root_element(data: bytes) -> str:
    """The name of the first element, in lower case, if `data` is markup."""
    start = bare(data[:100_000])
    found = start.startswith(b"<") and _ROOT.search(_COMMENT.sub(b"", start))
    return found[1].decode().lower() if found else ""


def bare(start: bytes) -> bytes:
    """Without a byte-order mark or leading space. Without its zero bytes, UTF-16 looks like other text."""
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def check_tags(origin: object, pieces: Iterable[bytes]) -> None:
    """Before a tree is built of them, which takes some thirty times their size."""
    if sum(piece.count(b"<") for piece in pieces) > MAX_TAGS:
        raise InputError(f"{origin} has more than {MAX_TAGS:,} XML tags. Split it into several files.")


def _is_pointer(element: html.HtmlElement) -> bool:
    if not (links := element.findall(".//a[@href]")) or element.find(".//li") is not None:
        return False
    own, linked = element.text_content().strip(), sum(len(each.text_content()) for each in links)
    if element.tag == "p":
        return linked >= len(own)
    is_address = any(each.get("href", "").startswith("mailto:") for each in links)
    return is_address or (2 * linked > len(own) and not own.endswith("."))
