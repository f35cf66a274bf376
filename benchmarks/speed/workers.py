"""A backfill's mapped tasks on one Celery worker and on two, with the servers of the cluster's tests."""

import argparse
import json
import os
import time
from collections import defaultdict
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psycopg

import chronicle
from chronicle.core.locations import locate, remove
from chronicle.orchestration.home import stop
from tests import servers
from tests.cluster.stack import Compose, Stack

DAG = "/api/v2/dags/chronicle_backfill"
SHARED = ("tokenise", "index", "sample", "prepare_stories")


def until(ask):
    while True:
        with suppress(httpx.HTTPError):
            if answer := ask():
                return answer
        time.sleep(3)


def busy_seconds(tasks):
    """For how long at least one of them was running."""
    total, reached = 0.0, 0.0
    for start, end in sorted(
        [datetime.fromisoformat(task[edge]).timestamp() for edge in ("start_date", "end_date")]
        for task in tasks
    ):
        total, reached = total + max(0, end - max(start, reached)), max(reached, end)
    return total


def backfill(api, name, year):
    """Returns the tasks that succeeded, by their step."""
    form, run = {"from": f"{year}-01-01", "to": f"{year}-12-31"}, f"{DAG}/dagRuns/{name}"
    api.post(
        f"{DAG}/dagRuns", json={"dag_run_id": name, "logical_date": None, "conf": form}
    ).raise_for_status()
    state = until(lambda: {api.get(run).json()["state"]} & {"success", "failed"})
    tasks = api.get(f"{run}/taskInstances", params={"limit": 1000, "state": "success"}).json()[
        "task_instances"
    ]
    assert state == {"success"}, f"Only these succeeded: {[task['task_id'] for task in tasks]}"
    found = defaultdict(list)
    for task in filter(lambda task: task["start_date"], tasks):
        found[task["task_id"].rpartition(".")[2]].append(task)
    return found


def fresh_workspace(location, database, news, reference):
    with closing(psycopg.connect(database, autocommit=True)) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    root = locate(location)
    remove(root)
    chronicle.init(location, references=reference)
    for path in news.iterdir():
        (root / "inbox" / path.name).write_bytes(path.read_bytes())
    return root


def started(cleanup, scratch):
    """Airflow without workers, and a client of its API."""
    compose, [port] = Compose(scratch), servers.free_ports(1)
    secrets, enter = compose.secrets, cleanup.enter_context
    addresses = {
        "postgres:5432": f"{servers.HOST}:{enter(servers.postgresql(secrets['POSTGRES_PASSWORD']))}",
        "redis:6379": f"{servers.HOST}:{enter(servers.redis(secrets['REDIS_PASSWORD']))}",
        "api-server:8080": f"{servers.HOST}:{port}",
        "http://storage:8333": enter(servers.s3()),
        "http://opensearch:9200": enter(servers.opensearch()),
    }
    settings = {
        "AIRFLOW__API__HOST": servers.HOST,
        "AIRFLOW__API__PORT": str(port),
        "AIRFLOW__API__MAXIMUM_PAGE_LIMIT": "1000",
        "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "86400",
        "CHRONICLE_THREADS": "1",
    }
    stack = Stack(compose.services(), scratch / "disks", addresses, settings)
    cleanup.callback(stop, stack.children)
    os.environ.update(
        {name: value for name, value in stack.environment("cli").items() if "AIRFLOW" not in name}
    )
    server = os.environ["CHRONICLE_DATABASE_URL"].rpartition("/")[0]
    with closing(psycopg.connect(f"{server}/postgres", autocommit=True)) as connection:
        for name in ("airflow", "chronicle"):
            connection.execute(f"CREATE DATABASE {name}")
    assert not stack.start("prepare").wait()
    for service in ("api-server", "dag-processor", "scheduler"):
        stack.start(service)
    api = enter(httpx.Client(base_url=f"http://{servers.HOST}:{port}", trust_env=False, timeout=60))
    login = {"username": "admin", "password": secrets["ADMIN_PASSWORD"]}
    api.headers["Authorization"] = (
        f"Bearer {until(lambda: api.post('/auth/token', json=login)).json()['access_token']}"
    )
    until(lambda: api.patch(DAG, json={"is_paused": False}).raise_for_status())
    return stack, api


def main(news, reference, year):
    seconds, entries = [], []
    with TemporaryDirectory() as scratch, ExitStack() as cleanup:
        stack, api = started(cleanup, Path(scratch))
        for name in ("first", "second"):
            worker = stack.start("worker", "--skip-serve-logs", "--celery-hostname", name, name=name)
            root = fresh_workspace(
                os.environ["CHRONICLE_WORKSPACE"], os.environ["CHRONICLE_DATABASE_URL"], news, reference
            )
            until(lambda log=worker.log: "ready." in log.read_text())
            tasks = backfill(api, name, year)
            groups = {f"`{step}`, {len(tasks[step])} tasks": tasks[step] for step in SHARED}
            groups |= {"The mapped tasks": [task for step in SHARED for task in tasks[step]]}
            groups |= {"All tasks": [task for own in tasks.values() for task in own]}
            seconds.append({label: busy_seconds(own) for label, own in groups.items()})
            print(f"With the {name} worker: {seconds[-1]}", flush=True)
            editions = sorted(root.glob("site/*/chronicle.json"))
            entries.append([json.loads(path.read_bytes())["entries"] for path in editions])
    print("| Tasks | One worker, s | Two, s | Times as fast |\n" + "|---" * 4 + "|")
    for (label, one), two in zip(seconds[0].items(), seconds[1].values(), strict=True):
        print(f"| {label} | {one:.0f} | {two:.0f} | {one / two:.2f} |")
    verdict = "the same" if entries[0] == entries[1] else "NOT the same"
    print(f"{sum(map(len, entries[0]))} entries, {verdict} with both.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path, help="a folder with at least 20,000 articles")
    parser.add_argument("reference", type=Path)
    parser.add_argument("year", type=int)
    main(**vars(parser.parse_args()))
