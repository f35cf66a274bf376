"""`chronicle reader`: the model that reads facts."""

from pathlib import Path
from typing import Annotated

import typer

import chronicle
from chronicle.cli.terminal import say

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="The model that reads facts.")


@app.command()
def fetch(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where to write it.")],
) -> None:
    """Download the reader's base model, for machines without a connection."""
    chronicle.reader_fetch(folder)
    say(f"The base model is in {folder.resolve()}. Name that folder in CHRONICLE_READER.")
