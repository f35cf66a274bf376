"""Fetching within limits of time and size, and never from a private address on a stranger's word.

Redirects and retries are not left to urllib3. Each request must first pass the check of its address and
take its turn at the host, and a long Retry-After must be reported rather than slept through.
"""

import socket
import string
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPResponse
from http.cookiejar import CookieJar
from importlib.metadata import version
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from threading import Lock, Thread
from typing import TypeVar, cast
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import Request, getproxies, proxy_bypass

import urllib3
from protego import Protego
from urllib3.exceptions import HTTPError, SSLError
from urllib3.util import Url, parse_url

from chronicle.core.errors import ChronicleError
from chronicle.core.settings import NewsSettings
from chronicle.inputs.formats.files import MAX_DOCUMENT_BYTES
from chronicle.inputs.news.pages import MAX_PAGE_BYTES

Resolver = Callable[[str], list[str]]
# IPv6 addresses that stand for the IPv4 address in their last 32 bits.
_WRAPPING = tuple(map(IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))

AGENT = "Chronicle"
ATTEMPTS = 3
MAX_REDIRECTS = 8
MAX_WAIT_SECONDS = 10
"""A longer Retry-After is not waited out, but kept for a later poll."""

Result = TypeVar("Result")
_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING = (408, 429, 500, 502, 503, 504)

MAX_ROBOTS_BYTES = 1_000_000
MAX_CRAWL_DELAY = 60


class FetchError(ChronicleError):
    def __init__(
        self, cause: str, *, status: int = 0, retry_after: float = 0, may_pass: bool = False
    ) -> None:
        super().__init__(cause)
        self.status, self.retry_after, self.may_pass = status, retry_after, may_pass


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: urllib3.HTTPHeaderDict
    body: bytes

    def info(self) -> Message:
        """The headers, as the standard library has them."""
        message = Message()
        for name, value in self.headers.items():
            message[name] = value
        return message

    @property
    def charset(self) -> str | None:
        return self.info().get_content_charset()


class Web:
    def __init__(self, settings: NewsSettings, resolve: Resolver | None = None) -> None:
        self._settings, self._resolve = settings, resolve or addresses_of
        agent = f"{AGENT}/{version('news-chronicle')}" + f" (+{settings.contact})" * bool(settings.contact)
        self._headers = {"User-Agent": agent, "Accept-Encoding": "gzip"}

    def get(
        self,
        url: str,
        *,
        is_users_own: bool = False,
        headers: Mapping[str, str] | None = None,
        max_bytes: int = MAX_DOCUMENT_BYTES,
        before_each: Callable[[str], None] = lambda url: None,
    ) -> Response:
        """A response with status 200 or 304, or a `FetchError` whose message holds no part of the query.

        A server that the user named may be private. `before_each` is called before each request.
        """
        try:
            own = _origin(parse_url(url)) if is_users_own else None
            for attempt in range(1, ATTEMPTS):
                try:
                    return self._follow(url, own, headers or {}, max_bytes, before_each)
                except FetchError as error:
                    if not error.may_pass or error.retry_after > MAX_WAIT_SECONDS:
                        raise
                    pause(max(error.retry_after, attempt))
            return self._follow(url, own, headers or {}, max_bytes, before_each)
        except ValueError:
            raise FetchError("its address, or one that it redirects to, is malformed") from None

    def _follow(
        self,
        url: str,
        own: object,
        headers: Mapping[str, str],
        max_bytes: int,
        before_each: Callable[[str], None],
    ) -> Response:
        seconds, cookies = self._settings.deadline_seconds, CookieJar()
        for _ in range(MAX_REDIRECTS + 1):
            target = parse_url(url)
            if target.scheme not in ("http", "https") or not target.host:
                raise FetchError("it leads to something other than an http or https address")
            before_each(url)
            may_be_private = self._settings.allow_private_addresses or _origin(target) == own
            end = time.monotonic() + seconds
            cookies.add_cookie_header(request := Request(target._replace(auth=None).url))
            sent = {**headers, **request.unredirected_hdrs}
            response = _by(end, self._request, target, may_be_private, sent, max_bytes, end)
            if response is None:
                raise FetchError(
                    f"it did not answer in full within {self._settings.deadline_seconds:g} seconds"
                )
            if response.status in (200, 304):
                return response
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                raise _refusal(response)
            cookies.extract_cookies(cast(HTTPResponse, response), request)
            # Headers are read as Latin-1, so this gives back the very bytes, which are mostly UTF-8.
            location = quote(response.headers["Location"], safe=string.punctuation, encoding="latin-1")
            url, seconds = urljoin(url, location), end - time.monotonic()
        raise FetchError(f"it redirects more than {MAX_REDIRECTS} times")

    def _addresses(self, target: Url, may_be_private: bool) -> list[str]:
        """An empty one leaves the name to the proxy."""
        host = str(target.host).strip("[]")
        try:
            return self._resolve(host)
        except OSError as error:
            if proxy_for(target) is None:
                raise FetchError(f"the host {host} was not found", may_pass=True) from error
        if not (may_be_private or self._settings.trust_proxy):
            raise FetchError(
                f"only the proxy could look up {host}, so it may be private. If the proxy refuses private "
                "addresses, set trust_proxy = true under [news] in chronicle.toml"
            )
        return [""]

    def _request(
        self, target: Url, may_be_private: bool, headers: Mapping[str, str], max_bytes: int, end: float
    ) -> Response | None:
        host = str(target.host).strip("[]")
        found = self._addresses(target, may_be_private)
        if not (may_be_private or all(map(is_public, filter(None, found)))):
            raise FetchError(
                f"it leads to {host}, which has a private address. To follow such links, set "
                "allow_private_addresses = true under [news] in chronicle.toml"
            )
        sent = {**self._headers, **headers, "Host": target.netloc or host}
        if target.auth:
            sent |= urllib3.make_headers(basic_auth=unquote(target.auth))
        fault: Exception | None = None
        for address in found:
            seconds = max(end - time.monotonic(), 0.01)
            timeout = urllib3.Timeout(connect=seconds / min(len(found), 3), read=seconds + 1)
            try:
                with closing(_send(target, address, sent, timeout)) as raw:
                    body = _read(raw, max_bytes, end) if raw.status == 200 else b""
                    return (
                        None
                        if body is None
                        else Response(target._replace(auth=None).url, raw.status, raw.headers, body)
                    )
            except SSLError as error:
                raise FetchError(f"no secure connection could be made ({error})") from error
            except (HTTPError, OSError) as error:
                fault = error
        raise FetchError(f"the connection to {host} failed ({type(fault).__name__})", may_pass=True)


