"""The Guardian's archive, through its Open Platform."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from typing import Any
from urllib.parse import urlencode

from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import stretches
from chronicle.core.records import Article, Period, SetAside
from chronicle.core.settings import GuardianSettings, InputSettings
from chronicle.inputs.formats import Record
from chronicle.inputs.news import articles_of, read_articles
from chronicle.inputs.web import FetchError, Pace, Web
from chronicle.sources import Batch, Poll

KEY_VARIABLE = "CHRONICLE_GUARDIAN_KEY"
FIRST_DAY = date(1999, 1, 1)
PAGE_SIZE = 200
DAYS_A_QUERY = 7
"""Few enough that no query pages deeper than the service allows, and that a stop loses little."""
HOUR = 3600


@dataclass(frozen=True)
class Guardian:
    """Its cursor lists the days, in UTC, that it has fetched whole."""

    settings: GuardianSettings
    web: Web
    pace: Pace
    name: str = "The Guardian"

    def fetch(self, poll: Poll) -> Iterator[Batch]:
        if not (key := os.environ.get(KEY_VARIABLE, "").strip()):
            raise FetchError(
                f"it needs a key. Get one at open-platform.theguardian.com and set {KEY_VARIABLE}"
            )
        selection, today = fingerprint(self.settings), poll.now.astimezone(UTC).date()
        fetched = poll.cursor["done"] if poll.cursor.get("selection") == selection else ()
        done = {day for ends in fetched for day in Period(*map(date.fromisoformat, ends))}
        margin = int(poll.zone.key != "UTC")  # Elsewhere, a day lies across two of the archive's.
        asked: set[date] = set()
        for period in poll.periods:
            missing = (
                {day for day in period.widened(margin, margin) if FIRST_DAY <= day <= today} - done - asked
            )
            asked |= missing
            for days in _queries(missing):
                for records, is_last in self._pages(days, key, poll):
                    done |= {day for day in days if is_last and day < today}
                    ends = [[str(each.first), str(each.last)] for each in stretches(done)]
                    yield Batch(records, {"selection": selection, "done": ends})

    def _pages(self, days: Period, key: str, poll: Poll) -> Iterator[tuple[list[Article | SetAside], bool]]:
        query = {
            "from-date": days.first,
            "to-date": days.last,
            "section": "|".join(self.settings.sections),
            "q": self.settings.query,
            "type": "article",
            "order-by": "oldest",
            "show-fields": "body",
            "page-size": PAGE_SIZE,
            "api-key": key,
        }
        page, pages = 0, 1
        while (page := page + 1) <= pages:
            results, pages = self._search(
                {name: value for name, value in query.items() if value} | {"page": page}
            )
            read = read_articles(self.name, results.__iter__, InputSettings(), poll.zone, poll.today)
            yield list(articles_of(read)), page >= pages

    def _search(self, query: dict[str, object]) -> tuple[list[Record], int]:
        url = f"{self.settings.url.rstrip('/')}/search?{urlencode(query)}"
        try:
            found = json.loads(self.web.get(url, is_users_own=True, before_each=self.pace.wait).body)[
                "response"
            ]
            records = [_record(row, result) for row, result in enumerate(found["results"], start=1)]
            return records, int(found["pages"]) if records else 0
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise FetchError(
                "its answer is not the Open Platform's. Check `url` under [news.guardian]"
            ) from None
        except FetchError as error:
            if error.status in (401, 403):
                raise FetchError(f"it refused the key. Check {KEY_VARIABLE}") from None
            if error.status == 429:
                cause = "the key's allowance of calls is used up. A later run carries on from here"
                raise FetchError(cause, retry_after=error.retry_after or HOUR) from None
            raise


def _queries(days: set[date]) -> Iterator[Period]:
    for stretch in stretches(days):
        for first in list(stretch)[::DAYS_A_QUERY]:
            yield Period(first, min(first + timedelta(DAYS_A_QUERY - 1), stretch.last))


def _record(row: int, result: Any) -> Record:
    fields = {
        "id": result.get("id"),
        "date": result.get("webPublicationDate"),
        "title": result.get("webTitle"),
        "text": result.get("fields", {}).get("body"),
        "url": result.get("webUrl"),
    }
    return Record(row, fields, str(fields["id"]))
