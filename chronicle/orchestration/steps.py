"""What the tasks do. Airflow parses this file often, so each step imports its stage when it runs."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import date, datetime
from typing import TYPE_CHECKING, Literal

from chronicle.core.errors import CheckFailedError, InputError
from chronicle.core.periods import period_named
from chronicle.orchestration.calls import Call, PostponedError
from chronicle.orchestration.days import news_day, param_day

if TYPE_CHECKING:
    from chronicle.pipeline.workspace import Workspace

log = logging.getLogger(__name__)


# A night


def choose_day(workspace: "Workspace", call: Call) -> str:
    """Work out the run's news day, once, so that a task cleared later keeps to it."""
    from chronicle.pipeline import journal, run, scope

    journal.begin(workspace, call.run, "night")  # So that the report can say why there is no day.
    day = news_day(call.params["day"], datetime.fromisoformat(call.dated), workspace.settings.timezone)
    journal.begin(workspace, call.run, "night", scope.night_period(workspace, run.news_day(workspace, day)))
    return str(day)


def take_in(workspace: "Workspace", call: Call, day: str) -> None:
    """Read new and changed files, then find each article's words and duplicates."""
    from chronicle.pipeline import run

    run.take_in(workspace, date.fromisoformat(day))


def admit(workspace: "Workspace", call: Call, day: str) -> None:
    """Check the day's articles. Only if they pass may the later tasks work on it."""
    from chronicle.pipeline import run

    try:
        run.admit(workspace, date.fromisoformat(day))
    except (CheckFailedError, InputError):
        # An operator adds what was missing, and clears the task that is red: this one.
        run.take_in(workspace, date.fromisoformat(day))
        run.admit(workspace, date.fromisoformat(day))


def update_bursts(workspace: "Workspace", call: Call) -> None:
    """Find the words that are bursting."""
    from chronicle.pipeline.stages import bursts

    bursts.update_bursts(workspace)


def update_index(workspace: "Workspace", call: Call) -> None:
    """Bring the search index in step with the store."""
    from chronicle.pipeline.stages import index

    index.update_index(workspace)


def sample(workspace: "Workspace", call: Call) -> str:
    """Resample the event model around the days that have changed."""
    from chronicle.pipeline.stages import sample

    return sample.sample(workspace)


def check_model(workspace: "Workspace", call: Call, day: str) -> None:
    """Check that the model's counts add up and that no event swallows the day."""
    from chronicle.pipeline import run

    run.approve_night(workspace, date.fromisoformat(day))


# A backfill


def choose_period(workspace: "Workspace", call: Call) -> str:
    """Read the form's period, as far as it has passed."""
    from chronicle.pipeline import backfill, journal

    job: Literal["dry run", "backfill"] = "dry run" if call.params["dry_run"] else "backfill"
    journal.begin(workspace, call.run, job)
    first, last = (param_day(name, call.params[name]) for name in ("from", "to"))
    period = backfill.passed_part(workspace, first, last)
    journal.begin(workspace, call.run, job, period)
    return str(period)


