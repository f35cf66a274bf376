"""The five DAGs, and what an operator says about one workspace in their Airflow."""

import ast
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import (
    DAG,
    AssetAlias,
    CronTriggerTimetable,
    Param,
    TaskGroup,
    TriggerRule,
    chain,
    task,
    task_group,
)

from chronicle.orchestration import PREFIX, WATCH_POOL, WATCH_QUEUE, dags_folder, schedule_zone, steps
from chronicle.orchestration.operators import (
    Alerter,
    ChronicleOperator,
    Notifier,
    PublishOperator,
    Target,
    WatchOperator,
)
from chronicle.pipeline.table import BY_NAME, LOADING, OF_CHRONICLES, STAGES, WRITING, Stage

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


def nightly_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "0 0 * * *", **options: Unpack[Options]
) -> DAG:
    """A task for each stage of the table."""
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
def keep_passed(names: Iterable[str] | None) -> list[str]:
    """Go on with the chronicles whose stage succeeded."""
    return list(names or ())


def _add_night(deployment: Deployment) -> None:
    task, ends, last = deployment.task, dict[str, Any](), list[Any]()
    day, names = task(steps.choose_day), task(steps.list_chronicles)
    passed: Any = names.output
    at_the_end = tuple(takewhile(lambda stage: stage.unit == "chronicle", reversed(STAGES)))[::-1]
    for stage in STAGES[: -len(at_the_end)]:
        if stage.unit == "chronicle":
            first = deployment.tasks(steps.run_stage, passed, stage.name, **_shown(stage))
            ends[stage.name] = passed = keep_passed.override(task_id=f"passed_{stage.name}")(first.output)
            last.append(first)
        else:
            step = steps.admit if stage.name == "check_articles" else steps.run_stage
            first = ends[stage.name] = task(step, stage.name, **_shown(stage))
        ([ends[name] for name in stage.after] or [day]) >> first
    ends["check_articles"] >> names
    editions = _add_editions(deployment, passed, at_the_end)
    _leaves(ends) >> editions
    digest = task(steps.send_digest, trigger_rule=TriggerRule.ALL_DONE_MIN_ONE_SUCCESS)
    editions >> digest
    _add_ending(deployment, [*last, editions, digest])


def _shown(stage: Stage) -> dict[str, Any]:
    return {"task_id": stage.task_id, "doc_md": f"{stage.does}."}


def _leaves(tasks: Mapping[str, Any]) -> list[Any]:
    """Of some stages' tasks, those that none of the others waits for."""
    return [each for name, each in tasks.items() if not any(name in BY_NAME[other].after for other in tasks)]


def backfill_dag(workspace: Path | str | None = None, **options: Unpack[Options]) -> DAG:
    """The table's stages, with their parts shared among the workers."""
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
        _add_writing(deployment, loads >> names) >> (editions := _add_editions(deployment, names.output))
        _add_ending(deployment, [editions])
    return dag


def _add_parts(deployment: Deployment, plan: Any, period: Any) -> list[Any]:
    """Returns their last tasks."""
    parts, ends = plan >> deployment.task(steps.list_parts, period), dict[str, Any]()
    for stage in LOADING:
        before = [ends[name] for name in (stage.share and stage.share.after) or stage.after if name in ends]
        if stage.share:
            for number in range(1, stage.share.rounds + 1):
                with TaskGroup(f"round_{number}"):
                    chosen = before >> deployment.task(steps.plan_round, stage.name)
                    before = [deployment.tasks(steps.load_stage, chosen.output, stage.name, **_shown(stage))]
            ends[stage.name] = before[0]
        elif stage.unit == "workspace":
            ends[stage.name] = before >> deployment.task(steps.load_stage, stage.name, **_shown(stage))
        else:
            each = deployment.tasks(steps.load_stage, parts.output, stage.name, **_shown(stage))
            ends[stage.name] = before >> each
    return list(ends.values())


def _add_writing(deployment: Deployment, last: Any) -> Any:
    """Returns the last task."""
    for stage in WRITING:
        before = [last]
        if stage.share or stage.unit == "month":
            parts = last >> deployment.task(steps.list_parts_of, stage.name, task_id=f"parts_of_{stage.name}")
            each = deployment.tasks(steps.prepare, parts.output, stage.name, task_id=f"prepare_{stage.name}")
            before = [parts, each]
        rule = TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS
        last = before >> deployment.task(steps.run_stage, stage.name, trigger_rule=rule, **_shown(stage))
    return last


def maintenance_dag(
    workspace: Path | str | None = None, *, schedule: str | None = "0 12 * * 0", **options: Unpack[Options]
) -> DAG:
    """The order of `service.maintain.maintain`, as a graph."""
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


def _add_editions(deployment: Deployment, names: Any, stages: Sequence[Stage] = OF_CHRONICLES) -> Any:
    """Tasks for each chronicle. One chronicle's failure holds back no other."""
    outlet = AssetAlias(f"{deployment.prefix}_editions")

    @task_group
    def chronicle(name: Any) -> None:
        def add(stage: Stage) -> Any:
            each = {"item": name, "map_index_template": BY_ITEM} | _shown(stage)
            if stage.name == "publish":
                return deployment.task(
                    steps.publish, stage.name, kind=PublishOperator, outlets=[outlet], **each
                )
            return deployment.task(steps.run_stage, stage.name, **each)

        chain(*map(add, stages))

    return chronicle.expand(name=names)


def _add_ending(deployment: Deployment, last: Sequence[Any]) -> None:
    # A run takes its state from its last tasks, and `report` alone would hide a failure from them.
    list(last) >> EmptyOperator(task_id="all_published")
    # If the report cannot be written, an earlier task has already told the notifier why.
    list(last) >> deployment.task(steps.report, trigger_rule=TriggerRule.ALL_DONE, on_failure_callback=[])
