"""Real servers for tests and benchmarks. One that cannot be had is a failure, never a skip."""

import fcntl
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPException
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

OPENSEARCH_PACKAGE = "opensearch=3.5.0"
OPENSEARCH_VARIABLE = "CHRONICLE_TEST_OPENSEARCH_URL"
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC"
"""Java's options for a server that does little. They halve the cost of starting it."""
POSTGRESQL_PACKAGE = "postgresql=18.6"
REDIS_PACKAGE = "redis-server=8.8.0"
OLLAMA_PACKAGE = "ollama=0.24.0=cpu*"
TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CACHE_VARIABLE = "CHRONICLE_TEST_CACHE"
HOST = "127.0.0.1"
START_SECONDS = 240
STOP_SECONDS = 30


class ServiceError(Exception):
    """A server could not be installed or started."""


@contextmanager
def opensearch(java_options=""):
    """Yield the URL of the OpenSearch named in the environment, or else of one started for this block."""
    if url := os.environ.get(OPENSEARCH_VARIABLE):
        yield url
    else:
        with private_opensearch(java_options) as url:
            yield url


@contextmanager
def private_opensearch(java_options=""):
    """Start an empty OpenSearch on loopback, yield its URL, then stop it and delete its data."""
    prefix = installed(OPENSEARCH_PACKAGE, alternative=f"name a running server in {OPENSEARCH_VARIABLE}")
    home = prefix / "libexec/opensearch"
    # The server needs this folder, and the package leaves it out.
    (home / "plugins").mkdir(exist_ok=True)
    http_port, transport_port = free_ports(2)
    url = f"http://127.0.0.1:{http_port}"
    with tempfile.TemporaryDirectory(prefix="chronicle-opensearch-") as name:
        folder = Path(name)
        _configure_opensearch(home, folder, http_port, transport_port)
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": f"-Xms512m -Xmx512m {java_options}",
            "OPENSEARCH_PATH_CONF": str(folder / "config"),
            "OPENSEARCH_TMPDIR": str(folder / "tmp"),
        }
        health = f"{url}/_cluster/health?wait_for_status=yellow&timeout=1s"
        with running([home / "bin/opensearch"], folder, environment, lambda: answers(health)):
            yield url


def _configure_opensearch(home, folder, http_port, transport_port):
    for name in ("data", "logs", "tmp"):
        (folder / name).mkdir()
    config = shutil.copytree(home / "config", folder / "config")
    # The stock options write logs and heap dumps into the installation, which the server may not change.
    options = (config / "jvm.options").read_text()
    options = options.replace("logs/", f"{folder}/logs/").replace("Path=data", f"Path={folder}/data")
    (config / "jvm.options").write_text(options)
    (config / "opensearch.yml").write_text(
        "discovery.type: single-node\n"
        "network.host: 127.0.0.1\n"
        f"http.port: {http_port}\n"
        f"transport.port: {transport_port}\n"
        f"path.data: {folder}/data\n"
        f"path.logs: {folder}/logs\n"
        "cluster.routing.allocation.disk.threshold_enabled: false\n"
    )


@contextmanager
def postgresql(password):
    """Start an empty PostgreSQL on loopback, and yield its port. Its user is `chronicle`."""
    programs, [port] = installed(POSTGRESQL_PACKAGE) / "bin", free_ports(1)
    with tempfile.TemporaryDirectory(prefix="chronicle-postgresql-") as name:
        folder, environment = Path(name), {"PATH": os.defpath}
        (folder / "password").write_text(password)
        # A locale in which text sorts otherwise than in SQLite, as on most servers.
        options = "-D data -U chronicle -A scram-sha-256 --pwfile password -E UTF8 --no-sync"
        command = [programs / "initdb", *options.split(), "--locale-provider=icu", "--icu-locale=en-US"]
        user = _hand_to_nobody(folder)
        subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL, **user)
        command = [programs / "postgres", "-D", "data", "-h", HOST, "-p", str(port), "-k", "", "-F"]
        probe = [programs / "pg_isready", "-q", "-h", HOST, "-p", str(port)]
        with running(command, folder, environment, lambda: not subprocess.call(probe), signal.SIGINT):
            yield port


