"""What each page shows. Its template has the page's name."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Self

from chronicle.orchestration import access
from chronicle.pipeline import alerts
from chronicle.pipeline.stages.collect import polled_sources
from chronicle.pipeline.workspace import Workspace
from chronicle.service import published, status
from chronicle.web import review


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


Query = Mapping[str, str]
"""What the address says, and the workspace's `prefix`."""
Content = dict[str, object]
LEADING_ENTRIES = 5


class NotFoundError(Exception):
    """The address names something that is not there."""


@dataclass(frozen=True)
class Page:
    read: Callable[[Workspace, Query], Content]
    tab: str | None = None


def chronicles(workspace: Workspace, query: Query) -> Content:
    shown = []
    for name in workspace.chronicles():
        years = published.years(workspace, name)
        edition = next(published.history(workspace, name, years[-1])) if years else None
        leading = [entry for entry in edition.entries if entry.rank <= LEADING_ENTRIES] if edition else []
        held = published.held_years(workspace, name)
        shown.append({"name": name, "years": years, "edition": edition, "leading": leading, "held": held})
    runs = [*_runs(workspace, query), *access.last_hourly(query["prefix"])]
    return {
        "chronicles": shown,
        "failed_runs": status.failed_runs(workspace, runs),
        "polled": polled_sources(workspace),
        "alerts": alerts.current(workspace),
        "failures": status.open_failures(workspace),
    }


def run_list(workspace: Workspace, query: Query) -> Content:
    return {"runs": _runs(workspace, query)}


def _runs(workspace: Workspace, query: Query) -> list[status.Run]:
    return access.with_airflows(status.latest_runs(workspace), query["prefix"])


def report(workspace: Workspace, query: Query) -> Content:
    """A run that keeps no journal, or has not begun it, shows what Airflow knows."""
    name = query.get("run", "")
    run, steps, found = status.run_report(workspace, name) or (None, (), status.RunReport())
    if theirs := access.find(name, query["prefix"]):
        run = access.set_right(run, theirs)
    if not run:
        raise NotFoundError("There is no such run. Reports are kept for retention_days.")
    trace = found.findings.trace if found.findings else []
    return {
        "run": run,
        "in_airflow": theirs and access.address(name),
        "polled": polled_sources(workspace, run.finished),
        "steps": steps,
        "notes": found.notes,
        "findings": found.findings,
        "trace": Chart.of({str(step): value for step, value in enumerate(trace)}, from_zero=False),
    }


def trends(workspace: Workspace, _: Query) -> Content:
    found = status.trends(workspace)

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
    "ask": Page(review.blank, "Ask"),
    "review": Page(review.review, "Review"),
    "entry": Page(review.entry),
    "runs": Page(run_list, "Runs"),
    "report": Page(report),
    "trends": Page(trends, "Trends"),
}
