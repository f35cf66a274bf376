"""Public event ids. The sampler's slots are private; after sampling, ids pass on by greatest overlap."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from chronicle.core.fingerprints import ID_BITS, hash_text
from chronicle.core.records import Period
from chronicle.store.database import Database, upsert
from chronicle.store.tables import event_ids, memberships


@dataclass(frozen=True)
class Membership:
    day: date
    event: int
    generation: int
    """Of the snapshot in which the event's id was given."""


@dataclass(frozen=True)
class Succession:
    ids: dict[int, int]
    """By slot."""
    born: list[int]
    merged: dict[int, int]


def pass_on_ids(
    keys: Sequence[int], slots: Sequence[int], before: Mapping[int, Membership], generation: int
) -> Succession:
    """Name each slot after the event that its articles were in before.

    A split leaves the id with the larger part. A merge keeps the oldest id, except that a stray
    article does not rename the event that it joins. Articles come in time order, which settles ties.
    """
    overlaps = Counter(
        (before[key].event, slot) for key, slot in zip(keys, slots, strict=True) if key in before
    )
    generations = {member.event: member.generation for member in before.values()}
    heirs: dict[int, int] = {}
    claims: dict[int, dict[int, int]] = {}
    for (event, slot), overlap in overlaps.most_common():
        if heirs.setdefault(event, slot) == slot:
            claims.setdefault(slot, {})[event] = overlap
    ids = {}
    for slot, claim in claims.items():
        greatest = max(claim.values())
        weighty = [event for event, overlap in claim.items() if 2 * overlap >= greatest]
        ids[slot] = min(weighty, key=generations.__getitem__)
    born = []
    for key, slot in zip(keys, slots, strict=True):
        if slot not in ids:
            # The generation keeps an article that starts a second event from reusing its first one's id.
            ids[slot] = hash_text(str(key), str(generation)) % 2**ID_BITS
            born.append(ids[slot])
    return Succession(ids, born, {event: ids[slot] for event, slot in heirs.items() if ids[slot] != event})


def read(database: Database, period: Period) -> dict[int, Membership]:
    """By article key."""
    query = (
        select(memberships.c.key, memberships.c.day, memberships.c.event, event_ids.c.generation)
        .join(event_ids, event_ids.c.id == memberships.c.event)
        .where(memberships.c.day.between(period.first, period.last))
        .order_by(memberships.c.day, memberships.c.key)
    )
    return {key: Membership(*member) for key, *member in database.rows(query)}


def write(
    connection: Connection,
    succession: Succession,
    generation: int,
    moved: Iterable[tuple[date, int, int]],
    gone: Iterable[tuple[date, int]],
) -> None:
    """Record a succession. `moved` holds each changed article's day, key and event."""
    if born := [{"id": event, "generation": generation} for event in sorted(succession.born)]:
        connection.execute(insert(event_ids), born)
    if merged := [{"old": old, "merged_into": new} for old, new in succession.merged.items()]:
        connection.execute(update(event_ids).where(event_ids.c.id == bindparam("old")), merged)
        # A refit in several windows may not have reached all the articles. They must not revive the id.
        rest = update(memberships).where(memberships.c.event == bindparam("old"))
        connection.execute(rest.values(event=bindparam("merged_into")), merged)
    upsert(connection, memberships, [{"day": day, "key": key, "event": event} for day, key, event in moved])
    for day, key in gone:
        connection.execute(delete(memberships).where(memberships.c.day == day, memberships.c.key == key))


def inherit(connection: Connection, old: tuple[date, int], new: tuple[date, int]) -> None:
    """Let an article with a new day and key count towards its event's id."""
    c = memberships.c
    if (event := connection.scalar(select(c.event).where(c.day == old[0], c.key == old[1]))) is not None:
        upsert(connection, memberships, [{"day": new[0], "key": new[1], "event": event}])


def last_generation(database: Database) -> int:
    return int(database.rows(select(func.max(event_ids.c.generation)))[0][0] or 0)


def resolve(database: Database, event: int) -> int:
    """The id that an event goes by now."""
    query = select(event_ids.c.merged_into).where(event_ids.c.id == event)
    successor = next((row[0] for row in database.rows(query)), None)
    return event if successor is None else resolve(database, successor)
