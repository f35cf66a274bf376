"""The commands that keep a workspace in good order."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import chronicle
from chronicle.cli.options import HERE, Name, WorkspaceFolder, Year
from chronicle.cli.reports import heading, summarise
from chronicle.cli.terminal import progress, say


def maintain(
    workspace: WorkspaceFolder = HERE,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be deleted.")] = False,
) -> None:
    """Verify, back up, prune and refresh the topics.

    First it verifies the store, its files, the model and the search index. It repairs the index and
    finishes any interrupted takedown, but stops at other damage. Then it makes a backup and deletes
    superseded models and drafts, old run reports and old task logs. Last, it samples the latest weeks again
    together, so that topics follow the news, and publishes. It never deletes articles, editions, edits or
    your files.
    """
    from chronicle.admin.maintain import maintain, prune
    from chronicle.workspace import Workspace

    with progress() as track, Workspace(workspace, track=track) as opened:
        notes = prune(opened, dry_run=True) if dry_run else maintain(opened)
    say("\n".join(notes))


def refit(workspace: WorkspaceFolder = HERE) -> None:
    """Redo every stage from the stored articles, keeping the ids.

    The editions stay up meanwhile.
    """
    from chronicle.admin.maintain import refit
    from chronicle.workspace import Workspace

    with progress() as track, Workspace(workspace, track=track) as opened:
        refit(opened)
    summarise(workspace, None)


def rollback(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", show_default="all", help="The chronicle.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    year: Year = None,
    release: Annotated[
        bool, typer.Option("--release", help="End the hold, and publish the latest edition.")
    ] = False,
) -> None:
    """Put the previous edition back, and hold it.

    Lines that only the bad edition had leave the site. Run it again to go further back. While a year is
    held, no run replaces its edition, and its edits wait for the release, except that they withdraw text at
    once.
    """
    from chronicle.admin import rollback
    from chronicle.locations import locate
    from chronicle.workspace import Workspace

    with progress() as track, Workspace(workspace, track=track) as opened:
        editions = (rollback.release if release else rollback.rollback)(opened, name, year)
    for edition in editions:
        say(f"{'Released' if release else 'Rolled back to'} {heading(edition)}")
    if not release:
        where = shlex.quote(str(locate(workspace)))
        say(f"No run replaces it until: chronicle rollback --release -w {where}")


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The zip file to make.")],
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Save a workspace in one file.

    The file has the settings, references, articles, models, edits and editions as of one moment, but not
    inbox/. Runs may go on meanwhile. It may hold passwords, so only its owner can read it.
    """
    from chronicle.admin.backup import backup
    from chronicle.workspace import Workspace

    with Workspace(workspace) as opened:
        backup(opened, file)
    say(f"Saved {opened.root} in {file} ({file.stat().st_size / 1e6:,.1f} MB).")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `chronicle backup` made.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Make a workspace from a backup."""
    from chronicle.admin.backup import restore
    from chronicle.locations import locate

    restore(file, locate(folder))
    summarise(folder, None)


def upgrade(
    workspace: WorkspaceFolder = HERE,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be done.")] = False,
) -> None:
    """Migrate a workspace of an earlier release.

    This is optional, since any command migrates when it must. A migration that is killed, or begun by two
    workers at once, leaves the store whole.
    """
    done = chronicle.upgrade(workspace, dry_run=dry_run)
    if done.migrations:
        say(f"{'Would save' if dry_run else 'Saved'} the way back in {done.way_back}.")
        say("\n  ".join(["Would migrate:" if dry_run else "Migrated:", *done.migrations]))
    else:
        say("The store needs no migration.")
    if done.redone:
        say(f"The next run will redo: {', '.join(done.redone)}.")
    if done.kept:
        say(f"These closed years stay as they are until you backfill them: {', '.join(done.kept)}.")


def rename(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The chronicle.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new name.")],
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Rename a chronicle, with its editions and edits.

    It also renames the reference and its settings, unless you have done so already. The old addresses
    redirect. Feed readers see the entries as new, once.
    """
    chronicle.rename(workspace, old, new)
    say(f"{old} is now {new}. Its old addresses lead there.")


def retire(name: Name, workspace: WorkspaceFolder = HERE) -> None:
    """Stop writing a chronicle, and keep its pages as an archive.

    The reference moves to references/.retired/. Move it back to go on.
    """
    chronicle.retire(workspace, name)
    say(f"{name} is retired. To bring it back, move its reference out of references/.retired/.")


COMMANDS = (maintain, refit, rollback, backup, restore, upgrade, rename, retire)
