"""What news files and references share. A format is one `Parser`, which turns a file into records."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple, Self

from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.core.text import excerpt

DATE_COLUMNS = {
    "date": (
        "date.$date", "date", "published", "published_at", "published_on", "published_date", "publish_date",
        "date_published", "date_publish", "publication_date", "pub_date", "web_publication_date",
        "published_time", "publish_time", "publication_time", "pub_time", "article_date", "news_date",
        "post_date", "posted_at", "event_date", "start_date", "date_start", "datetime", "timestamp", "dates",
        "datum", "fecha",
    ),
    "year": ("year", "start_year", "start_date.year", "date.year", "iyear", "jahr", "année", "año"),
    "month": ("month", "start_month", "start_date.month", "date.month", "imonth", "mo", "monat", "mois"),
    "day": ("day", "start_day", "start_date.day", "date.day", "iday", "dy", "jour", "día"),
}  # fmt: skip
_INNER_DATES = ("date.event", "date.original", "date.created")
_SERVICES_DATES = ("pointintime", "starttime", "seendate", "sqldate")
"""Wikidata's, and GDELT's, which sees an article within minutes."""
_HEADERS_REMEMBERED = 64
_DATE_WORD = re.compile(
    r"^[\w .()/-]{0,30}(?:(?<![a-zA-Z])(?i:date)|(?<=[a-z])Date)(?![a-z])[\w .()/-]{0,30}$"
)
_ANOTHER_DATE = re.compile(
    r"crawl|scrap|download|fetch|retriev|access|collect|extract|export|index|ingest|insert|import|seen|added|"
    r"captur|archiv|entry|modif|updat|edit|last|end|display|birth",
    re.IGNORECASE,
)

MAX_RECORD_CHARS = 5_000_000
MAX_SKIPPED_CHARS = 100_000_000
"""How far the end of a record that is too large is looked for."""
TOO_LARGE = f"larger than {MAX_RECORD_CHARS:,} characters"
TOO_DEEP = "nested too deeply"
NO_DATE = "no date"
NOT_NEWS = "not a news story"
"""The reason for what an archive holds by design, such as an image or an advisory to editors."""


class UnusableRecordError(Exception):
    """The fault of one record. The message is the same for all faults of a kind, so they can be counted."""


class Record(NamedTuple):
    row: int
    fields: Mapping[str, object]
    raw: str
    cells: Mapping[str, object] = MappingProxyType({})
    """Every column, under the name that the file gives it."""
    caption: str = ""
    """What stands above the table."""

    def set_aside(self, fault: UnusableRecordError) -> SetAside:
        return SetAside(self.row, str(fault), excerpt(self.raw))


@dataclass(frozen=True)
class Note:
    """A choice made in reading a whole file, which its owner should know of."""

    text: str


@dataclass(frozen=True)
class Columns:
    """The usual names of each field, the most trusted first. A date and some `content` field are needed."""

    names: Mapping[str, tuple[str, ...]]
    content: tuple[str, ...]
    dates: tuple[tuple[str, ...], ...] = (("date",),)
    """The sets of fields that can make a date."""
    content_optional: bool = False
    """Whether a table with dates alone will do, if there is none with content."""
    _located: dict[tuple[str, ...], dict[str, list[str]]] = field(default_factory=dict, init=False)

    def mapped(self, settings: InputSettings) -> Self:
        """With the user's own names first."""
        own = settings.columns.model_dump()
        return replace(self, names={key: (*own.get(key, ()), *usual) for key, usual in self.names.items()})

    def locate(self, header: Iterable[str]) -> dict[str, list[str]]:
        """For each field that `header` has, its columns, the most trusted first."""
        header = tuple(header)
        if (known := self._located.get(header)) is not None:
            return known
        present = {plain_name(name): name for name in reversed(header)}
        located = {
            key: found
            for key, names in self.names.items()
            if (found := [present[name] for name in _plain_names(tuple(names)) if name in present])
        }
        # ReliefWeb's date is an object of several.
        if inner := [name for ending in _INNER_DATES for name in header if name.endswith(ending)]:
            located["date"] = inner if located.get("date", ["date"])[0] == "date" else located["date"]
        if not located.keys() & {"date", "month", "day"} and len(dated := _named_like_dates(header)) == 1:
            located["date"] = dated
        if len(self._located) < _HEADERS_REMEMBERED:
            self._located[header] = located
        return located

    def pick(self, cells: Mapping[str, object]) -> dict[str, object]:
        """A record's fields. Empty content gives way to the next column, but an empty date never does:
        the next may be the day of the download."""
        return {
            key: next((cells[name] for name in names if key in self.content and cells[name]), cells[names[0]])
            for key, names in self.locate(cells).items()
        }

    def has_date(self, fields: Mapping[str, object]) -> bool:
        return any(all(key in fields for key in parts) for parts in self.dates)

    def has_content(self, fields: Mapping[str, object]) -> bool:
        return any(key in fields for key in self.content)

    def suffice(self, fields: Mapping[str, object]) -> bool:
        return self.has_date(fields) and (self.content_optional or self.has_content(fields))

    @property
    def needed(self) -> str:
        """What a file must have, in words for a message."""
        return '"date" and ' + " or ".join(f'"{key}"' for key in self.content)


Item = Record | SetAside | Note
Parser = Callable[[Path, Columns, InputSettings], Iterator[Item]]


def plain_name(name: str) -> str:
    """`Published At`, `published_at` and `publishedAt` are one name, and a remark in brackets is no part."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\s_.:*#\ufeff\u200b-]", "", name).casefold()


def _named_like_dates(header: Sequence[str]) -> list[str]:
    """Such as `Date of attack`, but not the day on which a story was fetched or changed."""
    dates = [name for name in header if _DATE_WORD.search(name) and not _ANOTHER_DATE.search(name)]
    names = {plain_name(name): name for name in header}
    times = [names[name] for name in ("time", "createdat") if name in names and "year" not in names]
    return dates or times or [names[name] for name in _SERVICES_DATES if name in names][:1]


@cache
def _plain_names(names: tuple[str, ...]) -> list[str]:
    """Finding a table's header asks for them at every row."""
    return list(map(plain_name, names))
