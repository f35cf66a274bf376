"""Every edition that was ever published, and each chronicle's drafts. A year's highest number is current."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, func, insert, select, update

from chronicle.core.codecs import stored
from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.core.records import Edition, Entry
from chronicle.store import progress
from chronicle.store.database import Database
from chronicle.store.objects import Objects
from chronicle.store.progress import periods, requested
from chronicle.store.tables import editions, rollbacks

ON_SITE = "on site"
"""The progress by which the site knows what it has withheld from a chronicle's past editions."""
STALE = "stale"
_UNFINISHED = "unfinished"
"""A command whose change is in the store and not yet on the site. Run again, it only finishes."""


class Published(NamedTuple):
    number: int
    version: str


class Printing(NamedTuple):
    version: str
    published: str
    feed: str


@stored("frame months standings")
@dataclass(frozen=True)
class Contents:
    """An edition's files. Entries are kept by month, so editions share the months that did not change."""

    frame: str
    """The edition without entries."""
    months: tuple[str, ...]
    standings: tuple[tuple[int, float], ...]
    """Each entry's rank and score. They move every night."""


@stored("entries")
@dataclass(frozen=True)
class Month:
    entries: tuple[Entry, ...]


def write_edition(objects: Objects, edition: Edition) -> str:
    """Returns its version."""
    months = groupby(
        (replace(each, rank=1, score=0.0) for each in edition.entries), lambda each: each.date.month
    )
    contents = Contents(
        objects.put_record("editions", replace(edition, entries=())),
        tuple(objects.put_record("editions", Month(tuple(entries))) for _, entries in months),
        tuple((each.rank, each.score) for each in edition.entries),
    )
    return objects.put_record("contents", contents)


def read_edition(objects: Objects, version: str) -> Edition:
    contents = objects.record(version, Contents)
    entries = chain.from_iterable(objects.record(name, Month).entries for name in contents.months)
    ranked = zip(entries, contents.standings, strict=True)
    return replace(
        objects.record(contents.frame, Edition),
        entries=tuple(replace(each, rank=rank, score=score) for each, (rank, score) in ranked),
    )


def current(database: Database, name: str) -> dict[int, Published]:
    """By year, in order."""
    c = editions.c
    query = select(c.year, c.number, c.version).where(c.chronicle == name).order_by(c.year, c.number)
    return {year: Published(number, version) for year, number, version in database.rows(query)}


def names(database: Database) -> list[str]:
    return sorted(name for (name,) in database.rows(select(editions.c.chronicle).distinct()))


def history(database: Database, name: str) -> list[Published]:
    query = select(editions.c.number, editions.c.version).where(editions.c.chronicle == name)
    return [Published(*row) for row in database.rows(query.order_by(editions.c.year, editions.c.number))]


def versions(database: Database) -> set[str]:
    return {version for (version,) in database.rows(select(editions.c.version))}


def numbered(database: Database, name: str, year: int) -> dict[int, str]:
    c = editions.c
    return dict(database.rows(select(c.number, c.version).where(c.chronicle == name, c.year == year)))


def printings(database: Database, name: str, year: int) -> dict[int, Printing]:
    """By number."""
    c = editions.c
    query = select(c.number, c.version, c.published, c.feed).where(c.chronicle == name, c.year == year)
    return {number: Printing(*rest) for number, *rest in database.rows(query)}


def add(database: Database, name: str, year: int, parent: Published | None, version: str, now: str) -> None:
    """Make a version the current edition, unless another has followed `parent` in the meantime."""
    with database.transaction() as connection:
        _follow(connection, name, year, parent, version, now)


def substitute(database: Database, successors: Mapping[str, str]) -> None:
    """Rewrite history, as only forgetting and corrections may. The site follows when it is next written."""
    c, firsts = editions.c, stale(database)
    with database.transaction() as connection:
        for old, new in successors.items():
            query = select(c.chronicle, c.year, c.number).where(c.version == old)
            for name, year, number in connection.execute(query).all():
                own = firsts.setdefault(name, {})
                own[year] = min(number, own.get(year, number))
            connection.execute(update(editions).where(c.version == old).values(version=new))
        progress.record(connection, STALE, {name: json.dumps([*own.items()]) for name, own in firsts.items()})


def stale(database: Database) -> dict[str, dict[int, int]]:
    """By chronicle and year, the first edition that was rewritten since the site had it."""
    return {name: dict(json.loads(own)) for name, own in progress.done(database, STALE).items()}


def originals(database: Database, name: str, year: int) -> dict[int, int]:
    """For each edition that a rollback made, the number under which it first appeared."""
    c = rollbacks.c
    return dict(database.rows(select(c.number, c.restores).where(c.chronicle == name, c.year == year)))


def rolled_back(database: Database, name: str, year: int) -> dict[int, int]:
    """For each edition that a rollback took back, the number of the one that it went back to."""
    steps = sorted(originals(database, name, year).items())
    return {each: restored for number, restored in steps for each in range(restored + 1, number)}


def restore(
    connection: Connection, name: str, year: int, parent: Published, earlier: Published, now: str
) -> None:
    """Publish an earlier edition again under a new number, and hold it."""
    _follow(connection, name, year, parent, earlier.version, now)
    row = {"chronicle": name, "year": year, "number": parent.number + 1, "restores": earlier.number}
    connection.execute(insert(rollbacks), row | {"held": True})


def held(database: Database, name: str) -> set[int]:
    """The years that take no new edition."""
    c = rollbacks.c
    return {year for (year,) in database.rows(select(c.year).where(c.chronicle == name, c.held))}


def release(connection: Connection, name: str, year: int) -> None:
    c = rollbacks.c
    connection.execute(update(rollbacks).where(c.chronicle == name, c.year == year).values(held=False))


def draft_head(name: str, year: int) -> str:
    return f"draft {year} of {name}"


def draft_years(database: Database, name: str) -> list[int]:
    """Those that have been ranked, in order."""
    found = (re.fullmatch(rf"draft (\d+) of {re.escape(name)}", each) for each in database.heads())
    return sorted(int(each[1]) for each in found if each)


def draft_versions(database: Database, name: str) -> dict[int, str]:
    """By year. There is none if only other chronicles were asked for."""
    if not (ranked := draft_years(database, name)) and (periods(database, name) or not requested(database)):
        raise WorkspaceError(
            f"{name} has not been ranked yet. Run `chronicle update` or `chronicle backfill`."
        )
    heads = database.heads()
    return {year: heads[draft_head(name, year)] for year in ranked}


def begin_command(connection: Connection, name: str, command: str) -> None:
    """In the transaction that changes the chronicle."""
    progress.record(connection, _UNFINISHED, {name: command})


def unfinished_command(database: Database, name: str) -> str | None:
    return progress.done(database, _UNFINISHED).get(name)


def end_command(database: Database, name: str) -> None:
    if unfinished_command(database, name):
        with database.transaction() as connection:
            progress.forget(connection, _UNFINISHED, [name])


def _follow(
    connection: Connection, name: str, year: int, parent: Published | None, version: str, now: str
) -> None:
    latest = select(func.max(editions.c.number)).where(editions.c.chronicle == name, editions.c.year == year)
    number = parent.number if parent else 0
    if (connection.scalar(latest) or 0) != number:
        raise TransientError(f"Another run published {name} {year} first. Run again.")
    row = {"chronicle": name, "year": year, "number": number + 1, "version": version, "published": now}
    connection.execute(insert(editions), row | {"feed": uuid4().hex})
