"""The five DAGs: nightly, backfill, maintenance, collect and watch."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Unpack

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, AssetAlias, Param, TaskGroup, TriggerRule, task, task_group

from chronicle.orchestration import steps
from chronicle.orchestration.deployment import BACKGROUND, BY_ITEM, Deployment, Options
from chronicle.orchestration.operators import PublishOperator, WatchOperator


def nightly_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "0 0 * * *", **options: Unpack[Options]
) -> DAG:
    """The order of `runs.run.night`, as a graph."""
    deployment = Deployment(workspace, **options)
    day_param = Param(
        None,
        type=["null", "string"],
        format="date",
        description="The last news day to include. If empty, the day before the run's date.",
    )
    description = "Refresh the chronicles from one day of news"
    with deployment.dag("nightly", description, schedule, at_once=True, params={"day": day_param}) as dag:
        _add_night(deployment)
    return dag


@task(trigger_rule=TriggerRule.ALL_DONE)
def keep_labelled(names: Iterable[str] | None) -> list[str]:
    """Go on with the chronicles whose labelling succeeded."""
    return list(names or ())


def _add_night(deployment: Deployment) -> None:
    task = deployment.task
    day = task(steps.choose_day).output
    names, bursts, index = task(steps.list_chronicles), task(steps.update_bursts), task(steps.update_index)
    task(steps.take_in, day) >> task(steps.admit, day) >> [names, bursts, index]

    labels = deployment.tasks(steps.label, names.output)
    labelled = keep_labelled(labels.output)
    index >> labels

    editions = _add_editions(deployment, labelled, labelled=True)
    (
        [bursts, index, labelled]
        >> task(steps.sample)
        >> task(steps.check_model, day)
        >> task(steps.embed)
        >> task(steps.update_stories)
        >> editions
    )
    digest = task(steps.send_digest, trigger_rule=TriggerRule.ALL_DONE_MIN_ONE_SUCCESS)
    editions >> digest
    _add_ending(deployment, [labels, editions, digest])


ROUNDS = 4
"""The largest part alone, then every third. With longer events, `load` does any further rounds."""


def backfill_dag(workspace: Path | str | None = None, **options: Unpack[Options]) -> DAG:
    """The order of `runs.backfill.backfill`, as a graph."""
    deployment = Deployment(workspace, **options)
    form = {
        "from": Param(type="string", format="date", title="First day"),
        "to": Param(type="string", format="date", title="Last day", description="It is included."),
        "chronicles": Param(
            None,
            type=["null", "array"],
            items={"type": "string"},
            title="Chronicles",
            description="One name to a line. If empty, all of them.",
        ),
        "dry_run": Param(
            False,
            type="boolean",
            title="Dry run",
            description="Only count the articles, find gaps and estimate the time. See the run's report.",
        ),
    }
    description = "Write the chronicles for a past period"
    with deployment.dag("backfill", description, None, priority=BACKGROUND, params=form) as dag:
        period = deployment.task(steps.choose_period).output
        plan = deployment.task(steps.plan, period)
        # With little news there are no parts, and their tasks are skipped.
        loads = deployment.tasks(
            steps.load, plan.output, period, max_active_tis_per_dag=1, trigger_rule=TriggerRule.NONE_FAILED
        )
        _add_parts(deployment, plan, period) >> loads
        names = deployment.task(steps.request_editions, period)
        story_parts = deployment.task(steps.list_story_parts)
        stories = deployment.task(steps.update_stories, trigger_rule=TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS)
        loads >> names >> deployment.task(steps.embed) >> story_parts
        [story_parts, deployment.tasks(steps.prepare_stories, story_parts.output)] >> stories
        stories >> (editions := _add_editions(deployment, names.output))
        _add_ending(deployment, [editions])
    return dag


def _add_parts(deployment: Deployment, plan: Any, period: Any) -> Any:
    """Returns their last tasks."""
    parts = plan >> deployment.task(steps.list_parts, period)
    checked = deployment.task(steps.check_news, period)
    deployment.tasks(steps.tokenise, parts.output, period) >> checked
    indexed = checked >> deployment.tasks(steps.index, parts.output, period)
    bursts, last = checked >> deployment.task(steps.find_bursts, period), checked
    for number in range(1, ROUNDS + 1):
        with TaskGroup(f"round_{number}"):
            chosen = last >> deployment.task(steps.plan_round, period)
            last = deployment.tasks(steps.sample_part, chosen.output, period, task_id="sample")
    return [indexed, bursts, last]


def maintenance_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "0 12 * * 0", **options: Unpack[Options]
) -> DAG:
    """The order of `admin.maintain.maintain`, as a graph."""
    deployment = Deployment(workspace, **options)
    description = "Verify the workspace, back it up, prune it and refresh the topics"
    with deployment.dag("maintenance", description, schedule, priority=BACKGROUND) as dag:
        names = deployment.task(steps.refresh_topics)
        # Nothing is deleted from a workspace that is not sound.
        deployment.task(steps.verify) >> deployment.task(steps.prune) >> names
        _add_ending(deployment, [_add_editions(deployment, names.output)])
    return dag


def collect_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "30 * * * *", **options: Unpack[Options]
) -> DAG:
    """At half past by default, because the night polls too, on the hour."""
    deployment = Deployment(workspace, **options).apart()
    with deployment.dag("collect", "Poll the feeds and store what is new", schedule) as dag:
        deployment.task(steps.poll_sources)
    return dag


def watch_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "5 * * * *", **options: Unpack[Options]
) -> DAG:
    """It stands apart from the nightly DAG, which cannot report that it never started."""
    deployment = Deployment(workspace, **options).apart()
    with deployment.dag("watch", "Report a late edition or a failing or silent source", schedule) as dag:
        deployment.task(steps.watch, kind=WatchOperator, alerter=deployment.alerter)
    return dag


def _add_editions(deployment: Deployment, names: Any, *, labelled: bool = False) -> Any:
    """Tasks for each chronicle. One chronicle's failure holds back no other."""
    outlet = AssetAlias(f"{deployment.prefix}_editions")

    @task_group
    def chronicle(name: Any) -> None:
        each: dict[str, Any] = {"item": name, "map_index_template": BY_ITEM}
        rank = deployment.task(steps.rank, **each)
        rank >> deployment.task(steps.publish, kind=PublishOperator, outlets=[outlet], **each)
        if not labelled:
            deployment.task(steps.label, **each) >> rank

    return chronicle.expand(name=names)


def _add_ending(deployment: Deployment, last: Sequence[Any]) -> None:
    # A run takes its state from its last tasks, and `report` alone would hide a failure from them.
    list(last) >> EmptyOperator(task_id="all_published")
    # If the report cannot be written, an earlier task has already told the notifier why.
    list(last) >> deployment.task(steps.report, trigger_rule=TriggerRule.ALL_DONE, on_failure_callback=[])
