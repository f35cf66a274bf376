"""Feeds and pages as publishers write them, and a loopback server to put them on."""

import json
from collections import defaultdict
from contextlib import contextmanager, suppress
from datetime import date
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from chronicle.core.records import Article
from chronicle.core.settings import InputSettings
from chronicle.inputs.news import read_news

DAY = date(2021, 3, 15)
PARAGRAPHS = [
    "A ferry sank in a storm off Port Varn on Monday, and twelve of its passengers are still missing.",
    "Lifeboats from three harbours searched the strait until dark, the coast guard said in a statement.",
    "The vessel had passed its yearly inspection in January, according to the company that runs the line.",
]
NOTICE = (
    "We and our partners use cookies to personalise content and to measure advertising on this site. "
    "Click Accept all to agree, or open the privacy settings to manage your preferences at any time. "
    "You can withdraw your consent whenever you like, and read more about personal data in our policy."
)


def read_file(path, content, zone="UTC", **settings):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_news(path, InputSettings(**settings), ZoneInfo(zone), date(2021, 6, 1)))


def story(number, day=DAY, url=None):
    return Article(
        f"id{number}",
        day,
        f"Story {number}",
        "A summary.",
        "courier.example",
        url or f"https://courier.example/{number}",
    )


def rss(articles):
    items = "".join(
        f'<item><guid isPermaLink="false">{escape(a.id)}</guid><title>{escape(a.title)}</title>'
        f"<link>{escape(a.url)}</link><pubDate>{a.date:%a, %d %b %Y} 12:00:00 GMT</pubDate>"
        f"<description>{escape(_markup(a.text))}</description></item>"
        for a in articles
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Courier</title>{items}</channel></rss>'


def atom(articles):
    entries = "".join(
        f'<entry><id>{escape(a.id)}</id><title>{escape(a.title)}</title><link href="{escape(a.url)}"/>'
        f"<published>{a.date}T12:00:00Z</published><updated>2021-05-05T00:00:00Z</updated>"
        f'<content type="html">{escape(_markup(a.text))}</content></entry>'
        for a in articles
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Courier</title>{entries}</feed>'


def json_feed(articles):
    items = [
        {
            "id": a.id,
            "title": a.title,
            "url": a.url,
            "date_published": f"{a.date}T12:00:00Z",
            "content_html": _markup(a.text),
        }
        for a in articles
    ]
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "Courier", "items": items})


def opml(*urls):
    outlines = "".join(f'<outline type="rss" xmlUrl="{url}"/>' for url in urls)
    return f'<opml version="2.0"><body><outline text="News">{outlines}</outline></body></opml>'


def page(paragraphs=PARAGRAPHS, published="2021-03-15T23:30:00Z", extra=""):
    stated = f'<meta property="article:published_time" content="{published}">' if published else ""
    body = "".join(f"<p>{each}</p>" for each in paragraphs)
    return (
        f"<html><head><title>Ferry sinks</title>{stated}</head><body>{extra}<nav><a href='/'>Home</a></nav>"
        f"<article><h1>Ferry sinks</h1>{body}</article><footer>© 2020 Courier</footer></body></html>"
    )


def _markup(text):
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n"))


class Site(ThreadingHTTPServer):
    """`routes` maps a path to a body, to (status, headers, body), or to a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests, self.closing = {}, defaultdict(list), Event()

    def url(self, path, host="127.0.0.1"):
        return f"http://{host}:{self.server_port}{path}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        self.server.requests[path].append(self)
        with suppress(ConnectionError):
            answer = self.server.routes.get(path, (404, {}, ""))
            answer = answer(self) if callable(answer) else answer
            if answer is not None:
                self._send(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

    def _send(self, status, headers, body):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Site() as site:
        Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()


def in_turn(*answers):
    """A route that gives each answer once, and then the last for ever."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]
