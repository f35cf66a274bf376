import socket
from datetime import UTC, date, datetime

import pytest
import tomlkit

import chronicle
from chronicle.core.records import Period
from chronicle.inputs import web
from chronicle.pipeline.stages.collect import collect, source_status
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from tests.sources.press import serving


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Names under .test lead to this machine, and no other name leads anywhere."""

    def resolve(host):
        if host == "127.0.0.1" or host.endswith(".test"):
            return ["127.0.0.1"]
        raise socket.gaierror(host)

    monkeypatch.setattr(web, "addresses_of", resolve)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that would have been waited."""
    waited = []
    monkeypatch.setattr(web, "pause", waited.append)
    return waited


@pytest.fixture
def site():
    with serving() as site:
        yield site


class Desk:
    """A workspace whose clock the test sets."""

    def __init__(self, root):
        chronicle.init(root)
        self.root, self.now = root, datetime(2021, 3, 16, 6, tzinfo=UTC)

    def configure(self, timezone="UTC", **news):
        (self.root / "chronicle.toml").write_text(tomlkit.dumps({"timezone": timezone, "news": news}))

    def open(self):
        return Workspace(self.root, clock=lambda: self.now)

    def collect(self, period=None):
        with self.open() as workspace:
            return collect(workspace, period)

    def sources(self):
        with self.open() as workspace:
            return source_status(workspace)

    def articles(self):
        with self.open() as workspace:
            stored = articles.read(workspace.database, Period(date.min, self.now.date()))
        return sorted((each.article for each in stored), key=lambda article: (article.date, article.id))


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "desk")
