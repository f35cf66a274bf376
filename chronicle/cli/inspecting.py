"""`chronicle inspect`: how a file is read, row by row."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from chronicle.cli.options import HERE, WorkspaceFolder
from chronicle.cli.terminal import say, tell
from chronicle.errors import InputError, WorkspaceError
from chronicle.plurals import counted

if TYPE_CHECKING:
    from pathlib import Path

    from chronicle.config import Settings
    from chronicle.queries.alone import Alone
    from chronicle.queries.inspection import Row

RECORDS_SHOWN = 20
TEXT_SHOWN = 200


class Kind(StrEnum):
    NEWS = "news"
    REFERENCE = "reference"


def inspect(
    location: Annotated[str, typer.Argument(metavar="FILE", help="A file, or an address on the web.")],
    given: Annotated[
        Kind | None, typer.Option("--as", show_default="what it looks like", help="What to read it as.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line for each record read.")] = False,
    show_all: Annotated[
        bool, typer.Option("--all", help=f"List every row, not the first {RECORDS_SHOWN}.")
    ] = False,
    read: Annotated[
        bool, typer.Option("--read", help="Add each article's language, sentences, day and facts.")
    ] = False,
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Show what is read from a file, and what is set aside.

    It stores nothing. With --json, an article has `row`, `id`, `date`, `title`, `text`, `source`, `url`,
    `date_from` (where its date came from) and `instant`. A reference's entry has `row`, `date`, `until` and
    `text`.

    --read adds what the reader finds in that article alone: its `language` (left out if the text is too
    short to tell), its opening `sentences`, the `day` of the event and its `facts`.
    """
    from chronicle.queries import inspection

    settings = _settings(workspace)
    with inspection.as_file(location, settings) as path:
        kind = given or Kind(inspection.likely_kind(path, settings))
        report = _Report(as_json, show_all or kind is Kind.REFERENCE)
        if not given:
            other = Kind.NEWS if kind is Kind.REFERENCE else Kind.REFERENCE
            tell(f"Reading it as {kind}. For the other reading, add --as {other}.")
        if read and kind is Kind.REFERENCE:
            raise InputError("--read is for news. Leave it out, or add --as news.")
        rows = inspection.read_file(path, kind.value, settings, datetime.now(settings.timezone).date())
        shown = None if as_json or show_all else RECORDS_SHOWN
        for row, alone in inspection.with_readings(rows, settings, shown if read else 0):
            report.add(row, alone)
    report.close()


def _settings(folder: "Path") -> "Settings":
    from chronicle.config import Settings, read_settings

    if (path := folder / "chronicle.toml").is_file():
        return read_settings(path)
    if folder != HERE:
        raise WorkspaceError(f"{folder} is not a workspace: it has no chronicle.toml. Check the path.")
    return Settings()


class _Report:
    """With --json, records go to stdout and all else to stderr."""

    def __init__(self, as_json: bool, show_all: bool) -> None:
        self._as_json, self._show_all = as_json, show_all
        self._remark: Callable[..., None] = tell if as_json else say
        self._read, self._nouns = 0, ("record", "records")
        self._days: set[str] = set()
        self._reasons = Counter[str]()

    def add(self, row: "Row", alone: "Alone | None") -> None:
        from chronicle.formats.records import Note
        from chronicle.records import SetAside

        if isinstance(row, Note):
            self._remark(f"Note: {row.text}")
        elif isinstance(row, SetAside):
            self._reasons[row.reason] += 1
            if self._show_all or self._reasons[row.reason] <= RECORDS_SHOWN:
                self._remark(f"{row.row:>6}  set aside, {row.reason}: {row.excerpt}", "yellow")
        else:
            record, line, self._nouns = _describe(row)
            if alone:
                record, line = record | alone.as_record(), f"{line}\n{'':8}{_read_in(alone)}"
            self._read += 1
            self._days |= {str(record["date"])} if "date" in record else set()
            if self._as_json:
                print(json.dumps({"row": row.row} | record, default=str))
            elif self._show_all or self._read <= RECORDS_SHOWN:
                say(f"{row.row:>6}  {line}")

    def close(self) -> None:
        if (
            not self._show_all
            and max([0 if self._as_json else self._read, *self._reasons.values()]) > RECORDS_SHOWN
        ):
            self._remark("   ...  Add --all to list every row.")
        days = f", dated {min(self._days)} to {max(self._days)}" if self._days else ""
        self._remark(
            f"Read {counted(self._read, *self._nouns)}{days}. Set aside {self._reasons.total():,}.", "bold"
        )
        for reason, count in self._reasons.most_common():
            self._remark(f"{count:>6,}  {reason}")


def _read_in(alone: "Alone") -> str:
    from chronicle.publish.facts import stated

    places = (f"{each.name} ({each.country})" for each in alone.facts.places[:1])
    return " · ".join([str(alone.day), *places, *(stated(*each) for each in alone.facts.figures.items())])


def _describe(row: "Row") -> tuple[dict[str, object], str, tuple[str, str]]:
    """As JSON, as a line, and what such records are called."""
    from chronicle.queries.inspection import ListedFeed
    from chronicle.references.files import DatedEntry
    from chronicle.sources.articles import Read

    if isinstance(row, Read):
        article = row.article
        line = f"{article.date}  {article.title or article.text[:TEXT_SHOWN].splitlines()[0]}"
        return asdict(article), line, ("article", "articles")
    if isinstance(row, DatedEntry):
        record: dict[str, object] = {"date": row.period.first, "until": row.period.last, "text": row.text}
        return record, f"{row.period}  {row.text}", ("entry", "entries")
    assert isinstance(row, ListedFeed)
    return {"url": row.url}, row.url, ("feed", "feeds")
