"""The `chronicle` command. Commands import the pipeline when they run, so that `--help` is quick."""

import sys
from typing import Annotated

import typer

from chronicle.cli import demo, editing, evaluating, events, inputs, operating, reading, running, terminal
from chronicle.cli.options import Command
from chronicle.core.errors import ChronicleError
from chronicle.core.process import collect_garbage_rarely

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (inputs, running, reading, evaluating, events, operating, demo):
    for command in group.COMMANDS:
        app.command()(command)
app.add_typer(editing.app, name="edit")
app.add_typer(running.batch_app, name="batch")
app.add_typer(running.reader_app, name="reader")
for commands in (app, editing.app, running.batch_app, running.reader_app):
    for each in commands.registered_commands:
        each.cls = Command


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.say(f"chronicle {version('news-chronicle')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Show Chronicle one chronicle, and it writes the same kind for any other period from the news.

    Dates are written 2010-01-31, and both ends of a period are included. An option that takes one value is
    refused if it is given twice.

    Results go to stdout, and everything else to stderr. The exit status is 1 for a failure, 2 for a
    malformed command and 130 after Ctrl-C. An interrupted run carries on when you repeat it.
    """


def main() -> None:
    """Typer itself ends quietly on Ctrl-C and on a closed pipe."""
    collect_garbage_rarely()
    try:
        with terminal.attached():
            app(prog_name="chronicle")
    except ChronicleError as error:
        terminal.tell(f"Error: {error}", style="red")
        sys.exit(1)
    except OSError as error:
        place = f" {error.filename}" if error.filename else " a file"
        cause = error.strerror or error
        terminal.tell(
            f"Error: Cannot use{place}: {cause}. Check the path, its permissions and the disk.", "red"
        )
        sys.exit(1)
