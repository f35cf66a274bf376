"""The editions that a chronicle has published."""

import re
from collections.abc import Iterator

from chronicle.editing.drafts import excerpt
from chronicle.errors import WorkspaceError
from chronicle.publish import render, site
from chronicle.publish.changes import Change
from chronicle.records import Edition, Period
from chronicle.stages.site import volumes
from chronicle.store import editions, former_names
from chronicle.workspace import Workspace


def years(workspace: Workspace, name: str) -> list[int]:
    return sorted(editions.current(workspace.database, name))


def held_years(workspace: Workspace, name: str) -> list[int]:
    """Those that a rollback holds as they are."""
    return sorted(editions.held(workspace.database, name))


def history(workspace: Workspace, name: str, year: int) -> Iterator[Edition]:
    """The current edition, then each earlier one, as the site has them."""
    volume = volumes(workspace, name)[year]
    return (edition for _, edition in volume.backwards(volume.latest))


def site_file(workspace: Workspace, path: str) -> bytes | None:
    """The JSON of an edition that the site has only in brief comes from the store."""
    if (content := site.read(workspace.site, path)) is not None:
        return content
    if not (found := re.fullmatch(r"([^/]+)/([0-9]{4})/editions/([0-9]{1,9})\.json", path)):
        return None
    name = former_names.read(workspace.database).get(found[1]) or found[1]
    volume, number = volumes(workspace, name).get(int(found[2])), int(found[3])
    return render.as_json(volume.read(number)).encode() if volume and number in volume.editions else None


def latest_changes(workspace: Workspace, name: str, year: int) -> list[Change]:
    """Those that the site marks."""
    volume = volumes(workspace, name).get(year)
    return list(volume.issue(volume.latest).marks.values()) if volume else []


def between(workspace: Workspace, name: str, days: Period) -> Edition:
    """Across its current editions. There is at least one."""
    every = [next(history(workspace, name, year)) for year in years(workspace, name)]
    whole = Period(every[0].period.first, every[-1].period.last)
    if days.first > days.last:
        raise WorkspaceError(
            f"The period starts on {days.first}, after its end on {days.last}. Swap the two dates."
        )
    if not (found := [each for each in every if each.period.overlaps(days)]):
        known = ", ".join(str(each.period) for each in every)
        raise WorkspaceError(f"{name} has none of those days. It has: {known}.")
    return excerpt(found, days.within(whole))
