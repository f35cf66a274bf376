"""What the tasks do. Airflow parses this file often, so each step imports its stage when it runs."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Literal, cast

from chronicle.core.errors import CheckFailedError, InputError
from chronicle.core.periods import period_named
from chronicle.orchestration.calls import Call, PostponedError, news_day, param_day
from chronicle.pipeline.table import BY_NAME, STAGES, Share

if TYPE_CHECKING:
    from chronicle.pipeline.runner import Job
    from chronicle.pipeline.workspace import Workspace

log = logging.getLogger(__name__)


# In every DAG


def run_stage(workspace: "Workspace", call: Call, *item_and_stage: str) -> str | None:
    """A chronicle's stage gets its name first, and returns it."""
    from chronicle.pipeline import runner

    *names, stage = item_and_stage
    runner.run(workspace, stage, _job(workspace, call), **dict(zip(["name"], names, strict=False)))
    return names[0] if names else None


def list_chronicles(workspace: "Workspace", call: Call) -> list[str]:
    """Name a chronicle for each file in references/."""
    return workspace.chronicles()


def publish(workspace: "Workspace", call: Call, name: str, stage: str) -> list[dict[str, object]]:
    """Returns the whole run's editions, so that a retry still announces what the first try published."""
    from chronicle.pipeline import journal, run

    run.draft(workspace, name)  # The task may have been cleared long after its ranking.
    run_stage(workspace, call, name, stage)
    changes = (each for each in journal.changes(workspace, call.run) if each.name == name)
    return [
        {"year": c.year, "edition": c.number, "as_of": str(c.as_of), "entries": c.entries} for c in changes
    ]


def report(workspace: "Workspace", call: Call) -> None:
    """Write the run's report, however the run went."""
    from chronicle.pipeline import journal

    journal.finish(workspace, call.run, call.task)


# A night


def choose_day(workspace: "Workspace", call: Call) -> str:
    """Work out the run's news day, once, so that a task cleared later keeps to it."""
    from chronicle.pipeline import journal, run, scope

    journal.begin(workspace, call.run, "night")  # So that the report can say why there is no day.
    day = news_day(call.params["day"], datetime.fromisoformat(call.dated), workspace.settings.timezone)
    journal.begin(workspace, call.run, "night", scope.night_period(workspace, run.news_day(workspace, day)))
    return str(day)


def admit(workspace: "Workspace", call: Call, stage: str) -> None:
    try:
        run_stage(workspace, call, stage)
    except (CheckFailedError, InputError):
        # An operator adds what was missing, and clears the task that is red: this one.
        for earlier in STAGES[: STAGES.index(BY_NAME[stage]) + 1]:
            run_stage(workspace, call, earlier.name)


def send_digest(workspace: "Workspace", call: Call) -> None:
    """Send what is new or has changed to the addresses in CHRONICLE_DIGEST_URLS, if there are any."""
    from chronicle.pipeline import digests

    if digests.recipients():
        log.info("Sent to %d.", digests.digest(workspace, None, None, None, send=True).sent)


# A backfill. Its tasks give way to a night that is running.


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


