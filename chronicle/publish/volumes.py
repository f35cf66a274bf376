"""What the site is made from: each year's editions, and what else it must know of its workspace."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from typing import NamedTuple
from urllib.parse import quote

from chronicle.publish.changes import Change, compare
from chronicle.records import Edition, Entry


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
