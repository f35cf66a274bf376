"""The commands that read a workspace, or answer a query from it."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import chronicle
from chronicle.cli.options import FROM, HERE, TO, AsJson, Name, WorkspaceFolder, Year
from chronicle.cli.terminal import heading, print_edition, print_notes, progress, say, say_json, tell
from chronicle.core.records import Edition
from chronicle.core.text import counted

if TYPE_CHECKING:
    from chronicle.service.status import ChronicleStatus, Status


Top = Annotated[int, typer.Option(min=1, metavar="N", help="The maximum number of entries.")]
Save = Annotated[str | None, typer.Option(metavar="NAME", help="Keep it as a chronicle of this name.")]


def status(workspace: WorkspaceFolder = HERE, as_json: AsJson = False) -> None:
    """Say what is published, stale or failing.

    --json has these keys:

    \b
    - `as_of`: The last news day processed, or null.
    - `articles`: How many were `kept`, `filtered`, `duplicate`, `wordless`,
      `deferred`, `corrected` or `set_aside`.
    - `languages`: For each, its `code`, its `articles`, and its `reading`:
      `measured`, `unmeasured`, or `unknown` to the reader.
    - `chronicles`: For each, its `edition`, `examples`, `examples_found` in the
      news, and `problems`.
    - `stale`: What the next run will redo, and why.
    - `failed_checks`: For each, its `id`, `severity`, `expected`, `found` and
      `remedy`. They do not change the exit status.
    - `failing_sources`: The sources whose last poll failed.
    - `failed_runs`: Nightly or maintenance runs that failed, and have not
      succeeded since.
    - `silent_sources`: The sources that have stopped delivering.
    - `accepted_checks`: Who accepted which check.
    """
    found = chronicle.status(workspace)
    if as_json:
        say_json(_status_document(found))
    else:
        _print_status(found)


def show(
    name: Name,
    workspace: WorkspaceFolder = HERE,
    year: Year = None,
    first: Annotated[date | None, FROM] = None,
    last: Annotated[date | None, TO] = None,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the N most important entries.")
    ] = None,
    countries: Annotated[
        list[str] | None,
        typer.Option(
            "--country", metavar="CODE", help="Only the entries of a country, such as HT. May be repeated."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print a chronicle: one of its years, or any days.

    Entries are in date order, and #1 marks the most important. --from and --to may span years, and rank the
    entries of those days anew. --country goes by an entry's main place. --json prints chronicle.json.
    """
    edition = chronicle.edition(workspace, name, year, first=first, last=last, country=countries or ())
    if top:
        edition = replace(edition, entries=tuple(entry for entry in edition.entries if entry.rank <= top))
    print_edition(edition, as_json)


def digest(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", show_default="all", help="One chronicle.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    first: Annotated[date | None, FROM] = None,
    last: Annotated[date | None, TO] = None,
    html: Annotated[bool, typer.Option("--html", help="Print HTML instead of Markdown.")] = False,
    send: Annotated[bool, typer.Option("--send", help="Deliver it to CHRONICLE_DIGEST_URLS.")] = False,
) -> None:
    """Say what is new, updated or withdrawn, by default on the latest day.

    It compares the edition from before those days with the last one in them. An event is new if it was
    first reported at most a week before; an older one appears only if an editor added or pinned it.
    Backfilled days have no editions of their own, so there it goes by the dates of entries, figures and
    developments.

    A headline cannot mention anyone or make a link: in Markdown and plain text, a zero-width space follows
    each `@`, `<` and `]`. The subject has only the days and the counts.
    """
    found = chronicle.digest(workspace, name, first=first, last=last, send=send)
    if not send:
        say((found.html if html else found.markdown).rstrip())
    elif found.sent:
        say(f"Sent the digest to {counted(found.sent, 'address', 'addresses')}.")
    else:
        say("Sent nothing: there is no change that has not been sent.")


