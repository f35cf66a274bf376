"""What the site is made from: each year's editions, and what else it must know of its workspace."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from typing import Literal, NamedTuple, Self
from urllib.parse import quote

from chronicle.core.records import REMOVED, Edition, Entry
from chronicle.pipeline.site.charts import amount, stated, where

ChangeKind = Literal["new", "updated", "merged", "outranked", "withdrawn"]


class Remark(str):
    """Some words on a change, and any line that they lead up to. A page marks that line's language."""

    def __new__(cls, words: str, line: str = "", language: str = "") -> Self:
        return super().__new__(cls, words + line)

    def __init__(self, words: str, line: str = "", language: str = "") -> None:
        self.words, self.line, self.language = words, line, language


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    before: Entry | None
    after: Entry | None
    """For a merge, the entry that took the other in."""

    @property
    def rewording(self) -> list[Remark]:
        """Its former line, if it has another now and that one may be shown."""
        if self.before and self.after and self.before.text not in (self.after.text, REMOVED):
            return [Remark("It read: ", self.before.text, self.before.language)]
        return []

    @property
    def differences(self) -> list[Remark]:
        """Of an updated entry, besides its line."""
        return list(_differences(self.before, self.after)) if self.before and self.after else []


def compare(
    previous: Edition | None, edition: Edition, is_withdrawn: Callable[[str], bool] = lambda _: False
) -> dict[str, Change]:
    """By entry id. A first edition has no changes, and a new rank or more articles alone are none.

    `is_withdrawn` says whether a person took the entry with that id out.
    """
    if previous is None:
        return {}
    earlier = {entry.id: entry for entry in previous.entries}
    changes = {}
    for entry in edition.entries:
        if (before := earlier.pop(entry.id, None)) is None:
            changes[entry.id] = Change("new", None, entry)
        elif before.text != entry.text or any(_differences(before, entry)):
            changes[entry.id] = Change("updated", before, entry)
    for gone in earlier.values():
        if heir := _heir(gone, edition.entries):
            changes[gone.id] = Change("merged", gone, heir)
        elif gone.text == REMOVED or "added" in gone.edits or is_withdrawn(gone.id):
            changes[gone.id] = Change("withdrawn", gone, None)
        else:
            changes[gone.id] = Change("outranked", gone, None)
    return changes


class Stamp(NamedTuple):
    """What a feed says of an edition, or of an entry."""

    feed: str
    """A UUID, from which its id is made."""
    updated: str


@dataclass(frozen=True)
class Volume:
    """The editions of one year of a chronicle, numbered from 1."""

    editions: Mapping[int, Stamp]
    read: Callable[[int], Edition]
    is_withdrawn: Callable[[int, str], bool]
    """Whether, by the edition of that number, a person had taken out the entry with that id."""
    entries: Mapping[str, Stamp] = field(default_factory=dict)
    stale_from: int | None = None
    """The first edition that no longer reads as the site has it."""

    @property
    def latest(self) -> int:
        return len(self.editions)

    def issue(self, number: int) -> "Issue":
        return Issue(self.read(number), number, self)

    def backwards(self, start: int) -> Iterator[tuple[int, Edition]]:
        return ((number, self.read(number)) for number in range(start, 0, -1))

    def changes(self, before: int, after: int) -> dict[str, Change]:
        previous = self.read(before) if before else None
        return compare(previous, self.read(after), partial(self.is_withdrawn, after))

    def stamped(self, known: Mapping[str, Stamp], through: int) -> dict[str, Stamp]:
        """Each entry has the feed of the first edition that had it, and the time of its latest change.

        `known` are the stamps as of the edition numbered `through`, so that a night reads no older one.
        """
        found = dict(known)
        for number in range(through + 1, self.latest + 1):
            changes, (feed, published) = self.changes(number - 1, number), self.editions[number]
            for entry in self.read(number).entries:
                own = found.setdefault(entry.id, Stamp(feed, ""))
                found[entry.id] = Stamp(own.feed, published) if entry.id in changes else own
        return found


@dataclass(frozen=True)
class Issue:
    """An edition in its place among the others of its year."""

    edition: Edition
    number: int
    volume: Volume

    @property
    def year(self) -> int:
        return self.edition.period.first.year

    @cached_property
    def changes(self) -> dict[str, Change]:
        return self.volume.changes(self.number - 1, self.number)

    @cached_property
    def marks(self) -> dict[str, Change]:
        """The changes since the news day before, however many editions the edits have made in between."""
        earlier = self.volume.backwards(self.number - 1)
        before = next((number for number, each in earlier if each.as_of < self.edition.as_of), 1)
        return self.volume.changes(before, self.number)

    @cached_property
    def entry_of(self) -> dict[str, Entry]:
        """By the id of any of its events."""
        return {event: entry for entry in self.edition.entries for event in entry.events}


def on_show(issues: Sequence[Issue]) -> Issue:
    """Of a chronicle's years, in order. A new year takes over when it has an entry."""
    return next((each for each in reversed(issues[-2:]) if each.edition.entries), issues[-1])


@dataclass(frozen=True)
class SiteInfo:
    collected: Container[date]
    """The days that have news."""
    address: str = ""
    notice: str = ""
    whole_editions: int | None = None

    def last_brief(self, latest: int) -> int:
        """Of a year with so many editions: the number up to which the site has only their changes."""
        return latest - (self.whole_editions or latest)

    def home(self, name: str) -> str:
        """The address of a chronicle's folder. Empty if the site has none."""
        return self.address and f"{self.address.rstrip('/')}/{quote(name)}/"


def _differences(before: Entry, after: Entry) -> Iterator[Remark]:
    if before.date != after.date:
        yield Remark(f"It was dated {before.date.day} {before.date:%B %Y}.")
    if where(before) and where(before) != where(after):
        yield Remark(f"It was placed in {where(before)}.")
    for kind, figure in after.facts.figures.items():
        if not (old := before.facts.figures.get(kind)):
            yield Remark(f"Now {stated(kind, figure)}.")
        elif old.value != figure.value:
            yield Remark(f"Now {stated(kind, figure)}, from {amount(old)}.")
    known = max([before.date, *(each.date for each in before.developments)])
    for turn in after.developments:
        if turn.date > known and turn.text not in (before.text, after.text):
            yield Remark(f"{turn.date.day} {turn.date:%B}: ", turn.text, turn.article.language)


def _heir(gone: Entry, entries: Sequence[Entry]) -> Entry | None:
    """The entry with its event or, since a refit may rename that, with its quoted article or half its own."""
    cited = [(article.source, article.id) for article in gone.articles]

    def claim(entry: Entry) -> tuple[bool, bool, bool]:
        shared = {(article.source, article.id) for article in entry.articles}.intersection(cited)
        return gone.id in entry.events, not shared.isdisjoint(cited[:1]), 2 * len(shared) >= len(cited) > 0

    return max((entry for entry in entries if any(claim(entry))), key=claim, default=None)
