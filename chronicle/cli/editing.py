"""`chronicle edit`: an editor's changes, which are published at once and outlast every run."""

import getpass
from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from chronicle.cli.options import HERE, Name, Who, WorkspaceFolder, Year, open_workspace, parse_day
from chronicle.cli.terminal import say, say_rows, tell
from chronicle.core.records import Entry

if TYPE_CHECKING:
    from chronicle.service.edit import Editor
    from chronicle.service.edit.review import EntryDetails, Receipt

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Pin, hide, take down, reword, correct, merge, split or add entries.",
)
NAMED = "An entry's id, or words that only that entry has."
Named = Annotated[str, typer.Argument(metavar="ENTRY", help=NAMED)]
Text = Annotated[str, typer.Argument(metavar="TEXT", help="The line.")]
Fact = Annotated[
    str,
    typer.Argument(
        metavar="FACT",
        help="place, dead, injured, missing, displaced, magnitude, money or a development's date.",
    ),
]
Day = Annotated[date, typer.Argument(parser=parse_day, metavar="DATE", help="The day, as in 2010-01-31.")]


@app.command("list")
def list_entries(
    name: Name,
    entry: Annotated[str | None, typer.Argument(metavar="[ENTRY]", help=NAMED)] = None,
    workspace: WorkspaceFolder = HERE,
    year: Year = None,
) -> None:
    """Show the entries and near misses with their ids, or all that one entry has."""
    from chronicle.service.edit.review import Review
    from chronicle.service.published import chosen_year

    with open_workspace(workspace) as opened:
        if entry:
            _show(Review(opened, name).details(entry))
            return
        years = Review(opened, name).years()
    revision = years[chosen_year(name, years, year)]
    say_rows(map(_row, revision.edition.entries))
    if revision.near_misses:
        say("\nNear misses", "bold")
        say_rows(map(_row, revision.near_misses))


@app.command()
def pin(name: Name, entry: Named, workspace: WorkspaceFolder = HERE, who: Who = None) -> None:
    """Keep an entry in the chronicle, and ask for more like it.

    ENTRY may also be any words with which `explain` finds a story further down the ranking.
    """
    _make(workspace, name, who, lambda editor: editor.pin(entry))


@app.command()
def hide(name: Name, entry: Named, workspace: WorkspaceFolder = HERE, who: Who = None) -> None:
    """Take an entry out of this chronicle and its past editions, and ask for fewer like it.

    Words that only an earlier line has withdraw that line and its article, and leave the entry.
    """
    _make(workspace, name, who, lambda editor: editor.hide(entry))


@app.command()
def takedown(name: Name, entry: Named, workspace: WorkspaceFolder = HERE, who: Who = None) -> None:
    """Take an entry's story out of every chronicle and edition."""
    _make(workspace, name, who, lambda editor: editor.takedown(entry))


@app.command()
def reword(name: Name, entry: Named, text: Text, workspace: WorkspaceFolder = HERE, who: Who = None) -> None:
    """Give an entry your own line.

    The line may have up to 1,000 characters.
    """
    _make(workspace, name, who, lambda editor: editor.reword(entry, text))


@app.command()
def requote(
    name: Name,
    entry: Named,
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="As in `chronicle edit list NAME ENTRY`.")],
    workspace: WorkspaceFolder = HERE,
    who: Who = None,
) -> None:
    """Choose another of the lines that the news has for an entry."""
    _make(workspace, name, who, lambda editor: editor.requote(entry, number))


@app.command()
def correct(
    name: Name,
    entry: Named,
    fact: Fact,
    value: Annotated[str, typer.Argument(metavar="VALUE", help="A figure, a place or a line.")],
    workspace: WorkspaceFolder = HERE,
    who: Who = None,
) -> None:
    """Correct an entry's place, one of its figures or one of its developments.

    Write values as in `1,200`, `2,500,000 USD`, `Paris, France` and `Los Angeles, CA`. Later news does not
    change what you have set.
    """
    _make(workspace, name, who, lambda editor: editor.correct(entry, fact, value))


@app.command()
def remove(name: Name, entry: Named, fact: Fact, workspace: WorkspaceFolder = HERE, who: Who = None) -> None:
    """Remove an entry's places, one of its figures or one of its developments."""
    _make(workspace, name, who, lambda editor: editor.remove(entry, fact))