class Pace:
    """Gives each request its turn at its host, whichever thread makes it."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._lock, self._last = seconds, Lock(), dict[str | None, float]()

    def wait(self, url: str, at_least: float = 0) -> None:
        host = urlsplit(url).hostname
        with self._lock:
            now = time.monotonic()
            earliest = self._last[host] + max(self._seconds, at_least) if host in self._last else now
            turn = self._last[host] = max(now, earliest)
        if turn > now:
            pause(turn - now)


class Visitor:
    """Fetches pages for one round of polls."""

    def __init__(self, client: Web, pace: Pace) -> None:
        self._web, self._pace = client, pace
        self._rules: dict[str, Protego | FetchError] = {}

    def get(self, url: str) -> Response:
        try:
            return self._web.get(url, max_bytes=MAX_PAGE_BYTES, before_each=self._take_turn)
        except FetchError as error:
            if error.retry_after or error.status == 429:  # The host has had enough for this round.
                self._rules[urljoin(url, "/robots.txt")] = FetchError(str(error))
            raise

    def _take_turn(self, url: str) -> None:
        robots = urljoin(url, "/robots.txt")
        if robots not in self._rules:
            self._rules[robots] = self._read_rules(robots)
        if isinstance(rules := self._rules[robots], FetchError):
            raise rules
        delay = rules.crawl_delay(AGENT) or 0
        if not rules.can_fetch(url, AGENT) or delay > MAX_CRAWL_DELAY:
            raise FetchError("robots.txt does not allow it")
        self._pace.wait(url, delay)

    def _read_rules(self, url: str) -> Protego | FetchError:
        """As RFC 9309 has it: without the file all is allowed, and while it is out of reach nothing is."""
        try:
            found = self._web.get(url, max_bytes=MAX_ROBOTS_BYTES, before_each=self._pace.wait)
        except FetchError as error:
            is_absent = 400 <= error.status < 500 and not error.may_pass
            return Protego.parse("") if is_absent else FetchError(str(error))
        return Protego.parse(found.body.decode("utf-8-sig", errors="replace"))


def addresses_of(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in network for network in _WRAPPING):
            address = IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local:
            return False
        else:
            address = address.sixtofour or address
    return address.is_global and not address.is_multicast


def proxy_for(target: Url) -> urllib3.PoolManager | None:
    """The one that the environment names. As curl does, this takes one without a scheme for http."""
    proxy = getproxies().get(str(target.scheme))
    if not proxy or proxy_bypass(str(target.host).strip("[]")):
        return None
    url = parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=url.auth and unquote(url.auth))
    return urllib3.ProxyManager(url.url, proxy_headers=login)


def pause(seconds: float) -> None:
    time.sleep(seconds)


def _origin(url: Url) -> tuple[str | None, int | None]:
    """The same for a site's http and https."""
    return url.host, None if url.port in (80, 443) else url.port


def _by(end: float, work: Callable[..., Result], *arguments: object) -> Result | None:
    """Nothing, if it is not done by `end`. A socket's timeout covers neither DNS nor a server that drips."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    with suppress(TimeoutError):
        return future.result(max(end - time.monotonic(), 0))
    return None


def _send(
    target: Url, address: str, headers: dict[str, str], timeout: urllib3.Timeout
) -> urllib3.BaseHTTPResponse:
    """To the very address that was checked, so that a second look-up cannot give another."""
    is_local = address and ip_address(address).is_loopback
    if is_local or (manager := proxy_for(target)) is None:
        manager = urllib3.PoolManager(server_hostname=str(target.host).strip("[]"))
        target = target._replace(host=f"[{address}]" if ":" in address else address)
    url = target._replace(auth=None, fragment=None).url
    return manager.request(
        "GET", url, headers=headers, timeout=timeout, retries=False, redirect=False, preload_content=False
    )


def _read(raw: urllib3.BaseHTTPResponse, max_bytes: int, end: float) -> bytes | None:
    """The limit is on the unpacked bytes."""
    body = bytearray()
    while piece := raw.read1(1 << 16, decode_content=True):
        body += piece
        if len(body) > max_bytes:
            raise FetchError(f"its response is larger than {max_bytes:,} bytes")
        if time.monotonic() > end:
            return None
    return bytes(body)


def _refusal(response: Response) -> FetchError:
    return FetchError(
        f"it answered with HTTP status {response.status}",
        status=response.status,
        retry_after=_seconds_until(response.headers.get("Retry-After", "").strip()),
        may_pass=response.status in _PASSING,
    )


def _seconds_until(retry_after: str) -> float:
    """It is seconds or a date. urllib3's own reading stops at six hours."""
    if retry_after.isdecimal():
        return float(retry_after)
    return max(0, mktime_tz(moment) - time.time()) if (moment := parsedate_tz(retry_after)) else 0
