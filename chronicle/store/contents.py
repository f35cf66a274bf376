"""An edition's files. Entries are kept by month, so that editions share the months that did not change."""

from dataclasses import dataclass, replace
from itertools import chain, groupby

from chronicle.records import Edition, Entry
from chronicle.store.objects import Objects

KIND, PARTS = "contents", "editions"


@dataclass(frozen=True)
class Contents:
    frame: str
    """The edition without entries."""
    months: tuple[str, ...]
    standings: tuple[tuple[int, float], ...]
    """Each entry's rank and score. They move every night."""


@dataclass(frozen=True)
class Month:
    entries: tuple[Entry, ...]


def write_edition(objects: Objects, edition: Edition) -> str:
    """Returns its version."""
    months = groupby(
        (replace(each, rank=1, score=0.0) for each in edition.entries), lambda each: each.date.month
    )
    contents = Contents(
        objects.put_record(PARTS, replace(edition, entries=())),
        tuple(objects.put_record(PARTS, Month(tuple(entries))) for _, entries in months),
        tuple((each.rank, each.score) for each in edition.entries),
    )
    return objects.put_record(KIND, contents)


def read_edition(objects: Objects, version: str) -> Edition:
    if version.startswith(PARTS):  # Stores of format 1 kept each whole.
        return objects.record(version, Edition)
    contents = objects.record(version, Contents)
    entries = chain.from_iterable(objects.record(name, Month).entries for name in contents.months)
    ranked = zip(entries, contents.standings, strict=True)
    return replace(
        objects.record(contents.frame, Edition),
        entries=tuple(replace(each, rank=rank, score=score) for each, (rank, score) in ranked),
    )
