"""The backfill DAG: the order of `runs.backfill.backfill`, as a graph."""

from pathlib import Path
from typing import Any, Unpack

from airflow.sdk import DAG, Param, TaskGroup, TriggerRule

from chronicle.orchestration import shared_steps, steps
from chronicle.orchestration.deployment import BACKGROUND, Deployment, Options
from chronicle.orchestration.editions import add_editions, add_ending

ROUNDS = 4
"""The largest part alone, then every third. With longer events, `load` does any further rounds."""


def backfill_dag(workspace: Path | str | None = None, **options: Unpack[Options]) -> DAG:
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
        story_parts = deployment.task(shared_steps.list_story_parts)
        stories = deployment.task(steps.update_stories, trigger_rule=TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS)
        loads >> names >> deployment.task(steps.embed) >> story_parts
        [story_parts, deployment.tasks(shared_steps.prepare_stories, story_parts.output)] >> stories
        stories >> (editions := add_editions(deployment, names.output))
        add_ending(deployment, [editions])
    return dag


def _add_parts(deployment: Deployment, plan: Any, period: Any) -> Any:
    """Returns their last tasks."""
    parts = plan >> deployment.task(shared_steps.list_parts, period)
    checked = deployment.task(shared_steps.check_news, period)
    deployment.tasks(shared_steps.tokenise, parts.output, period) >> checked
    indexed = checked >> deployment.tasks(shared_steps.index, parts.output, period)
    bursts, last = checked >> deployment.task(shared_steps.find_bursts, period), checked
    for number in range(1, ROUNDS + 1):
        with TaskGroup(f"round_{number}"):
            chosen = last >> deployment.task(shared_steps.plan_round, period)
            last = deployment.tasks(shared_steps.sample, chosen.output, period)
    return [indexed, bursts, last]
