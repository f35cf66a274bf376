"""What is new or has changed in some days: as Markdown, as HTML, and as plain text for a chat."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple
from urllib.parse import quote

from chronicle.core.records import REMOVED, Edition, Entry, Period
from chronicle.core.text import counted
from chronicle.pipeline.site.pages import fill, is_web_address
from chronicle.pipeline.site.volumes import Change, Remark, SiteInfo

TOLD_KINDS = ("new", "added", "updated", "withdrawn")
"""An entry that is merged or outranked is still true, and an old event that moves up is no news either."""
RECENT_DAYS = 7
"""A story may take so long to grow into an entry."""
UNTOLD = "An entry of that day."
_MENTION = re.compile(r"[@<\]]")


class Notice(NamedTuple):
    kind: str
    entry: Entry
    remarks: list[Remark]
    url: str


@dataclass(frozen=True)
class Digest:
    days: Period
    chronicles: dict[str, list[Notice]]
    """Those that changed, by name."""
    notice: str = ""
    sent: int = 0
    """To how many recipients."""
    moves: int = 0
    """How many entries joined or left their list without being news."""

    @property
    def title(self) -> str:
        """It has no word of the news, since it becomes a mail's subject."""
        counts = Counter(each.kind for own in self.chronicles.values() for each in own)
        tally = ", ".join(f"{counts[kind]} {kind}" for kind in TOLD_KINDS if counts[kind])
        moved = (
            self.moves and f"no news, but {counted(self.moves, 'entry', 'entries')} joined or left the list"
        )
        return f"Chronicle, {self.days}: {tally or moved or 'nothing has changed'}"

    @property
    def each(self) -> list[tuple[str, Notice]]:
        return [(name, notice) for name, own in self.chronicles.items() for notice in own]

    def of(self, chosen: Sequence[tuple[str, Notice]]) -> "Digest":
        return replace(self, chronicles={name: [n for its, n in chosen if its == name] for name, _ in chosen})

    def in_parts(self, fits: Callable[["Digest"], bool]) -> list["Digest"]:
        """No notice is cut in two."""
        parts: list[Digest] = []
        for each in self.each:
            if parts and fits(longer := self.of([*parts[-1].each, each])):
                parts[-1] = longer
            else:
                parts.append(self.of([each]))
        return parts

    @property
    def markdown(self) -> str:
        return fill("digest.md", digest=self, inert=inert)

    @property
    def html(self) -> str:
        return fill("digest.html", digest=self)

    @property
    def text(self) -> str:
        return fill("digest.txt", digest=self, inert=inert)


def inert(text: str) -> str:
    """On one line, with a zero-width space that keeps a chat from reading @all, <!here> or [a](link)."""
    return _MENTION.sub("\\g<0>\u200b", " ".join(text.split()))


def notices(name: str, changes: Sequence[Change], days: Period, site_info: SiteInfo) -> list[Notice]:
    found = []
    for change in changes:
        entry, kind = change.after or change.before, _kind(change, days)
        if kind not in TOLD_KINDS or not entry or (entry.text == REMOVED and kind != "withdrawn"):
            continue
        if entry.text == REMOVED:
            entry = Entry(entry.id, entry.rank, entry.date, UNTOLD, 0, (), 0, ())
        page = (home := site_info.home(name)) and f"{home}{entry.date.year}/events/{quote(entry.id)}.html"
        report = next((each.url for each in entry.articles[:1] if is_web_address(each.url)), "")
        found.append(Notice(kind, entry, change.rewording + change.differences, page or report))
    return sorted(found, key=lambda each: (TOLD_KINDS.index(each.kind), each.entry.rank))


def by_their_dates(edition: Edition, days: Period) -> list[Change]:
    """For days that no edition tells apart, as after a backfill: what the entries themselves date in them."""
    changes = []
    for entry in edition.entries:
        if entry.date in days:
            changes.append(Change("new", None, entry))
        elif entry.date < days.first:
            before, after = _as_of(entry, days.widened(1, 0).first), _as_of(entry, days.last)
            changes += [each for each in [Change("updated", before, after)] if each.differences]
    return changes


def _kind(change: Change, days: Period) -> str:
    """An event is new if it was first reported lately. An older one is told only if an editor chose it."""
    if change.kind != "new" or not (entry := change.after):
        return change.kind
    reported = min(map(date.fromisoformat, entry.coverage), default=entry.date)
    if (days.first - max(entry.date, reported)).days <= RECENT_DAYS:
        return "new"
    return "added" if {"added", "pinned"}.intersection(entry.edits) else "moved up"


def _as_of(entry: Entry, day: date) -> Entry:
    figures = {
        kind: each
        for kind, latest in entry.facts.figures.items()
        for each in latest.course
        if each.as_of <= day
    }
    turns = tuple(each for each in entry.developments if each.date <= day)
    return replace(entry, facts=replace(entry.facts, figures=figures), developments=turns)
