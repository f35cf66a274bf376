"""The nightly DAG: the order of `runs.run.night`, as a graph."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from airflow.sdk import DAG, Param, TriggerRule, task

from chronicle.orchestration import steps
from chronicle.orchestration.deployment import Deployment, Options
from chronicle.orchestration.editions import add_editions, add_ending


def nightly_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "0 0 * * *", **options: Unpack[Options]
) -> DAG:
    deployment = Deployment(workspace, **options)
    day_param = Param(
        None,
        type=["null", "string"],
        format="date",
        description="The last news day to include. If empty, the day before the run's date.",
    )
    description = "Refresh the chronicles from one day of news"
    with deployment.dag("nightly", description, schedule, at_once=True, params={"day": day_param}) as dag:
        _add_tasks(deployment)
    return dag


@task(trigger_rule=TriggerRule.ALL_DONE)
def keep_labelled(names: Iterable[str] | None) -> list[str]:
    """Go on with the chronicles whose labelling succeeded."""
    return list(names or ())


def _add_tasks(deployment: Deployment) -> None:
    task = deployment.task
    day = task(steps.choose_day).output
    names, bursts, index = task(steps.list_chronicles), task(steps.update_bursts), task(steps.update_index)
    task(steps.take_in, day) >> task(steps.admit, day) >> [names, bursts, index]

    labels = deployment.tasks(steps.label, names.output)
    labelled = keep_labelled(labels.output)
    index >> labels

    editions = add_editions(deployment, labelled, labelled=True)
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
    add_ending(deployment, [labels, editions, digest])
