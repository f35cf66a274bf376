"""Airflow's API server as the pages' host: who may read and edit, and how its runs ended."""

from functools import partial
from typing import Any, Literal
from urllib.parse import quote, urlencode

from airflow.api_fastapi.app import get_auth_manager
from airflow.api_fastapi.auth.managers.models.resource_details import DagDetails
from airflow.api_fastapi.core_api.security import GetUserDep
from airflow.configuration import conf
from airflow.models import DagModel, DagRun
from airflow.utils.session import create_session

from chronicle.pipeline.journal import RUNS_SHOWN
from chronicle.store.runs import JobKind, Run
from chronicle.web import User

JOURNALLED: dict[str, JobKind] = {"nightly": "night", "backfill": "backfill", "maintenance": "maintenance"}
HOURLY: dict[str, JobKind] = {"collect": "poll", "watch": "watch"}
JOBS = JOURNALLED | HOURLY


class AirflowHost:
    """A `chronicle.web.Host`. `root` is the path of Airflow's own pages, and ours lie under `mount`."""

    def __init__(self, root: str, mount: str) -> None:
        self._root, self.base_path = root, root + mount

    @property
    def secret(self) -> str:
        return str(conf.get_mandatory_value("api", "secret_key"))

    def user(self, user: GetUserDep) -> User:
        return User(user.get_id(), user.get_name(), partial(may, user, "GET"), partial(may, user, "PUT"))

    def login_address(self, back: str) -> str:
        return f"{self._root}/api/v2/auth/login?{urlencode({'next': back})}"

    def runs(self, prefix: str) -> list[Run]:
        return _latest(RUNS_SHOWN, DagRun.dag_id.in_([f"{prefix}_{job}" for job in JOURNALLED]))

    def last_hourly(self, prefix: str) -> list[Run]:
        has_ended = DagRun.end_date.is_not(None)
        return [run for job in HOURLY for run in _latest(1, DagRun.dag_id == f"{prefix}_{job}", has_ended)]

    def find_run(self, prefix: str, run_id: str) -> tuple[Run, str] | None:
        dag, _, own = run_id.partition("/")
        is_ours = dag in (f"{prefix}_{job}" for job in JOBS)
        found = is_ours and _latest(1, DagRun.dag_id == dag, DagRun.run_id == own)
        return (found[0], f"{self._root}/dags/{dag}/runs/{quote(own, safe='')}") if found else None


def may(user: Any, method: Literal["GET", "PUT"], prefix: str) -> bool:
    """A user's rights on a workspace are those on its nightly DAG."""
    dag = f"{prefix}_nightly"
    details = DagDetails(dag, DagModel.get_team_name(dag))
    return bool(get_auth_manager().is_authorized_dag(method=method, details=details, user=user))


def _latest(limit: int, *conditions: Any) -> list[Run]:
    with create_session() as session:
        runs = session.query(DagRun).filter(*conditions).order_by(DagRun.id.desc()).limit(limit)
        return list(map(_as_record, runs))


def _as_record(run: Any) -> Run:
    job = "dry run" if (run.conf or {}).get("dry_run") else JOBS[run.dag_id.rpartition("_")[2]]
    started = run.start_date or run.queued_at or run.run_after
    stamps = [each and each.isoformat(timespec="seconds") for each in (started, run.end_date)]
    state: Any = "succeeded" if run.state == "success" else run.state
    return Run(f"{run.dag_id}/{run.run_id}", job, None, stamps[0], stamps[1], state)
