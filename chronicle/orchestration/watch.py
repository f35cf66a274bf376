"""The hourly DAG. It stands apart from the nightly one, which cannot report that it never started."""

from pathlib import Path
from typing import Unpack

from airflow.sdk import DAG

from chronicle.orchestration import steps
from chronicle.orchestration.deployment import Deployment, Options
from chronicle.orchestration.operators import WatchOperator


def watch_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "5 * * * *", **options: Unpack[Options]
) -> DAG:
    deployment = Deployment(workspace, **options).apart()
    with deployment.dag("watch", "Report a late edition or a failing or silent source", schedule) as dag:
        deployment.task(steps.watch, kind=WatchOperator, alerter=deployment.alerter)
    return dag
