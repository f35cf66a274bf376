"""The weekly upkeep, which also deletes what is past its retention, and the refit that redoes everything."""

from contextlib import suppress
from datetime import UTC, timedelta

from chronicle.core.errors import DamagedError, InputError, WorkspaceError
from chronicle.core.records import Period
from chronicle.pipeline import journal, run
from chronicle.pipeline.readings import require_reader
from chronicle.pipeline.stages import analyse, sample, site, snapshots
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace
from chronicle.service.backup import files_in_use, rotate, verify
from chronicle.service.forget import purge
from chronicle.store import articles, corrections, progress, registry, runs
from chronicle.store.database import advance
from chronicle.store.objects import DELETING
from chronicle.store.opening import ways_back
from chronicle.store.progress import lease, requested


def prune(workspace: Workspace, *, dry_run: bool = False) -> list[str]:
    """Returns what was deleted, and what never is."""
    days, database = workspace.settings.maintenance.retention_days, workspace.database
    limit = workspace.clock().astimezone(UTC) - timedelta(days)
    with lease(database, DELETING):
        in_use = files_in_use(workspace)
        files = {name: size for name, size in workspace.objects.written_before(limit) if name not in in_use}
        reports = runs.started_before(database, limit.isoformat(timespec="seconds"))
        backups = [path for path in ways_back(workspace.root) if path.stat().st_mtime < limit.timestamp()]
        logs = [
            path
            for path in (workspace.state / "airflow" / "logs").glob("*/**/*.log")
            if path.stat().st_mtime < limit.timestamp()
        ]
        if not dry_run:
            for name in files:
                workspace.objects.delete(name)
            for each in reports:
                runs.forget(database, each)
            for path in (*logs, *backups):
                path.unlink(missing_ok=True)
    verb = "Would delete" if dry_run else "Deleted"
    return [
        f"{verb}, as older than {days} days: {len(files):,} superseded "
        f"model files and drafts ({sum(files.values()) / 1e6:.1f} MB), {len(reports):,} run reports and "
        f"{len(logs):,} task logs.",
        *(f"{verb} the backup from before an upgrade, {path.name}." for path in backups),
        "Articles, editions, edits, event ids and accepted checks are never deleted.",
    ]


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