@contextmanager
def redis(password):
    """Start an empty Redis on loopback, and yield its port."""
    program, [port] = installed(REDIS_PACKAGE) / "bin/redis-server", free_ports(1)
    command = [program, "--bind", HOST, "--port", str(port), "--requirepass", password, "--save", ""]
    with (
        tempfile.TemporaryDirectory(prefix="chronicle-redis-") as name,
        running(command, Path(name), {}, lambda: _listens(port)),
    ):
        yield port


@contextmanager
def s3():
    """Start moto's S3 server on loopback, and yield its URL."""
    [port] = free_ports(1)
    command = [sys.executable, "-m", "moto.server", "-H", HOST, "-p", str(port)]
    with (
        tempfile.TemporaryDirectory(prefix="chronicle-s3-") as name,
        running(command, Path(name), {}, lambda: _listens(port), as_nobody=False),
    ):
        yield f"http://{HOST}:{port}"


@contextmanager
def ollama(name):
    """Start Ollama on loopback with a tiny model of that name, and yield the URL of its API."""
    from huggingface_hub import snapshot_download

    program, [port] = installed(OLLAMA_PACKAGE) / "bin/ollama", free_ports(1)
    files = [
        "config.json",
        "generation_config.json",
        "model.safetensors",
        "special_tokens_map.json",
        "tokenizer*.json",
    ]
    model = snapshot_download(TINY_MODEL, allow_patterns=files, local_dir=_cache() / "tiny-model")
    with tempfile.TemporaryDirectory(prefix="chronicle-ollama-") as folder:
        environment = {
            "HOME": folder,
            "OLLAMA_HOST": f"{HOST}:{port}",
            "OLLAMA_NO_CLOUD": "1",
            "PATH": os.defpath,
        }
        Path(folder, "Modelfile").write_text(f"FROM {model}\n")
        with running([program, "serve"], Path(folder), environment, lambda: _listens(port), as_nobody=False):
            subprocess.run(
                [program, "create", name], cwd=folder, env=environment, check=True, capture_output=True
            )
            yield f"http://{HOST}:{port}/v1"


def installed(package, alternative=None):
    """The folder that holds a conda-forge package, which is installed on first use."""
    prefix = _cache() / package.replace("=", "-").rstrip("*")
    otherwise = f", or {alternative}" if alternative else ""
    finished = prefix / ".finished"
    with Path(f"{prefix}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if finished.exists():
            return prefix
        if not shutil.which("micromamba"):
            raise ServiceError(f"These tests need {package}. Put micromamba on the PATH{otherwise}.")
        shutil.rmtree(prefix, ignore_errors=True)
        command = ["micromamba", "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge"]
        result = subprocess.run([*command, package], capture_output=True, text=True, umask=0o022)
        if result.returncode:
            raise ServiceError(f"Cannot install {package}. Try again{otherwise}.\n{result.stderr}")
        finished.touch()
    return prefix


def _cache():
    # Not under the home folder: root's is closed to `nobody`, who runs the servers.
    cache = Path(os.environ.get(CACHE_VARIABLE) or f"/var/tmp/chronicle-tests-{os.geteuid()}").absolute()
    cache.mkdir(mode=0o755, parents=True, exist_ok=True)
    if cache.stat().st_uid != os.geteuid():
        raise ServiceError(f"{cache} belongs to another user. Name a folder of your own in {CACHE_VARIABLE}.")
    return cache


def free_ports(count):
    """Distinct loopback ports that nothing listens on."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def running(command, folder, environment, is_ready, stop=signal.SIGTERM, as_nobody=True):
    """Run a server in `folder`, entering the block once `is_ready()` and stopping it afterwards."""
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            **(_hand_to_nobody(folder) if as_nobody else {}),
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise ServiceError(f"{command[0]} did not come up. Its log ends:\n{log.read_text()[-3000:]}")
            time.sleep(0.5)
        yield
    finally:
        process.send_signal(stop)
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def _hand_to_nobody(folder):
    """Servers refuse to run as root: give `nobody` the folder, and return Popen's options for that user."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.rglob("*")):
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _listens(port):
    with socket.socket() as probe:
        return not probe.connect_ex((HOST, port))


def answers(url):
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=5):
            return True
    except (OSError, HTTPException):
        return False
