"""Feeds: their formats, and polling them."""

import html
import io
import logging
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.links import Secrets, clean_url, masked, outlet_of, public, url_identity
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import excerpt, paragraphs
from chronicle.inputs.formats import Columns, Item, Note, Record, UnusableRecordError
from chronicle.inputs.formats.files import read_document
from chronicle.inputs.formats.json_files import DECODER
from chronicle.inputs.formats.markup import check_tags, html_text, root_element
from chronicle.inputs.news import articles_of, read_articles
from chronicle.inputs.news.boilerplate import is_list_of_headlines, without_notices
from chronicle.inputs.news.pages import page_fields
from chronicle.inputs.web import FetchError, Visitor, Web
from chronicle.sources import Batch, Poll

Fields = dict[str, object]
FEED_ROOTS = ("rss", "feed", "rdf")
CUT_SHORT = Note("It is cut short. Only its whole items were read.")
_ITEM_END = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>")
_BARE_AMPERSAND = re.compile(rb"(?s)(<!\[CDATA\[.*?(?:\]\]>|$))|&(?!#?\w+;)")
# An entity of a few characters, such as a no-break space, is in old feeds. Others only multiply text.
_GROWING_ENTITY = re.compile(rb"""<!ENTITY\s+\S+\s+["'](?![^"'&]{0,40}["']|&#\w+;["'])""")
MAX_SITEMAP_PAGES = 50_000
_SITEMAP_PATHS = {
    "date": "{*}news/{*}publication_date",
    "title": "{*}news/{*}title",
    "source": "{*}news/{*}publication/{*}name",
    "url": "{*}loc",
}


def parse_feed(path: Path, columns: Columns, settings: InputSettings) -> Iterator[Item]:
    if (data := read_document(path)).strip():
        yield from feed_items(path, data)


def feed_items(origin: object, data: bytes, url: str = "", content_type: str = "") -> list[Item]:
    """`url` and `content_type` are those of the response, if the feed came from a server."""
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return _json_feed(origin, data, url)
    if (root := root_element(data)) == "urlset":
        return _records(_sitemap_fields(origin, data), lambda fields: fields, url)
    # Some servers print blank lines or warnings before the declaration.
    declared_at = data.find(b"<?xml ", 0, 5000) if root not in (*FEED_ROOTS, "html") else -1
    return _xml_feed(origin, data[max(declared_at, 0) :].lstrip(), url, content_type)


def listed_feeds(origin: object, data: bytes) -> list[str]:
    """The addresses in an OPML file. Readers export bare ampersands, so it is read leniently."""
    if root_element(data) != "opml":
        raise InputError(f"{origin} is not an OPML list of feeds. Export it again from your feed reader.")
    root = etree.fromstring(_escaped(data), etree.XMLParser(recover=True, resolve_entities=False))
    urls = (
        re.sub("^feed://", "http://", value.strip())
        for element in (() if root is None else root.iter("{*}outline"))
        for name, value in element.items()
        if name.lower() == "xmlurl" and value.strip()
    )
    return list(dict.fromkeys(urls))


