"""The commands that ask about events."""

import json
import logging
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chronicle.cli.options import HERE, AsJson, WorkspaceFolder, parse_day
from chronicle.cli.terminal import say, say_rows, tell
from chronicle.core.errors import InputError
from chronicle.method.embeddings import EventMethod, EventQuestion, Similarity, TimeMethod

if TYPE_CHECKING:
    from chronicle.method.embeddings.focus import Focus
    from chronicle.method.embeddings.index import Hit
    from chronicle.service.events import Catalogue

log = logging.getLogger(__name__)
LONGEST_PATH = 255
SUPPORTING = 3
"""The most articles shown for an answer."""

Events = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        show_default="the workspace's",
        help="The events, as JSON Lines: id, date, text, and perhaps category and entities.",
    ),
]
Batch = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Answer each line of a JSON Lines file with a line.")
]
Top = Annotated[int, typer.Option(min=1, max=200, metavar="N", help="The most answers.")]
ByGraph = Annotated[
    EventMethod, typer.Option(help="Methods other than the default walk the event graph, and do less well.")
]


def when(
    text: Annotated[str | None, typer.Argument(metavar="[TEXT]", help="What happened.")] = None,
    workspace: WorkspaceFolder = HERE,
    events: Events = None,
    batch: Batch = None,
    method: Annotated[
        TimeMethod, typer.Option(help="Methods other than the default use time vectors, and do less well.")
    ] = TimeMethod.DEFAULT,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """Say when something happened.

    Read the supporting articles: the day is often wrong, and for years that the events do not cover the
    answer is little better than a guess. Only the first 150 words of a text count.

    --json prints one line with the `results` in order. Each has a `year` and a `score`, and in a workspace
    also a `day` and `articles`. Scores compare only within one method. A line of --batch has an `id` and a
    `text`; a faulty line stops the command before any answer.
    """
    questions = _questions(text, batch, ("text", "title"))
    with _open(workspace, events) as catalogue:
        printer = Printer(catalogue, as_json or batch is not None)
        for question in questions:
            printer.years(question.id, catalogue.when(f"{question.title} {question.text}", method, top))


def similar(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="An event's id, or a description of one.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    events: Events = None,
    batch: Batch = None,
    kind: Annotated[
        Similarity, typer.Option(help="The same story, or the same type of event at another place or time.")
    ] = Similarity.STORY,
    method: ByGraph = EventMethod.DEFAULT,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """Find the events that are like another.

    --json prints one line with the `results` in order. Each has an `id` and a `score`, and in a workspace
    also `articles`. A line of --batch has an event's `id`.
    """
    if kind == Similarity.PRECEDENT and method != EventMethod.DEFAULT:
        raise InputError(f"{method} does not tell precedents from the same story. Leave out --method.")
    questions = _questions(text, batch, ("id", "text"))
    with _open(workspace, events) as catalogue:
        printer = Printer(catalogue, as_json or batch is not None)
        for question in questions:
            subject = catalogue.find(question.id) or catalogue.find(question.text) or question.text
            if batch and not subject:
                log.warning("There is no event with the id %r.", question.id)
            printer.events(question.id, catalogue.similar(subject, kind, method, top))


def link(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="The article, or a text file that holds it.")
    ] = None,
    workspace: WorkspaceFolder = HERE,
    events: Events = None,
    batch: Batch = None,
    day: Annotated[
        date | None,
        typer.Option("--date", parser=parse_day, metavar="DATE", help="When the article was published."),
    ] = None,
    method: ByGraph = EventMethod.DEFAULT,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """Find the event that an article is about.

    Give --date if you can, or another event of the same story may be taken for it. A file is plain text,
    with the title on its first line.

    --json is as for `similar`, and adds `"match": false` when no event fits. A line of --batch has an `id`,
    a `title` or a `text`, and optionally a `date`.
    """
    questions = _questions(text, batch, ("title", "text"), dated=True)
    if text and _names_file(text):
        from chronicle.service.events import read_article

        title, body = read_article(Path(text))
        questions = [EventQuestion(text, body, title)]
    with _open(workspace, events) as catalogue:
        printer = Printer(catalogue, as_json or batch is not None)
        for each in questions:
            printer.events(each.id, *catalogue.link(each.title, each.text, each.day or day, method, top))


def _questions(
    text: str | None, batch: Path | None, needed: tuple[str, ...], dated: bool = False
) -> list[EventQuestion]:
    if batch is not None and text is None:
        from chronicle.service.events import read_questions

        return read_questions(batch, needed, dated)
    if batch is None and text is not None:
        typed = unicodedata.normalize("NFC", text.encode(errors="replace").decode().strip())
        return [EventQuestion(typed, typed)]
    raise InputError("Give either a text in quotes or --batch FILE, and not both.")


def _names_file(text: str) -> bool:
    """A name that ends in .txt counts even if it is wrong, or it would be linked as the article."""
    return len(text.encode(errors="replace")) <= LONGEST_PATH and (
        text.endswith(".txt") or Path(text).is_file()
    )


@contextmanager
def _open(folder: Path, events: Path | None) -> Iterator["Catalogue"]:
    from chronicle.service.events import Catalogue

    if events:
        yield Catalogue.of_file(events, tell)
        return
    from chronicle.service import Workspace

    with Workspace(folder) as workspace:
        yield Catalogue.of_workspace(workspace, tell)


@dataclass(frozen=True)
class Printer:
    catalogue: "Catalogue"
    as_json: bool

    def years(self, question: str, years: list["Focus"]) -> None:
        if self.as_json:
            _say_line({"id": question, "results": list(map(self._year, years))})
            return
        rows = []
        for rank, each in enumerate(years):
            if rank == 0 or each.score >= 0.005:
                texts = [
                    f"{self._day(row)}  {self._text(row)}" for row in each.rows[: 1 if rank else SUPPORTING]
                ]
                rows.append([f"{each.day or each.year!s:10}", f"{each.score:.2f}", "".join(texts[:1])])
                rows += [[" " * 10, " " * 4, text] for text in texts[1:]]
        _say_table(rows)

    def events(self, question: str, hits: list["Hit"], match: bool = True) -> None:
        if self.as_json:
            _say_line(
                {"id": question, "results": list(map(self._event, hits))}
                | ({} if match else {"match": False})
            )
            return
        if hits and not match:
            say("None of these events fits. The nearest are:")
        ids = self.catalogue.index.reports.events
        _say_table([[ids[row], f"{score:.2f}", self._day(row), self._text(row)] for row, score in hits])

    def _year(self, focus: "Focus") -> dict[str, object]:
        result: dict[str, object] = {"year": focus.year, "score": _rounded(focus.score)}
        if cite := self.catalogue.cite:
            result |= {"day": focus.day, "articles": list(map(asdict, cite(focus.rows[:SUPPORTING])))}
        return result

    def _event(self, hit: "Hit") -> dict[str, object]:
        result = {"id": self.catalogue.index.reports.events[hit.row], "score": _rounded(hit.score)}
        if cite := self.catalogue.cite:
            result["articles"] = list(map(asdict, cite([hit.row])))
        return result

    def _day(self, row: int) -> str:
        return str(date.fromordinal(self.catalogue.index.reports.days[row]))

    def _text(self, row: int) -> str:
        return self.catalogue.index.reports.texts[row].partition("\n")[0]


def _rounded(score: float) -> float:
    return float(f"{score:.4g}")


def _say_line(record: dict[str, object]) -> None:
    print(json.dumps(record, default=str), flush=True)


def _say_table(rows: list[list[str]]) -> None:
    if rows:
        say_rows(rows)
    else:
        say("No answer: the events have nothing like it.")


COMMANDS = (when, similar, link)
