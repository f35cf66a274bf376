"""The pages, and what their forms do.

A page's template has its name.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Literal, NamedTuple, Self

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel, NonNegativeInt

from chronicle.core.errors import InputError
from chronicle.core.records import Edition, Query
from chronicle.core.text import counted, marking
from chronicle.method.editing import Action, Form, state
from chronicle.service import Workspace, published, status
from chronicle.service.ask import ask, checked_query, mark
from chronicle.service.edit import Editor
from chronicle.service.edit.review import Receipt, Review
from chronicle.web import Host


class EditForm(BaseModel):
    token: str = ""
    action: Action
    entry: str = ""
    other: str = ""
    text: str = ""
    day: str = ""
    fact: str = ""
    articles: list[str] = []
    number: int | None = None
    key: str = ""
    seen: str = ""
    is_confirmed: bool = False
    edits_seen: NonNegativeInt | None = None

    @property
    def sent(self) -> Form | None:
        """A program may post without a key, and is then taken at its word."""
        form = Form(self.key, self.entry, self.seen, self.other, self.is_confirmed, self.edits_seen)
        return form if self.key else None

    def submit(self, editor: Editor) -> Receipt:
        named = [each for each in self.articles if each.strip()]
        day = _day(self.day) if self.day else None
        return {
            "pin": lambda: editor.pin(self.entry),
            "hide": lambda: editor.hide(self.entry),
            "takedown": lambda: editor.takedown(self.entry),
            "reword": lambda: editor.amend(self.entry, self.text, day),
            "requote": lambda: editor.requote(self.entry, self.number or 0),
            "correct": lambda: editor.correct(self.entry, self.fact, self.text),
            "remove": lambda: editor.remove(self.entry, self.fact),
            "redate": lambda: editor.amend(self.entry, self.text or None, _day(self.day)),
            "merge": lambda: editor.merge(self.entry, self.other),
            "split": lambda: editor.split(self.entry, named, self.text, day),
            "add": lambda: editor.add(_day(self.day), self.text, named, is_new=self.is_confirmed),
            "undo": lambda: editor.undo(self.number),
        }[self.action]()


class AskForm(BaseModel):
    token: str = ""
    action: Literal["ask", "save"] = "ask"
    shape: Literal["list", "timeline"] = "list"
    words: str = ""
    like: str = ""
    unlike: str = ""
    first: str = ""
    last: str = ""
    top: int = 30
    name: str = ""
    seen: str = ""
    """The `mark` of the answer that the page showed."""
    right: list[str] = []
    wrong: list[str] = []

    def with_marks(self) -> "AskForm":
        """The lines that were marked join the examples, where they can be seen and taken back."""
        like = [each for each in [*self.like.splitlines(), *self.right] if each not in self.wrong]
        unlike = [each for each in self.unlike.splitlines() if each not in self.right] + self.wrong
        texts = ("\n".join(dict.fromkeys(filter(str.strip, each))) for each in (like, unlike))
        return self.model_copy(update={"like": next(texts), "unlike": next(texts), "right": [], "wrong": []})

    def mark(self, found: Edition) -> str:
        return mark(self.query, found)

    def submit(self, workspace: Workspace) -> Edition:
        return ask(workspace, self.query, self.name.strip() if self.action == "save" else None, self.seen)

    @property
    def query(self) -> Query:
        first, last = (_day(each) if each else None for each in (self.first, self.last))
        if self.shape == "timeline":
            return checked_query(self.words, (), (), first, last, self.top, is_timeline=True)
        return checked_query(
            self.words, self.like.splitlines(), self.unlike.splitlines(), first, last, self.top
        )


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write it as in 2010-01-31.") from None


LEADING_ENTRIES = 5
Content = dict[str, object]


class NotFoundError(Exception):
    """The address names something that is not there."""


@dataclass(frozen=True)
class View:
    """An open workspace, and what the address asks of it."""

    workspace: Workspace
    prefix: str
    query: Mapping[str, str]
    host: Host

    @property
    def chronicle(self) -> str:
        return self.query.get("chronicle") or next(iter(self.workspace.chronicles()), "")

    def names_an_entry(self) -> bool:
        years = Review(self.workspace, self.chronicle).years()
        return any(self.query.get("entry") in year.items for year in years.values())

    def latest_runs(self) -> list[status.Run]:
        return status.latest_runs(self.workspace, self.host.runs(self.prefix))


class Page(NamedTuple):
    read: Callable[[View], Content]
    tab: str | None = None


class TrendPoint(NamedTuple):
    label: str
    value: float
    x: float
    height: float
    """Like `x`, a share of the chart from 0 to 1."""


@dataclass(frozen=True)
class Chart:
    points: list[TrendPoint]
    step: float
    low: float
    high: float
    first: str
    last: str

    @classmethod
    def of(cls, values: Mapping[str, float | None], *, from_zero: bool = True) -> Self | None:
        """One place for each label, in order. None if no place has a value."""
        if not (known := [value for value in values.values() if value is not None]):
            return None
        low, high, labels = 0 if from_zero else min(known), max(known), list(values)
        points = [
            TrendPoint(label, value, place / len(values), (value - low) / (high - low or 1))
            for place, (label, value) in enumerate(values.items())
            if value is not None
        ]
        return cls(points, 1 / len(values), low, high, labels[0], labels[-1])


def chronicles(view: View) -> Content:
    workspace, shown = view.workspace, []
    for name in workspace.chronicles():
        years, held = published.years(workspace, name), published.held_years(workspace, name)
        edition = published.edition(workspace, name) if years else None
        leading = [entry for entry in edition.entries if entry.rank <= LEADING_ENTRIES] if edition else []
        shown.append({"name": name, "years": years, "edition": edition, "leading": leading, "held": held})
    records = [*view.latest_runs(), *view.host.last_hourly(view.prefix)]
    return {"chronicles": shown} | vars(status.health(workspace, records))


def review(view: View) -> Content:
    workspace, name, query = view.workspace, view.chronicle, view.query
    chronicle = Review(workspace, name)
    log, years = chronicle.log(), chronicle.years()
    year = next((year for year in years if str(year) == query.get("year")), max(years, default=0))
    if year not in years:
        raise InputError(f"{name} has no edition yet.")
    done = (edit for edit in log if str(edit.number) == query.get("done"))
    return {
        "names": workspace.chronicles(),
        "name": name,
        "years": list(years),
        "year": year,
        "revision": years[year],
        "is_held": year in published.held_years(workspace, name),
        "replaced": chronicle.replaced(),
        "standing": {key: item.entry for each in years.values() for key, item in each.items.items()},
        "changes": published.latest_changes(workspace, name, year),
        "log": log,
        "in_force": chronicle.in_force(),
        "done": next((edit for edit in done if not chronicle.is_overtaken(edit)), None),
    }


def entry(view: View) -> Content:
    chronicle = Review(view.workspace, view.chronicle)
    log = chronicle.log()  # First, so that an edit made meanwhile counts as unseen.
    item = (details := chronicle.details(view.query.get("entry", ""))).item
    return vars(details) | {
        "name": chronicle.name,
        "year": item.entry.date.year,
        "log": log,
        "entry": item.entry,
        "other_lines": item.other_lines,
    }


def report(view: View) -> Content:
    run_id = view.query.get("run", "")
    theirs, address = view.host.find_run(view.prefix, run_id) or (None, None)
    if not (found := status.run_details(view.workspace, run_id, theirs)):
        raise NotFoundError("There is no such run. Reports are kept for retention_days.")
    trace = findings.trace if (findings := found.report.findings) else []
    return {
        "run": found.run,
        "in_airflow": address,
        "polled": found.polled,
        "steps": found.steps,
        "notes": found.report.notes,
        "findings": findings,
        "trace": Chart.of({str(step): value for step, value in enumerate(trace)}, from_zero=False),
    }


def trends(view: View) -> Content:
    found = status.trends(view.workspace)

    def daily(values: Mapping[date, float]) -> Chart | None:
        return Chart.of({str(day): values.get(day) for day in found.days})

    return {
        "days": found.days,
        "volume": daily(sum(map(Counter, found.articles.values()), Counter[date]())),
        "sources": [
            (name, sum(counts.values()), len(counts), max(counts)) for name, counts in found.articles.items()
        ],
        "freshness": daily(found.freshness),
        "duration": daily(found.seconds),
    }


PAGES = {
    "chronicles": Page(chronicles, "Chronicles"),
    "ask": Page(lambda view: {"form": AskForm(), "found": None}, "Ask"),
    "review": Page(review, "Review"),
    "entry": Page(entry),
    "runs": Page(lambda view: {"runs": view.latest_runs()}, "Runs"),
    "report": Page(report),
    "trends": Page(trends, "Trends"),
}


def render(name: str, content: Mapping[str, object]) -> str:
    return _templates().get_template(f"{name}.html").render(content)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("chronicle.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=_number, moment=_moment, duration=_duration, counted=counted)
    templates.filters.update(
        lang=marking.attributes, isolated=marking.isolated, quotes_isolated=_quotes_isolated
    )
    templates.globals["state"] = state
    templates.tests["web_address"] = lambda url: url.lower().startswith(("http://", "https://"))
    return templates


def _quotes_isolated(sentence: str) -> str:
    return re.sub("(?<=“)[^“”]+(?=”)", lambda quoted: marking.isolated(quoted[0]), sentence)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or value == int(value) else f"{value:.3g}"


def _moment(stamp: str) -> str:
    return f"{datetime.fromisoformat(stamp):%Y-%m-%d %H:%M} UTC"


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