def _xml_feed(origin: object, data: bytes, url: str, content_type: str) -> list[Item]:
    import feedparser

    if (root := root_element(data)) not in FEED_ROOTS:
        found = (
            "a web page" if root == "html" else f'something else ("{excerpt(data[:60].decode("latin-1"))}")'
        )
        raise InputError(f"{origin} is not an RSS, Atom or JSON feed but {found}. Check the feed's address.")
    if _GROWING_ENTITY.search(re.split(rb"<\w", data.replace(b"\0", b""), maxsplit=1)[0]):
        raise InputError(f"{origin} declares XML entities that could grow without limit. Remove its DOCTYPE.")
    data = _escaped(data)
    headers = {"content-type": content_type} if "charset" in content_type.lower() else {}
    try:
        feed = feedparser.parse(
            io.BytesIO(data), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except Exception as error:  # Its lenient parser trips over some broken markup.
        raise InputError(f"{origin} is too damaged to read as a feed ({error}). Fetch it again.") from error
    fault, plain = feed.get("bozo_exception"), data.replace(b"\0", b"")
    is_cut = bool(fault) and not re.search(rb"(?i)</(?:\w+:)?%s\s*>" % root.encode(), plain)
    entries = feed.entries[: len(_ITEM_END.findall(plain))] if is_cut else feed.entries
    items = _records(entries, _xml_fields, url or feed.feed.get("link", ""))
    if is_cut and items:
        items.append(CUT_SHORT)
    elif fault and not isinstance(fault, feedparser.ThingsNobodyCaresAboutButMe):
        if not items:
            raise InputError(f"{origin} is cut short or damaged ({fault}). Fetch it again.")
        items.append(Note(f"It is not well-formed XML ({fault}), and was read as far as it could be."))
    return items


def _xml_fields(entry: Any) -> Fields:
    # As plain dicts, because feedparser's own answer for `updated` with `published`.
    given = dict(entry)
    bodies = [*given.get("content", ()), given.get("summary_detail", {"value": given.get("summary", "")})]
    date_from = next((name for name in ("published", "created", "updated") if given.get(name)), "")
    title = given.get("title_detail", {})
    outlet = given.get("source", {}).get("title", "")
    return {
        "date": given.get(date_from),
        "date_from": date_from,
        "title": _text(title),
        "text": max(map(_text, bodies), key=len),
        "id": given.get("id"),
        "url": given.get("feedburner_origlink") or given.get("link"),
        "source": outlet,
    }


def _text(detail: Mapping[str, str]) -> str:
    if is_list_of_headlines(value := detail.get("value") or ""):
        return ""
    is_markup = "html" in detail.get("type", "html")
    return html_text(value, without_pointers=True) if is_markup else html.unescape(value)


def _json_feed(origin: object, data: bytes, url: str) -> list[Item]:
    try:
        entries = DECODER.decode(data.decode("utf-8-sig"))["items"]
        return _records(list(entries), _json_fields, url)
    except (ValueError, RecursionError, KeyError, TypeError) as error:
        raise InputError(
            f'{origin} is cut short, or not a JSON Feed with "items". Check its address, or fetch it again.'
        ) from error


def _json_fields(entry: Any) -> Fields:
    if not isinstance(entry, dict):
        raise UnusableRecordError("not a JSON object")
    markup, title = entry.get("content_html"), entry.get("title")
    text = html_text(markup, without_pointers=True) if isinstance(markup, str) else ""
    date_from = "date_published" if entry.get("date_published") else "date_modified"
    return {
        "date": entry.get(date_from),
        "date_from": date_from,
        "title": html.unescape(title) if isinstance(title, str) else title,
        "text": text or entry.get("content_text") or entry.get("summary"),
        "id": entry.get("id"),
        "url": entry.get("url") or entry.get("external_url"),
    }


def _records(entries: list[Any], fields_of: Callable[[Any], Fields], base: str) -> list[Item]:
    items: list[Item] = []
    for row, entry in enumerate(entries, start=1):
        name = str(entry.get("title") or entry.get("id") or "") if isinstance(entry, dict) else str(entry)
        try:
            fields = fields_of(entry)
        except UnusableRecordError as fault:
            items.append(SetAside(row, str(fault), excerpt(name)))
            continue
        fields["url"] = _absolute(base, fields["url"])
        if isinstance(guid := fields["id"], str):
            fields["id"] = clean_url(guid)
        fields["source"] = fields.get("source") or outlet_of(str(fields["url"])) or outlet_of(base)
        items.append(Record(row, fields, name))
    return items


def _absolute(base: str, link: object) -> str:
    base = base.partition("?")[0]  # A link such as "#top" would inherit the feed's key.
    try:
        return clean_url(urljoin(base, link.strip())) if link and isinstance(link, str) else ""
    except ValueError:
        return ""


def _sitemap_fields(origin: object, data: bytes) -> list[Fields]:
    """A news sitemap lists an outlet's latest headlines, for search engines."""
    found: list[Fields] = []
    check_tags(origin, [data])
    try:
        for _, page in etree.iterparse(io.BytesIO(data.lstrip()), tag="{*}url", resolve_entities=False):
            own = {key: page.findtext(path) for key, path in _SITEMAP_PATHS.items()}
            found.append({**own, "id": None, "text": "", "date_from": "publication_date"})
            page.clear()
            if len(found) > MAX_SITEMAP_PAGES:
                raise InputError(
                    f"{origin} lists more than {MAX_SITEMAP_PAGES:,} pages, as no sitemap may. Split it."
                )
    except etree.XMLSyntaxError as error:
        raise InputError(f"{origin} is cut short or damaged ({error.msg}). Fetch it again.") from error
    if found and not any(each["title"] for each in found):
        raise InputError(
            f"{origin} is a sitemap without headlines. Use the outlet's news sitemap, or its feed."
        )
    return found


def _escaped(data: bytes) -> bytes:
    """Or a lenient parser would make "R&D;" of "R&D". UTF-16 is left as it is."""
    return data if b"\0" in data else _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", data.lstrip())


log = logging.getLogger(__name__)
ITEMS_REMEMBERED = 500
FULL_TEXT_SECONDS = 300
"""How long one poll of one feed fetches pages. The items left over keep the feed's own text."""

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(frozen=True)
class Feed:
    """Its cursor has the server's validators and the items seen, or for an OPML list its `feeds`."""

    url: str
    web: Web
    settings: InputSettings
    visitor: Visitor | None = None
    """Given if pages are to be fetched for their whole text."""
    is_users_own: bool = True

    @property
    def name(self) -> str:
        return masked(self.url)

    def fetch(self, poll: Poll) -> Iterator[Batch]:
        response = self.web.get(
            self.url, is_users_own=self.is_users_own, headers=poll.cursor.get("validators")
        )
        if response.status == 304:
            return
        validators = {
            asking: response.headers[given]
            for given, asking in _VALIDATORS.items()
            if given in response.headers
        }
        if root_element(response.body) == "opml":
            yield Batch((), {"validators": validators, "feeds": listed_feeds("it", response.body)})
            return
        items = feed_items("it", response.body, response.url, response.headers.get("Content-Type", ""))
        before: Mapping[str, str] = poll.cursor.get("seen", {})
        marked = [(*_identify(item), item) for item in items if not isinstance(item, Note)]
        uses = Counter(key for key, _, _ in marked)  # A bulletin's items may all have one link.
        marked = [(key if uses[key] == 1 else key + content, content, item) for key, content, item in marked]
        seen = {key: content for key, content, _ in marked}
        fresh = [item for key, _, item in marked if before.get(key) != seen[key]]
        if self.visitor:
            fresh = self._with_full_text(fresh, self.visitor)
        read = read_articles(
            "it", lambda: fresh, self.settings, poll.zone, poll.today, dated_like=lambda: items
        )
        secrets = Secrets([self.url, response.url])
        records = [
            each if isinstance(each, SetAside) else public(each, secrets) for each in articles_of(read)
        ]
        remembered = islice(chain(seen, before), 2 * len(seen) + ITEMS_REMEMBERED)
        cursor = {"seen": {key: seen.get(key) or before[key] for key in remembered}}
        if CUT_SHORT in items:  # Without validators, the next poll gets it whole.
            yield Batch(records, cursor)
            raise InputError("it is cut short, so only its first items were stored")
        is_gap = bool(before and seen and not seen.keys() & before.keys())
        yield Batch(records, cursor | {"validators": validators}, gap=is_gap)

    def _with_full_text(
        self, items: Sequence[Record | SetAside], visitor: Visitor
    ) -> list[Record | SetAside]:
        end, faults, completed = time.monotonic() + FULL_TEXT_SECONDS, Counter[str](), []
        for item in items:
            if isinstance(item, Record) and item.fields["url"]:
                try:
                    if time.monotonic() > end:
                        raise FetchError(f"the feed's pages took over {FULL_TEXT_SECONDS} seconds")
                    item = _completed(item, visitor)
                except (FetchError, UnusableRecordError) as fault:
                    faults[str(fault)] += 1
            completed.append(item)
        for cause, count in faults.items():
            log.warning("%s: no full text for %d of %d new items: %s.", self.name, count, len(items), cause)
        return completed


def _identify(item: Record | SetAside) -> tuple[str, str]:
    """A key for the item, and a mark of its content. A story that is merely dated anew is no news."""
    if isinstance(item, SetAside):
        return fingerprint(item.excerpt), item.reason
    fields = item.fields
    content = fingerprint(fields["title"], fields["text"], bool(fields["date"]))
    return fingerprint(fields["id"] or url_identity(str(fields["url"])) or content), content


def _completed(record: Record, visitor: Visitor) -> Record:
    response = visitor.get(str(record.fields["url"]))
    if "html" not in response.headers.get("Content-Type", "html"):
        raise FetchError("it is no web page")
    page = page_fields(response.body, response.url, response.charset)
    if not (text := without_notices(paragraphs(str(page["text"])))):
        raise FetchError("the page shows only a notice")
    longest = max(str(record.fields["text"] or ""), text, key=len)
    dated = {} if record.fields["date"] else {key: page[key] for key in ("date", "date_from")}
    return record._replace(fields={**record.fields, "text": longest, **dated})
