"""Bring past editions in step with their articles' corrections, and tell the editors what was replaced."""

import logging
from dataclasses import replace
from datetime import UTC, timedelta

from chronicle.editing.replacements import cited
from chronicle.records import Quote
from chronicle.store import corrections, editions, progress
from chronicle.store.contents import read_edition, write_edition
from chronicle.store.corrections import UNFOLLOWED, Replaced
from chronicle.workspace import Workspace

log = logging.getLogger(__name__)
SHOWN = timedelta(days=30)


def follow_corrections(workspace: Workspace) -> None:
    """The caller holds the lease to publish."""
    database = workspace.database
    if not (years := progress.done(database, UNFOLLOWED)):
        return
    for name in editions.names(database):
        # An entry cites reports from after the new year, and precedents of any year before.
        _follow(workspace, name, min(map(int, years)) - 1)
    with database.transaction() as connection:
        still = progress.done(database, UNFOLLOWED)
        progress.forget(connection, UNFOLLOWED, [year for year in years if still.get(year) == years[year]])


def replaced_reports(workspace: Workspace, name: str) -> list[Replaced]:
    """Those that a chronicle's entries rested on, of the last weeks. The latest first."""
    since = workspace.clock().astimezone(UTC) - SHOWN
    return corrections.replaced(workspace.database, name, since.isoformat(timespec="seconds"))


def _follow(workspace: Workspace, name: str, first_year: int) -> None:
    database, objects = workspace.database, workspace.objects
    years = (year for year in editions.current(database, name) if year >= first_year)
    successors, doubts = dict[str, str](), dict[str, Quote]()
    for version in (each for year in years for each in editions.numbered(database, name, year).values()):
        edition = read_edition(objects, version)
        corrected = corrections.corrected(database, {key for each in edition.entries for key in cited(each)})
        doubts |= {each.id: quote for each in edition.entries if (quote := corrected.in_doubt(each))}
        if (entries := tuple(map(corrected.entry, edition.entries))) != edition.entries:
            successors[version] = write_edition(objects, replace(edition, entries=entries))
    if successors:
        with database.transaction() as connection:
            corrections.note_replaced(connection, name, doubts, workspace.timestamp())
        editions.substitute(database, successors)
    for entry, quote in doubts.items():
        log.warning("%s: the publisher has replaced the report behind %s: “%s”", name, entry, quote.text)
