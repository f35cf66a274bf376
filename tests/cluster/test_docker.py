"""What can be known of docker/ without an engine."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.installs import CHECKOUT

pytestmark = pytest.mark.services
DOCKERFILE = CHECKOUT / "docker/Dockerfile"


def test_the_dockerfile_passes_hadolint_copies_what_exists_and_drops_root():
    subprocess.run([Path(sys.executable).with_name("hadolint"), DOCKERFILE], check=True)
    text, let_in = DOCKERFILE.read_text(), Path(f"{DOCKERFILE}.dockerignore").read_text().split()
    copied = [name for names in re.findall(r"(?m)^COPY (?!--)(.+) \S+$", text) for name in names.split()]

    assert "uv.lock" in copied
    assert all((CHECKOUT / name).exists() and f"!{name}" in let_in for name in copied)
    assert int(re.findall(r"(?m)^USER (\d+)", text)[-1]) > 0


def test_services_are_pinned_checked_and_closed_to_other_machines(compose):
    for name, service in compose.services().items():
        if "build" in service:
            assert service["build"]["dockerfile"] == DOCKERFILE.relative_to(CHECKOUT).as_posix()
            assert "volumes" not in service
        else:
            assert re.search(r":\d+\.\d+", service["image"])
            assert list(service["networks"]) == ["inside"]
        assert ("healthcheck" in service) == (name not in ("prepare", "cli"))
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ()))


def test_no_secret_has_a_default(compose, tmp_path):
    for missing in compose.secrets:
        others = "".join(f"{name}={value}\n" for name, value in compose.secrets.items() if name != missing)
        (tmp_path / "env").write_text(others)
        result = compose.config("--env-file", tmp_path / "env")

        assert result.returncode
        assert missing in result.stderr


def test_secrets_are_private_and_never_replaced(compose):
    before = (path := compose.folder / ".env").read_text()

    assert subprocess.run([sys.executable, compose.folder / "make-secrets"], capture_output=True).returncode
    assert (path.read_text(), path.stat().st_mode & 0o077) == (before, 0)


def test_every_variable_in_the_manual_reaches_the_containers(compose):
    names = set(re.findall(r"CHRONICLE_\w+", (CHECKOUT / "docs/settings.md").read_text("utf-8")))
    # The image has the reader, and the hourly tasks have a worker in place of a pool.
    names -= {"CHRONICLE_READER", "CHRONICLE_WATCH_POOL"}

    assert "CHRONICLE_MODEL_KEY" in names
    for service in compose.services().values():
        assert "build" not in service or names <= service["environment"].keys()


def test_the_hourly_tasks_have_a_worker_that_takes_no_others(compose):
    services = compose.services()
    queue = services["dag-processor"]["environment"]["CHRONICLE_WATCH_QUEUE"]

    assert f"worker --queues {queue} --concurrency 2" in " ".join(services["hourly-worker"]["command"])
