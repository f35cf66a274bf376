"""The services of docker/compose.yaml as local processes, each with a disk of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from chronicle.orchestration.home import Child
from tests import servers
from tests.installs import CHECKOUT

COMPOSE_PACKAGE = "docker-compose=5.5.1"
ISOLATION = {
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "no_proxy": servers.HOST,
}


class Compose:
    """A copy of docker/, with new secrets."""

    def __init__(self, folder):
        self.folder = shutil.copytree(CHECKOUT / "docker", folder / "docker", ignore=lambda *_: [".env"])
        subprocess.run([sys.executable, self.folder / "make-secrets"], check=True, capture_output=True)
        self.secrets = dict(line.split("=", 1) for line in (self.folder / ".env").read_text().splitlines())

    def config(self, *options):
        program = servers.installed(COMPOSE_PACKAGE) / "bin/docker-compose"
        command = [program, *options, "--profile", "cli", "config", "--format", "json"]
        return subprocess.run(command, cwd=self.folder, env={}, capture_output=True, text=True)

    def services(self):
        result = self.config()
        assert not result.returncode, result.stderr
        return json.loads(result.stdout.replace("$$", "$"))["services"]


class Stack:
    """`addresses` says what stands in for each of the file's HOST:PORT."""

    def __init__(self, services, folder, addresses, settings):
        self._services, self._folder, self._addresses, self._settings = services, folder, addresses, settings
        self.children = []

    def environment(self, service):
        found = {name: value for name, value in self._services[service]["environment"].items() if value}
        for theirs, ours in self._addresses.items():
            found = {name: value.replace(theirs, ours) for name, value in found.items()}
        return found | ISOLATION | self._settings

    def start(self, service, *arguments, name=None):
        disk = self._folder / (name or service)
        (disk / "airflow").mkdir(parents=True)
        # What the image provides, and one thread each, since here they share the cores.
        image = {
            "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "CHRONICLE_READER": os.environ["CHRONICLE_READER"],
            "HOME": str(disk),
            "TMPDIR": str(disk),
            "AIRFLOW_HOME": str(disk / "airflow"),
            "AIRFLOW__CORE__DAGS_FOLDER": str(CHECKOUT / "dags"),
            "AIRFLOW__CORE__PLUGINS_FOLDER": str(CHECKOUT / "docker/plugins"),
        }
        command = [*self._services[service]["command"], *arguments]
        self.children.append(Child(command, image | self.environment(service), disk / "output.log"))
        return self.children[-1]
