"""The article in a web page, and the date that the page states for it."""

import logging
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from chronicle.core.links import clean_url
from chronicle.core.records import GUESSED, SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import excerpt, one_line
from chronicle.inputs.formats import NOT_NEWS, Columns, Item, Record, UnusableRecordError
from chronicle.inputs.formats.files import read_document
from chronicle.inputs.formats.json_files import DECODER
from chronicle.inputs.formats.markup import decode_page

_ISO = re.compile(r"\s*\d{4}-\d\d-\d\d")
_ARTICLE = re.compile(r"Article|Posting|Report$")
_IS_BESIDE = " or ".join(
    [f"self::{tag}" for tag in ("aside", "nav", "video", "figure", "footer[not(ancestor::article)]")]
    + [f'contains(@class, "{word}")' for word in ("teaser", "related", "video", "most-read", "sidebar")]
    + [f'contains(@itemtype, "{word}")' for word in ("VideoObject", "ImageObject", "Comment")]
)

MAX_PAGE_BYTES = 10_000_000
MAX_PAGE_ELEMENTS = 100_000
PAGE_TOO_LARGE = f"a page of over {MAX_PAGE_BYTES:,} bytes or {MAX_PAGE_ELEMENTS:,} elements"

# Pages mark their own body with such classes too, so whatever holds the headline or the article stays.
_BANNERS = "//body//*[{}][not(.//h1 or .//article or .//main or self::article or self::main)]".format(
    " or ".join(
        f'contains(@{attribute}, "{word}")'
        for attribute in ("id", "class")
        for word in ("cookie", "Cookie", "consent", "gdpr", "onetrust")
    )
)


def parse_page(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    yield page_record(1, read_document(path), "", path.name)


def page_record(row: int, page: bytes, url: str, name: str, charset: str | None = None) -> Record | SetAside:
    """`name` stands for the page in messages. `charset` is the one that its server gave."""
    try:
        return Record(row, page_fields(page, url, charset), name)
    except UnusableRecordError as fault:
        return SetAside(row, str(fault), excerpt(name))


def page_fields(page: bytes, url: str, charset: str | None = None) -> dict[str, object]:
    if len(page) > MAX_PAGE_BYTES:
        raise UnusableRecordError(PAGE_TOO_LARGE)
    try:
        return _extract(page, url, charset)
    except (UnusableRecordError, ImportError):
        raise
    except Exception as error:  # Among a crawl's millions of pages, some trip any parser.
        raise UnusableRecordError("unreadable page") from error


def _extract(page: bytes, url: str, charset: str | None) -> dict[str, object]:
    warnings.filterwarnings("ignore", "SOCKS support")  # For a downloader that is not used.
    import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # It logs each page that has no article.
    if (tree := trafilatura.load_html(decode_page(page, charset))) is None:
        raise UnusableRecordError(NOT_NEWS)
    if tree.xpath("count(//*)") > MAX_PAGE_ELEMENTS:
        raise UnusableRecordError(PAGE_TOO_LARGE)
    _drop_others_dates(tree)
    stated = _stated_date(tree)
    found: Any = trafilatura.bare_extraction(
        tree,
        url=url or None,
        with_metadata=True,
        include_comments=False,
        include_tables=False,
        prune_xpath=_BANNERS,
        # The extensive search makes a date of any year on the page, such as the copyright's.
        date_extraction_params={"original_date": True, "extensive_search": False, "max_date": None},
    )
    if not found or not found.text:
        raise UnusableRecordError(NOT_NEWS)
    date_from, written = stated or (GUESSED, found.date)
    title, (first, _, rest) = one_line(found.title or ""), found.text.partition("\n")
    text = rest if one_line(first) == title else found.text
    return {
        "date": written,
        "date_from": date_from,
        "title": title,
        "text": text,
        "url": clean_url(url or found.url or ""),
    }


def _drop_others_dates(tree: Any) -> None:
    """Take out the dates of what stands beside the article, so that no search of the page finds them."""
    has_own = bool(tree.xpath("//article[.//h1]"))
    for part in tree.xpath(f"//body//*[{_IS_BESIDE}{' or self::article' * has_own}][not(.//h1)]"):
        for dated in part.xpath(
            './/time | .//meta | .//*[contains(@itemprop, "ate") or contains(@class, "date")]'
        ):
            dated.clear(keep_tail=True)
    for script in tree.xpath('//script[@type="application/ld+json"]'):
        if not _linked_dates(script.text or ""):
            script.text = ""


def _stated_date(tree: Any) -> tuple[str, str] | None:
    """Its origin and its value, with the time and offset that the workspace's day depends on."""
    stated = _stated_dates(tree)
    return next(((name, value.strip()) for name, value in stated if _ISO.match(value)), None)


def _stated_dates(tree: Any) -> Iterator[tuple[str, str]]:
    for value in tree.xpath('//meta[(@property | @name) = "article:published_time"]/@content'):
        yield "article:published_time", value
    scripts = tree.xpath('//script[@type="application/ld+json"]/text()')
    headline = " ".join(tree.xpath("string(//h1)").split())
    linked = [each for script in scripts for each in _linked_dates(script)]
    # Teasers may be marked up as articles too, so the one with the page's headline comes first.
    for _, value in sorted(linked, key=lambda each: each[0] != headline):
        yield "datePublished", value
    for value in tree.xpath(
        '//*[@itemprop="datePublished"]/@content | //*[@itemprop="datePublished"]/@datetime'
    ):
        yield "datePublished", value


def _linked_dates(script: str) -> list[tuple[object, str]]:
    """The headline and date of each article in some JSON-LD, or else of the page. Lists are of others."""
    try:
        things = DECODER.decode(script.strip())
    except (ValueError, RecursionError):  # Many pages' is broken, and mostly has just the one date.
        found = re.findall(r'"datePublished"\s*:\s*"([^"]+)"', script)
        return (
            [(None, each) for each in found] if len(set(found)) == 1 and "VideoObject" not in script else []
        )
    things = [each for each in (things if isinstance(things, list) else [things]) if isinstance(each, dict)]
    inner = (each.get(key) for each in list(things) for key in ("@graph", "mainEntity"))
    things += [
        e for each in inner for e in (each if isinstance(each, list) else [each]) if isinstance(e, dict)
    ]
    dated = [each for each in things if isinstance(each.get("datePublished"), str)]
    articles = [each for each in dated if _ARTICLE.search(str(each.get("@type")))]
    pages = [each for each in dated if "Page" in str(each.get("@type", "Page"))]
    return [(each.get("headline"), each["datePublished"]) for each in articles or pages]
