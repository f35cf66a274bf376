"""Getting the base model, from a hub of the tests' own."""

import json
import os
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from chronicle.core.errors import ReaderError
from chronicle.method.reader.bundle import WEIGHTS, base_files, read_bundle
from tests.reader import TINY

REVISION = "a" * 40
FETCH = f"""
import sys, dataclasses, pathlib
from chronicle.method.reader import bundle
own = bundle.read_bundle(pathlib.Path({str(TINY)!r})).card.base
ours = dataclasses.replace(own, repository="our/tiny", revision={REVISION!r})
bundle.fetch(ours, pathlib.Path(sys.argv[1]))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        self.server.asked.append((self.command, name))
        content = (TINY / name).read_bytes()
        self.send_response(200)
        for header, value in {
            "ETag": name,
            "X-Repo-Commit": REVISION,
            "Content-Length": len(content),
        }.items():
            self.send_header(header, str(value))
        self.end_headers()
        return content[::-1] if self.server.is_faulty else content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        server.asked, server.is_faulty = [], False
        own = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
        }
        environment = os.environ | own | {"no_proxy": "127.0.0.1", "HF_HUB_OFFLINE": "0"}
        server.fetch = lambda name: subprocess.Popen(
            [sys.executable, "-c", FETCH, tmp_path / name], env=environment, stderr=subprocess.PIPE, text=True
        )
        yield server
        server.shutdown()


def ended(*processes):
    return [(each.communicate()[1], each.returncode)[1] for each in processes]


def test_it_is_downloaded_once_though_two_fetch_at_once_and_again_if_it_is_damaged(hub, tmp_path):
    assert ended(hub.fetch("one"), hub.fetch("one")) == [0, 0]
    assert sorted(each.name for each in (tmp_path / "one").iterdir()) == [WEIGHTS, "tokenizer.json"]
    assert hub.asked.count(("GET", WEIGHTS)) == 1

    hub.asked.clear()
    assert (ended(hub.fetch("two")), hub.asked) == ([0], [])

    next(tmp_path.glob(f"cache/*/snapshots/*/{WEIGHTS}")).write_bytes(b"cut short")
    assert ended(hub.fetch("three")) == [0]
    assert (tmp_path / "three" / WEIGHTS).read_bytes() == (TINY / WEIGHTS).read_bytes()


def test_a_download_that_arrives_damaged_is_refused_with_the_remedies(hub, tmp_path):
    hub.is_faulty = True
    message = hub.fetch("one").communicate()[1]
    assert all(words in message for words in ("arrived damaged", "reader fetch DIR", 'preset = "paper"'))
    assert not list((tmp_path / "one").iterdir())


def test_a_damaged_folder_is_refused_and_nothing_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("CHRONICLE_READER", str(folder := shutil.copytree(TINY, tmp_path / "copy")))
    (folder / WEIGHTS).write_bytes((TINY / WEIGHTS).read_bytes()[:-1] + b"?")
    with pytest.raises(ReaderError, match=f"{WEIGHTS} is missing or damaged. Run `chronicle reader fetch"):
        base_files(read_bundle(TINY).card.base)


def test_a_damaged_bundle_is_named(tmp_path):
    (shutil.copytree(TINY, tmp_path / "copy") / "reader.json").write_text(json.dumps({}))
    with pytest.raises(ReaderError, match="missing or damaged"):
        read_bundle(tmp_path / "copy")
