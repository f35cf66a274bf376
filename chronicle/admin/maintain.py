"""The weekly upkeep, and the refit that redoes everything."""

from contextlib import suppress
from datetime import timedelta

from chronicle.admin.backup import rotate
from chronicle.admin.prune import prune
from chronicle.admin.purge import purge
from chronicle.admin.verify import verify
from chronicle.errors import DamagedError, InputError, WorkspaceError
from chronicle.records import Period
from chronicle.runs import journal, run
from chronicle.stages import analyse, sample, site
from chronicle.stages.readings import require_reader
from chronicle.store import articles, corrections, progress, registry, snapshots
from chronicle.store.database import advance
from chronicle.store.leases import lease
from chronicle.store.requests import requested
from chronicle.store.snapshots import Snapshot
from chronicle.workspace import Workspace


def maintain(workspace: Workspace) -> list[str]:
    """Returns what was done."""
    with journal.command(workspace, "maintenance") as run_id:
        notes = [
            *purge(workspace),
            *verify(workspace),
            *rotate(workspace),
            *prune(workspace),
            *refresh_topics(workspace),
        ]
        journal.note(workspace, run_id, notes)
        if requested(workspace.database):
            chronicles = run.try_chronicles(workspace)
            notes += chronicles.excuse(InputError)
            journal.note(workspace, run_id, notes)
            chronicles.raise_failures()
    return list(dict.fromkeys(notes))


def refresh_topics(workspace: Workspace) -> list[str]:
    """A night sees a few days at a time. Sampling the last weeks together lets their topics settle."""
    days, periods = workspace.settings.maintenance.refresh_days, requested(workspace.database)
    if not days or not periods:
        return []
    recent = Period(periods[-1].last - timedelta(days - 1), periods[-1].last)
    with lease(workspace.database, sample.STAGE), workspace.database.transaction() as connection:
        progress.forget(connection, sample.STAGE, recent)
    run.update_model(workspace, recent)
    return [f"Refreshed the topics of {recent}."]


def refit(workspace: Workspace) -> None:
    """Redo every stage from the stored articles. Event ids pass on through the articles, as ever."""
    if not (periods := requested(workspace.database)):
        raise WorkspaceError("There is nothing to refit yet. Run `chronicle update` or `chronicle backfill`.")
    with journal.command(workspace, "refit"):
        require_reader(workspace)
        _start_over(workspace)
        last = periods[-1].last
        run.update_model(workspace, Period(last, last).widened(30, 0))
        run.write_chronicles(workspace)


def _start_over(workspace: Workspace) -> None:
    """One commit makes everything pending, so that any later run finishes an interrupted refit."""
    database = workspace.database
    with lease(database, sample.STAGE):
        parent, generation = database.head(snapshots.HEAD), registry.last_generation(database)
        with suppress(DamagedError):  # A refit is the cure for that, but not for a newer format.
            generation = max(generation, workspace.objects.record(str(parent), Snapshot).generation)
        empty = workspace.objects.put_record(
            "snapshots", Snapshot("", workspace.settings.model.topics, generation)
        )
        with database.transaction() as connection:
            advance(connection, snapshots.HEAD, parent, empty)
            snapshots.end_round(connection)
            for stage in progress.stages(connection) - {
                articles.STAGE,
                analyse.STAGE,
                corrections.UNFOLLOWED,
                site.LAYOUT,
                site.STAMPS,
            }:
                progress.forget(connection, stage)
