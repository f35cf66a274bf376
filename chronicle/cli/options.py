"""The options that several commands share, and how their values are read."""

import re
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from chronicle.core.records import Period

if TYPE_CHECKING:
    from chronicle.service import Tracker, Workspace

HERE = Path()


class Command(TyperCommand):
    """Typer itself would keep the last of two values, and drop the first without a word."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            if given.count(option) > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{option.opts[-1]} was given more than once. It takes one value.")
        return super().parse_args(ctx, args)


def parse_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date. Write it as in 2010-01-31.") from None
    if day.year < 1000:
        raise typer.BadParameter(f"{text!r} is too early for news. Check the year.")
    return day


def parse_years(text: str) -> Period:
    found = re.fullmatch(r"([1-9]\d{3})(?:\s*(?:[-–]|\.\.)\s*([1-9]\d{3}))?", text.strip())
    if not found:
        raise typer.BadParameter(f"{text!r} is not a period. Write it as in 1965 or 1965-1974.")
    return Period(date(int(found[1]), 1, 1), date(int(found[2] or found[1]), 12, 31))


def parse_about(given: list[str] | None) -> dict[str, str]:
    pairs = [each.partition("=") for each in given or ()]
    found = {name.strip(): words for name, sign, words in pairs if sign}
    if len(found) < len(pairs):
        raise typer.BadParameter('Give each --about its own name, as in floods="floods and landslides".')
    return found


def open_workspace(folder: Path, track: "Tracker | None" = None) -> "Workspace":
    from chronicle.service import Workspace, untracked

    return Workspace(folder, track=track or untracked)


About = Annotated[
    list[str] | None,
    typer.Option(
        "--about", metavar="NAME=WORDS", help="A chronicle, described in a few words. May be repeated."
    ),
]
WorkspaceFolder = Annotated[
    Path,
    typer.Option(
        "-w",
        "--workspace",
        metavar="DIR",
        envvar="CHRONICLE_WORKSPACE",
        show_default="the current folder",
        help="The workspace: a folder, or s3://BUCKET/FOLDER.",
    ),
]
NEWS = typer.Option("--news", metavar="PATH", help="A file or folder of news. May be repeated.")
REFERENCES = typer.Option(
    "--reference", metavar="PATH", help="An example chronicle, or a folder of them. May be repeated."
)
FROM = typer.Option("--from", parser=parse_day, metavar="DATE", help="The first day.")
TO = typer.Option("--to", parser=parse_day, metavar="DATE", help="The last day, included.")
First = Annotated[date, FROM]
Last = Annotated[date, TO]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Year = Annotated[
    int | None,
    typer.Option("--period", min=1000, max=9999, metavar="YEAR", show_default="the latest", help="The year."),
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The chronicle, named after its reference.")]
Who = Annotated[
    str | None,
    typer.Option("--by", metavar="WHO", show_default="your login", help="Who does it, for the record."),
]
