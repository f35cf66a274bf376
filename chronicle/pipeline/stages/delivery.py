"""Store one reading of a file, or one batch of a source: each record is known, new or a correction."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

from chronicle.core.fingerprints import article_digest, article_key
from chronicle.core.links import page_of
from chronicle.core.records import Article, SetAside
from chronicle.inputs.news import Removal, id_of_link, is_cut_short, is_much_the_same
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, corrections, takedowns
from chronicle.store.articles import TWIN
from chronicle.store.corrections import Version
from chronicle.store.database import Connection, in_parts
from chronicle.store.takedowns import Marks

MOST_NAMESAKES = 20
"""An id or a link that more articles share, such as a home page's, is compared with the latest only."""


class Delivery:
    """`before` has the digests of the file's last reading."""

    def __init__(self, before: Sequence[int] = ()) -> None:
        self.digests: list[int] = []
        """Of each record so far. One that was set aside has 0."""
        self._before, self._unchanged = before, set(before)
        self._seen: set[int] = set()
        self._taken: set[int] = set()
        """The keys of the articles that this delivery has. A second record cannot be one of them."""
        self._replaced: set[int] = set()

    def add(self, connection: Connection, records: Iterable[Article | SetAside]) -> int:
        """Returns the number of articles that are new or corrected."""
        return sum(self._add(connection, part) for part in in_parts(records))

    def _add(self, connection: Connection, records: Sequence[Article | SetAside]) -> int:
        start, marks = len(self.digests), takedowns.marks_in(connection)
        removed = corrections.sole_holders(connection, {e.url for e in records if isinstance(e, Removal)})
        records = [
            replace(removed[each.url][0].article, title="", text="")
            if isinstance(each, Removal) and each.url in removed
            else each
            for each in records
        ]
        self.digests += [article_digest(each) if isinstance(each, Article) else 0 for each in records]
        readings = {
            d: r for d, r in zip(self.digests[start:], records, strict=True) if isinstance(r, Article)
        }
        places = dict(zip(self.digests[start:], self._before[start : len(self.digests)], strict=False))
        known = corrections.with_digests(connection, {*readings, *places.values()})
        self._taken |= {known[d].key for d in readings if d in known and not known[d].is_superseded}
        fresh = {
            digest: article
            for digest, article in readings.items()
            if self._is_fresh(digest, known.get(digest))
            and not _is_forgotten(
                article, marks, was_here=bool(places.get(digest)) and places[digest] not in known
            )
        }
        self._seen.update(readings)
        if not fresh:
            return 0
        # The versions that each record may follow by itself, or by its place in the file.
        forerunners = _in_same_places(readings, places, known) | {d: known[d] for d in fresh if d in known}
        keys = {digest: article_key(article) for digest, article in fresh.items()}
        holders = corrections.current(
            connection, {*keys.values(), *(each.key for each in forerunners.values())}
        )
        namesakes = _Namesakes(corrections.namesakes(connection, list(fresh.values())))
        at_links = corrections.sole_holders(connection, {each.url for each in fresh.values()} - {""})
        replaced = _replaced(at_links, fresh, readings.values())
        changes = []
        for digest, article in fresh.items():
            heir = holders.get(forerunners[digest].key) if digest in forerunners else None
            likely = (heir, *namesakes.of(article), replaced.get(digest))
            earlier = next((each for each in likely if each and each.key not in self._taken), None)
            changes.append((earlier, self._version(Version(keys[digest], digest, article), earlier, holders)))
        echoes = _echoes(at_links, changes)
        back = fresh.keys() & known | {new.digest for _, new in echoes}
        corrections.delete_versions(connection, back)
        changes += echoes
        corrections.write(connection, changes)
        return len(changes)

    def _is_fresh(self, digest: int, stored: Version | None) -> bool:
        """A record that merely stays in its file does not undo a correction from elsewhere."""
        if digest in self._seen or (stored and not stored.is_superseded):
            return False
        return not stored or digest not in self._unchanged or digest in self._replaced

    def _version(self, read: Version, earlier: Version | None, holders: dict[int, Version | None]) -> Version:
        key, digest, article, _ = read
        if earlier and earlier.article.id.startswith(article.id + TWIN):
            article = replace(article, id=earlier.article.id)
        elif key in self._taken or (key in holders and (not earlier or holders[key] != earlier)):
            article = as_twin(article, digest)
        version = read if article is read.article else Version(article_key(article), digest, article)
        self._taken |= {version.key, (earlier or version).key}
        if earlier:
            self._replaced.add(earlier.digest)
        return version


