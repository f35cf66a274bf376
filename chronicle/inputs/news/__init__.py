"""From records to articles: read them, clean them, give them ids, and tell two versions of one."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import id_of_text
from chronicle.core.links import clean_url, outlet_of, page_of, public, url_identity, without_secrets
from chronicle.core.records import Article, SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import one_line, paragraphs
from chronicle.inputs.formats import (
    DATE_COLUMNS,
    MAX_RECORD_CHARS,
    TOO_LARGE,
    Columns,
    Item,
    Note,
    Record,
    UnusableRecordError,
)
from chronicle.inputs.formats.dates import FileDates, parse_day, parse_instant
from chronicle.inputs.formats.files import read_start, unpacked
from chronicle.inputs.formats.markup import html_text, is_html, root_element
from chronicle.inputs.formats.registry import parser_of
from chronicle.inputs.news.boilerplate import (
    REMOVED,
    placeholder,
    plain_text,
    plain_title,
    stands_in,
    without_notices,
)

log = logging.getLogger(__name__)

MAX_DAYS_AHEAD = 7
ONLY_A_NOTICE = "a cookie or browser notice, not an article"

ARTICLE_COLUMNS = Columns(
    names=DATE_COLUMNS | {
        "title": (
            "title.rendered", "headline.main", "title", "headline", "headline_text", "web_title",
            "article_title", "news_title", "headlines", "heading", "titel", "titre", "título", "titulo",
        ),
        "text": (
            "content.rendered", "text", "body", "body_text", "full_text", "main_text", "article_text",
            "article_body", "article_content", "full_content", "plain_text", "content_text", "content_html",
            "fields.body_text", "fields.body", "content", "article", "story", "abstract", "lead_paragraph",
            "summary", "description", "short_description", "snippet", "excerpt", "texte", "texto",
        ),
        "id": ("id", "article_id", "guid", "uuid"),
        "source": (
            "source", "source_name", "publisher", "publication", "outlet", "media_name", "newspaper",
            "source_domain", "domain",
        ),
        "url": ("url", "link", "web_url", "article_url", "href"),
    },
    content=("title", "text"),
    dates=(("date",), ("year", "month", "day")),
)  # fmt: skip

COMPARED_CHARACTERS = 2000
SAME_DAY_SHARE = 0.5
OTHER_DAY_SHARE = 0.7
"""Stricter, since ids that only number a file's rows come again every day."""

_START_BYTES = 4096


class Read(NamedTuple):
    row: int
    article: Article


@dataclass(frozen=True, slots=True)
class Removal(SetAside):
    """What a service sends in the place of the article at `url`."""

    url: str


def read_news(
    path: Path, settings: InputSettings, zone: ZoneInfo, today: date
) -> Iterator[Article | SetAside]:
    """As `read_rows`, with the notes logged."""
    for item in read_rows(path, settings, zone, today):
        if isinstance(item, Note):
            log.warning("%s: %s", path, item.text)
        else:
            yield item.article if isinstance(item, Read) else item


def read_rows(
    path: Path, settings: InputSettings, zone: ZoneInfo, today: date
) -> Iterator[Read | SetAside | Note]:
    """Stream a file's records. A fault of the whole file raises `InputError`, perhaps after some of them."""
    items = partial(parser_of(path, "news"), path, ARTICLE_COLUMNS.mapped(settings), settings)
    yield from read_articles(path, items, settings, zone, today)


def read_articles(
    origin: object,
    items: Callable[[], Iterable[Item]],
    settings: InputSettings,
    zone: ZoneInfo,
    today: date,
    dated_like: Callable[[], Iterable[Item]] | None = None,
) -> Iterator[Read | SetAside | Note]:
    """What becomes of each record of one file or response.

    The order of day and month is that of `dated_like`: by default `items`, which is then called twice.
    """
    dates, columns = FileDates(origin, dated_like or items, settings), ARTICLE_COLUMNS.mapped(settings)
    for item in items():
        if not isinstance(item, Record):
            yield item
            continue
        located = columns.locate(item.cells)
        named = {"date_from": located.get("date", ["year, month and day"])[0]}
        other_texts = [item.cells[name] for name in located.get("text", ())]
        try:
            written = dates.read(item)
            day, fields = parse_day(*written, zone), {**named, **item.fields}
            yield Read(item.row, make_article(fields, day, today, other_texts, parse_instant(*written)))
        except UnusableRecordError as fault:
            aside, url = item.set_aside(fault), without_secrets(_label(item.fields.get("url")))
            is_removal = aside.reason == REMOVED and page_of(url)
            yield Removal(aside.row, aside.reason, aside.excerpt, url) if is_removal else aside


