"""The commands that run the pipeline."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

import chronicle
from chronicle.cli.options import (
    FROM,
    HERE,
    NEWS,
    REFERENCES,
    TO,
    About,
    First,
    Last,
    WorkspaceFolder,
    parse_about,
    parse_day,
    parse_years,
)
from chronicle.cli.terminal import progress, say, summarise
from chronicle.core.records import Period
from chronicle.core.text import counted

batch_app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Use a language model through batch files."
)
File = Annotated[
    Path, typer.Argument(metavar="FILE", dir_okay=False, help="JSON Lines, as in OpenAI's Batch API.")
]

reader_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="The model that reads facts.")


def build(
    news: Annotated[list[Path], NEWS],
    first: First,
    last: Last,
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to make the workspace.")],
    references: Annotated[list[Path] | None, REFERENCES] = None,
    about: About = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="At most N entries a year.")] = 100,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The random seed.")] = 0,
) -> None:
    """Make a workspace and write a period's chronicles.

    It is `init` followed by `backfill`.
    """
    if not references and not about:
        raise typer.BadParameter("Give --reference, or --about.")
    described = parse_about(about)
    with progress() as track:
        chronicle.build(
            out,
            first,
            last,
            news=news,
            references=references or (),
            about=described,
            top=top,
            seed=seed,
            track=track,
        )
    summarise(out, range(first.year, last.year + 1))


def update(
    workspace: WorkspaceFolder = HERE,
    day: Annotated[
        date | None,
        typer.Option(parser=parse_day, metavar="DATE", show_default="yesterday", help="The last news day."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate what a language model would be asked.")
    ] = False,
) -> None:
    """Do one nightly run, without Airflow.

    It polls the sources, reads new files and publishes each chronicle. Missed days are caught up, and
    articles after --day wait. If one chronicle fails, the others are still published.
    """
    with progress() as track:
        estimate = chronicle.update(workspace, day, dry_run=dry_run, track=track)
    if estimate:
        requests = counted(estimate.requests, "request")
        say(f"As the stories stand: {requests} to a language model, about {estimate.tokens:,} tokens.")
    else:
        summarise(workspace, [day.year] if day else None)


def backfill(
    workspace: WorkspaceFolder = HERE,
    first: Annotated[date | None, FROM] = None,
    last: Annotated[date | None, TO] = None,
    period: Annotated[
        Period | None,
        typer.Option(parser=parse_years, metavar="YEARS", help="Whole years, as in 1965 or 1965-1974."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--chronicle", metavar="NAME", help="Only this chronicle. May be repeated."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only count the articles, find gaps and estimate the cost.")
    ] = False,
) -> None:
    """Write the chronicles for a period.

    It writes an edition for each year of the period that has news. The year before is loaded too, to show
    what is usual. The machine's cores share the work month by month, and give way to any nightly run. A
    backfill that breaks off keeps the months that it has finished.

    With --chronicle, the other chronicles do not get the new days. --dry-run still reads new files.
    """
    if first and last and not period:
        period = Period(first, last)
    elif first or last or not period:
        raise typer.BadParameter("Give either --period, or both --from and --to.")
    with progress() as track:
        plan = chronicle.backfill(
            workspace, period.first, period.last, chronicles=names or (), dry_run=dry_run, track=track
        )
    if dry_run:
        say("\n".join(plan.lines()))
    else:
        summarise(workspace, range(period.first.year, period.last.year + 1))


def accept(
    check_id: Annotated[str, typer.Argument(metavar="CHECK_ID", help="As `chronicle status` lists it.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why it is safe to go on. Kept on record.")],
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Let the next run pass a failed check."""
    chronicle.accept(workspace, check_id, reason)
    say(f"Accepted {check_id}. If it stopped a run, run that again.")


@batch_app.command("export")
def export(file: File, workspace: WorkspaceFolder = HERE) -> None:
    """Write the requests that no language model has answered.

    It writes all of them, whatever the budget, and needs no API address. Set the model's name first, or the
    requests will say `unnamed`.
    """
    with progress() as track:
        found = chronicle.batch_export(workspace, file, track=track)
    requests = counted(found.requests, "request")
    say(f"Wrote {requests} to {file}: about {found.tokens:,} tokens with the answers.")


@batch_app.command("import")
def import_results(file: File, workspace: WorkspaceFolder = HERE) -> None:
    """Read the results of a batch, and publish.

    It counts the lines that it skips: `failed`, `stale` (the story or the chronicle has changed),
    `repeated` and `unknown`.
    """
    with progress() as track:
        counts = dict(vars(chronicle.batch_import(workspace, file, track=track)))
    answered = counted(counts.pop("answered"), "answer")
    say(f"Took {answered}. Skipped: {', '.join(f'{count:,} {kind}' for kind, count in counts.items())}.")
    summarise(workspace, None)


@reader_app.command()
def fetch(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where to write it.")],
) -> None:
    """Download the reader's base model, for machines without a connection."""
    chronicle.reader_fetch(folder)
    say(f"The base model is in {folder.resolve()}. Name that folder in CHRONICLE_READER.")


COMMANDS = (build, update, backfill, accept)
