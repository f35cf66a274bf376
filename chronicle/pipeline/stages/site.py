"""Bring the site up to date with the store."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from typing import NamedTuple

from chronicle.core.fingerprints import fingerprint
from chronicle.core.method_settings import ChronicleSettings
from chronicle.core.records import Edition
from chronicle.inputs.references import SITE_FILES
from chronicle.method.editing import subjects
from chronicle.method.editing.removal import barred_by, from_edition
from chronicle.method.editing.revision import Withdrawn, first_day, rolled_back
from chronicle.pipeline import edits, site
from chronicle.pipeline.site.volumes import SiteInfo, Stamp, Volume, on_show
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, chronicles, corrections, editions, progress
from chronicle.store.editions import read_edition

WRITING, LAYOUT, STAMPS = "writing", "layout", "stamps"
EDITIONS_KEPT = 40
DRIFT = timedelta(days=90)
"""How much older the articles of an entry may once have been, before its story was regrouped."""


class _Withheld(NamedTuple):
    """What the store has of a chronicle, and the public may not see."""

    withdrawn: Withdrawn
    rollbacks: dict[int, dict[int, int]]
    """By year, as `editions.rolled_back` gives them."""
    excluded: tuple[str, ...]
    """Sources. Not those that `sources` leaves out, since a slip in that would blank every edition."""

    def __str__(self) -> str:
        steps = [(year, *each) for year, own in self.rollbacks.items() for each in own.items()]
        return json.dumps([sorted(self.withdrawn), steps, *self.excluded])


def write_site(workspace: Workspace, name: str, *, whole: bool = False) -> None:
    """The site is derived from the store, so this also repairs it. The caller holds the lease to publish.

    With `whole`, past editions and their events are written again even though the site has them.
    """
    database, own = workspace.database, site_info(workspace)
    names = editions.names(database)
    # A reference with the name of one of the site's files is refused, and leaves no address when renamed.
    former = {
        old: new for old, new in chronicles.read_former_names(database).items() if old not in SITE_FILES
    }
    layout, laid_out = fingerprint(site.LAYOUT, workspace.settings.site), progress.done(database, LAYOUT)
    withheld = {each: _withheld(workspace, each) for each in names}
    heeded = progress.done(database, editions.ON_SITE)
    # They share the style, the script and the takedowns, so one that no run publishes must follow too.
    due = [e for e in names if e == name or laid_out.get(e) != layout or heeded.get(e) != str(withheld[e])]
    stale = editions.stale(database)
    with _writing(workspace):
        for each in (e for e in names if e in due or e in stale):
            redo: site.Redo = "nothing" if laid_out.get(each) == layout else "pages"
            redo = "all" if (whole and each == name) or each not in heeded else redo
            years = _volumes(workspace, each, withheld[each])
            if redo != "all" and heeded[each] != str(withheld[each]):
                years = _marked_stale(workspace, each, years, withheld[each], heeded[each])
                with database.transaction() as connection:  # If this run is killed, the next writes all.
                    progress.forget(connection, editions.ON_SITE, [each])
            for year in years.keys() & stale.get(each, {}):
                first = min(stale[each][year], years[year].stale_from or years[year].latest)
                years[year] = replace(years[year], stale_from=first)
            stamped = [_stamped(workspace, each, *item, redo) for item in years.items()]
            aliases = [old for old, successor in former.items() if successor == each]
            calendar = workspace.settings.chronicle(each).calendar
            site.write_chronicle(workspace.site, stamped, own, aliases, calendar, redo=redo)
            with database.transaction() as connection:
                progress.record(connection, LAYOUT, {each: layout})
                progress.record(connection, editions.ON_SITE, {each: str(withheld[each])})
                progress.forget(connection, editions.STALE, [each])
        shelves = [_shelf(_volumes(workspace, each, withheld[each])) for each in names]
        site.write_front_page(workspace.site, shelves, own, former)


def site_info(workspace: Workspace) -> SiteInfo:
    settings = workspace.settings.site
    days = progress.days_done(workspace.database, articles.STAGE)
    return SiteInfo(days, settings.address, settings.notice, settings.whole_editions)


def volumes(workspace: Workspace, name: str) -> dict[int, Volume]:
    """As the public may see them. By year, in order."""
    return _volumes(workspace, name, _withheld(workspace, name))


def withdrawn(workspace: Workspace, name: str) -> Withdrawn:
    """Past editions know an article by the key that it had before a correction."""
    database = workspace.database
    marks = Withdrawn.of(edits.read(database, name), edits.takedowns(database, but=name))
    return Withdrawn(marks | corrections.former_keys(database, marks))


def _withheld(workspace: Workspace, name: str) -> _Withheld:
    database = workspace.database
    rollbacks = {
        year: editions.rolled_back(database, name, year) for year in editions.current(database, name)
    }
    return _Withheld(
        withdrawn(workspace, name), rollbacks, workspace.settings.chronicle(name).exclude_sources
    )


def _volumes(workspace: Workspace, name: str, withheld: _Withheld) -> dict[int, Volume]:
    def shown(stored: Volume, year: int, versions: dict[int, str], number: int) -> Edition:
        restored = withheld.rollbacks[year].get(number, number)

        def make() -> Edition:
            edition = stored.read(number)
            if versions[restored] != versions[number]:
                edition = rolled_back(edition, stored.read(restored))
            if withheld.excluded:
                rules = ChronicleSettings(exclude_sources=withheld.excluded)
                edition = from_edition(edition, barred_by(rules, edition.entries))
            return withheld.withdrawn.applied(edition)

        key = versions[number], versions[restored], withheld.withdrawn, withheld.excluded
        return workspace.memo.get("shown", key, make, EDITIONS_KEPT)

    found = {}
    for year in withheld.rollbacks:
        stored, versions = _stored(workspace, name, year), editions.numbered(workspace.database, name, year)
        found[year] = replace(stored, read=partial(shown, stored, year, versions))
    return found


def _marked_stale(
    workspace: Workspace, name: str, years: dict[int, Volume], withheld: _Withheld, heeded: str
) -> dict[int, Volume]:
    """An edit is published at once, so it rewrites a year only from the first edition that it changes."""
    marks, steps, *excluded = json.loads(heeded)
    rollbacks = {year: {number: back for own, number, back in steps if own == year} for year in years}
    then = _Withheld(Withdrawn(marks), rollbacks, tuple(excluded))
    before, since = _volumes(workspace, name, then), date.min
    if (then.rollbacks, then.excluded) == (withheld.rollbacks, withheld.excluded):
        since = first_day(then.withdrawn ^ withheld.withdrawn, edits.read(workspace.database, name))

    def first_changed(year: int, now: Volume) -> int | None:
        """An edition that was published long before some news cannot have it, and is not read."""
        days = {number: date.fromisoformat(each.updated[:10]) for number, each in now.editions.items()}
        numbers = (number for number in sorted(days) if since - days[number] <= DRIFT)
        return next((number for number in numbers if now.read(number) != before[year].read(number)), None)

    return {year: replace(now, stale_from=first_changed(year, now)) for year, now in years.items()}


def _stored(workspace: Workspace, name: str, year: int) -> Volume:
    database, printings = workspace.database, editions.printings(workspace.database, name, year)

    def read(number: int) -> Edition:
        version = printings[number].version
        return workspace.memo.get(
            "edition", version, lambda: read_edition(workspace.objects, version), EDITIONS_KEPT
        )

    @cache
    def dropped(number: int) -> set[str]:
        """The ranker drops no entry that an editor has worked on. A rollback may drop any."""
        if number in editions.originals(database, name, year):
            return {entry.id for entry in read(number - 1).entries}
        return set(subjects([e for e in edits.read(database, name) if e.made <= printings[number].published]))

    stamps = {number: Stamp(each.feed, each.published) for number, each in printings.items()}
    return Volume(stamps, read, lambda number, entry: entry in dropped(number))


def _stamped(workspace: Workspace, name: str, year: int, volume: Volume, redo: site.Redo) -> Volume:
    database, subject = workspace.database, f"{name} {year}"
    kept = progress.of(database, STAMPS, subject) if redo == "nothing" else None
    through, known = json.loads(kept) if kept else (0, {})
    # By the stored editions, so that withdrawing an old line moves nothing in a feed.
    stamps = _stored(workspace, name, year).stamped({e: Stamp(*each) for e, each in known.items()}, through)
    if through != volume.latest:
        with database.transaction() as connection:
            progress.record(connection, STAMPS, {subject: json.dumps([volume.latest, stamps])})
    return replace(volume, entries=stamps)


def _shelf(years: dict[int, Volume]) -> tuple[Edition, list[int]]:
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
