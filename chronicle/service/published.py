"""The editions that a chronicle has published, and putting an earlier one back."""

import json
import re
from collections.abc import Collection, Container, Sequence
from dataclasses import replace

from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Edition, Period
from chronicle.method.editing.drafts import excerpt
from chronicle.pipeline import run, site
from chronicle.pipeline.site import exports
from chronicle.pipeline.site.volumes import Change
from chronicle.pipeline.stages import publish
from chronicle.pipeline.stages.site import volumes, write_site
from chronicle.pipeline.workspace import Workspace
from chronicle.store import chronicles, editions
from chronicle.store.editions import Published, read_edition
from chronicle.store.progress import lease


def edition(workspace: Workspace, name: str, year: int | None = None, days: Period | None = None) -> Edition:
    """The current one of a year, by default the latest. Or the entries of some days, across its years."""
    if year and days:
        raise WorkspaceError("Ask for a year or for some days, not both.")
    if not (known := years(workspace, name)):
        workspace.reference(name)  # Raises, if there is no such chronicle.
        raise WorkspaceError(f"{name} has no edition yet. Run `chronicle update` or `chronicle backfill`.")
    if days:
        return _between([_current(workspace, name, each) for each in known], days)
    return _current(workspace, name, chosen_year(name, known, year))


def in_countries(whole: Edition, codes: Container[str]) -> Edition:
    """By each entry's main place."""
    there = (each for each in whole.entries if each.facts.places and each.facts.places[0].country in codes)
    return replace(whole, entries=tuple(there))


def as_document(edition: Edition) -> object:
    """As chronicle.json has it."""
    return json.loads(exports.as_json(edition))


def years(workspace: Workspace, name: str) -> list[int]:
    return sorted(editions.current(workspace.database, name))


def held_years(workspace: Workspace, name: str) -> list[int]:
    """Those that a rollback holds as they are."""
    return sorted(editions.held(workspace.database, name))


def chosen_year(name: str, known: Collection[int], year: int | None) -> int:
    """By default the latest."""
    if (chosen := year or max(known, default=0)) not in known:
        raise WorkspaceError(f"{name} has no edition for {year}. It has: {', '.join(map(str, known))}.")
    return chosen


def latest_changes(workspace: Workspace, name: str, year: int) -> list[Change]:
    """Those that the site marks."""
    volume = volumes(workspace, name).get(year)
    return list(volume.issue(volume.latest).marks.values()) if volume else []


def site_file(workspace: Workspace, path: str) -> bytes | None:
    """The JSON of an edition that the site has only in brief comes from the store."""
    if (content := site.read(workspace.site, path)) is not None:
        return content
    if not (found := re.fullmatch(r"([^/]+)/([0-9]{4})/editions/([0-9]{1,9})\.json", path)):
        return None
    name = chronicles.read_former_names(workspace.database).get(found[1]) or found[1]
    volume, number = volumes(workspace, name).get(int(found[2])), int(found[3])
    return exports.as_json(volume.read(number)).encode() if volume and number in volume.editions else None


def rollback(workspace: Workspace, name: str | None, year: int | None) -> list[Edition]:
    """Step one edition back: by default each chronicle's latest year. Returns what is up now."""
    database, restored = workspace.database, {}
    with lease(database, publish.LEASE):
        for each in _names(workspace, name):
            current = editions.current(database, each)
            command = f"rollback {(chosen := year or max(current, default=0))}"
            if editions.unfinished_command(database, each) == command:
                restored[each] = current[chosen]
            elif chosen in current and (earlier := _before(workspace, each, chosen, current[chosen])):
                workspace.objects.read(earlier.version)  # A damaged one must not become current.
                with database.transaction() as connection:
                    editions.restore(
                        connection, each, chosen, current[chosen], earlier, workspace.timestamp()
                    )
                    editions.begin_command(connection, each, command)
                restored[each] = earlier
        for each in restored:
            write_site(workspace, each)
        for each in restored:
            editions.end_command(database, each)
    if not restored:
        which = f" of {' '.join(str(part) for part in (name, year) if part)}" if name or year else ""
        raise WorkspaceError(f"There is no earlier edition{which} to go back to. Nothing has changed.")
    return [read_edition(workspace.objects, each.version) for each in restored.values()]


def release(workspace: Workspace, name: str | None, year: int | None) -> list[Edition]:
    """End the holds, and publish what the runs have drafted since. Returns what is up now."""
    database = workspace.database
    held = [
        (each, number)
        for each in _names(workspace, name)
        for number in editions.current(database, each)
        if year in (None, number)
        and (
            number in editions.held(database, each)
            or editions.unfinished_command(database, each) == f"release {number}"
        )
    ]
    if not held:
        raise WorkspaceError("No such edition is held. `chronicle status` shows those that are.")
    with database.transaction() as connection:
        for each, number in held:
            editions.release(connection, each, number)
            editions.begin_command(connection, each, f"release {number}")
    run.write_chronicles(workspace, [*dict.fromkeys(each for each, _ in held)])
    return [read_edition(workspace.objects, editions.current(database, n)[y].version) for n, y in held]


def _current(workspace: Workspace, name: str, year: int) -> Edition:
    """As the site has it."""
    volume = volumes(workspace, name)[year]
    return next(edition for _, edition in volume.backwards(volume.latest))


def _between(every: Sequence[Edition], days: Period) -> Edition:
    whole = Period(every[0].period.first, every[-1].period.last)
    if days.first > days.last:
        raise WorkspaceError(
            f"The period starts on {days.first}, after its end on {days.last}. Swap the two dates."
        )
    if not (found := [each for each in every if each.period.overlaps(days)]):
        known = ", ".join(str(each.period) for each in every)
        raise WorkspaceError(f"{every[0].name} has none of those days. It has: {known}.")
    return excerpt(found, days.within(whole))


def _names(workspace: Workspace, name: str | None) -> list[str]:
    if name and name not in workspace.chronicles():
        workspace.reference(name)  # Raises, with the names that there are.
    return [name] if name else workspace.chronicles()


def _before(workspace: Workspace, name: str, year: int, current: Published) -> Published | None:
    """A second rollback goes further back, and never to an edition that was itself rolled back."""
    originals = editions.originals(workspace.database, name, year)
    number = originals.get(current.number, current.number) - 1
    number = originals.get(number, number)
    return Published(number, editions.numbered(workspace.database, name, year)[number]) if number else None
