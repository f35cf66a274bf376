"""The commands that question a chronicle: how good is it, and why is it so?"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from chronicle.cli.options import HERE, AsJson, Name, WorkspaceFolder, Year, open_workspace
from chronicle.cli.terminal import say, say_json, say_rows
from chronicle.core.text import counted


def evaluate(
    name: Name,
    workspace: WorkspaceFolder = HERE,
    gold: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            show_default="the last third of the reference",
            help="The entries to expect, in any format of a reference.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Test a chronicle on a period whose right entries are known.

    It trains without the last third of the reference, writes the chronicle of that period, and compares the
    two. With --gold, the last year of that file is tested instead. Edits play no part. An entry is right if
    it cites a report of an expected one within a week, so a good entry that the list lacks counts as wrong.

    --json gives `precision` (the share of the best entries that were expected), `recall`, `date_error` in
    days, `verdicts`, and the entries that were `missed` or `unreported` by the news.
    """
    from chronicle.service.explain import evaluate, read_gold

    with open_workspace(workspace) as opened:
        period, result = evaluate(opened, name, read_gold(opened, gold) if gold else None)
    if as_json:
        figures = {"recall": result.recall, "date_error": result.date_error}
        precision = {"precision": {k: result.precision(k) for k in result.cutoffs}}
        say_json(
            {"name": name, "from": period.first, "to": period.last} | precision | figures | asdict(result)
        )
        return
    say(f"{name}, {period}: {len(result.verdicts)} written, {result.expected} expected", "bold")
    rows = [(f"P@{k}", f"{result.precision(k):.2f}") for k in result.cutoffs]
    recall = f"{result.found} found, {len(result.missed)} missed, {len(result.unreported)} not in the news"
    rows.append(("Recall", f"{result.recall:.2f} ({recall})"))
    if result.date_error is not None:
        rows.append(("Date error", f"{result.date_error:.1f} days"))
    say_rows(rows)
    say("Precision counts only the expected entries, so a good entry that the list lacks counts as wrong.")
    if result.missed:
        say(f"\nMissed, though in the news: {counted(len(result.missed), 'entry', 'entries')}", "bold")
        say_rows((str(example.date), example.text) for example in result.missed)


def explain(
    name: Name,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Some words of an event, or an entry's id.")],
    workspace: WorkspaceFolder = HERE,
    year: Year = None,
    as_json: AsJson = False,
) -> None:
    """Say why an event is in a chronicle, or why it was left out.

    The answer has the story's score and rank, the nearest examples, what each feature added, why its line
    was chosen, the next best lines, and any language model's `opinion`. It begins with the outcome, which
    --json calls `fate`:

    \b
    - `listed`: It is an entry.
    - `added`, `hidden`: An editor put it in, or took it out.
    - `taken down`: An editor took it out of every chronicle.
    - `merged`: Its entry tells another moment of the story.
    - `never collected`: No article of the period has those words.
    - `filtered`, `excluded`: The burst filter, or the chronicle's rules, kept
      its articles out.
    - `in the reference`, `off topic`, `no direct report`, `too slight`,
      `another year`: It does not qualify.
    - `a repeat`: It was taken for the same event as a better entry.
    - `below the cut`: Other stories scored higher.
    """
    from chronicle.service.explain import explain

    with open_workspace(workspace) as opened:
        found = explain(opened, name, text, year)
    if as_json:
        say_json(asdict(found))
        return
    say(f"{found.fate.capitalize()}. {found.reason}", "bold")
    rows = [("Article", f"{found.article.date} {found.article.title}")] if found.article else []
    if found.story:
        rank = f", rank {found.rank}" if found.rank else ""
        cut = f"; the last entry has {found.cut:.2f}" if found.cut is not None else ""
        rows += [
            ("Story", f"{found.story.date} {found.story.text}"),
            ("Score", f"{found.score:.2f}{rank}{cut}"),
        ]
    if opinion := found.opinion:
        rows.append(("Model", f"{opinion.reason} (importance {opinion.importance} of 100)"))
        rows += [("Its line", f"Rejected: {opinion.line_fault}.")] if opinion.line_fault else []
    say_rows(rows)
    if found.nearest:
        say("\nNearest in the reference", "bold")
        say_rows((str(example.date), example.text) for example in found.nearest)
    for heading, contributions in (
        ("What each feature added, over the average candidate", found.contributions),
        ("Why this line: what each feature added, over the story's average line", found.line_contributions),
    ):
        if rows := [(f"{added:+.2f}", name) for name, added in contributions.items() if abs(added) >= 0.05]:
            say(f"\n{heading}", "bold")
            say_rows(rows)
    if found.other_lines:
        say("\nThe next best lines", "bold")
        say_rows((str(number), line) for number, line in enumerate(found.other_lines, 1))


COMMANDS = (explain, evaluate)
