"""How the OpenSearch engine fails: against a stand-in for faults, and against a real server."""

import json
import socket
import traceback
from base64 import b64encode
from contextlib import closing
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx
import pytest

from chronicle.core.errors import DamagedError, TransientError, WorkspaceError
from chronicle.core.records import Period
from chronicle.store.search import Document, TermQuery, open_engine

DAY = date(2010, 1, 12)
PERIOD = Period(DAY, DAY)
PASSWORD = "hunter2/@"
LOGIN = "reader:hunter2%2F%40"
CALLS = {
    "identity": lambda engine: engine.identity(),
    "replace_days": lambda engine: engine.replace_days({DAY: [Document(1, ["a"]), Document(2, ["b"])]}),
    "search": lambda engine: engine.search([TermQuery({"a": 1}, PERIOD, 5)] * 2),
    "search_leads": lambda engine: engine.search_leads(["a"], PERIOD),
    "count": lambda engine: engine.count(PERIOD),
}
STATUSES = [
    (400, WorkspaceError),
    (401, WorkspaceError),
    (403, WorkspaceError),
    (429, TransientError),
    (500, TransientError),
    (503, TransientError),
]


class FixedReply(BaseHTTPRequestHandler):
    def reply(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.authorization = self.headers["Authorization"]
        status, body = self.server.reply
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_GET = do_HEAD = do_POST = do_PUT = reply

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in():
    with HTTPServer(("127.0.0.1", 0), FixedReply) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def engine(stand_in, tmp_path):
    with closing(open_engine(tmp_path, f"http://{LOGIN}@127.0.0.1:{stand_in.server_port}", "news")) as engine:
        yield engine


def logged(raised):
    return "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(("status", "error"), STATUSES)
def test_a_refusal_is_classed_by_status_and_hides_the_password(engine, stand_in, call, status, error):
    stand_in.reply = status, {"error": {"root_cause": [{"reason": f"no use for {PASSWORD}"}]}}
    with pytest.raises(error, match=rf"127.0.0.1.*\({status}") as raised:
        CALLS[call](engine)
    assert "hunter2" not in logged(raised)


@pytest.mark.parametrize(("status", "error"), STATUSES)
def test_one_failed_item_or_query_fails_the_call(engine, stand_in, status, error):
    failed = {"status": status, "error": {"reason": "not this one"}}
    items = [{"index": {"status": 201}}, {"index": failed}]
    stand_in.reply = 200, {"items": items, "responses": [{"hits": {"hits": []}}, failed]}
    for call in ("replace_days", "search"):
        with pytest.raises(error, match="not this one"):
            CALLS[call](engine)


@pytest.mark.parametrize("partial", [{"timed_out": True}, {"_shards": {"failed": 1}}, {"failures": [{}]}])
@pytest.mark.parametrize("call", ["replace_days", "search", "search_leads", "count"])
def test_partial_work_is_not_taken_for_the_whole(engine, stand_in, call, partial):
    stand_in.reply = 200, {"items": [], "responses": [partial], **partial}
    with pytest.raises(TransientError, match="only part"):
        CALLS[call](engine)


@pytest.mark.parametrize("call", CALLS)
def test_another_kind_of_server_is_explained(engine, stand_in, call):
    stand_in.reply = 200, "<h1>Welcome</h1>"
    with pytest.raises(WorkspaceError, match="does not answer like OpenSearch"):
        CALLS[call](engine)


def test_the_login_is_sent_decoded(engine, stand_in):
    stand_in.reply = 200, {"count": 7}
    assert engine.count(PERIOD) == 7
    assert stand_in.authorization == "Basic " + b64encode(f"reader:{PASSWORD}".encode()).decode()


@pytest.mark.parametrize("call", CALLS)
def test_a_server_that_is_down_is_transient(tmp_path, call):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        engine = open_engine(tmp_path, f"http://{LOGIN}@127.0.0.1:{deaf.getsockname()[1]}", "news")
        with pytest.raises(TransientError, match="Check that it is running") as raised:
            CALLS[call](engine)
    assert "hunter2" not in logged(raised)


@pytest.mark.parametrize(
    "url",
    [
        "reader:hunter2@search.invalid",
        "ftp://reader:hunter2@search.invalid",
        "http://reader:hunter2",
        "http://reader:hunter2@",
        "http://reader:12/hunter2@search.invalid",
        "http://reader:hunter2@[search.invalid",
    ],
)
def test_a_malformed_url_is_explained_but_not_repeated(tmp_path, url):
    with pytest.raises(WorkspaceError, match="not a usable URL") as raised:
        open_engine(tmp_path, url, "news")
    assert "hunter2" not in logged(raised)


@pytest.mark.services
class TestRealServer:
    @pytest.fixture
    def engine(self, tmp_path, opensearch_url, index):
        with closing(open_engine(tmp_path, opensearch_url, index)) as engine:
            yield engine

    def test_a_write_never_creates_an_index(self, engine, client, index):
        with pytest.raises(TransientError, match="has no index"):
            CALLS["replace_days"](engine)
        assert client.indices.get(index=f"{index}*") == {}

    def test_an_index_made_by_someone_else_is_refused(self, engine, client, index):
        client.indices.create(index=index)
        with pytest.raises(WorkspaceError, match="did not make"):
            engine.identity()

    def test_an_index_of_another_format_counts_as_damaged(self, engine, client, index):
        client.indices.create(index=index, body={"aliases": {f"{index}-write": {}}})
        with pytest.raises(DamagedError, match="another format"):
            engine.identity()

    def test_a_blocked_index_refuses_writes(self, engine, client, index):
        engine.identity()
        client.indices.put_settings(index=index, body={"blocks.write": True})
        with pytest.raises(WorkspaceError, match="blocked"):
            CALLS["replace_days"](engine)


@pytest.mark.services
def test_the_number_of_replicas_can_be_fixed_for_an_index_that_exists(opensearch_url, tmp_path):
    def settings(replicas):
        with closing(open_engine(tmp_path, opensearch_url, "replicated", replicas)) as engine:
            engine.identity()
        found = httpx.get(f"{opensearch_url}/replicated", trust_env=False).json()["replicated"]["settings"]
        return found["index"]["auto_expand_replicas"], found["index"]["number_of_replicas"]

    assert [settings(None)[0], settings(2), settings(0)] == ["0-1", ("false", "2"), ("false", "0")]
