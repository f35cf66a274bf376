"""The hourly DAG, which polls the feeds before they forget."""

from pathlib import Path
from typing import Unpack

from airflow.sdk import DAG

from chronicle.orchestration import polling
from chronicle.orchestration.deployment import Deployment, Options


def collect_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "30 * * * *", **options: Unpack[Options]
) -> DAG:
    """At half past by default, because the night polls too, on the hour."""
    deployment = Deployment(workspace, **options).apart()
    with deployment.dag("collect", "Poll the feeds and store what is new", schedule) as dag:
        deployment.task(polling.poll_sources)
    return dag
