"""What every test shares: repeatable examples, a clean environment and real servers."""

import os

import pytest
from hypothesis import settings

from chronicle.core.process import collect_garbage_rarely
from tests import installs, receivers, servers
from tests.reader import TINY
from tests.subediting.model import serving

settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")


def pytest_configure():
    collect_garbage_rarely()  # As the commands do.
    # Before collection, so that no import or fixture can reach a developer's own workspace or server.
    for name in ("WORKSPACE", "OPENSEARCH_URL", "OPENSEARCH_CONN_ID", "ALERT_URL", "ENCODER", "DIGEST_URLS"):
        os.environ.pop(f"CHRONICLE_{name}", None)
    for part in ("URL", "NAME", "KEY", "CONN_ID"):
        os.environ.pop(f"CHRONICLE_MODEL_{part}", None)
    os.environ["CHRONICLE_READER"] = str(TINY)


@pytest.fixture
def real_reader(monkeypatch):
    """It downloads the base model, so its tests are slow ones."""
    monkeypatch.delenv("CHRONICLE_READER")


@pytest.fixture(scope="session")
def opensearch_url():
    with servers.opensearch() as url:
        yield url


@pytest.fixture
def model(monkeypatch):
    """A mock of a language model, which the environment names."""
    with serving() as server:
        monkeypatch.setenv("CHRONICLE_MODEL_URL", server.url)
        monkeypatch.setenv("CHRONICLE_MODEL_NAME", "mock")
        yield server


@pytest.fixture
def mail():
    with receivers.mailbox() as box:
        yield box


@pytest.fixture
def hook():
    with receivers.webhook() as server:
        yield server


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    return installs.build_wheel(tmp_path_factory.mktemp("dist"))
