"""A workspace's stories: a manifest of immutable files for each month."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from chronicle.blocks import block_name
from chronicle.records import Period
from chronicle.store.objects import Objects
from chronicle.stories.records import Stories
from chronicle.stories.tally import Tally

HEAD = "stories"
NOTABLE = 300


@dataclass(frozen=True)
class Block:
    """The stories whose leads are of one month."""

    stories: str
    notable: str
    """The largest of them once more, for later years to find precedents in."""


@dataclass(frozen=True)
class Manifest:
    blocks: dict[str, Block] = field(default_factory=dict)
    tallies: dict[str, str] = field(default_factory=dict)

    def blocks_of(self, period: Period) -> list[str]:
        return [block.stories for month, block in sorted(self.blocks.items()) if _touches(month, period)]

    def tallies_of(self, period: Period) -> list[str]:
        return [file for month, file in sorted(self.tallies.items()) if _touches(month, period)]

    def notable_before(self, day: date) -> list[str]:
        return [block.notable for month, block in sorted(self.blocks.items()) if month < block_name(day)]


def _touches(month: str, period: Period) -> bool:
    return block_name(period.first) <= month <= block_name(period.last)


def read(objects: Objects, files: Iterable[str]) -> Stories:
    parts = [Stories.from_arrays(objects.arrays(file)) for file in files]
    return parts[0] if len(parts) == 1 else Stories.join(parts)


def write(objects: Objects, stories: Stories) -> Block:
    is_notable = np.argsort(np.argsort(-stories.sizes, kind="stable")) < NOTABLE
    notable = stories.with_members(np.isin(stories.members["key"], stories.table["lead"])).take(is_notable)
    return Block(*(objects.put_arrays("stories", each.to_arrays()) for each in (stories, notable)))


def read_tally(objects: Objects, files: Iterable[str]) -> Tally:
    return Tally.sum([Tally.from_arrays(objects.arrays(file)) for file in files])
