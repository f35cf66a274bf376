"""Airflow's services for one workspace. `airflow standalone` would open log servers on every interface."""

import errno
import fcntl
import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, Self

import urllib3
from urllib3.exceptions import HTTPError

from chronicle.errors import WorkspaceError
from chronicle.orchestration import NIGHTLY, WATCH_POOL
from chronicle.orchestration.home import USER, AirflowHome, Child, stop

HOST = "127.0.0.1"
START_SECONDS = 300
POOL = "chronicle_watch"
HOURLY_SLOTS = 2
"""One for the poll, and one for the watch."""


class Server:
    """Entering claims the workspace and tests the port. Leaving stops whatever was started."""

    def __init__(self, home: AirflowHome, port: int) -> None:
        self.home, self.port, self.url = home, port, f"http://{HOST}:{port}"
        self._services: list[Child] = []

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            lock = stack.enter_context((self.home.folder / "up.lock").open("w"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise WorkspaceError(
                    f"`chronicle up` is already running for {self.home.root}. Use that one, or stop it first."
                ) from None
            _require_free(self.port)
            stack.callback(stop, self._services)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def start(self) -> None:
        """Returns once a user can log in and run the DAG."""
        with self.home.preparing():
            pass
        self._start("api-server", "--host", HOST, "--port", str(self.port))
        self._start("dag-processor")
        self._wait_until(self._lists_the_dag)
        self._wait_until(self._keeps_the_hourly_slots)
        # The scheduler may start a run at once, and its tasks need the API server.
        self._start("scheduler", "--skip-serve-logs")
        self._start("triggerer", "--skip-serve-logs")
        self._wait_until(self._is_scheduling)

    def watch(self) -> None:
        """Block until a service dies."""
        while True:
            self._require_alive()
            time.sleep(1)

    def _start(self, service: str, *arguments: str) -> None:
        settings = {
            "AIRFLOW__API__BASE_URL": self.url,
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"{self.url}/execution/",
            "AIRFLOW__CORE__PARALLELISM": str(self.home.slots() + HOURLY_SLOTS),
            WATCH_POOL: POOL,
        }
        self._services.append(self.home.start(service, service, *arguments, settings=settings))

    def _require_alive(self) -> None:
        for service in self._services:
            if service.poll() is not None:
                raise WorkspaceError(
                    f"Airflow's {service.log.stem} has stopped. See {service.log}, then start it again."
                )

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            self._require_alive()
            with suppress(OSError, HTTPError):
                if is_ready():
                    return
            time.sleep(0.5)
        raise WorkspaceError(f"Airflow did not come up in {START_SECONDS} seconds. See {self.home.logs}.")

    def _lists_the_dag(self) -> bool:
        return not self._ask(f"/api/v2/dags/{NIGHTLY}", token=self._token())["is_stale"]

    def _keeps_the_hourly_slots(self) -> bool:
        token = self._token()
        known = {each["name"] for each in self._ask("/api/v2/pools", token=token)["pools"]}
        for pool, slots in {"default_pool": self.home.slots(), POOL: HOURLY_SLOTS}.items():
            if pool in known:
                self._ask(
                    f"/api/v2/pools/{pool}?update_mask=slots", {"pool": pool, "slots": slots}, token, "PATCH"
                )
            else:
                self._ask("/api/v2/pools", {"name": pool, "slots": slots}, token)
        return True

    def _token(self) -> str:
        return str(
            self._ask("/auth/token", {"username": USER, "password": self.home.password()})["access_token"]
        )

    def _is_scheduling(self) -> bool:
        return bool(self._ask("/api/v2/monitor/health")["scheduler"]["status"] == "healthy")

    def _ask(self, path: str, body: object = None, token: str = "", method: str = "") -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        method = method or ("POST" if body else "GET")
        answer = urllib3.request(method, self.url + path, json=body, headers=headers, timeout=10, retries=0)
        if answer.status >= 300:
            raise HTTPError(f"status {answer.status}")
        return answer.json()


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise WorkspaceError(f"Port {port} {cause}. Choose another with --port.") from error
