"""Keep the stories in step with the checked event model. A night renews only the last days'."""

from collections.abc import Iterable
from datetime import date

from chronicle.blocks import block_name, block_named, blocks_in, stretches
from chronicle.errors import WorkspaceError
from chronicle.fingerprints import fingerprint
from chronicle.records import Period
from chronicle.stages.parts import parts
from chronicle.stages.scope import scope
from chronicle.stages.singles import Singles
from chronicle.stages.tallies import tally
from chronicle.stages.versions import stage_settings
from chronicle.store import progress, snapshots, stories
from chronicle.store.database import advance
from chronicle.store.leases import lease
from chronicle.store.snapshots import Snapshot
from chronicle.store.stories import Manifest
from chronicle.stories import renewal
from chronicle.stories.attention import DAYS_AHEAD
from chronicle.stories.records import AFTERMATH_DAYS, RUN_UP_DAYS, Stories, within
from chronicle.tahbm import Assignments
from chronicle.workspace import Workspace

STAGE = "stories"
"""Its progress is by month."""
DAYS = "story days"


def update_stories(workspace: Workspace) -> str:
    """Returns the version of the stories."""
    database = workspace.database
    if _pending_months(workspace, _checked(workspace)) or not database.head(stories.HEAD):
        with lease(database, STAGE):
            snapshot = _checked(workspace)
            _update(workspace, snapshot, _pending_months(workspace, snapshot))
    return str(database.head(stories.HEAD))


def pending_parts(workspace: Workspace) -> list[Period]:
    snapshot = _checked(workspace)
    months = (block_named(month) for month in _pending_months(workspace, snapshot))
    models = ((snapshots.read_period(workspace.objects, snapshot, month), month) for month in months)
    return _parts(workspace, [day for model, month in models for day in _changed(workspace, model, month)])


def prepare(workspace: Workspace, part: Period) -> None:
    """Do ahead what `update_stories` can do for one of the pending parts without the others."""
    snapshot = _checked(workspace)
    manifest = _manifest(workspace, _pending_months(workspace, snapshot))
    Singles(workspace, snapshot, manifest, renewal.reopened(part)).prepare()


def _checked(workspace: Workspace) -> Snapshot:
    if (version := workspace.database.head(snapshots.CHECKED)) is None:
        raise WorkspaceError("No event model has passed its checks yet. Run the earlier stages first.")
    return workspace.objects.record(version, Snapshot)


def _pending_months(workspace: Workspace, snapshot: Snapshot) -> dict[str, str]:
    """The fingerprint of each month that may have changed. Only these months' events are read."""
    database, settings = workspace.database, stage_settings(workspace.settings)[STAGE]
    done, contents = progress.done(database, STAGE), progress.days_done(database, "analyse")
    days = scope(workspace)  # Another run may be loading more.
    months = (month for month in snapshot.blocks if any(day in days for day in block_named(month)))
    wanted = {
        month: fingerprint(
            settings, snapshot.blocks.get(month), [contents.get(day) for day in block_named(month)]
        )
        for month in sorted({*months, *done})
    }
    return {month: inputs for month, inputs in wanted.items() if done.get(month) != inputs}


def _goes_on(workspace: Workspace) -> bool:
    """Whether the stored stories were made under the present settings."""
    settings = stage_settings(workspace.settings)[STAGE]
    return progress.settings_used(workspace.database, STAGE) == {settings}


def _manifest(workspace: Workspace, months: Iterable[str]) -> Manifest:
    """The stories to go on from, with the pending months' words counted."""
    version = workspace.database.head(stories.HEAD)
    manifest = workspace.objects.record(version, Manifest) if version and _goes_on(workspace) else Manifest()
    manifest.tallies.update({month: tally(workspace, block_named(month)) for month in months})
    return manifest


def _changed(workspace: Workspace, model: Assignments, month: Period) -> dict[date, str]:
    done = progress.days_done(workspace.database, DAYS) if _goes_on(workspace) else {}
    contents = progress.days_done(workspace.database, "analyse")
    wanted = {
        day: fingerprint(contents.get(day), model.keys[model.days == day.toordinal()].tolist())
        for day in month
        if day in contents or day in done
    }
    return {day: now for day, now in wanted.items() if done.get(day) != now}


def _parts(workspace: Workspace, changed: Iterable[date]) -> list[Period]:
    """Days that lie close to each other are renewed together."""
    close = stretches(changed, RUN_UP_DAYS + 2 * DAYS_AHEAD)
    return [part for days in close for part in parts(workspace, list(days))]


def _update(workspace: Workspace, snapshot: Snapshot, months: dict[str, str]) -> None:
    database, objects, goes_on = workspace.database, workspace.objects, _goes_on(workspace)
    parent, settings = database.head(stories.HEAD), stage_settings(workspace.settings)[STAGE]
    manifest, changed = _manifest(workspace, months), dict[date, str]()
    for month in map(block_named, months):
        model = snapshots.read_period(objects, snapshot, month)
        _relabel(workspace, manifest, model, month)
        changed |= _changed(workspace, model, month)
    for days in workspace.track(_parts(workspace, changed), "Joining events into stories"):
        _renew(workspace, snapshot, manifest, renewal.reopened(days))
    version = objects.put_record("stories", manifest)
    with database.transaction() as connection:
        advance(connection, stories.HEAD, parent, version)
        if not goes_on:
            progress.forget(connection, DAYS)
        progress.record(connection, DAYS, changed)
        progress.record(connection, STAGE, months, settings)


def _relabel(workspace: Workspace, manifest: Manifest, model: Assignments, month: Period) -> None:
    """A night merges some older events, and changes the topics of many. That reopens no story."""
    for name in (block_name(each.first) for each in blocks_in(month.widened(AFTERMATH_DAYS, RUN_UP_DAYS))):
        if block := manifest.blocks.get(name):
            stored = stories.read(workspace.objects, [block.stories])
            if renewed := renewal.relabelled(stored, model):
                manifest.blocks[name] = stories.write(workspace.objects, renewed)


def _renew(workspace: Workspace, snapshot: Snapshot, manifest: Manifest, days: Period) -> None:
    singles = Singles(workspace, snapshot, manifest, days)
    arrays = singles.take()
    after = renewal.renew(
        singles.before, Stories.from_arrays(arrays), arrays["copies"], singles.vocabulary, days
    )
    for month in blocks_in(renewal.reached(days)):
        manifest.blocks.pop(block_name(month.first), None)
        if (is_its := within(after.table, month)).any():
            manifest.blocks[block_name(month.first)] = stories.write(workspace.objects, after.take(is_its))