@app.command()
def redate(name: Name, entry: Named, day: Day, workspace: WorkspaceFolder = HERE, who: Who = None) -> None:
    """Give an entry another date.

    It may be any day that the chronicle covers.
    """
    _make(workspace, name, who, lambda editor: editor.redate(entry, day))


@app.command()
def merge(
    name: Name,
    entry: Named,
    other: Annotated[str, typer.Argument(metavar="OTHER", help="The entry that becomes part of the first.")],
    workspace: WorkspaceFolder = HERE,
    who: Who = None,
) -> None:
    """Make one entry of two.

    It keeps the line of the first, and the facts of both.
    """
    _make(workspace, name, who, lambda editor: editor.merge(entry, other))


@app.command()
def split(
    name: Name,
    entry: Named,
    articles: Annotated[
        list[str], typer.Argument(metavar="ARTICLE...", help="The ids or URLs of the other event's articles.")
    ],
    workspace: WorkspaceFolder = HERE,
    text: Annotated[str, typer.Option(show_default="the first one's title", help="The new line.")] = "",
    day: Annotated[
        date | None,
        typer.Option("--date", parser=parse_day, metavar="DATE", show_default="their first", help="Its day."),
    ] = None,
    who: Who = None,
) -> None:
    """Make a new entry of some of an entry's articles.

    The new entry takes the facts of those articles. An ARTICLE may also be the first column of `chronicle
    edit list NAME ENTRY`.
    """
    _make(workspace, name, who, lambda editor: editor.split(entry, articles, text, day))


@app.command()
def add(
    name: Name,
    day: Day,
    text: Text,
    workspace: WorkspaceFolder = HERE,
    articles: Annotated[
        list[str] | None,
        typer.Option("--article", metavar="ARTICLE", help="An id or URL to cite. May be repeated."),
    ] = None,
    is_new: Annotated[
        bool, typer.Option("--new", help="Add it even if it resembles a story in the news.")
    ] = False,
    who: Who = None,
) -> None:
    """Add an entry of your own.

    If it cites articles, it takes the place of the first one's story. If it cites none and reads like a
    report of those days, it is refused: cite that report, or give --new.
    """
    _make(workspace, name, who, lambda editor: editor.add(day, text, articles or (), is_new=is_new))


@app.command()
def undo(
    name: Name,
    number: Annotated[
        int | None, typer.Argument(metavar="[NUMBER]", show_default="the latest", help="As in the log.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    who: Who = None,
) -> None:
    """Take an edit back."""
    _make(workspace, name, who, lambda editor: editor.undo(number))


@app.command()
def log(name: Name, workspace: WorkspaceFolder = HERE) -> None:
    """Show every edit, with who made it and when."""
    from chronicle.service.edit.review import Review

    with open_workspace(workspace) as opened:
        edits = Review(opened, name).log()
    undone = {edit.undoes for edit in edits}
    say_rows((str(e.number), e.made, e.who, f"{e}{' (undone)' * (e.number in undone)}") for e in edits)
    if not edits:
        say(f"Nobody has edited {name}.")


def _make(folder: WorkspaceFolder, name: str, who: str | None, edit: Callable[["Editor"], "Receipt"]) -> None:
    from chronicle.service.edit import Editor

    with open_workspace(folder) as workspace:
        receipt = edit(Editor(workspace, name, who or getpass.getuser()))
    say(f"Edit {receipt.edit.number}: {receipt.edit}")
    for year in receipt.held:
        rest = "the rest shows after `chronicle rollback --release`"
        tell(f"Warning: {year} is held. What the edit withdraws is gone, and {rest}.", "yellow")


def _show(details: "EntryDetails") -> None:
    say("  ".join(_row(details.item.entry)), "bold")
    say_rows((handle, str(a.date), a.source, a.title or a.url) for handle, a in details.articles.items())
    others = [(str(number), each.text) for number, each in enumerate(details.item.other_lines, 1)]
    for heading, rows in ("Facts and developments", [*details.facts.items()]), ("Other lines", others):
        if rows:
            say(f"\n{heading}", "bold")
            say_rows(rows)


def _row(entry: Entry) -> tuple[str, ...]:
    return entry.id, str(entry.date), entry.text + (f" ({', '.join(entry.edits)})" if entry.edits else "")