def plan(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Read new files; count the articles, find the gaps, estimate the time and cut the windows."""
    from chronicle.pipeline import backfill

    dry_run, names = call.params["dry_run"], _chronicles(call)
    planned = backfill.plan(workspace, call.run, period_named(period), names, dry_run=dry_run)
    for line in planned.lines():
        log.info("%s", line)
    return [] if dry_run else [str(window) for window in planned.windows]


def load(workspace: "Workspace", call: Call, window: str, period: str) -> None:
    """Do whatever the parts have left undone, check one window's events, and let the nights see it."""
    from chronicle.pipeline import backfill

    give_way(workspace)
    backfill.load(workspace, period_named(period), period_named(window))


def request_editions(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Ask for an edition for each year of the period that has news."""
    from chronicle.pipeline import run

    give_way(workspace)
    names = _chronicles(call)
    run.request_backfill(workspace, period_named(period), names)
    return names or workspace.chronicles()


# Maintenance


def verify(workspace: "Workspace", call: Call) -> None:
    """Verify the store against its files, the snapshot and the search index. Repair the index.

    A takedown that was interrupted is finished first.
    """
    from chronicle.pipeline import journal
    from chronicle.service import backup, forget

    give_way(workspace)
    journal.begin(workspace, call.run, "maintenance")
    _note(workspace, call, [*forget.purge(workspace), *backup.verify(workspace)])


def prune(workspace: "Workspace", call: Call) -> None:
    """Make a backup. Delete superseded model files, reports and logs that are past `retention_days`."""
    from chronicle.service import backup, maintain

    _note(workspace, call, [*backup.rotate(workspace), *maintain.prune(workspace)])


def refresh_topics(workspace: "Workspace", call: Call) -> list[str]:
    """Sample the last weeks again together. Names the chronicles that then need ranking."""
    from chronicle.service import maintain

    give_way(workspace)
    _note(workspace, call, notes := maintain.refresh_topics(workspace))
    return workspace.chronicles() if notes else []


# The chronicles, in every DAG


def list_chronicles(workspace: "Workspace", call: Call) -> list[str]:
    """Name a chronicle for each file in references/."""
    return workspace.chronicles()


def label(workspace: "Workspace", call: Call, name: str) -> str:
    """Find the articles that a reference's entries describe, and check that there are enough."""
    from chronicle.pipeline import run

    run.find_labels(workspace, name)
    return name


def embed(workspace: "Workspace", call: Call) -> None:
    """Train the word vectors again, if the news has grown enough."""
    from chronicle.pipeline.stages import embed

    embed.embed(workspace)


def update_stories(workspace: "Workspace", call: Call) -> None:
    """Join the events of the days that have changed into stories."""
    from chronicle.pipeline import run

    run.make_stories(workspace)


def rank(workspace: "Workspace", call: Call, name: str) -> None:
    """Draft a chronicle from the stories that best match its reference. Ask the language model, if any."""
    from chronicle.pipeline import journal, run
    from chronicle.pipeline.stages.subedit import subedit

    if journal.job_of(workspace, call.run) != "maintenance":
        subedit(workspace, name)
    run.draft(workspace, name)


def publish(workspace: "Workspace", call: Call, name: str) -> list[dict[str, object]]:
    """Check a chronicle's drafts, make them the current editions, and write the site."""
    from chronicle.pipeline import backfill, journal, run
    from chronicle.service.status import run_report

    if not (stored := run_report(workspace, call.run)):  # An old run, whose report was pruned.
        run.write_chronicle(workspace, name)
        return []
    record = stored[0]
    period = record.period if record.job == "backfill" else None
    run.write_chronicle(workspace, name, backfill.years_touched(period) if period else None)
    # Of the whole run, so that a retry still announces what the first try published.
    changes = (each for each in journal.changes(workspace, call.run) if each.name == name)
    return [
        {"year": c.year, "edition": c.number, "as_of": str(c.as_of), "entries": c.entries} for c in changes
    ]


def send_digest(workspace: "Workspace", call: Call) -> None:
    """Send what is new or has changed to the addresses in CHRONICLE_DIGEST_URLS, if there are any."""
    from chronicle.pipeline import digests

    if digests.recipients():
        log.info("Sent to %d.", digests.digest(workspace, None, None, None, send=True).sent)


def report(workspace: "Workspace", call: Call) -> None:
    """Write the run's report, however the run went."""
    from chronicle.pipeline import journal

    journal.finish(workspace, call.run, call.task)


# The watch


def watch(workspace: "Workspace", call: Call) -> list[dict[str, str]]:
    """Tell the notifier of a late edition or a failing or silent source, once."""
    from chronicle.pipeline import alerts

    return [asdict(alert) for alert in alerts.unsent(workspace)]


def mark_sent(workspace: "Workspace", call: Call, key: str) -> None:
    from chronicle.pipeline import alerts

    alerts.mark_sent(workspace, key)


def _chronicles(call: Call) -> list[str]:
    """The form's box gives an item for every line, blank ones too."""
    return list(dict.fromkeys(filter(None, map(str.strip, call.params["chronicles"] or ()))))


def give_way(workspace: "Workspace") -> None:
    from chronicle.pipeline import journal

    if journal.is_night_running(workspace):
        raise PostponedError("Giving way to the nightly run.")


def _note(workspace: "Workspace", call: Call, lines: Sequence[str]) -> None:
    from chronicle.pipeline import journal

    for line in lines:
        log.info("%s", line)
    journal.note(workspace, call.run, lines)


# A backfill's tasks for its parts, which workers share. Each gives way to a night that is running.


if TYPE_CHECKING:
    from chronicle.pipeline.workspace import Workspace


def list_parts(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Cut the new days into months, with thin ones together. One such part alone is left to `load`."""
    from chronicle.pipeline import backfill

    return (
        [] if call.params["dry_run"] else list(map(str, backfill.list_parts(workspace, period_named(period))))
    )


def tokenise(workspace: "Workspace", call: Call, part: str, period: str) -> None:
    """Find one part's words and duplicates."""
    from chronicle.pipeline import backfill

    with _loading(workspace, period):
        backfill.tokenise(workspace, period_named(part))


def check_news(workspace: "Workspace", call: Call, period: str) -> None:
    """Check the period's articles. Only if they pass may the later tasks work on them."""
    from chronicle.pipeline import backfill

    with _loading(workspace, period):
        backfill.check_news(workspace, period_named(period))


def index(workspace: "Workspace", call: Call, part: str, period: str) -> None:
    """Put one part into the search index."""
    from chronicle.pipeline.stages.index import update_index

    with _loading(workspace, period):
        update_index(workspace, period_named(part))


def find_bursts(workspace: "Workspace", call: Call, period: str) -> None:
    """Find the words that were bursting. Each month follows from the one before."""
    from chronicle.pipeline.stages.bursts import update_bursts

    with _loading(workspace, period):
        update_bursts(workspace)


def plan_round(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Choose parts that share no event, and the topic counts that they all start from."""
    from chronicle.pipeline import backfill

    with _loading(workspace, period):
        return list(map(str, backfill.next_round(workspace)))


def sample_part(workspace: "Workspace", call: Call, part: str, period: str) -> None:
    """Find one part's events, and add its changes to the topic counts."""
    from chronicle.pipeline.stages.sample import sample_part

    with _loading(workspace, period):
        sample_part(workspace, period_named(part))


def list_story_parts(workspace: "Workspace", call: Call) -> list[str]:
    """Name the parts whose stories are to be made. One alone is left to `update_stories`."""
    from chronicle.pipeline import backfill

    return list(map(str, backfill.story_parts(workspace)))


def prepare_stories(workspace: "Workspace", call: Call, part: str) -> None:
    """Find which of one part's reports are alike, and how prominent each is."""
    from chronicle.pipeline.stages import stories

    give_way(workspace)
    stories.prepare(workspace, period_named(part))


@contextmanager
def _loading(workspace: "Workspace", period: str) -> Iterator[None]:
    from chronicle.pipeline import backfill

    give_way(workspace)
    with backfill.loading(workspace, period_named(period)):
        yield


# The step of the hourly DAG. It may run in another Python environment, so it does not import Airflow.


if TYPE_CHECKING:
    from chronicle.pipeline.workspace import Workspace


def poll_sources(workspace: "Workspace", call: Call) -> int:
    """Poll every source once. The task fails only if none answers."""
    from chronicle.pipeline.stages.collect import collect, require_an_answer

    done = collect(workspace)
    for each in done:
        log.info("%s: %d new articles", each.source, each.added)
    require_an_answer(done)
    return sum(each.added for each in done)
