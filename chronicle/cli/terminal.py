"""All that reaches the terminal: results on stdout; progress, warnings and errors on stderr.

Headlines, names and paths are other people's text, so nothing printed here is read as markup.
"""

import io
import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from chronicle.workspace import Step, Tracker

# Control characters other than the newline, and those that reverse the direction of what follows.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_out, _err = Console(), Console(stderr=True)


def plain(text: str, style: str = "") -> Text:
    return Text(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text), style)


def say(text: str = "", style: str = "") -> None:
    _out.print(plain(text, style), soft_wrap=True)


def tell(text: str, style: str = "") -> None:
    _err.print(plain(text, style), soft_wrap=True)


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
        table.add_row(*(plain(key, "cyan") for key in keys), plain(text))
    for column in table.columns:
        column.no_wrap, column.overflow = column is not table.columns[-1], "fold"
    _out.print(table)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(f"Warning: {record.getMessage()}", style="yellow")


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
            bar = bars.add_task(plain(description).plain, total=len(steps))
            for step in steps:
                yield step
                bars.advance(bar)

        yield track


def _announce(steps: Sequence["Step"], description: str) -> Iterable["Step"]:
    tell(description)
    return steps
