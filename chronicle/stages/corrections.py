"""Bring past editions in step with their articles' corrections, and tell the editors what was replaced."""

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, timedelta

from chronicle.editing.replacements import cited
from chronicle.fingerprints import fingerprint
from chronicle.records import Edition, Quote
from chronicle.store import corrections, editions, moves, progress
from chronicle.store.contents import read_edition, write_edition
from chronicle.store.corrections import UNFOLLOWED, Replaced
from chronicle.store.database import in_parts
from chronicle.workspace import Workspace

log = logging.getLogger(__name__)
SHOWN = timedelta(days=30)
CITED = "cited"
Spans = dict[int, tuple[int, int]]
"""By an article's key, the first and the last of a year's editions that cite it."""


def follow_corrections(workspace: Workspace) -> None:
    """The caller holds the lease to publish."""
    database = workspace.database
    if not (marks := progress.done(database, UNFOLLOWED)):
        return
    keys = set(map(int, marks))
    keys |= moves.former_keys(database, keys)
    for name in editions.names(database):
        for year in editions.current(database, name):
            _follow(workspace, name, year, keys)
    with database.transaction() as connection:
        still = progress.done(database, UNFOLLOWED)
        for part in in_parts(key for key in marks if still.get(key) == marks[key]):
            progress.forget(connection, UNFOLLOWED, part)


def replaced_reports(workspace: Workspace, name: str) -> list[Replaced]:
    """Those that a chronicle's entries rested on, of the last weeks. The latest first."""
    since = workspace.clock().astimezone(UTC) - SHOWN
    return corrections.replaced(workspace.database, name, since.isoformat(timespec="seconds"))


def _follow(workspace: Workspace, name: str, year: int, keys: set[int]) -> None:
    """Only the editions that cite one of the corrected articles are read."""
    database, objects = workspace.database, workspace.objects
    versions = editions.numbered(database, name, year)
    spans = _spans(workspace, f"{name} {year}", versions)
    successors, doubts = dict[str, str](), dict[str, Quote]()
    for number in sorted({n for key in spans.keys() & keys for n in range(spans[key][0], spans[key][1] + 1)}):
        edition = read_edition(objects, versions[number])
        corrected = corrections.corrected(database, {key for each in edition.entries for key in cited(each)})
        for each in edition.entries:
            if quote := corrected.in_doubt(each) or doubts.get(each.id) or corrected.retitled(each):
                doubts[each.id] = quote
        if (revised := replace(edition, entries=tuple(map(corrected.entry, edition.entries)))) != edition:
            successors[versions[number]] = write_edition(objects, revised)
            _widen(spans, number, revised)
    if successors:
        with database.transaction() as connection:
            corrections.note_replaced(connection, name, doubts, workspace.timestamp())
        editions.substitute(database, successors)
        _keep(workspace, f"{name} {year}", editions.numbered(database, name, year), spans)
    for entry, quote in doubts.items():
        log.warning("%s: the publisher has replaced the report behind %s: “%s”", name, entry, quote.text)


def _spans(workspace: Workspace, subject: str, versions: Mapping[int, str]) -> Spans:
    """They are kept, so that an edition is read for them once, unless something else rewrites the year."""
    through, mark, rows = json.loads(progress.of(workspace.database, CITED, subject) or '[0, "", []]')
    if mark != _mark(versions, through):
        through, rows = 0, []
    spans = {key: (first, last) for key, (first, last) in rows}
    for number in range(through + 1, len(versions) + 1):
        _widen(spans, number, read_edition(workspace.objects, versions[number]))
    if through != len(versions):
        _keep(workspace, subject, versions, spans)
    return spans


def _widen(spans: Spans, number: int, edition: Edition) -> None:
    for key in {key for each in edition.entries for key in cited(each)}:
        first, last = spans.get(key, (number, number))
        spans[key] = min(first, number), max(last, number)


def _keep(workspace: Workspace, subject: str, versions: Mapping[int, str], spans: Spans) -> None:
    kept = json.dumps([len(versions), _mark(versions, len(versions)), sorted(spans.items())])
    with workspace.database.transaction() as connection:
        progress.record(connection, CITED, {subject: kept})


def _mark(versions: Mapping[int, str], through: int) -> str:
    return fingerprint([versions.get(number) for number in range(1, through + 1)])
