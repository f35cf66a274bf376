import gzip
from email.utils import formatdate
from time import time

import pytest

from chronicle.core.settings import NewsSettings
from chronicle.inputs import web
from chronicle.inputs.web import FetchError, Web, is_public
from tests.sources.press import in_turn


def get(url, *, own=True, max_bytes=10_000, **settings):
    return Web(NewsSettings(**settings)).get(url, is_users_own=own, max_bytes=max_bytes)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "fe80::1",
        "::ffff:127.0.0.1",
        "64:ff9b::a00:1",
        "2002:7f00:1::",
    ],
)
def test_what_is_not_public(address):
    assert not is_public(address)


def test_what_is_public():
    assert all(map(is_public, ["93.184.215.14", "2606:2800::1", "::ffff:93.184.215.14"]))


def test_a_strangers_link_to_a_private_address_is_not_followed_unless_allowed(site):
    site.routes["/a"] = "inside"
    for host in ("127.0.0.1", "looks-public.test"):
        with pytest.raises(FetchError, match="allow_private_addresses"):
            get(site.url("/a", host), own=False)
    assert not site.requests
    assert get(site.url("/a", "looks-public.test"), own=False, allow_private_addresses=True).body == b"inside"


def test_the_users_own_server_may_redirect_to_itself_but_to_no_other_private_one(site):
    site.routes = {
        "/a": "A",
        "/in": (301, {"Location": "/a"}, ""),
        "/out": (302, {"Location": site.url("/a", "other.test")}, ""),
    }
    with pytest.raises(FetchError, match="private address"):
        get(site.url("/out", "mine.test"))
    assert "/a" not in site.requests
    assert get(site.url("/in", "mine.test")).url == site.url("/a", "mine.test")


def test_the_address_that_was_checked_is_the_one_that_is_called(site):
    site.routes["/a"], asked = "A", []
    client = Web(NewsSettings(), resolve=lambda host: asked.append(host) or ["127.0.0.1"])
    client.get(site.url("/a", "me:secret@courier.test"), is_users_own=True)
    [request] = site.requests["/a"]
    assert asked == ["courier.test"]
    assert request.headers["Host"] == f"courier.test:{site.server_port}"
    assert request.headers["Authorization"] == "Basic bWU6c2VjcmV0"


@pytest.mark.parametrize(
    ("location", "cause"),
    [("file:///feed.xml", "other than an http"), ("/a", "redirects more than"), ("http://[", "malformed")],
)
def test_a_redirect_that_leads_nowhere(site, location, cause):
    site.routes["/a"] = (302, {"Location": location}, "")
    with pytest.raises(FetchError, match=cause):
        get(site.url("/a"))


@pytest.mark.parametrize(
    "start", [b"", b"HTTP/1.0 200 OK\r\nA: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["silent", "headers", "body"]
)
def test_a_server_that_hangs_or_drips_meets_the_deadline(site, start):
    def drip(request):
        request.wfile.write(start)
        while not site.closing.wait(0.02):
            request.wfile.write(b"x" if start else b"")

    site.routes["/a"] = drip
    with pytest.raises(FetchError, match=r"within 0\.2 seconds"):
        get(site.url("/a"), deadline_seconds=0.2)


def test_the_size_limit_is_on_the_unpacked_response(site):
    site.routes["/a"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(1_000_000)))
    with pytest.raises(FetchError, match="larger than 10,000 bytes"):
        get(site.url("/a"))
    assert get(site.url("/a"), max_bytes=1_000_000).body == bytes(1_000_000)


@pytest.mark.parametrize(
    "fault", [(503, {}, ""), None, (200, {"Content-Length": 99}, "cut")], ids=["busy", "dropped", "cut"]
)
def test_a_fault_that_may_pass_is_tried_again(site, fault):
    site.routes["/a"] = in_turn(fault, fault, "A")
    assert get(site.url("/a")).body == b"A"


def test_a_fault_that_will_not_pass_is_not(site):
    with pytest.raises(FetchError, match="status 404"):
        get(site.url("/a"))
    assert len(site.requests["/a"]) == 1


def test_a_short_retry_after_is_waited_out_and_a_long_one_reported(site, pauses):
    site.routes["/a"] = in_turn(
        (429, {"Retry-After": "7"}, ""), (503, {"Retry-After": formatdate(time() + 7200, usegmt=True)}, "")
    )
    with pytest.raises(FetchError) as raised:
        get(site.url("/a"))
    assert pauses == [7]
    assert raised.value.retry_after == pytest.approx(7200, abs=300)


def test_a_retry_after_of_most_of_a_day_is_kept_whole(site):
    site.routes["/a"] = (429, {"Retry-After": "80000"}, "")
    with pytest.raises(FetchError) as raised:
        get(site.url("/a"))
    assert raised.value.retry_after == 80_000


def test_a_redirect_may_be_in_utf8_and_need_its_cookie_which_goes_to_no_other_host(site):
    site.routes = {
        "/a": (302, {"Location": "/séisme".encode().decode("latin-1"), "Set-Cookie": "seen=1"}, ""),
        "/s%C3%A9isme": lambda request: request.headers["Cookie"] and (302, {"Location": away}, ""),
        "/b": lambda request: str(request.headers["Cookie"]),
    }
    away = site.url("/b", "other.test")
    assert get(site.url("/a", "mine.test"), allow_private_addresses=True).body == b"None"


def test_the_agent_names_a_contact(site):
    site.routes["/a"] = lambda request: request.headers["User-Agent"]
    assert get(site.url("/a"), contact="desk@news.example").body.endswith(b" (+desk@news.example)")


def test_where_only_the_proxy_knows_names_a_strangers_link_needs_trust_in_it(site, monkeypatch):
    monkeypatch.setattr(web, "getproxies", lambda: {"http": f"127.0.0.1:{site.server_port}"})
    monkeypatch.setattr(web, "proxy_bypass", lambda host: False)
    site.routes["/a"], url = lambda request: request.path, "http://courier.invalid/a"
    with pytest.raises(FetchError, match="trust_proxy"):
        get(url, own=False)
    assert not site.requests
    assert get(url).body == get(url, own=False, trust_proxy=True).body == url.encode()
    with pytest.raises(FetchError, match="private address"):
        get(site.url("/a", "inside.test"), own=False, trust_proxy=True)
