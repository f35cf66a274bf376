"""The commands that get news and references into a workspace, and show what came of them."""

import json
import shlex
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chronicle.cli.options import HERE, About, AsJson, WorkspaceFolder, open_workspace, parse_about, parse_day
from chronicle.cli.terminal import progress, say, say_json, say_rows, tell
from chronicle.core.errors import InputError
from chronicle.core.locations import in_bucket, locate
from chronicle.core.records import SetAside
from chronicle.core.text import counted

if TYPE_CHECKING:
    from chronicle.service.inspection import Alone, ReferenceFile, Row


RECORDS_SHOWN = 20
TEXT_SHOWN = 200

_NEWS = "A file or folder of news, or a feed's address. May be repeated."
_REFERENCES = "An example chronicle, a folder of them, or the address of one. May be repeated."
_STARTERS = (
    "Public feeds and a short reference: disasters, conflicts, politics or sports. Or a country's own feeds, "
    "which are untried: brazil, france, germany, japan, poland or spain. May be repeated."
)


class FileKind(StrEnum):
    NEWS = "news"
    REFERENCE = "reference"


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", show_default="the current folder", help="Where to make it.")
    ] = HERE,
    news: Annotated[list[str] | None, typer.Option("--news", metavar="PATH", help=_NEWS)] = None,
    references: Annotated[
        list[str] | None, typer.Option("--reference", metavar="PATH", help=_REFERENCES)
    ] = None,
    starters: Annotated[list[str] | None, typer.Option("--starter", metavar="NAME", help=_STARTERS)] = None,
    about: About = None,
) -> None:
    """Make a workspace.

    References are copied into it, and one on the web is fetched once. News stays where it is, and every run
    reads it.
    """
    from chronicle.service import inspection
    from chronicle.service.create import create

    folder = locate(folder)
    create(folder, news or (), references or (), starters=starters or (), about=parse_about(about))
    say(f"Made the workspace {folder.resolve()}. Its settings are in chronicle.toml.")
    where = f"-w {shlex.quote(str(folder))}"
    with open_workspace(folder) as workspace:
        files, feeds = list(inspection.read_references(workspace)), len(inspection.source_status(workspace))
    for each in files:
        _describe_reference(each)
    if not files:
        say(f"Put an example chronicle in {workspace.root / 'references'}.")
    if not (news or starters):
        say(f"Put news in {folder / 'inbox'}, or list feeds in chronicle.toml.")
    if in_bucket(folder):
        say(f"Next: start Airflow with CHRONICLE_WORKSPACE={shlex.quote(str(folder))}")
    elif feeds:
        say(f"Next: chronicle up {where}")
        say(f"That polls {counted(feeds, 'feed')} every hour and publishes every night. Or, from cron:")
        say(f"  chronicle collect {where}   every hour")
        say(f"  chronicle update {where}    every morning")
    else:
        say(f"Next: chronicle backfill {where} --from DATE --to DATE")


