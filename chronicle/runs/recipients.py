"""Who gets the digest. An address holds its password, so it comes from the environment and is never shown."""

import logging
import os
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from chronicle.errors import TransientError, WorkspaceError
from chronicle.fingerprints import fingerprint
from chronicle.publish.digest import Digest

if TYPE_CHECKING:
    from apprise import NotifyBase

VARIABLE = "CHRONICLE_DIGEST_URLS"
LEAST_MAIL = 30_000
"""Some chats prefer HTML too, but take only short messages."""
SPARE = 20
"""Characters for the number of a part, and for what a service puts around a title."""
SHORTEST_SECRET = 4
LOG_LINE = "%(levelname)s %(message)s"


@dataclass(frozen=True)
class Recipient:
    address: str = field(repr=False)
    name: str
    service: "NotifyBase" = field(repr=False)

    @property
    def key(self) -> str:
        return fingerprint(self.address)

    def has_room(self, digest: Digest) -> bool:
        """In one message, which may have to hold the title too."""
        length = len(self._body(digest)[0]) + len(digest.title) + SPARE
        return self.service.overflow_mode != "split" or length <= self.service.body_maxlen

    def send(self, digest: Digest, part: str) -> None:
        from apprise import Apprise, LogCapture

        body, form = self._body(digest)
        logging.getLogger("apprise").propagate = False  # Its log may hold the address.
        with LogCapture(level=logging.DEBUG, fmt=LOG_LINE) as log:  # type: ignore[no-untyped-call]
            if not Apprise(self.service).notify(body, digest.title + part, body_format=form):
                raise TransientError(f"The digest did not reach {self.name}: {self._cause(log.getvalue())}")

    def _body(self, digest: Digest) -> tuple[str, str]:
        """Mail gets HTML. Chats each have a Markdown of their own, so only plain text is safe in all."""
        is_mail = self.service.resolve_format() == "html" and self.service.body_maxlen >= LEAST_MAIL
        return (digest.html, "html") if is_mail else (digest.text, "text")

    def _cause(self, log: str) -> str:
        """What apprise logged, without any part of the address: each service has its secret in another."""
        said = re.findall(r"^(?:WARNING|ERROR|DEBUG \w+ Exception:) (.*)", log, re.MULTILINE)
        cause = " ".join(
            dict.fromkeys(re.sub(r".*\[Errno -?\d+\] ([\w ]+).*", r"\1.", each) for each in said)
        )
        parts = re.split(r"[:/@?&=#,]", self.address.partition("://")[2])
        forms = {form for each in parts if each for form in (each, unquote(each), quote(unquote(each), ""))}
        for secret in sorted(forms, key=len, reverse=True):
            if len(secret) >= SHORTEST_SECRET or secret == self.service.password:
                cause = cause.replace(secret, "…")
        return cause or "it gave no reason."


def recipients() -> list[Recipient]:
    if not (addresses := dict.fromkeys(os.environ.get(VARIABLE, "").split())):
        return []
    from apprise import Apprise, OverflowMode

    found = []
    for number, address in enumerate(addresses, 1):
        if not (service := Apprise.instantiate(address)):
            raise WorkspaceError(
                f"Address {number} in {VARIABLE} is not one that apprise knows. "
                "Write it as in mailtos://user:password@example.org, with spaces between addresses."
            )
        service.redirects = False  # A redirected POST goes on without its body, and seems to succeed.
        if "overflow=" not in address:  # Or a chat would refuse a long digest.
            service.overflow_mode = OverflowMode.SPLIT
        found.append(Recipient(address, f"address {number} ({service.service_name})", service))
    return found
