"""Runs in a process of its own, because importing Airflow takes over logging and reads the environment."""

import os
import runpy
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from unittest.mock import patch

from chronicle.core.process import collect_garbage_rarely
from chronicle.orchestration import dags_folder


@dataclass(frozen=True)
class Fault:
    """Make a stage raise `error` for one chronicle, the first `times` times."""

    stage: str
    name: str
    error: Exception
    times: int = 99


@dataclass(frozen=True)
class Outcome:
    state: str
    tasks: dict[str, str]
    """The state of each task. A mapped one is named as in the UI: `label[sports]`."""
    tries: dict[str, int]
    errors: list[str]
    assets: list[tuple[str, dict]]

    def tasks_that(self, state):
        return {task for task, found in self.tasks.items() if found == state}


def start(home):
    """A stock Airflow: nothing is set but its folders."""
    for name in [name for name in os.environ if name.startswith("AIRFLOW")]:
        del os.environ[name]
    collect_garbage_rarely()  # As the first task would.
    os.environ.update(AIRFLOW_HOME=str(home), AIRFLOW__CORE__DAGS_FOLDER=str(dags_folder()))


def parse(environment, folder=None):
    """What Airflow makes of a folder, by default dags/, and the modules that are loaded by then."""
    from airflow.dag_processing.dagbag import DagBag

    with patch.dict(os.environ, environment):
        bag = DagBag(folder or dags_folder())
    dags = {
        dag.dag_id: {
            "doc": dag.doc_md,
            "zone": getattr(dag.timetable, "timezone", None),
            "catchup": dag.catchup,
            "at_once": getattr(dag.timetable, "run_immediately", None),
            "places": {(task.queue, task.pool) for task in dag.tasks},
            "depends_on_past": any(task.depends_on_past for task in dag.tasks),
        }
        for dag in bag.dags.values()
    }
    return dags, bag.import_errors, set(sys.modules)


def post_alert(url):
    from chronicle.orchestration.operators import Alerter

    with patch.dict(os.environ, CHRONICLE_ALERT_URL=url):
        Alerter("news", None).send({}, {"kind": "late", "title": "Late", "message": "Very."})


def readers_of_a_teams_dag(teams):
    """Whether a viewer in each of these teams may read a workspace whose DAGs are the team north's."""
    os.environ["AIRFLOW__CORE__MULTI_TEAM"] = "True"
    from airflow.api_fastapi.app import init_auth_manager
    from airflow.api_fastapi.auth.managers.simple.user import SimpleAuthManagerUser
    from airflow.models import DagModel
    from airflow.models.dagbundle import DagBundleModel
    from airflow.models.team import Team
    from airflow.utils.session import create_session

    from chronicle.orchestration.host import may

    try:
        with create_session() as session:
            session.add(bundle := DagBundleModel(name="theirs"))
            bundle.teams.append(Team(name="north"))
            session.flush()
            session.add(DagModel(dag_id="theirs_nightly", bundle_name="theirs"))
        init_auth_manager()
        users = (SimpleAuthManagerUser(username="someone", role="viewer", teams=[each]) for each in teams)
        return [may(user, "GET", "theirs") for user in users]
    finally:
        del os.environ["AIRFLOW__CORE__MULTI_TEAM"]


def migrate():
    from airflow.utils import db

    db.initdb()


def run(environment, job, faults=(), **arguments):
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, environment))
        for fault in faults:
            _inject(stack, fault)
        dag, errors = runpy.run_path(dags_folder() / f"chronicle_{job}.py")["dag"], []
        for task in dag.tasks:
            task.retry_delay = timedelta(0)
            task.on_failure_callback = [lambda context: errors.append(str(context["exception"]))]
        dag_run = dag.test(**arguments)
    instances = {_name(each): each for each in dag_run.get_task_instances()}
    return Outcome(
        str(dag_run.state),
        {name: str(each.state) for name, each in instances.items()},
        {name: each.try_number for name, each in instances.items()},
        errors,
        _asset_events(dag_run),
    )


def _asset_events(dag_run):
    from airflow.models.asset import AssetEvent
    from airflow.utils.session import create_session
    from sqlalchemy import select

    with create_session() as session:
        events = session.scalars(select(AssetEvent).where(AssetEvent.source_run_id == dag_run.run_id))
        return [(each.name, each.extra) for each in events]


def _name(instance):
    return instance.task_id + (f"[{instance.rendered_map_index}]" if instance.map_index >= 0 else "")


def _inject(stack, fault):
    module = import_module("chronicle.pipeline.run")
    real, errors = getattr(module, fault.stage), [fault.error] * fault.times

    def faulty(workspace, name, *rest):
        if name == fault.name and errors:
            raise errors.pop()
        return real(workspace, name, *rest)

    stack.enter_context(patch.object(module, fault.stage, faulty))
