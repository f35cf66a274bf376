"""`chronicle forget`: for a retraction or a takedown."""

import getpass
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from chronicle.cli.options import HERE, Who, WorkspaceFolder
from chronicle.cli.terminal import progress, say, say_rows
from chronicle.errors import InputError
from chronicle.plurals import counted

if TYPE_CHECKING:
    from chronicle.admin.forget import Request


def forget(
    articles: Annotated[
        list[str] | None, typer.Argument(metavar="[ARTICLE]...", help="The id or URL of an article.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Everything from this source.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", show_default=False, help="For the record.")] = "",
    who: Who = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be forgotten.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Show what has been forgotten.")] = False,
) -> None:
    """Remove articles from the store and every edition, for good."""
    from chronicle.admin import forget
    from chronicle.admin.purge import purge
    from chronicle.queries.operations import all_takedowns
    from chronicle.workspace import Workspace

    if sum((bool(articles), source is not None, listing)) != 1:
        raise InputError(
            "Name some articles, or a source with --source, or ask for --list: one of the three."
        )
    with Workspace(workspace) as opened:
        if listing:
            say_rows(
                (t.made, t.who, f"{t.what}: {counted(t.articles, 'article')}. {t.reason}{_state(t.finished)}")
                for t in all_takedowns(opened)
            )
            return
        request = forget.of_articles(opened, articles) if articles else forget.of_source(opened, str(source))
        _announce(request, dry_run)
        if dry_run:
            return
        if not yes and sys.stdin.isatty():
            typer.confirm("This cannot be undone. Go on?", abort=True)
        forget.delete(opened, request, who or getpass.getuser(), reason)
    with progress() as track, Workspace(workspace, track=track) as opened:
        for line in purge(opened):
            say(line)
    say("They will not be taken in again. Your news files, backups and copies of the site are unchanged.")


def _announce(request: "Request", dry_run: bool) -> None:
    say(f"{'Would forget' if dry_run else 'Forgetting'} {counted(len(request.keys), 'article')}.", "bold")
    say_rows((str(each.date), each.source, each.title or each.id) for each in request.shown)


def _state(is_finished: bool) -> str:
    return "" if is_finished else " (unfinished: run the command again)"


COMMANDS = (forget,)