@contextmanager
def receiving(
    workspace: Workspace, origin: str, records: Sequence[Article | SetAside]
) -> Iterator[Connection]:
    """A transaction. It has the store to itself, so the new numbers are this run's."""
    with workspace.database.transaction() as connection:
        before = articles.last_number(connection)
        yield connection
        last = articles.last_number(connection)
    if last > before:
        workspace.note("articles", (before + 1, last))
    for reason, count in Counter(each.reason for each in records if isinstance(each, SetAside)).items():
        workspace.note("unusable", (origin, reason, count), uuid4().hex)


def own_id(article: Article) -> str:
    """As it was read."""
    return re.sub(f"{TWIN}[0-9a-f]{{8}}$", "", article.id)


def as_twin(article: Article, digest: int) -> Article:
    return replace(article, id=f"{article.id}{TWIN}{digest % 16**8:08x}")


class _Namesakes:
    def __init__(self, versions: Iterable[Version]) -> None:
        self._by_name: dict[tuple[str, str], list[Version]] = {}
        for each in sorted(versions, key=lambda each: each.article.date):
            for name in _names(each.article):
                self._by_name.setdefault(name, []).append(each)

    def of(self, article: Article) -> list[Version]:
        """Those with its id or link and much the same text, the nearest in time first."""
        if not self._by_name:
            return []
        found = [each for name in _names(article) for each in self._by_name.get(name, [])[-MOST_NAMESAKES:]]
        alike = [each for each in found if is_much_the_same(each.article, article)]
        return sorted(alike, key=lambda each: abs(each.article.date - article.date))


def _names(article: Article) -> list[tuple[str, str]]:
    return [(article.source, name) for name in (own_id(article), article.url) if name]


def _replaced(
    at_links: dict[str, list[Version]], fresh: dict[int, Article], readings: Iterable[Article]
) -> dict[int, Version]:
    """The same id and link are the same article whatever it now says, unless its source shares the link.

    Without an id it takes the same day too, as a page may have other news every day.
    """
    uses = Counter((each.source, each.url) for each in readings)
    return {
        digest: old
        for digest, new in fresh.items()
        for old in at_links.get(new.url, ())
        if uses[new.source, new.url] == 1
        and page_of(new.url)
        and _names(old.article) == _names(new)
        and (old.article.date == new.date or new.id != id_of_link(new.url))
    }


def _echoes(
    at_links: dict[str, list[Version]], changes: Sequence[tuple[Version | None, Version]]
) -> list[tuple[Version, Version]]:
    """A correction holds for the same page under other sources' names too.

    One with another text, as when it has the whole and this a summary, follows only a retraction.
    """
    changed, found = {old.digest for old, _ in changes if old}, {}
    for old, new in ((old.article, new.article) for old, new in changes if old):
        for other in at_links.get(new.url, ()):
            own, echo = other.article, replace(other.article, title=new.title, text=new.text)
            is_same = own.source != new.source and (own_id(own) == own_id(old) or own.title == old.title)
            follows = (own.title, own.text) == (old.title, old.text) or not is_much_the_same(old, new)
            if is_same and follows and echo != own and other.digest not in changed and page_of(new.url):
                digest = article_digest(replace(echo, id=own_id(own)))
                found[other.digest] = other, Version(other.key, digest, echo)
    return list(found.values())


def _in_same_places(
    readings: dict[int, Article], places: dict[int, int], known: dict[int, Version]
) -> dict[int, Version]:
    """A row without an id is known by its place, if the file was corrected and not replaced."""
    pairs = {digest: known[old] for digest, old in places.items() if digest in readings and old in known}
    alike = {
        digest: old
        for digest, old in pairs.items()
        if is_cut_short(old.article, readings[digest])
        or (old.article.date == readings[digest].date and is_much_the_same(old.article, readings[digest]))
    }
    return alike if 2 * len(alike) > len(pairs) else {}


def _is_forgotten(article: Article, marks: Marks, was_here: bool) -> bool:
    """If a forgotten article stood in its place, another time zone or date order must not bring it back."""
    if not marks:
        return False
    days = [article.date]
    if was_here:
        days += [article.date - timedelta(1), article.date + timedelta(1)]
        with suppress(ValueError):
            days.append(article.date.replace(month=article.date.day, day=article.date.month))
    return any(marks.covers(replace(article, date=day)) for day in days)
