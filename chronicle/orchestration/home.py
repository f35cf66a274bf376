"""An Airflow installation of the workspace's own, in state/airflow/."""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping, Sequence
from configparser import ConfigParser
from configparser import Error as ConfigError
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

import psutil

from chronicle.errors import WorkspaceError
from chronicle.locations import in_bucket
from chronicle.orchestration import NIGHTLY, dags_folder
from chronicle.reader import bundle
from chronicle.workspace import Workspace

GRACE_SECONDS = 15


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


USER = "admin"
SLOTS = 2
PLUGIN = "from chronicle.orchestration.ui import plugin\n\nChroniclePlugin = plugin()\n"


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
