"""An Airflow of the workspace's own, in state/airflow/: its files, its services and their processes."""

import errno
import fcntl
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from configparser import ConfigParser
from configparser import Error as ConfigError
from contextlib import ExitStack, contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any, Self

import psutil
import urllib3
from urllib3.exceptions import HTTPError

from chronicle.core.errors import WorkspaceError
from chronicle.core.locations import in_bucket
from chronicle.method.reader import bundle
from chronicle.orchestration import NIGHTLY, WATCH_POOL, dags_folder
from chronicle.pipeline.workspace import Workspace

GRACE_SECONDS = 15

USER = "admin"
SLOTS = 2
PLUGIN = "from chronicle.orchestration.ui import plugin\n\nChroniclePlugin = plugin()\n"

HOST = "127.0.0.1"
START_SECONDS = 300
POOL = "chronicle_watch"
HOURLY_SLOTS = 2
"""One for the poll, and one for the watch."""


class Child(subprocess.Popen[bytes]):
    """A process in a session of its own, by which its descendants can be found even as orphans."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str], log: Path) -> None:
        self.log = log
        with log.open("wb") as output:
            super().__init__(
                command,
                cwd=log.parent,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )


class AirflowHome:
    def __init__(self, root: Path) -> None:
        with Workspace(root) as workspace:
            self.root, self.folder = workspace.root, workspace.state / "airflow"
        if in_bucket(self.root):
            raise WorkspaceError(f"{self.root} is in a bucket. Run it on a cluster, as docs/cluster.md says.")
        self.logs = self.folder / "logs"
        self._passwords = self.folder / "simple_auth_manager_passwords.json.generated"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.logs.mkdir(exist_ok=True)
        _write_once(self.folder / "airflow.cfg", _first_configuration())
        (self.folder / "plugins").mkdir(exist_ok=True)
        _write_once(self.folder / "plugins" / "chronicle_plugin.py", PLUGIN)
        _write_once(self._passwords, json.dumps({USER: secrets.token_hex(10)}))

    def password(self) -> str:
        try:
            return str(json.loads(self._passwords.read_text(encoding="utf-8"))[USER])
        except (ValueError, KeyError, TypeError):
            raise WorkspaceError(f"{self._passwords} has no password for {USER}. Delete it.") from None

    def slots(self) -> int:
        """How many tasks may run at once, besides the hourly ones."""
        settings = ConfigParser(interpolation=None)
        try:
            settings.read(self.folder / "airflow.cfg", encoding="utf-8")
            return settings.getint("core", "parallelism", fallback=SLOTS)
        except (ConfigError, ValueError) as error:
            raise WorkspaceError(
                f"{self.folder / 'airflow.cfg'} cannot be read: {error}. Correct it."
            ) from None

    def environment(self) -> dict[str, str]:
        # Settings meant for another Airflow stay out: one of them could name its database.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("AIRFLOW__") and name != "AIRFLOW_CONFIG"
        }
        unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or "localhost"
        if folder := bundle.named_folder():  # Tasks run in other folders.
            inherited[bundle.VARIABLE] = str(folder.resolve())
        return inherited | {
            "CHRONICLE_WORKSPACE": str(self.root),
            "AIRFLOW_HOME": str(self.folder),
            "AIRFLOW__CORE__DAGS_FOLDER": str(dags_folder()),
            "AIRFLOW__CORE__EXECUTOR": "LocalExecutor",
            "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
            "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
            "no_proxy": f"{unproxied},127.0.0.1",
        }

    def start(self, log_name: str, *arguments: str, settings: Mapping[str, str] | None = None) -> Child:
        """Start an `airflow` command."""
        command = [sys.executable, "-m", "airflow", *arguments]
        return Child(command, {**self.environment(), **(settings or {})}, self.logs / f"{log_name}.log")

    @contextmanager
    def preparing(self) -> Iterator[None]:
        """Create or upgrade Airflow's database while the block does something else."""
        with _finishing(self.start("migrate", "db", "migrate"), "Airflow could not prepare its database."):
            yield

    def run_night(self, day: date) -> None:
        """Run the nightly DAG to its end, in one process and with no server."""
        child = self.start("night", "dags", "test", NIGHTLY, "--conf", json.dumps({"day": str(day)}))
        with _finishing(child, f"The run of {NIGHTLY} for {day} failed."):
            pass


class Server:
    """Airflow's services. `airflow standalone` would open log servers on every interface.

    Entering claims the workspace and tests the port. Leaving stops whatever was started.
    """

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


def stop(children: Sequence[Child]) -> None:
    """Ask the children and their descendants to end. Kill those that linger, or all at a second Ctrl-C."""
    deadline = time.monotonic() + GRACE_SECONDS
    try:
        _send(signal.SIGTERM, children)
        while _running(children) and time.monotonic() < deadline:
            time.sleep(0.2)
    finally:
        while _running(children):
            _send(signal.SIGKILL, children)
            time.sleep(0.05)
        for child in children:
            child.wait()


def _send(number: signal.Signals, children: Sequence[Child]) -> None:
    for process in _running(children):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _running(children: Sequence[Child]) -> list[psutil.Process]:
    sessions, found = {child.pid for child in children}, []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(process.pid) in sessions and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


@contextmanager
def _finishing(child: Child, failure: str) -> Iterator[None]:
    try:
        yield
        if child.wait():
            raise WorkspaceError(f"{failure} The cause is in {child.log}.")
    finally:
        stop([child])


def _first_configuration() -> str:
    """The file that Airflow would write holds absolute paths, which break when the workspace moves."""
    return (
        "# Add any of Airflow's settings here.\n"
        "[core]\n"
        f"parallelism = {SLOTS}\n"
        f"fernet_key = {urlsafe_b64encode(secrets.token_bytes(32)).decode()}\n\n"
        "[api]\n"
        f"secret_key = {secrets.token_hex(32)}\n\n"
        "[api_auth]\n"
        f"jwt_secret = {secrets.token_hex(64)}\n"
    )


def _write_once(path: Path, content: str) -> None:
    if not path.exists() or not path.stat().st_size:
        path.touch(mode=0o600)
        path.write_text(content, encoding="utf-8")


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise WorkspaceError(f"Port {port} {cause}. Choose another with --port.") from error
