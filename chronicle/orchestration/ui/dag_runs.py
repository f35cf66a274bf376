"""The journal's runs, set right by Airflow's. No task can note that it never began, or was marked failed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from airflow.models import DagRun
from airflow.utils.session import create_session

from chronicle.orchestration.ui import MOUNT, base_path
from chronicle.queries.operations import RUNS_SHOWN, Job, Record

JOURNALLED: dict[str, Job] = {"nightly": "night", "backfill": "backfill", "maintenance": "maintenance"}
HOURLY: dict[str, Job] = {"collect": "poll", "watch": "watch"}
JOBS = JOURNALLED | HOURLY


def with_airflows(records: Sequence[Record], prefix: str) -> list[Record]:
    """Newest first."""
    found = {record.id: record for record in records}
    for theirs in _latest(RUNS_SHOWN, DagRun.dag_id.in_([f"{prefix}_{job}" for job in JOURNALLED])):
        found[theirs.id] = set_right(found.get(theirs.id), theirs)
    return sorted(found.values(), key=lambda each: each.started, reverse=True)[:RUNS_SHOWN]


def set_right(ours: Record | None, theirs: Record) -> Record:
    return replace(ours, state=theirs.state, finished=theirs.finished) if ours else theirs


def last_hourly(prefix: str) -> list[Record]:
    """Of each hourly DAG, the last run that has ended."""
    has_ended = DagRun.end_date.is_not(None)
    return [run for job in HOURLY for run in _latest(1, DagRun.dag_id == f"{prefix}_{job}", has_ended)]


def find(run: str, prefix: str) -> Record | None:
    dag_id, _, run_id = run.partition("/")
    if dag_id not in (f"{prefix}_{job}" for job in JOBS):
        return None
    return next(iter(_latest(1, DagRun.dag_id == dag_id, DagRun.run_id == run_id)), None)


def address(run: str) -> str:
    """Of Airflow's own page for it."""
    dag_id, _, run_id = run.partition("/")
    return f"{base_path().removesuffix(MOUNT)}/dags/{dag_id}/runs/{quote(run_id, safe='')}"


def _latest(limit: int, *conditions: Any) -> list[Record]:
    with create_session() as session:
        runs = session.query(DagRun).filter(*conditions).order_by(DagRun.id.desc()).limit(limit)
        return list(map(_as_record, runs))


def _as_record(run: Any) -> Record:
    job = "dry run" if (run.conf or {}).get("dry_run") else JOBS[run.dag_id.rpartition("_")[2]]
    started = run.start_date or run.queued_at or run.run_after
    stamps = [each and each.isoformat(timespec="seconds") for each in (started, run.end_date)]
    state: Any = "succeeded" if run.state == "success" else run.state
    return Record(f"{run.dag_id}/{run.run_id}", job, None, stamps[0], stamps[1], state)
