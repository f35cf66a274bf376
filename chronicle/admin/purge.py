"""Remove all that was made from forgotten articles. It can be run again at any point."""

from collections.abc import Collection
from contextlib import ExitStack
from datetime import datetime

from chronicle.admin.backup import days_backup, own_backups, rotate
from chronicle.admin.verify import files_in_use
from chronicle.blocks import stretches
from chronicle.editing.removal import IsForgotten, from_edit, from_edition
from chronicle.errors import ChronicleError
from chronicle.plurals import counted
from chronicle.records import Period
from chronicle.runs import journal, run
from chronicle.stages import closed_years, encode, events, index, label, publish, rank, sample, train
from chronicle.stages.site import write_site
from chronicle.stages.stories import update_stories
from chronicle.store import (
    cache,
    checks,
    drafts,
    editions,
    edits,
    lines,
    progress,
    questions,
    runs,
    snapshots,
    takedowns,
)
from chronicle.store.contents import read_edition, write_edition
from chronicle.store.database import advance, drop_heads
from chronicle.store.leases import lease, wait_out
from chronicle.store.objects import DELETING
from chronicle.store.requests import requested
from chronicle.store.stories import Manifest
from chronicle.workspace import Workspace


def purge(workspace: Workspace) -> list[str]:
    """Finish the takedowns that are unfinished. Returns what was done."""
    database = workspace.database
    if not (numbers := takedowns.unfinished(database)):
        return []
    is_forgotten = takedowns.marks(database).covers
    # What readers see comes first: it must not wait for the model, or fail with it.
    rewritten = sum(_clean_chronicle(workspace, name, is_forgotten) for name in editions.names(database))
    questions.forget(database, is_forgotten)
    journal.wait_for_nights(workspace)
    notes = _remake_models(workspace)
    _delete_unused_files(workspace, datetime.now().astimezone())
    cache.clear_workspaces()
    lines.clear(database)
    database.compact()
    notes += _replace_backups(workspace)
    takedowns.finish(database, numbers)
    done = f"Removed the forgotten articles from {rewritten:,} editions, the search index and the models."
    return [done, *notes]


def _replace_backups(workspace: Workspace) -> list[str]:
    """The clean one is written first, so that a failure never leaves the workspace without any."""
    with lease(workspace.database, DELETING):  # A backup that is under way holds it.
        if not (backups := own_backups(workspace.root)):
            return []
    made = rotate(workspace)
    with lease(workspace.database, DELETING):
        for path in set(backups) - ({days_backup(workspace)} if made else set()):
            path.unlink(missing_ok=True)
    return [f"Deleted {counted(len(backups), 'backup')} that had them too.", *made]


def _clean_chronicle(workspace: Workspace, name: str, is_forgotten: IsForgotten) -> int:
    """Returns the number of editions that were rewritten."""
    database, objects, successors = workspace.database, workspace.objects, {}
    with lease(database, f"edits of {name}"):
        for edit in edits.read(database, name):
            if (cleaned := from_edit(edit, is_forgotten)) != edit:
                with database.transaction() as connection:
                    edits.write(connection, name, cleaned)
    with lease(database, publish.LEASE):
        gone: set[str] = set()
        for _, version in workspace.track(editions.history(database, name), f"Going through {name}"):
            edition = read_edition(objects, version)
            if (clean := from_edition(edition, is_forgotten)) != edition:
                successors[version] = write_edition(objects, clean)
                gone |= {each.text for each in edition.entries} - {each.text for each in clean.entries}
        _clean_journal(workspace, gone)
        editions.substitute(database, successors)
        write_site(workspace, name, whole=True)
    return len(successors)


def _clean_journal(workspace: Workspace, texts: Collection[str]) -> None:
    if texts:
        runs.redact(workspace.database, texts)
        checks.redact(workspace.database, texts)


def _remake_models(workspace: Workspace) -> list[str]:
    """Names the chronicles that could not be written again. They hold up no takedown."""
    database, names = workspace.database, workspace.chronicles()
    wait_out(database)  # A backfill's task may have read the articles before they were forgotten.
    # It may also have left days half loaded, which no other run would touch.
    workspace.loading = stretches(
        {day for stage in ("bursts", "sample") for day in progress.days_done(database, stage)}
    )
    _empty_index(workspace)
    events.drop_index(workspace)
    kept = {drafts.head(name, year) for name in names for year in closed_years.kept(workspace, name)}
    with database.transaction() as connection:  # Any later year's draft may cite one as a precedent.
        progress.forget(connection, rank.STAGE, progress.done(database, rank.STAGE).keys() - kept)
    failed, notes = [], []
    if asked := requested(database):
        run.update_model(workspace, Period(asked[-1].last, asked[-1].last))
        chronicles = run.try_chronicles(workspace)
        failed, notes = list(chronicles.failures), chronicles.excuse(ChronicleError)
        encode.drop_unless_current(workspace, workspace.objects.record(update_stories(workspace), Manifest))
    elif progress.done(database, sample.STAGE):
        sample.sample(workspace)
    with database.transaction() as connection:
        snapshots.end_round(connection)
    for name in {*editions.names(database), *names}:
        _clean_drafts(workspace, name)
        if name in failed or name not in names:
            with database.transaction() as connection:
                drop_heads(connection, [train.head(name)])
                progress.forget(connection, train.STAGE, [name])
    return notes


def _empty_index(workspace: Workspace) -> None:
    """An engine keeps deleted documents in its files until it chooses to merge them."""
    with ExitStack() as stack:
        for name in (*map(label.head, workspace.chronicles()), index.STAGE):  # Labelling searches it.
            stack.enter_context(lease(workspace.database, name))
        engine = stack.enter_context(workspace.search_engine())
        engine.drop()
        index.fill(workspace, engine)


def _clean_drafts(workspace: Workspace, name: str) -> None:
    """For those that no run renews: of a closed year, or of a chronicle that fails or is gone."""
    database = workspace.database
    with lease(database, rank.lease_name(name)):
        for head in (drafts.head(name, year) for year in drafts.years(database, name)):
            if parent := database.head(head):
                version = workspace.objects.put_record("drafts", publish.read_draft(workspace, parent))
                with database.transaction() as connection:
                    advance(connection, head, parent, version)


def _delete_unused_files(workspace: Workspace, before: datetime) -> None:
    """Another run may still be reading a file that is no longer in use, or be about to commit a new one."""

    def unused() -> set[str]:
        in_use = files_in_use(workspace)
        return {name for name, _ in workspace.objects.written_before(before) if name not in in_use}

    with lease(workspace.database, DELETING):
        doomed = unused()
    wait_out(workspace.database)
    with lease(workspace.database, DELETING):
        for name in doomed & unused():
            workspace.objects.delete(name)