def articles_of(rows: Iterable[Read | SetAside | Note]) -> Iterator[Article | SetAside]:
    """Without their row numbers, and without the notes."""
    return (each.article if isinstance(each, Read) else each for each in rows if not isinstance(each, Note))


def make_article(
    fields: Mapping[str, object],
    day: date,
    today: date,
    other_texts: Iterable[object] = (),
    instant: datetime | None = None,
) -> Article:
    """One of `other_texts` takes the place of a text that a service has withheld or cut short."""
    if (day - today).days > MAX_DAYS_AHEAD:
        raise UnusableRecordError("dated in the future")
    title, body = _content(fields.get("title")), _content(fields.get("text"))
    if len(title) + len(body) > MAX_RECORD_CHARS:
        raise UnusableRecordError(TOO_LARGE)
    url = _label(fields.get("url"))
    source = _label(fields.get("source")) or outlet_of(clean_url(url))
    # From the record as it stands, so that better cleaning gives no article another id.
    article_id = _label(fields.get("id")) or id_of_link(url) or id_of_text(_as_it_stands(day, title, body))
    title = plain_title(title, source)
    others = (each for each in other_texts if isinstance(each, str) and len(each) <= MAX_RECORD_CHARS)
    body = plain_text(chain([body], others), title, source)
    if not (title or body):
        raise UnusableRecordError("no title or text")
    # The title that comes with a notice is as often the notice's own.
    if not (text := without_notices(body)) and (body or not without_notices(title)):
        raise UnusableRecordError(ONLY_A_NOTICE)
    if reason := placeholder(title, text):
        raise UnusableRecordError(reason)
    text = "" if stands_in(text) else text
    return public(
        Article(article_id, day, title, text, source, url, _label(fields.get("date_from")), instant)
    )


def id_of_link(url: str) -> str:
    """For an article that has no id of its own."""
    return (identity := url_identity(url)) and id_of_text(identity)


def is_feed_list(path: Path) -> bool:
    """Feed readers export OPML under either suffix."""
    suffix = unpacked(path).suffix.lower()
    try:
        return suffix == ".opml" or (
            suffix == ".xml" and root_element(read_start(path, _START_BYTES)) == "opml"
        )
    except InputError:
        return False


def is_much_the_same(earlier: Article, later: Article) -> bool:
    if is_cut_short(earlier, later):
        return True
    old, new = _words(earlier), _words(later)
    if earlier.date == later.date:
        return len(old & new) > SAME_DAY_SHARE * min(len(old), len(new))
    return 2 * len(old & new) > OTHER_DAY_SHARE * (len(old) + len(new))


def is_cut_short(earlier: Article, later: Article) -> bool:
    """Whether `later` has all of `earlier`, word for word: it is the same, or was half written before."""
    return later.title.startswith(earlier.title) and later.text.startswith(earlier.text)


def _as_it_stands(day: date, title: str, body: str) -> str:
    text = without_notices(html_text(body) if is_html(body) else paragraphs(body))
    return f"{day}\n{one_line(title)}\n{text}"


def _content(value: object) -> str:
    """A title or a text. Dropping one that has a strange shape would lose words in silence."""
    match value:
        case str():
            return value
        case bytes():
            return value.decode(errors="replace")
        case list() if all(isinstance(paragraph, str) for paragraph in value):
            return "\n".join(value)
        case list() | dict():
            raise UnusableRecordError("title or text is not a string")
        case _:
            return _label(value)


def _label(value: object) -> str:
    """An optional field, which is not worth losing the article for."""
    match value:
        case str():
            return one_line(value)
        case None | bool():
            return ""
        case int():
            return str(value)
        case float() if math.isfinite(value):
            # pandas writes 7.0 for 7, and NaN for nothing, in a column with gaps.
            return str(value).removesuffix(".0")
        case {"name": str(name)} | {"title": str(name)} | [{"name": str(name)}, *_]:
            return one_line(name)
        case _:
            return ""


def _words(article: Article) -> set[str]:
    """Short words are in every text. Chinese and Japanese have no spaces, so their characters count."""
    text = f"{article.title} {article.text[:COMPARED_CHARACTERS]}".casefold()
    return set(re.findall(r"[\u3040-\u9fff]|\d+|[^\W\d\u3040-\u9fff]{4,}", text))
