"""The commands that keep a workspace running, and in good order."""

import getpass
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import chronicle
from chronicle.cli.options import HERE, Name, Who, WorkspaceFolder, Year, open_workspace
from chronicle.cli.terminal import heading, interruptible, progress, say, say_rows, summarise, tell
from chronicle.core.errors import InputError
from chronicle.core.locations import locate
from chronicle.core.text import counted

if TYPE_CHECKING:
    from chronicle.service.forget import Request


def forget(
    articles: Annotated[
        list[str] | None, typer.Argument(metavar="[ARTICLE]...", help="The id or URL of an article.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Everything from this source.")] = None,
    edit: Annotated[
        tuple[str, int] | None,
        typer.Option(
            metavar="NAME NUMBER", help="The words that an editor typed in this edit of a chronicle."
        ),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", show_default=False, help="For the record.")] = "",
    who: Who = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be forgotten.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show what has been forgotten.")] = False,
) -> None:
    """Remove articles from the store and every edition, for good.

    The articles, with their copies and AMP pages, or the words of an edit, leave the store, the search
    index, every edition, your cache folder and the backups that Chronicle made. The current editions are
    ranked again without them. --source spares the stories that the source took from others.

    Fingerprints are kept, so that the same text, page or source is not taken in again. The request is kept
    too, for --list, so name an article by its id if its URL says too much.

    It cannot be undone, so it asks first, and without a terminal it needs --yes. If it is interrupted,
    `status` says so, and running it again or `maintain` finishes it.
    """
    from chronicle.service import forget

    if sum((bool(articles), source is not None, bool(edit), listing)) != 1:
        raise InputError("Name some articles, a --source or an --edit: one of the three. Or ask for --list.")
    with open_workspace(workspace) as opened:
        if listing:
            say_rows(
                (t.made, t.who, f"{t.what}: {counted(t.articles, 'article')}. {t.reason}{_state(t.finished)}")
                for t in forget.forgotten(opened)
            )
            return
        if edit:
            request = forget.of_edit(opened, *edit)
        else:
            request = (
                forget.of_articles(opened, articles) if articles else forget.of_source(opened, str(source))
            )
        _announce(request, dry_run)
        if dry_run:
            return
        if not yes and not sys.stdin.isatty():
            raise InputError(
                "Nothing was forgotten: it cannot be undone, and there is no terminal to ask in. Add --yes."
            )
        if not yes:
            typer.confirm("This cannot be undone. Go on?", abort=True)
        forget.delete(opened, request, who or getpass.getuser(), reason)
    with progress() as track, open_workspace(workspace, track) as opened:
        for line in forget.purge(opened):
            say(line)
    say("They will not be taken in again. Your own files, backups and copies of the site are unchanged.")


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
    from chronicle.service.maintain import maintain, prune

    with progress() as track, open_workspace(workspace, track) as opened:
        notes = prune(opened, dry_run=True) if dry_run else maintain(opened)
    say("\n".join(notes))


def refit(workspace: WorkspaceFolder = HERE) -> None:
    """Redo every stage from the stored articles, keeping the ids.

    The editions stay up meanwhile.
    """
    from chronicle.service.maintain import refit

    with progress() as track, open_workspace(workspace, track) as opened:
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
    from chronicle.service import published

    with progress() as track, open_workspace(workspace, track) as opened:
        editions = (published.release if release else published.rollback)(opened, name, year)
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
    from chronicle.service.backup import backup

    with open_workspace(workspace) as opened:
        backup(opened, file)
    say(f"Saved {opened.root} in {file} ({file.stat().st_size / 1e6:,.1f} MB).")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `chronicle backup` made.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Make a workspace from a backup."""
    from chronicle.service.backup import restore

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


def up(
    workspace: WorkspaceFolder = HERE,
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port of the UI.")] = 8080,
) -> None:
    """Run Airflow with its UI, on this machine only.

    It prints the address and the password of `admin`, and listens on 127.0.0.1 alone. Ctrl-C or SIGTERM
    stops it.
    """
    from chronicle.orchestration.home import USER, AirflowHome, Server

    home = AirflowHome(workspace)
    with suppress(KeyboardInterrupt), interruptible(), Server(home, port) as server:
        tell("Starting Airflow. This takes about half a minute.")
        server.start()
        say(f"Airflow is at {server.url}")
        say(f"Log in as {USER} with the password {home.password()}")
        say(f"Its logs are in {home.logs}. Press Ctrl-C to stop.")
        server.watch()


def _announce(request: "Request", dry_run: bool) -> None:
    what = ", ".join(f"“{each}”" for each in request.words) or counted(len(request.keys), "article")
    say(f"{'Would forget' if dry_run else 'Forgetting'} {what}.", "bold")
    say_rows((str(each.date), each.source, each.title or each.id) for each in request.shown)


def _state(is_finished: bool) -> str:
    return "" if is_finished else " (unfinished: run the command again)"


COMMANDS = (forget, maintain, refit, rollback, backup, restore, upgrade, rename, retire, up)
