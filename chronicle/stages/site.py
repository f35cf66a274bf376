"""Bring the site up to date with the store."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from chronicle.editing.log import subjects
from chronicle.fingerprints import fingerprint
from chronicle.locations import remove
from chronicle.publish import site
from chronicle.publish.imprint import Imprint
from chronicle.publish.volumes import Stamp, Volume, on_show
from chronicle.records import Edition
from chronicle.references.files import SITE_FILES
from chronicle.store import articles, editions, edits, former_names, progress
from chronicle.store.contents import read_edition
from chronicle.workspace import Workspace

WRITING, LAYOUT, STAMPS = "writing", "layout", "stamps"
EDITIONS_KEPT = 40


def write_site(workspace: Workspace, name: str, *, whole: bool = False) -> None:
    """The site is derived from the store, so this also repairs it. The caller holds the lease to publish.

    With `whole`, past editions and their events are written again even though the site has them.
    """
    database, own = workspace.database, imprint(workspace)
    # An earlier release let a chronicle take the name of one of the site's own files.
    names = [each for each in editions.names(database) if each not in SITE_FILES]
    former = {old: new for old, new in former_names.read(database).items() if old not in SITE_FILES}
    for folder in filter(lambda path: path.is_dir(), (workspace.site / each for each in SITE_FILES)):
        remove(folder)
    layout, laid_out = fingerprint(site.LAYOUT, workspace.settings.site), progress.done(database, LAYOUT)
    # They share the style and the script, so one that no run publishes must follow too.
    outdated = [each for each in names if laid_out.get(each) != layout]
    with _writing(workspace):
        for each in dict.fromkeys([name, *outdated] if name in names else outdated):
            redo: site.Redo = "all" if whole and each == name else "pages" if each in outdated else "nothing"
            stamped = [_stamped(workspace, each, *item, redo) for item in volumes(workspace, each).items()]
            aliases = [old for old, successor in former.items() if successor == each]
            calendar = workspace.settings.chronicle(each).calendar
            site.write_chronicle(workspace.site, stamped, own, aliases, calendar, redo=redo)
            with database.transaction() as connection:
                progress.record(connection, LAYOUT, {each: layout})
        site.write_front_page(workspace.site, [_shelf(workspace, each) for each in names], own, former)


def imprint(workspace: Workspace) -> Imprint:
    settings = workspace.settings.site
    days = progress.days_done(workspace.database, articles.STAGE)
    return Imprint(days, settings.address, settings.notice, settings.whole_editions)


def volumes(workspace: Workspace, name: str) -> dict[int, Volume]:
    """By year, in order."""
    return {year: _volume(workspace, name, year) for year in editions.current(workspace.database, name)}


def _volume(workspace: Workspace, name: str, year: int) -> Volume:
    database, printings = workspace.database, editions.printings(workspace.database, name, year)

    def read(number: int) -> Edition:
        version = printings[number].version
        return workspace.memo.get(
            "edition", version, lambda: read_edition(workspace.objects, version), EDITIONS_KEPT
        )

    @cache
    def withdrawn(number: int) -> set[str]:
        """The ranker drops no entry that an editor has worked on. A rollback may drop any."""
        if number in editions.originals(database, name, year):
            return {entry.id for entry in read(number - 1).entries}
        return set(subjects([e for e in edits.read(database, name) if e.made <= printings[number].published]))

    stamps = {number: Stamp(each.feed, each.published) for number, each in printings.items()}
    return Volume(stamps, read, lambda number, entry: entry in withdrawn(number))


def _stamped(workspace: Workspace, name: str, year: int, volume: Volume, redo: site.Redo) -> Volume:
    database, subject = workspace.database, f"{name} {year}"
    kept = progress.of(database, STAMPS, subject) if redo == "nothing" else None
    through, known = json.loads(kept) if kept else (0, {})
    stamps = volume.stamped({entry: Stamp(*each) for entry, each in known.items()}, through)
    if through != volume.latest:
        with database.transaction() as connection:
            progress.record(connection, STAMPS, {subject: json.dumps([volume.latest, stamps])})
    return replace(volume, entries=stamps)


def _shelf(workspace: Workspace, name: str) -> tuple[Edition, list[int]]:
    years = volumes(workspace, name)
    latest = [volume.issue(volume.latest) for volume in [*years.values()][-2:]]
    return on_show(latest).edition, list(years)


@contextmanager
def _writing(workspace: Workspace) -> Iterator[None]:
    """Leave a mark while writing, so that the site is searched for partial files only after a killed run."""
    database = workspace.database
    if progress.done(database, WRITING):
        site.remove_partial_files(workspace.site)
    with database.transaction() as connection:
        progress.record(connection, WRITING, {"site": "begun"})
    yield
    with database.transaction() as connection:
        progress.forget(connection, WRITING)
