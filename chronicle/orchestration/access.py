"""What the pages learn from Airflow: who may read and edit, and how its runs ended."""

import hmac
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal
from urllib.parse import quote

from airflow.api_fastapi.app import get_auth_manager
from airflow.api_fastapi.auth.managers.models.resource_details import DagDetails
from airflow.configuration import conf
from airflow.models import DagModel, DagRun
from airflow.utils.session import create_session
from fastapi import HTTPException, Request

from chronicle.orchestration.ui import MOUNT, base_path
from chronicle.service.status import RUNS_SHOWN, JobKind, Run

# Who may read and who may edit. Both follow the user's rights on a workspace's nightly DAG.


FOREIGN = "This form is not from one of Chronicle's pages. Open that again."


def may(user: Any, method: Literal["GET", "PUT"], prefix: str) -> bool:
    dag = f"{prefix}_nightly"
    details = DagDetails(dag, DagModel.get_team_name(dag))
    return bool(get_auth_manager().is_authorized_dag(method=method, details=details, user=user))


def form_token(user: Any) -> str:
    """Another site can make a browser post with its cookies, but cannot read this from our pages."""
    secret = conf.get_mandatory_value("api", "secret_key")
    return hmac.digest(secret.encode(), f"chronicle form {user.get_id()}".encode(), "sha256").hex()


def require_editor(user: Any, prefix: str, request: Request, token: str) -> None:
    if not may(user, "PUT", prefix):
        raise HTTPException(403, f"Editing needs a role that may edit the DAG {prefix}_nightly.")
    require_same_origin(request)
    if not hmac.compare_digest(token.encode(), form_token(user).encode()):
        raise HTTPException(403, FOREIGN)


def require_same_origin(request: Request) -> None:
    if request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise HTTPException(403, FOREIGN)


# The journal's runs, set right by Airflow's. No task can note that it never began, or was marked failed.


JOURNALLED: dict[str, JobKind] = {"nightly": "night", "backfill": "backfill", "maintenance": "maintenance"}
HOURLY: dict[str, JobKind] = {"collect": "poll", "watch": "watch"}
JOBS = JOURNALLED | HOURLY


def with_airflows(records: Sequence[Run], prefix: str) -> list[Run]:
    """Newest first."""
    found = {record.id: record for record in records}
    for theirs in _latest(RUNS_SHOWN, DagRun.dag_id.in_([f"{prefix}_{job}" for job in JOURNALLED])):
        found[theirs.id] = set_right(found.get(theirs.id), theirs)
    return sorted(found.values(), key=lambda each: each.started, reverse=True)[:RUNS_SHOWN]


def set_right(ours: Run | None, theirs: Run) -> Run:
    return replace(ours, state=theirs.state, finished=theirs.finished) if ours else theirs


def last_hourly(prefix: str) -> list[Run]:
    """Of each hourly DAG, the last run that has ended."""
    has_ended = DagRun.end_date.is_not(None)
    return [run for job in HOURLY for run in _latest(1, DagRun.dag_id == f"{prefix}_{job}", has_ended)]


def find(run: str, prefix: str) -> Run | None:
    dag_id, _, run_id = run.partition("/")
    if dag_id not in (f"{prefix}_{job}" for job in JOBS):
        return None
    return next(iter(_latest(1, DagRun.dag_id == dag_id, DagRun.run_id == run_id)), None)


def address(run: str) -> str:
    """Of Airflow's own page for it."""
    dag_id, _, run_id = run.partition("/")
    return f"{base_path().removesuffix(MOUNT)}/dags/{dag_id}/runs/{quote(run_id, safe='')}"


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
