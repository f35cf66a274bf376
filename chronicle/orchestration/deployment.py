"""What an operator says about one workspace in their Airflow, and the DAGs and tasks that follow from it.

A DAG's factory is `JOB_dag(workspace=None, *, schedule=..., **options: Unpack[Options])`:

    deployment = Deployment(workspace, **options)
    with deployment.dag("JOB", "What it does", schedule) as dag:
        deployment.task(steps.first) >> deployment.task(steps.second)
    return dag
"""

import ast
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any, Self, TypedDict

from airflow.sdk import DAG, CronTriggerTimetable

from chronicle.orchestration import PREFIX, WATCH_POOL, WATCH_QUEUE, dags_folder, schedule_zone
from chronicle.orchestration.alerting import Alerter, Notifier
from chronicle.orchestration.operators import ChronicleOperator, Target

Step = Callable[..., object]
BY_ITEM = "{{ task.item }}"
URGENT, BACKGROUND = 10, 1
RETRIES = {"retries": 3, "retry_delay": timedelta(minutes=1), "retry_exponential_backoff": 2}


class Options(TypedDict, total=False):
    """The keywords of every DAG's factory. docs/airflow.md describes them."""

    prefix: str
    queue: str | None
    pool: str | None
    python: Path | str | None
    opensearch_conn_id: str | None
    model_conn_id: str | None
    notifier: Notifier | None


@dataclass(frozen=True)
class Deployment:
    workspace: Path | str | None = None
    """By default CHRONICLE_WORKSPACE, as each task finds it."""
    prefix: str = PREFIX
    queue: str | None = None
    pool: str | None = None
    python: Path | str | None = None
    opensearch_conn_id: str | None = None
    model_conn_id: str | None = None
    notifier: Notifier | None = None

    def apart(self) -> Self:
        """For the hourly DAGs. Behind a long task, feeds would forget and a late edition go untold."""
        return replace(self, pool=os.environ.get(WATCH_POOL), queue=os.environ.get(WATCH_QUEUE) or self.queue)

    def dag(
        self,
        job: str,
        description: str,
        schedule: str | None,
        *,
        priority: int = URGENT,
        at_once: bool = False,
        **more: Any,
    ) -> DAG:
        """The DAG PREFIX_JOB. Its page is the docstring of dags/chronicle_JOB.py.

        `schedule` is a cron expression in the workspace's time zone. With `at_once`, a new Airflow
        begins with the latest run that was due.
        """
        zone = schedule_zone(self._root) if schedule else "UTC"
        placing = {name: value for name, value in {"queue": self.queue, "pool": self.pool}.items() if value}
        return DAG(
            f"{self.prefix}_{job}",
            description=description,
            doc_md=ast.get_docstring(ast.parse((dags_folder() / f"{PREFIX}_{job}.py").read_bytes())),
            # Unlike a bare cron string, this dates a run by when it fires, however Airflow is configured.
            schedule=CronTriggerTimetable(schedule, timezone=zone, run_immediately=at_once)
            if schedule
            else None,
            catchup=False,
            max_active_runs=1,
            default_args=RETRIES
            | placing
            | {"priority_weight": priority, "weight_rule": "absolute", "on_failure_callback": self.alerter},
            tags={PREFIX, self.prefix},
            **more,
        )

    def task(
        self, step: Step, *arguments: object, kind: type[ChronicleOperator] = ChronicleOperator, **more: Any
    ) -> ChronicleOperator:
        """A task that calls `step(workspace, call, *arguments)`, a module's function that returns JSON."""
        return kind(**self._describe(step, arguments) | more)

    def tasks(self, step: Step, items: Any, *arguments: object, **more: Any) -> Any:
        """A task for each of `items`, which its step takes first."""
        described = self._describe(step, arguments) | {"map_index_template": BY_ITEM}
        return ChronicleOperator.partial(**described | more).expand(item=items)

    @property
    def alerter(self) -> Alerter:
        return Alerter(self.prefix, self.notifier)

    @property
    def _root(self) -> str | None:
        return str(self.workspace) if self.workspace else None

    def _describe(self, step: Step, arguments: tuple[object, ...]) -> dict[str, Any]:
        python = str(self.python) if self.python else None
        return {
            "task_id": step.__name__,
            "doc_md": step.__doc__,
            "target": Target(self._root, python, self.opensearch_conn_id, self.model_conn_id),
            "step": f"{step.__module__}:{step.__name__}",
            "arguments": list(arguments),
        }
