"""`chronicle batch`: a language model by way of files."""

from pathlib import Path
from typing import Annotated

import typer

import chronicle
from chronicle.cli.options import HERE, WorkspaceFolder
from chronicle.cli.reports import summarise
from chronicle.cli.terminal import progress, say
from chronicle.plurals import counted

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Use a language model through batch files."
)
File = Annotated[
    Path, typer.Argument(metavar="FILE", dir_okay=False, help="JSON Lines, as in OpenAI's Batch API.")
]


@app.command("export")
def export(file: File, workspace: WorkspaceFolder = HERE) -> None:
    """Write the requests that no language model has answered.

    It writes all of them, whatever the budget, and needs no API address. Set the model's name first, or the
    requests will say `unnamed`.
    """
    with progress() as track:
        found = chronicle.batch_export(workspace, file, track=track)
    requests = counted(found.requests, "request")
    say(f"Wrote {requests} to {file}: about {found.tokens:,} tokens with the answers.")


@app.command("import")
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
