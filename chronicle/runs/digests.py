"""Compose the digest of some days, and send each recipient what they have not had."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from chronicle.errors import TransientError, WorkspaceError
from chronicle.fingerprints import fingerprint
from chronicle.publish.changes import Change
from chronicle.publish.digest import Digest, Notice, by_their_dates, notices
from chronicle.publish.volumes import Volume
from chronicle.records import Period
from chronicle.runs.recipients import VARIABLE, Recipient, recipients
from chronicle.stages import site
from chronicle.store import alerts, editions
from chronicle.store.leases import lease
from chronicle.workspace import Workspace


class Step(NamedTuple):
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


def _during(name: str, volume: Volume, days: Period) -> Step:
    def last_by(day: date) -> int:
        return next((number for number, each in volume.backwards(volume.latest) if each.as_of <= day), 0)

    before, after = last_by(days.first - timedelta(1)), last_by(days.last)
    if before and (before < after or after == volume.latest):
        return Step(name, volume, before, after, days)
    return Step(name, volume, 0, after if after > before else volume.latest, days)


def _compose(workspace: Workspace, steps: Sequence[Step], days: Period) -> Digest:
    site_info, changes = site.site_info(workspace), dict[str, list[Change]]()
    for step in steps:
        changes.setdefault(step.name, []).extend(step.changes)
    found = {name: own for name, each in changes.items() if (own := notices(name, each, days, site_info))}
    moves = sum(map(len, changes.values())) - sum(map(len, found.values()))
    return Digest(days, found, site_info.notice, moves=moves)


def _send(workspace: Workspace, steps: Sequence[Step], *, catching_up: bool) -> int:
    """One recipient's failure holds back no other, and only that one is tried again."""
    if not (everyone := recipients()):
        raise WorkspaceError(
            f"There is nobody to send it to. Put one or more apprise addresses in {VARIABLE}."
        )
    database, delivered, failed = workspace.database, 0, list[str]()
    with lease(database, "the digest"):
        sent = alerts.sent(database)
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
    workspace: Workspace, recipient: Recipient, steps: Sequence[Step], sent: set[str], *, catching_up: bool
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
            alerts.mark_sent(workspace.database, [key(*each) for each in part.each], workspace.timestamp())
    alerts.mark_sent(workspace.database, [step.key(recipient) for step in steps], workspace.timestamp())
    return bool(parts)


def _since_the_last(steps: Sequence[Step], recipient: Recipient, sent: set[str]) -> Iterator[Step]:
    """All the years of a chronicle go on after the last day that they have heard of in any."""

    def had(step: Step) -> int:
        start = _subscription(recipient, step.volume)
        return max(
            (int(key.removeprefix(start).split()[0]) for key in sent if key.startswith(start)), default=0
        )

    numbered = [(step, had(step)) for step in steps]
    for step, number in numbered:
        if number < step.volume.latest:
            heard = [each.volume.read(own).as_of for each, own in numbered if own and each.name == step.name]
            first = min(max(heard) + timedelta(1), step.days.first) if heard else step.days.first
            yield Step(
                step.name,
                step.volume,
                number or step.before,
                step.volume.latest,
                Period(first, step.days.last),
            )


def _subscription(recipient: Recipient, volume: Volume) -> str:
    """A year is known by its feed, which outlasts a new name."""
    return f"digest {recipient.key} {volume.editions[1].feed} {volume.read(1).period.first.year} "
