"""The commands that answer a query at once."""

import shlex
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

import chronicle
from chronicle.cli.options import FROM, HERE, TO, AsJson, WorkspaceFolder
from chronicle.cli.reports import print_edition
from chronicle.cli.terminal import progress, tell
from chronicle.records import Edition

Top = Annotated[int, typer.Option(min=1, metavar="N", help="The maximum number of entries.")]
Save = Annotated[str | None, typer.Option(metavar="NAME", help="Keep it as a chronicle of this name.")]


def find(
    words: Annotated[
        str, typer.Argument(metavar="[WORDS]", show_default=False, help="The kind of event.")
    ] = "",
    like: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Examples of it, in any format of a reference.")
    ] = None,
    unlike: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Examples of what is not wanted.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    first: Annotated[date | None, FROM] = None,
    last: Annotated[date | None, TO] = None,
    top: Top = 50,
    as_json: AsJson = False,
    save: Save = None,
) -> None:
    """List the events of a kind. Without dates, those of the latest year.

    In WORDS, commas, "and" and "or" separate alternatives. A name narrows the list to stories that have it,
    but a continent does not stand for its countries. Words that the news never uses are named in a note. If
    no story has all the words, you get the nearest ones.

    Examples may also be plain text, one to a line, without dates. They teach the kind of event and not
    their names, unless four in five share a name. The limits are 300 characters of words and 2,000
    examples.

    --json prints a document like chronicle.json, without related events and precedents.
    """
    with progress() as track:
        found = chronicle.find(
            workspace,
            words,
            like=like or (),
            unlike=unlike or (),
            first=first,
            last=last,
            top=top,
            save=save,
            track=track,
        )
    _print(found, as_json, save, workspace)


def timeline(
    words: Annotated[str, typer.Argument(metavar="WORDS", help="The story.")],
    workspace: WorkspaceFolder = HERE,
    first: Annotated[date | None, FROM] = None,
    last: Annotated[date | None, TO] = None,
    top: Top = 25,
    as_json: AsJson = False,
    save: Save = None,
) -> None:
    """List the developments of one running story.

    Name who or where, and what. Without dates, it takes the weeks in which those words stand out most, so
    give the dates if the story came back after a long silence. --json is as for `find`.
    """
    with progress() as track:
        found = chronicle.timeline(workspace, words, first=first, last=last, top=top, save=save, track=track)
    _print(found, as_json, save, workspace)


def _print(found: Edition, as_json: bool, saved: str | None, workspace: Path) -> None:
    print_edition(found, as_json)
    if saved:
        first, last = found.period.first, found.period.last
        days = ["--from", str(first)] if first.year < last.year else []
        command = shlex.join(["chronicle", "show", saved, *days, "-w", str(workspace)])
        tell(f"Saved and published. To read it: {command}")


COMMANDS = (find, timeline)
