"""What every test shares: repeatable examples, a clean environment and real servers."""

import os
from unittest.mock import patch

import pytest
from hypothesis import settings

from chronicle.core.process import collect_garbage_rarely
from chronicle.pipeline import checks
from tests import installs, receivers, servers
from tests.reader import TINY
from tests.subediting.model import serving

settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")


def pytest_configure():
    collect_garbage_rarely()  # As the commands do.
    # Before collection, so that no import or fixture can reach a developer's own workspace or server.
    for name in ("WORKSPACE", "OPENSEARCH_URL", "OPENSEARCH_CONN_ID", "ALERT_URL", "DIGEST_URLS"):
        os.environ.pop(f"CHRONICLE_{name}", None)
    for part in ("URL", "NAME", "KEY", "CONN_ID"):
        os.environ.pop(f"CHRONICLE_MODEL_{part}", None)
    os.environ["CHRONICLE_READER"] = str(TINY)
    os.environ["CHRONICLE_THREADS"] = "1"  # A backfill's helper takes longer to start than its work here.


def pytest_collection_modifyitems(items):
    """Keep tests that share a costly fixture on one worker: those of a file, or of these larger groups."""
    for item in items:
        folder = item.path.parent.name
        if folder in ("cluster", "search") or {"in_airflow", "opensearch_url"} & {*item.fixturenames}:
            group = "servers"
        elif "room" in item.fixturenames:
            group = "ranking"
        else:
            group = f"{folder}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def remembered_validations():
    """Great Expectations judges the same values only once. It takes a tenth of a night on little news."""
    validate, known = checks._faults, {}

    def faults(check):
        question = repr((check.expectation, check.arguments, list(check.values)))
        if question not in known:
            known[question] = validate(check)
        return known[question]

    with patch.object(checks, "_faults", faults):
        yield


@pytest.fixture
def real_reader(monkeypatch):
    """It downloads the base model, so its tests are slow ones."""
    monkeypatch.delenv("CHRONICLE_READER")


@pytest.fixture(scope="session")
def opensearch_url():
    with servers.opensearch(servers.QUICK_START) as url:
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
