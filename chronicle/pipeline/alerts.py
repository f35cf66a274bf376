"""What an operator should hear of although no task has failed."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from chronicle.core.records import Period
from chronicle.pipeline.checks.suites import silence
from chronicle.pipeline.stages.collect import polled_sources
from chronicle.pipeline.workspace import Workspace
from chronicle.store import census, editions, runs
from chronicle.store.editions import read_edition
from chronicle.store.progress import requested

WATCHED_DAYS = 60
FAILING = timedelta(hours=3)
"""A shorter outage costs a feed no news."""


@dataclass(frozen=True)
class Alert:
    key: str
    """The same for as long as the condition lasts."""
    kind: str
    title: str
    message: str


def current(workspace: Workspace) -> list[Alert]:
    return [*late_editions(workspace), *failing_sources(workspace), *silent_sources(workspace)]


def unsent(workspace: Workspace) -> list[Alert]:
    sent = runs.sent_alerts(workspace.database)
    return [alert for alert in current(workspace) if alert.key not in sent]


def mark_sent(workspace: Workspace, key: str) -> None:
    runs.mark_sent(workspace.database, [key], workspace.timestamp())


def late_editions(workspace: Workspace) -> list[Alert]:
    settings, database = workspace.settings, workspace.database
    then = workspace.clock() - timedelta(hours=settings.alerts.late_hours)
    due = then.astimezone(settings.timezone).date() - timedelta(1)
    late: dict[tuple[date, bool], list[str]] = {}
    for name in workspace.chronicles():
        if current := editions.current(database, name):
            as_of = read_edition(workspace.objects, current[max(current)].version).as_of
            if as_of < due:
                late.setdefault((as_of, max(current) in editions.held(database, name)), []).append(name)
    return [
        Alert(
            f"late {as_of} {names}",
            "late",
            f"The edition of {', '.join(names)} is late",
            f"Expected the news up to {due}; found it up to {as_of}. "
            + (
                "It is held after a rollback: `chronicle rollback --release` lets it go on."
                if is_held
                else "See whether the nightly DAG is paused, waiting or failing."
            ),
        )
        for (as_of, is_held), names in late.items()
    ]


def failing_sources(workspace: Workspace) -> list[Alert]:
    return [
        Alert(
            f"failing {each.last_success} {each.name}",
            "failing",
            f"{each.name} has been failing since {since:%Y-%m-%d %H:%M} UTC",
            f"Its last poll failed: {each.error}. Correct it under [news] in chronicle.toml, or take it out. "
            "The editions go on without it.",
        )
        for each in polled_sources(workspace)
        if each.failing_since
        and (since := datetime.fromisoformat(each.failing_since)) <= workspace.clock() - FAILING
    ]


def silent_sources(workspace: Workspace, through: date | None = None) -> list[Alert]:
    """By default as of the last day processed, so that a night that did not run silences nobody."""
    if not (periods := requested(workspace.database)):
        return []
    through, least = through or periods[-1].last, workspace.settings.alerts.silent_days
    counts = census.articles_by_source(workspace.database, Period(through, through).widened(WATCHED_DAYS, 0))
    return [
        Alert(
            f"silent {quiet.first} {source}",
            "silent",
            f"{source or 'The unnamed source'} has been silent since {quiet.first}",
            f"Expected its usual articles; found none from {quiet}. See whether it is down, has moved or "
            "has a new name. The editions go on without it.",
        )
        for source, days in counts.items()
        if (quiet := silence(days, through, least))
    ]