def list_parts(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Cut the new days into months, with thin ones together. One such part alone is left to `load`."""
    from chronicle.pipeline import backfill

    return (
        [] if call.params["dry_run"] else list(map(str, backfill.list_parts(workspace, period_named(period))))
    )


def load_stage(workspace: "Workspace", call: Call, *part_and_stage: str) -> None:
    """A stage of the loading, for one part or for all."""
    from chronicle.pipeline import backfill, runner

    *part, stage = part_and_stage
    _give_way(workspace)
    with backfill.loading(workspace, (job := _job(workspace, call)).days):
        if part:
            backfill.do_part(workspace, stage, period_named(part[0]))
        else:
            runner.run(workspace, stage, job)


def plan_round(workspace: "Workspace", call: Call, stage: str) -> list[str]:
    """Choose parts that share no event, and the topic counts that they all start from."""
    from chronicle.pipeline import backfill, runner

    _give_way(workspace)
    with backfill.loading(workspace, _job(workspace, call).days):
        return list(map(str, runner.call(cast(Share, BY_NAME[stage].share).parts, workspace)))


def load(workspace: "Workspace", call: Call, window: str, period: str) -> None:
    """Do whatever the parts have left undone, check one window's events, and let the nights see it."""
    from chronicle.pipeline import backfill

    _give_way(workspace)
    backfill.load(workspace, period_named(period), period_named(window))


def request_editions(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Ask for an edition for each year of the period that has news."""
    from chronicle.pipeline import run

    _give_way(workspace)
    names = _chronicles(call)
    run.request_backfill(workspace, period_named(period), names)
    return names or workspace.chronicles()


def list_parts_of(workspace: "Workspace", call: Call, stage: str) -> list[str]:
    """Name the parts that workers can prepare. One alone is left to the stage itself."""
    from chronicle.pipeline import backfill

    return list(map(str, backfill.parts_of(workspace, stage)))


def prepare(workspace: "Workspace", call: Call, part: str, stage: str) -> None:
    """Do what a stage can do for one part without the others."""
    from chronicle.pipeline import backfill

    _give_way(workspace)
    backfill.do_part(workspace, stage, period_named(part))


# Maintenance


def verify(workspace: "Workspace", call: Call) -> None:
    """Verify the store against its files, the snapshot and the search index. Repair the index.

    A takedown that was interrupted is finished first.
    """
    from chronicle.pipeline import journal
    from chronicle.service import backup, forget

    _give_way(workspace)
    journal.begin(workspace, call.run, "maintenance")
    _note(workspace, call, [*forget.purge(workspace), *backup.verify(workspace)])


def prune(workspace: "Workspace", call: Call) -> None:
    """Make a backup. Delete superseded model files, reports and logs that are past `retention_days`."""
    from chronicle.service import backup, maintain

    _note(workspace, call, [*backup.rotate(workspace), *maintain.prune(workspace)])


def refresh_topics(workspace: "Workspace", call: Call) -> list[str]:
    """Sample the last weeks again together. Names the chronicles that then need ranking."""
    from chronicle.service import maintain

    _give_way(workspace)
    _note(workspace, call, notes := maintain.refresh_topics(workspace))
    return workspace.chronicles() if notes else []


# Every hour


def poll_sources(workspace: "Workspace", call: Call) -> int:
    """Poll every source once. The task fails only if none answers."""
    from chronicle.pipeline.stages.collect import collect, require_an_answer

    done = collect(workspace)
    for each in done:
        log.info("%s: %d new articles", each.source, each.added)
    require_an_answer(done)
    return sum(each.added for each in done)


def watch(workspace: "Workspace", call: Call) -> list[dict[str, str]]:
    """Tell the notifier of a late edition or a failing or silent source, once."""
    from chronicle.pipeline import alerts

    return [asdict(alert) for alert in alerts.unsent(workspace)]


def mark_sent(workspace: "Workspace", call: Call, key: str) -> None:
    from chronicle.pipeline import alerts

    alerts.mark_sent(workspace, key)


def _job(workspace: "Workspace", call: Call) -> "Job":
    """As the run's first task noted it."""
    from chronicle.pipeline import journal
    from chronicle.pipeline.runner import Job

    return Job(found.job, found.period) if (found := journal.find(workspace, call.run)) else Job()


def _chronicles(call: Call) -> list[str]:
    """The form's box gives an item for every line, blank ones too."""
    return list(dict.fromkeys(filter(None, map(str.strip, call.params["chronicles"] or ()))))


def _give_way(workspace: "Workspace") -> None:
    from chronicle.pipeline import journal

    if journal.is_night_running(workspace):
        raise PostponedError("Giving way to the nightly run.")


def _note(workspace: "Workspace", call: Call, lines: Sequence[str]) -> None:
    from chronicle.pipeline import journal

    for line in lines:
        log.info("%s", line)
    journal.note(workspace, call.run, lines)
