"""The commands that read a workspace."""

from dataclasses import asdict, replace
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

import chronicle
from chronicle.cli.options import FROM, HERE, TO, AsJson, Name, WorkspaceFolder, Year
from chronicle.cli.reports import print_edition, print_status
from chronicle.cli.terminal import say, say_json
from chronicle.plurals import counted
from chronicle.records import Edition

if TYPE_CHECKING:
    from chronicle.queries.status import Status


def status(workspace: WorkspaceFolder = HERE, as_json: AsJson = False) -> None:
    """Say what is published, stale or failing.

    --json has these keys:

    \b
    - `as_of`: The last news day processed, or null.
    - `articles`: How many were `kept`, `filtered`, `duplicate`, `wordless`,
      `deferred`, `corrected` or `set_aside`.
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
        print_status(found)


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


COMMANDS = (status, show, digest)
