"""A real SMTP server and a webhook, on loopback."""

import email.policy
import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from aiosmtpd.controller import Controller

from tests.servers import HOST, free_ports


class Mailbox(list):
    """Pairs of recipients and a message."""

    async def handle_DATA(self, _server, _session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.append((envelope.rcpt_tos, message))
        return "250 OK"


@contextmanager
def mailbox():
    box = Mailbox()
    [box.port] = free_ports(1)
    box.apprise = f"mailto://{HOST}:{box.port}?from=desk@news.example&to=reader@news.example"
    (server := Controller(box, hostname=HOST, port=box.port)).start()
    try:
        yield box
    finally:
        server.stop()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = 429 if len(self.server.posts) == self.server.limit else self.server.status
        self.server.posts += [body] if status == 200 else []
        self.do_GET(status)

    def do_GET(self, status=200):
        self.send_response(status)
        self.send_header("Location", "/moved")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook():
    """It keeps `posts` while its `status` is 200, up to its `limit`."""
    with ThreadingHTTPServer((HOST, 0), _Hook) as server:
        server.posts, server.status, place = [], 200, f"{HOST}:{server.server_port}/secret-token"
        server.limit = None
        server.url, server.apprise = f"http://{place}", f"json://{place}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
