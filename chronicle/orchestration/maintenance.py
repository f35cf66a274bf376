"""The weekly DAG: the order of `admin.maintain.maintain`, as a graph."""

from pathlib import Path
from typing import Unpack

from airflow.sdk import DAG

from chronicle.orchestration import steps
from chronicle.orchestration.deployment import BACKGROUND, Deployment, Options
from chronicle.orchestration.editions import add_editions, add_ending


def maintenance_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "0 12 * * 0", **options: Unpack[Options]
) -> DAG:
    deployment = Deployment(workspace, **options)
    description = "Verify the workspace, back it up, prune it and refresh the topics"
    with deployment.dag("maintenance", description, schedule, priority=BACKGROUND) as dag:
        names = deployment.task(steps.refresh_topics)
        # Nothing is deleted from a workspace that is not sound.
        deployment.task(steps.verify) >> deployment.task(steps.prune) >> names
        add_ending(deployment, [add_editions(deployment, names.output)])
    return dag
