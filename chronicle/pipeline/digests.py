"""Compose the digest of some days, and send each recipient what they have not had."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote

from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import Period
from chronicle.pipeline.site.digest import Digest, Notice, by_their_dates, notices
from chronicle.pipeline.site.volumes import Change, Volume
from chronicle.pipeline.stages import site
from chronicle.pipeline.workspace import Workspace
from chronicle.store import editions, runs
from chronicle.store.progress import lease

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
    """An address holds its password, so it comes from the environment and is never shown."""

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


class EditionRange(NamedTuple):
    """From one edition of a year to a later one. Without the first, the entries' own dates must tell."""

    name: str
    volume: Volume
    before: int
    after: int
    days: Period

    @property
    def changes(self) -> list[Change]:
        if self.before:
            return list(self.volume.changes(self.before, self.after).values())
        edition = self.volume.read(self.after)
        # What was edited or found since a first edition of those days has changed in them too.
        since = self.volume.changes(1, self.after) if self.volume.read(1).as_of in self.days else {}
        dated = {each.after.id: each for each in by_their_dates(edition, self.days) if each.after}
        return list((since | dated).values())

    def key(self, recipient: Recipient) -> str:
        return f"{_subscription(recipient, self.volume)}{self.after} {self.before or self.days}"


def digest(
    workspace: Workspace, name: str | None, first: date | None, last: date | None, *, send: bool
) -> Digest:
    """By default of the latest news day. Without dates, a recipient gets all since their last digest."""
    published = editions.names(workspace.database)
    if name and name not in published:
        workspace.reference(name)  # Raises, with the names that there are.
    names = [name] if name else workspace.chronicles()
    shelves = {each: [*site.volumes(workspace, each).values()] for each in names if each in published}
    if not shelves:
        raise WorkspaceError("There is no edition yet. Run `chronicle update` or `chronicle backfill`.")
    end = last or max(first or date.min, *(e.read(e.latest).as_of for own in shelves.values() for e in own))
    if (days := Period(first or end, end)).first > days.last:
        raise WorkspaceError(f"The period starts on {first}, after its end on {last}. Swap the two dates.")
    steps = [_during(each, volume, days) for each, own in shelves.items() for volume in own]
    found = _compose(workspace, steps, days)
    return replace(found, sent=_send(workspace, steps, catching_up=not (first or last))) if send else found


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


def _during(name: str, volume: Volume, days: Period) -> EditionRange:
    def last_by(day: date) -> int:
        return next((number for number, each in volume.backwards(volume.latest) if each.as_of <= day), 0)

    before, after = last_by(days.first - timedelta(1)), last_by(days.last)
    if before and (before < after or after == volume.latest):
        return EditionRange(name, volume, before, after, days)
    return EditionRange(name, volume, 0, after if after > before else volume.latest, days)


def _compose(workspace: Workspace, steps: Sequence[EditionRange], days: Period) -> Digest:
    site_info, changes = site.site_info(workspace), dict[str, list[Change]]()
    for step in steps:
        changes.setdefault(step.name, []).extend(step.changes)
    found = {name: own for name, each in changes.items() if (own := notices(name, each, days, site_info))}
    moves = sum(map(len, changes.values())) - sum(map(len, found.values()))
    return Digest(days, found, site_info.notice, moves=moves)


def _send(workspace: Workspace, steps: Sequence[EditionRange], *, catching_up: bool) -> int:
    """One recipient's failure holds back no other, and only that one is tried again."""
    if not (everyone := recipients()):
        raise WorkspaceError(
            f"There is nobody to send it to. Put one or more apprise addresses in {VARIABLE}."
        )
    database, delivered, failed = workspace.database, 0, list[str]()
    with lease(database, "the digest"):
        sent = runs.sent_alerts(database)
        for recipient in everyone:
            own = list(_since_the_last(steps, recipient, sent)) if catching_up else steps
            if not (own := [step for step in own if step.key(recipient) not in sent]):
                continue
            try:
                delivered += _deliver(workspace, recipient, own, sent, catching_up=catching_up)
            except TransientError as error:
                failed.append(str(error))
    if failed:
        raise TransientError("\n".join([*failed, f"Check {VARIABLE}, and send it again."]))
    return delivered


def _deliver(
    workspace: Workspace,
    recipient: Recipient,
    steps: Sequence[EditionRange],
    sent: set[str],
    *,
    catching_up: bool,
) -> bool:
    """After a failure, only the notices that did not arrive are sent. Says whether there were any."""
    found = _compose(workspace, steps, Period(min(each.days.first for each in steps), steps[0].days.last))
    starts = {(each.name, each.volume.read(1).period.first.year): each.before for each in steps}

    def key(name: str, notice: Notice) -> str:
        since = starts.get((name, notice.entry.date.year)), None if catching_up else found.days
        told = notice.kind, notice.entry.id, notice.entry.text, notice.remarks
        return f"notice {recipient.key} {fingerprint(name, since, told)}"

    parts = found.of([each for each in found.each if key(*each) not in sent]).in_parts(recipient.has_room)
    for number, part in enumerate(parts, 1):
        recipient.send(part, f" ({number}/{len(parts)})" if len(parts) > 1 else "")
        if number < len(parts):
            runs.mark_sent(workspace.database, [key(*each) for each in part.each], workspace.timestamp())
    runs.mark_sent(workspace.database, [step.key(recipient) for step in steps], workspace.timestamp())
    return bool(parts)


def _since_the_last(
    steps: Sequence[EditionRange], recipient: Recipient, sent: set[str]
) -> Iterator[EditionRange]:
    """All the years of a chronicle go on after the last day that they have heard of in any."""

    def had(step: EditionRange) -> int:
        start = _subscription(recipient, step.volume)
        return max(
            (int(key.removeprefix(start).split()[0]) for key in sent if key.startswith(start)), default=0
        )

    numbered = [(step, had(step)) for step in steps]
    for step, number in numbered:
        if number < step.volume.latest:
            heard = [each.volume.read(own).as_of for each, own in numbered if own and each.name == step.name]
            first = min(max(heard) + timedelta(1), step.days.first) if heard else step.days.first
            yield EditionRange(
                step.name,
                step.volume,
                number or step.before,
                step.volume.latest,
                Period(first, step.days.last),
            )


def _subscription(recipient: Recipient, volume: Volume) -> str:
    """A year is known by its feed, which outlasts a new name."""
    return f"digest {recipient.key} {volume.editions[1].feed} {volume.read(1).period.first.year} "