def inspect(
    location: Annotated[str, typer.Argument(metavar="FILE", help="A file, or an address on the web.")],
    given: Annotated[
        FileKind | None, typer.Option("--as", show_default="what it looks like", help="What to read it as.")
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
    from chronicle.service import inspection

    settings = inspection.settings_for(workspace)
    with inspection.as_file(location, settings) as path:
        kind = given or FileKind(inspection.likely_kind(path, settings))
        report = _Report(as_json, show_all or kind is FileKind.REFERENCE)
        if not given:
            other = FileKind.NEWS if kind is FileKind.REFERENCE else FileKind.REFERENCE
            tell(f"Reading it as {kind}. For the other reading, add --as {other}.")
        if read and kind is FileKind.REFERENCE:
            raise InputError("--read is for news. Leave it out, or add --as news.")
        rows = inspection.read_file(path, kind.value, settings)
        shown = None if as_json or show_all else RECORDS_SHOWN
        for row, alone in inspection.with_readings(rows, settings, shown if read else 0):
            report.add(row, alone)
    report.close()


def collect(
    workspace: WorkspaceFolder = HERE,
    first: Annotated[
        date | None,
        typer.Option("--from", parser=parse_day, metavar="DATE", help="The first day to ask an archive for."),
    ] = None,
    last: Annotated[
        date | None,
        typer.Option(
            "--to", parser=parse_day, metavar="DATE", show_default="today", help="The last day, included."
        ),
    ] = None,
) -> None:
    """Poll the feeds and other sources once. Run it every hour.

    It fails only if no source answers.
    """
    from chronicle.service.inspection import poll

    with progress() as track, open_workspace(workspace, track) as opened:
        done = poll(opened, first, last)
    answered = [each for each in done if not each.error]
    say_rows((f"{each.added:,} new", each.source) for each in done if each.added)
    added = counted(sum(each.added for each in done), "new article")
    say(f"{added}. {len(answered)} of {counted(len(done), 'source')} answered.")


def sources(workspace: WorkspaceFolder = HERE, as_json: AsJson = False) -> None:
    """Show how each polled source has fared, and where news may be missing.

    --json prints a list of `name`, `last_poll`, `last_success`, `error`, `failing_since`, `added` (in the
    last 90 days) and `gaps`.
    """
    from chronicle.service.inspection import source_status

    with open_workspace(workspace) as opened:
        found = source_status(opened)
    if as_json:
        say_json(list(map(asdict, found)))
        return
    if not found:
        say("No source is polled. List feeds under [news] in chronicle.toml.")
    for each in found:
        say(each.name, style="bold")
        if each.last_success:
            say(f"  Last read at {_moment(each.last_success)}. {counted(each.added, 'article')} in 90 days.")
        else:
            say("  Not read yet.")
        if each.error:
            say(f"  The last poll, at {_moment(each.last_poll)}, failed: {each.error}.", style="yellow")
        for since, until in each.gaps:
            say(f"  Possible gap from {_moment(since)} to {_moment(until)}.", style="yellow")


def matches(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The chronicle.")],
    workspace: WorkspaceFolder = HERE,
    as_json: AsJson = False,
) -> None:
    """Show which entries of a reference found articles.

    It lists each entry with the number of articles that it found, and the closest one. "no news" means that
    the workspace has none from the days around the entry.

    --json prints a list of `date`, `text`, `found`, `has_news` and up to three `articles`.
    """
    from chronicle.service.inspection import entry_matches

    with open_workspace(workspace) as opened:
        entries = entry_matches(opened, name)
    if as_json:
        say_json(list(map(asdict, entries)))
        return
    rows = []
    for each in entries:
        rows.append((str(each.date), f"{each.found} found" if each.has_news else "no news", each.text))
        rows += [(" " * 10, " " * 7, f"↳ {article.title or article.id}") for article in each.articles[:1]]
    say_rows(rows)
    found = sum(bool(each.found) for each in entries)
    say(f"{found:,} of {counted(len(entries), 'entry', 'entries')} found articles.", style="bold")
    if newsless := sum(not each.has_news for each in entries):
        say(f"For {newsless:,}, there is no news of the days around them. Add some, if you can.")


def _describe_reference(file: "ReferenceFile") -> None:
    if isinstance(reference := file.content, InputError):
        tell(f"Warning: {reference}", style="yellow")
    elif reference.query:
        say(f"{reference.name}: {reference.query.about or 'a saved query'}.")
    else:
        say(f"{reference.name}: {counted(len(reference.examples), 'entry', 'entries')}, {reference.period}.")
        for note in file.notes:
            say(f"  Note: {note}")
        if reference.set_aside:
            rows = counted(len(reference.set_aside), "row")
            say(f"  {rows} set aside: chronicle inspect {shlex.quote(str(file.path))}")


class _Report:
    """With --json, records go to stdout and all else to stderr."""

    def __init__(self, as_json: bool, show_all: bool) -> None:
        self._as_json, self._show_all = as_json, show_all
        self._remark: Callable[..., None] = tell if as_json else say
        self._read, self._nouns = 0, ("record", "records")
        self._days: set[str] = set()
        self._reasons = Counter[str]()

    def add(self, row: "Row", alone: "Alone | None") -> None:
        from chronicle.service.inspection import Note

        if isinstance(row, Note):
            self._remark(f"Note: {row.text}")
        elif isinstance(row, SetAside):
            self._reasons[row.reason] += 1
            if self._show_all or self._reasons[row.reason] <= RECORDS_SHOWN:
                self._remark(f"{row.row:>6}  set aside, {row.reason}: {row.excerpt}", "yellow")
        else:
            record, line, self._nouns = _describe_row(row)
            if alone:
                record, line = record | alone.as_record(), f"{line}\n{'':8}{alone}"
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


def _describe_row(row: "Row") -> tuple[dict[str, object], str, tuple[str, str]]:
    """As JSON, as a line, and what such records are called."""
    from chronicle.service.inspection import DatedEntry, ListedFeed, Read

    if isinstance(row, Read):
        article = row.article
        line = f"{article.date}  {article.title or article.text[:TEXT_SHOWN].splitlines()[0]}"
        fields = {name: each for name, each in asdict(article).items() if name != "language"}
        return fields, line, ("article", "articles")
    if isinstance(row, DatedEntry):
        record: dict[str, object] = {"date": row.period.first, "until": row.period.last, "text": row.text}
        return record, f"{row.period}  {row.text}", ("entry", "entries")
    assert isinstance(row, ListedFeed)
    return {"url": row.url}, row.url, ("feed", "feeds")


def _moment(timestamp: str | None) -> str:
    return f"{timestamp[:10]} {timestamp[11:16]} UTC" if timestamp else "the poll before"


COMMANDS = (init, inspect, collect, sources, matches)
