"""Editions and workspaces, described for a reader."""

import json
from collections.abc import Container, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from chronicle.cli.terminal import say, say_json, say_rows
from chronicle.plurals import counted
from chronicle.records import Edition

if TYPE_CHECKING:
    from chronicle.queries.status import ChronicleStatus, Status


def print_edition(edition: Edition, as_json: bool = False) -> None:
    if as_json:
        from chronicle.publish import render

        say_json(json.loads(render.as_json(edition)))
        return
    say(heading(edition), style="bold")
    _print_notes(edition.notes)
    say()
    width = len(f"#{max((entry.rank for entry in edition.entries), default=0)}")
    say_rows((str(entry.date), f"#{entry.rank}".rjust(width), entry.text) for entry in edition.entries)


def summarise(folder: Path, years: Container[int] | None) -> None:
    """What a run left published for these years, or else for the latest."""
    from chronicle.queries import published
    from chronicle.workspace import Workspace

    with Workspace(folder) as workspace:
        for name in workspace.chronicles():
            current = published.years(workspace, name)
            shown = [year for year in current if year in (years or [max(current)])]
            if not shown:
                say(f"{name}: no edition")
            for year in shown:
                edition = next(published.history(workspace, name, year))
                say(heading(edition))
                _print_notes(edition.notes)
        say(f"Site: {workspace.site / 'index.html'}")


def print_status(status: "Status") -> None:
    say(f"News processed up to {status.as_of}." if status.as_of else "No news has been processed yet.")
    census = dict(vars(status.articles))
    census |= {f"set aside: {reason}": count for reason, count in census.pop("set_aside").items()}
    _print_section("Articles", [f"{count:,} {kind}" for kind, count in census.items() if count])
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
    _print_notes([*(status.edition.notes if status.edition else ()), *status.problems], indent="    ")


def heading(edition: Edition) -> str:
    entries = counted(len(edition.entries), "entry", "entries")
    caveat = " (provisional)" if edition.provisional else ""
    return f"{edition.name}, {edition.period}: {entries} as of {edition.as_of}{caveat}"


def _print_notes(notes: Sequence[str], indent: str = "  ") -> None:
    for note in notes:
        say(f"{indent}Note: {note}")


def _print_section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say()
        say(title, style="bold")
        for line in lines:
            say(f"  {line}")
