"""All that reaches the terminal: results on stdout; progress, warnings and errors on stderr.

Headlines, names and paths are other people's text, so nothing printed here is read as markup.
"""

import io
import json
import logging
import re
import signal
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from chronicle.cli.options import open_workspace
from chronicle.core.records import Edition
from chronicle.core.text import counted

if TYPE_CHECKING:
    from chronicle.service import Step, Tracker


# Control characters other than the newline, and those that reverse the direction of what follows.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_out, _err = Console(), Console(stderr=True)


def say(text: str = "", style: str = "") -> None:
    _out.print(_plain(text, style), soft_wrap=True)


def tell(text: str, style: str = "") -> None:
    _err.print(_plain(text, style), soft_wrap=True)


def say_json(document: object) -> None:
    # JSON's ASCII form escapes every control character, and survives any locale.
    print(json.dumps(document, default=str, indent=1), flush=True)


def say_rows(rows: Iterable[Sequence[str]]) -> None:
    """In a terminal, columns of which the last wraps; in a pipe, one whole line to a row."""
    if not _out.is_terminal:
        for row in rows:
            say("  ".join(row))
        return
    from rich.table import Table

    table = Table.grid(padding=(0, 2))
    for *keys, text in rows:
        table.add_row(*(_plain(key, "cyan") for key in keys), _plain(text))
    for column in table.columns:
        column.no_wrap, column.overflow = column is not table.columns[-1], "fold"
    _out.print(table)


def print_edition(edition: Edition, as_json: bool = False) -> None:
    if as_json:
        from chronicle.service.published import as_document

        say_json(as_document(edition))
        return
    say(heading(edition), style="bold")
    print_notes(edition.notes)
    say()
    width = len(f"#{max((entry.rank for entry in edition.entries), default=0)}")
    say_rows((str(entry.date), f"#{entry.rank}".rjust(width), entry.text) for entry in edition.entries)


def heading(edition: Edition) -> str:
    entries = counted(len(edition.entries), "entry", "entries")
    caveat = " (provisional)" if edition.provisional else ""
    return f"{edition.name}, {edition.period}: {entries} as of {edition.as_of}{caveat}"


def print_notes(notes: Sequence[str], indent: str = "  ") -> None:
    for note in notes:
        say(f"{indent}Note: {note}")


def summarise(folder: Path, years: Container[int] | None) -> None:
    """What a run left published for these years, or else for the latest."""
    from chronicle.service import published

    with open_workspace(folder) as workspace:
        for name in workspace.chronicles():
            current = published.years(workspace, name)
            shown = [year for year in current if year in (years or [max(current)])]
            if not shown:
                say(f"{name}: no edition")
            for year in shown:
                edition = published.edition(workspace, name, year)
                say(heading(edition))
                print_notes(edition.notes)
        say(f"Site: {workspace.site / 'index.html'}")


@contextmanager
def attached() -> Iterator[None]:
    """Show Chronicle's warnings, and let no headline fail for want of an encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    logger, handler = logging.getLogger("chronicle"), _Warnings(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def progress() -> Iterator["Tracker"]:
    """A bar for each loop in a terminal, and elsewhere a line."""
    if not _err.is_interactive:
        yield _announce
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    with Progress(label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), console=_err) as bars:

        def track(steps: Sequence["Step"], description: str) -> Iterable["Step"]:
            bar = bars.add_task(_plain(description).plain, total=len(steps))
            for step in steps:
                yield step
                bars.advance(bar)

        yield track


@contextmanager
def interruptible() -> Iterator[None]:
    """Treat a request to end as Ctrl-C, so that Airflow's processes are stopped first."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    for number, handler in before.items():
        if number != signal.SIGHUP or handler != signal.SIG_IGN:  # Under nohup, a hangup stays ignored.
            signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _plain(text: str, style: str = "") -> Text:
    return Text(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text), style)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(f"Warning: {record.getMessage()}", style="yellow")


def _announce(steps: Sequence["Step"], description: str) -> Iterable["Step"]:
    tell(description)
    return steps
