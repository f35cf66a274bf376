"""A feed on the web, polled for what is new in it."""

import logging
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.links import Secrets, masked, public, url_identity
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import paragraphs
from chronicle.inputs.formats import Note, Record, UnusableRecordError
from chronicle.inputs.formats.markup import root_element
from chronicle.inputs.news import articles_of, read_articles
from chronicle.inputs.news.boilerplate import without_notices
from chronicle.inputs.news.feed_formats import CUT_SHORT, feed_items, listed_feeds
from chronicle.inputs.news.pages import page_fields
from chronicle.inputs.web import FetchError, Visitor, Web
from chronicle.sources import Batch, Poll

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
