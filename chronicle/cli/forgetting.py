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
    from chronicle.admin import forget
    from chronicle.admin.purge import purge
    from chronicle.queries.operations import all_takedowns
    from chronicle.workspace import Workspace

    if sum((bool(articles), source is not None, bool(edit), listing)) != 1:
        raise InputError("Name some articles, a --source or an --edit: one of the three. Or ask for --list.")
    with Workspace(workspace) as opened:
        if listing:
            say_rows(
                (t.made, t.who, f"{t.what}: {counted(t.articles, 'article')}. {t.reason}{_state(t.finished)}")
                for t in all_takedowns(opened)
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
    with progress() as track, Workspace(workspace, track=track) as opened:
        for line in purge(opened):
            say(line)
    say("They will not be taken in again. Your own files, backups and copies of the site are unchanged.")


def _announce(request: "Request", dry_run: bool) -> None:
    what = ", ".join(f"“{each}”" for each in request.words) or counted(len(request.keys), "article")
    say(f"{'Would forget' if dry_run else 'Forgetting'} {what}.", "bold")
    say_rows((str(each.date), each.source, each.title or each.id) for each in request.shown)


def _state(is_finished: bool) -> str:
    return "" if is_finished else " (unfinished: run the command again)"


COMMANDS = (forget,)