def find(
    words: Annotated[
        str, typer.Argument(metavar="[WORDS]", show_default=False, help="The kind of event.")
    ] = "",
    like: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Examples of it, in any format of a reference.")
    ] = None,
    unlike: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Examples of what is not wanted.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    first: Annotated[date | None, FROM] = None,
    last: Annotated[date | None, TO] = None,
    top: Top = 50,
    every: Annotated[
        bool,
        typer.Option("--all", help="List every event of the kind, however small, and not the best --top."),
    ] = False,
    country: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Only events in this country. Repeat it for more."),
    ] = None,
    region: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help='The same for a region of the world, such as "Latin America".'),
    ] = None,
    as_json: AsJson = False,
    save: Save = None,
) -> None:
    """List the events of a kind. Without dates, those of the latest year.

    In WORDS, commas, "and" and "or" separate alternatives. "in Africa" or "in Peru" keeps the events that
    happened there, and any other name those that mention it. "but not" rules out a kind, a place or a name.
    A note says how the words were understood, and names those that the news never uses.

    Examples may also be plain text, one to a line, without dates. They teach the kind of event and not
    their names, unless four in five share a name. The limits are 300 characters of words and 2,000
    examples.

    --json prints a document like chronicle.json, without related events and precedents.
    """
    with progress() as track:
        found = chronicle.find(
            workspace,
            words,
            like=like or (),
            unlike=unlike or (),
            first=first,
            last=last,
            top=top,
            all=every,
            country=country or (),
            region=region or (),
            save=save,
            track=track,
        )
    _print_answer(found, as_json, save, workspace)


def timeline(
    words: Annotated[str, typer.Argument(metavar="WORDS", help="The story.")],
    workspace: WorkspaceFolder = HERE,
    first: Annotated[date | None, FROM] = None,
    last: Annotated[date | None, TO] = None,
    top: Top = 25,
    as_json: AsJson = False,
    save: Save = None,
) -> None:
    """List the developments of one running story.

    Name who or where, and what. Without dates, it takes the weeks in which those words stand out most, so
    give the dates if the story came back after a long silence. --json is as for `find`.
    """
    with progress() as track:
        found = chronicle.timeline(workspace, words, first=first, last=last, top=top, save=save, track=track)
    _print_answer(found, as_json, save, workspace)


def _print_status(status: "Status") -> None:
    say(f"News processed up to {status.as_of}." if status.as_of else "No news has been processed yet.")
    census = dict(vars(status.articles))
    census |= {f"set aside: {reason}": count for reason, count in census.pop("set_aside").items()}
    _print_section("Articles", [f"{count:,} {kind}" for kind, count in census.items() if count])
    _print_section("Languages", [*map(str, status.languages)])
    say()
    say("Chronicles", style="bold")
    for each in status.chronicles:
        _print_chronicle(each)
    if not status.chronicles:
        say("  None. Put an example chronicle in references/.")
    _print_section("The next run will redo", status.stale)
    _print_section("Failed runs", status.failed_runs)
    _print_section("Failed checks", [f"{each.id}  {each.severity}  {each}" for each in status.failed_checks])
    _print_section("Failing sources", status.failing_sources)
    _print_section("Silent sources", status.silent_sources)
    _print_section("Accepted checks", status.accepted_checks)


def _print_chronicle(status: "ChronicleStatus") -> None:
    say(f"  {heading(status.edition)}" if status.edition else f"  {status.name}: no edition yet")
    if status.examples_found is not None:
        say(
            f"    Found in the news: {status.examples_found:,} of the reference's {status.examples:,} entries"
        )
    print_notes([*(status.edition.notes if status.edition else ()), *status.problems], indent="    ")


def _print_section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say()
        say(title, style="bold")
        for line in lines:
            say(f"  {line}")


def _status_document(status: "Status") -> dict[str, object]:
    return asdict(status) | {
        "chronicles": [
            vars(each) | {"edition": each.edition and _outline(each.edition)} for each in status.chronicles
        ],
        "failed_checks": [{"id": each.id} | asdict(each) for each in status.failed_checks],
    }


def _outline(edition: Edition) -> dict[str, object]:
    return {
        "from": edition.period.first,
        "to": edition.period.last,
        "as_of": edition.as_of,
        "entries": len(edition.entries),
        "provisional": edition.provisional,
        "notes": edition.notes,
    }


def _print_answer(found: Edition, as_json: bool, saved: str | None, workspace: Path) -> None:
    print_edition(found, as_json)
    if saved:
        first, last = found.period.first, found.period.last
        days = ["--from", str(first)] if first.year < last.year else []
        command = shlex.join(["chronicle", "show", saved, *days, "-w", str(workspace)])
        tell(f"Saved and published. To read it: {command}")


COMMANDS = (status, show, digest, find, timeline)
