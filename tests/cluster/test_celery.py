"""The topology of docker/compose.yaml, for real."""

import json
import re
import time
from contextlib import ExitStack, suppress

import httpx
import pytest

import chronicle
from chronicle.orchestration.home import stop
from tests import servers
from tests.cluster.corpus import BUILT, NAME, make_workspace, site_files
from tests.cluster.stack import Stack
from tests.tls_proxy import proxy

pytestmark = pytest.mark.services
DAG = "/api/v2/dags/chronicle_backfill"
WORKERS = ("worker-1", "worker-2")
PATIENCE_SECONDS = 600


def wait_for(stack, ask):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        for child in stack.children:
            assert not child.poll(), child.log.read_text()[-3000:]
        with suppress(httpx.HTTPError):
            if answer := ask():
                return answer
        time.sleep(1)
    pytest.fail(f"Airflow did not get there in {PATIENCE_SECONDS} seconds.")


def test_a_backfill_on_two_workers_gives_the_entries_of_one_machine(
    compose, postgresql_port, new_database, s3_url, storage, opensearch_url, tmp_path, monkeypatch
):
    with ExitStack() as cleanup:
        search = cleanup.enter_context(proxy(opensearch_url, tmp_path))
        redis_port = cleanup.enter_context(servers.redis(compose.secrets["REDIS_PASSWORD"]))
        [port] = servers.free_ports(1)
        addresses = {
            "postgres:5432": f"{servers.HOST}:{postgresql_port}",
            "redis:6379": f"{servers.HOST}:{redis_port}",
            "api-server:8080": f"{servers.HOST}:{port}",
            "http://storage:8333": s3_url,
            "http://opensearch:9200": search.url,
        }
        settings = {
            "AIRFLOW__API__HOST": servers.HOST,
            "AIRFLOW__API__PORT": str(port),
            "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": str(PATIENCE_SECONDS),
        }
        stack = Stack(compose.services(), disks := tmp_path / "disks", addresses, settings)
        cleanup.callback(stop, stack.children)
        new_database("airflow"), new_database("chronicle")
        preparing = stack.start("prepare")

        alone = make_workspace(tmp_path / "alone", tmp_path)
        for name, value in stack.environment("cli").items():
            if name.startswith("CHRONICLE_"):
                monkeypatch.setenv(name, value)

        assert not preparing.wait(), preparing.log.read_text()[-3000:]
        for service in ("api-server", "dag-processor", "scheduler"):
            stack.start(service)
        for name in WORKERS:
            stack.start("worker", "--skip-serve-logs", "--celery-hostname", name, name=name)
        shared = make_workspace(stack.environment("cli")["CHRONICLE_WORKSPACE"], tmp_path)

        api = cleanup.enter_context(
            httpx.Client(base_url=f"http://{servers.HOST}:{port}", trust_env=False, timeout=60)
        )
        login = {"username": "admin", "password": compose.secrets["ADMIN_PASSWORD"]}
        token = wait_for(stack, lambda: api.post("/auth/token", json=login)).json()["access_token"]
        api.headers["Authorization"] = f"Bearer {token}"
        wait_for(stack, lambda: api.patch(DAG, json={"is_paused": False}).raise_for_status())
        wait_for(stack, lambda: all("ready." in (disks / w / "output.log").read_text() for w in WORKERS))
        form = {"from": str(BUILT.first), "to": str(BUILT.last)}
        run = {"dag_run_id": "smoke", "logical_date": None, "conf": form}
        api.post(f"{DAG}/dagRuns", json=run).raise_for_status()
        chronicle.backfill(alone, BUILT.first, BUILT.last)
        state = wait_for(
            stack, lambda: {api.get(f"{DAG}/dagRuns/smoke").json()["state"]} & {"success", "failed"}
        )

        logs = {path: path.read_text() for path in disks.rglob("*.log")}
        assert state == {"success"}, [text[-2000:] for text in logs.values() if "Task failed" in text]
        report = api.get("/chronicle/chronicle/report", params={"run": "chronicle_backfill/smoke"})
        served = api.get(f"/chronicle/chronicle/site/{NAME}/chronicle.json")

    entries = json.loads((alone / "site" / NAME / "chronicle.json").read_bytes())["entries"]
    assert len(entries) >= 3
    # Sums in single precision differ by about 0.00001 between setups, which can tip a score's last digit.
    alike = [each | {"score": pytest.approx(each["score"], abs=0.0011)} for each in entries]
    assert served.raise_for_status().json()["entries"] == alike
    assert site_files(shared).keys() == site_files(alone).keys()
    assert NAME in report.raise_for_status().text
    for worker in WORKERS:
        assert list((disks / worker).glob("airflow/logs/dag_id=*/run_id=smoke/task_id=*")), f"{worker} idled"
    assert not [path for pattern in ("*.sqlite", "*.npz", "chronicle.*") for path in disks.rglob(pattern)]
    indexes = set(re.findall(r"chronicle-[0-9a-f]{16}", " ".join(search.passed)))
    assert len(indexes) == 2, "One for the single machine, and one for both workers"
    for secret in (*compose.secrets.values(), "s3cr3t"):
        assert not [path for path, text in (logs | {"report": report.text}).items() if secret in text]
