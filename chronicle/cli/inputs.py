"""The commands that get news and references into a workspace, and show what came of them."""

import shlex
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chronicle.cli.inspecting import inspect
from chronicle.cli.options import HERE, About, AsJson, WorkspaceFolder, parse_about, parse_day
from chronicle.cli.terminal import progress, say, say_json, say_rows, tell
from chronicle.errors import InputError, WorkspaceError
from chronicle.plurals import counted
from chronicle.records import Period

if TYPE_CHECKING:
    from chronicle.workspace import Workspace

_NEWS = "A file or folder of news, or a feed's address. May be repeated."
_REFERENCES = "An example chronicle, a folder of them, or the address of one. May be repeated."
_STARTERS = "Public feeds and a short reference: disasters, conflicts, politics or sports. May be repeated."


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
    from chronicle.admin.create import create
    from chronicle.locations import in_bucket, locate
    from chronicle.stages.collect import sources as polled
    from chronicle.workspace import Workspace

    folder = locate(folder)
    create(folder, news or (), references or (), starters=starters or (), about=parse_about(about))
    say(f"Made the workspace {folder.resolve()}. Its settings are in chronicle.toml.")
    where = f"-w {shlex.quote(str(folder))}"
    with Workspace(folder) as workspace:
        _describe_references(workspace)
        feeds = len(polled(workspace))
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


def _describe_references(workspace: "Workspace") -> None:
    from chronicle.references import queries
    from chronicle.references.files import read_entries, reference_files

    folder = workspace.root / "references"
    if not (paths := reference_files([folder] if folder.exists() else [])):
        say(f"Put an example chronicle in {folder}.")
    for path in paths:
        try:
            if path.suffix.lower() == queries.SUFFIX:
                say(f"{path.stem}: {queries.read_query(path).about or 'a saved query'}.")
                continue
            reading = read_entries(path, workspace.settings.input)
            reference = reading.reference()
        except InputError as error:
            tell(f"Warning: {error}", style="yellow")
            continue
        say(f"{reference.name}: {counted(len(reference.examples), 'entry', 'entries')}, {reference.period}.")
        for note in reading.notes:
            say(f"  Note: {note}")
        if reference.set_aside:
            rows = counted(len(reference.set_aside), "row")
            say(f"  {rows} set aside: chronicle inspect {shlex.quote(str(path))}")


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
    from chronicle.stages import collect as stage
    from chronicle.workspace import Workspace

    with progress() as track, Workspace(workspace, track=track) as opened:
        period = Period(first, last or opened.today()) if first else None
        if (last and not first) or (period and period.first > period.last):
            raise WorkspaceError("Give --from a day on or before --to, which is today unless given.")
        done = stage.collect(opened, period)
    if not done:
        raise WorkspaceError("There is nothing to poll. List feeds under [news] in chronicle.toml.")
    stage.require_an_answer(done)
    answered = [each for each in done if not each.error]
    say_rows((f"{each.added:,} new", each.source) for each in done if each.added)
    added = counted(sum(each.added for each in done), "new article")
    say(f"{added}. {len(answered)} of {counted(len(done), 'source')} answered.")


def sources(workspace: WorkspaceFolder = HERE, as_json: AsJson = False) -> None:
    """Show how each polled source has fared, and where news may be missing.

    --json prints a list of `name`, `last_poll`, `last_success`, `error`, `failing_since`, `added` (in the
    last 90 days) and `gaps`.
    """
    from chronicle.stages.source_status import source_status
    from chronicle.workspace import Workspace

    with Workspace(workspace) as opened:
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


def _moment(timestamp: str | None) -> str:
    return f"{timestamp[:10]} {timestamp[11:16]} UTC" if timestamp else "the poll before"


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
    from chronicle.queries.inspection import entry_matches
    from chronicle.workspace import Workspace

    with Workspace(workspace) as opened:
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


COMMANDS = (init, inspect, collect, sources, matches)
