"""A snapshot of the event model: a manifest of immutable blocks and the counts that they share."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from chronicle.core.codecs import from_fields, stored, to_fields
from chronicle.core.periods import block_name, blocks_in, period_named
from chronicle.core.records import Period
from chronicle.method.tahbm import Assignments, SharedCounts
from chronicle.store.database import Connection, Database, advance, drop_heads, drop_heads_under
from chronicle.store.objects import Objects

HEAD = "snapshot"
CHECKED = "checked snapshot"
"""The latest that passed its checks. Editions are ranked on it."""
ROUND = "round: "
"""Each part that is to be sampled has a head with this prefix, for the snapshot that it starts from."""
FORMAT = 1


@stored("file articles topic_words")
@dataclass(frozen=True)
class Block:
    file: str
    articles: int
    topic_words: int


@stored("settings topics generation counts blocks trace format")
@dataclass(frozen=True)
class Snapshot:
    settings: str
    """The fingerprint of the settings that every block in it was sampled under."""
    topics: int
    generation: int = 0
    counts: str | None = None
    blocks: dict[str, Block] = field(default_factory=dict)
    trace: tuple[float, ...] = ()
    """The log-likelihood per word while the newest blocks were sampled."""
    format: int = FORMAT

    def blocks_of(self, period: Period) -> list[str]:
        names = (block_name(block.first) for block in blocks_in(period))
        return [self.blocks[name].file for name in names if name in self.blocks]


def read_blocks(objects: Objects, names: Iterable[str]) -> Assignments:
    blocks = []
    for arrays in map(objects.arrays, names):
        blocks.append(from_fields(Assignments, arrays | {"words": arrays["vocabulary"][arrays["words"]]}))
    return Assignments.join(blocks)


def read_period(objects: Objects, snapshot: Snapshot, period: Period) -> Assignments:
    return read_blocks(objects, snapshot.blocks_of(period)).within(period)


def write_block(objects: Objects, block: Assignments) -> Block:
    vocabulary, words = np.unique(block.words, return_inverse=True)
    arrays = to_fields(block) | {"vocabulary": vocabulary, "words": words.astype(np.int32)}
    return Block(objects.put_arrays("blocks", arrays), len(block), int((block.is_event_word == 0).sum()))


def read_counts(objects: Objects, snapshot: Snapshot) -> SharedCounts:
    if snapshot.counts is None:
        return SharedCounts.of(Assignments.join([]), snapshot.topics)
    return from_fields(SharedCounts, objects.arrays(snapshot.counts))


def write_counts(objects: Objects, counts: SharedCounts) -> str:
    return objects.put_arrays("counts", to_fields(counts))


def replaced(
    objects: Objects, snapshot: Snapshot, period: Period, before: Assignments, after: Assignments
) -> Snapshot | None:
    """With other articles in a period. None if it does not have those of `before` there."""
    stored = read_blocks(objects, snapshot.blocks_of(period))
    if not all(map(np.array_equal, vars(stored.within(period)).values(), vars(before).values())):
        return None
    joined = Assignments.join([stored.take(~stored.is_within(period)), after])
    written = {
        block_name(block.first): write_block(objects, own)
        for block in blocks_in(period)
        if len(own := joined.within(block)) or block_name(block.first) in snapshot.blocks
    }
    lost, gained = (SharedCounts.of(each, snapshot.topics) for each in (before, after))
    counts = write_counts(objects, read_counts(objects, snapshot) - lost + gained)
    return replace(snapshot, counts=counts, blocks=dict(sorted((snapshot.blocks | written).items())))


def round_of(database: Database) -> dict[Period, str]:
    """The parts that are left of it, each with the snapshot that it starts from."""
    named = sorted(database.heads().items())
    return {period_named(name.removeprefix(ROUND)): start for name, start in named if name.startswith(ROUND)}


def begin_round(connection: Connection, parts: Iterable[Period], start: str) -> None:
    end_round(connection)
    for part in parts:
        advance(connection, f"{ROUND}{part}", None, start)


def leave_round(connection: Connection, part: Period) -> None:
    drop_heads(connection, [f"{ROUND}{part}"])


def end_round(connection: Connection) -> None:
    drop_heads_under(connection, ROUND)
