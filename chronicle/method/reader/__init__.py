"""The reader: a small multilingual transformer that finds a line's facts, and judges the line.

This is what it is asked, and what it answers. Each answer depends on its own question alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from chronicle.core.arrays import Floats, Indices
from chronicle.method.embeddings.words import Matrix

Role = Literal["dead", "injured", "missing", "displaced", "magnitude", "money", "of", "by", "scene", "day"]
"""`of` says what a sum of money is for, and `by` names the side that claims a count."""
Genre = Literal["report", "preview", "briefing", "other"]
ROLES: tuple[Role, ...] = get_args(Role)
GENRES: tuple[Genre, ...] = get_args(Genre)
SURE = 0.8
"""The calibrated probability from which one line is enough to state a fact."""


@dataclass(frozen=True, slots=True)
class Mark:
    """Some characters of a line, and the probability that they play that role in its own happening."""

    role: Role
    start: int
    end: int
    probability: float
    countries: dict[str, float] = field(default_factory=dict)
    """For a scene: the likeliest countries, as its name and the words around it suggest."""

    def touches(self, start: int, end: int) -> bool:
        return start < self.end and self.start < end


@dataclass(frozen=True, slots=True)
class Reading:
    genres: dict[Genre, float]
    marks: tuple[Mark, ...] = ()
    """In the line's order, doubtful ones too."""

    def of(self, role: Role) -> list[Mark]:
        return [each for each in self.marks if each.role == role]


class Pair(NamedTuple):
    """An entry's line, and what a report said so many days after the entry's article."""

    line: str
    other: str
    days: int


class Relation(NamedTuple):
    """The probabilities that the other line tells..."""

    same: float
    """The same happening, so that its facts are the entry's."""
    turn: float
    """A later step of the story."""
    aside: float
    """No news of it: a preview, a feature or a briefing."""
    other: float
    """Another happening."""


SKIM_AXES = 96
"""How many of a kind's numbers a skim gives."""


@dataclass(frozen=True, eq=False)
class Judgements:
    """Each array has a row for each of some lines."""

    kinds: Matrix
    """Near each other for events of one kind, whoever and wherever they befell. The usual line has zeros."""
    printable: Floats
    """The log odds that an editor would print it."""
    direct: Floats
    """The log odds that it reports a happening, printable or not."""
    matters: Floats
    """From 0 for no event to 9 for that of the year."""

    def odds(self, questions: Matrix) -> Matrix:
        """Lines by questions: the log odds that a line is of the kind that is asked for."""
        return np.asarray(self.kinds @ questions[:, : self.kinds.shape[1]].T + questions[:, -1])

    def take(self, rows: Sequence[int] | Indices) -> "Judgements":
        return Judgements(*(each[rows] for each in vars(self).values()))


class Reader(Protocol):
    def read(self, lines: Sequence[str]) -> list[Reading]: ...

    def relate(self, pairs: Sequence[Pair]) -> list[Relation]: ...

    def judge(self, lines: Sequence[str]) -> Judgements: ...

    def skim(self, lines: Sequence[str]) -> Judgements:
        """A rough `judge`, quick enough for every article."""

    def meanings(self, lines: Sequence[str]) -> Matrix:
        """Unit vectors that are near each other for lines that say the same, in whatever languages."""

    def questions(self, phrases: Sequence[str]) -> Matrix:
        """Words such as "bank failures", as `Judgements.odds` takes them."""


def as_bytes(kinds: Matrix) -> NDArray[np.int8]:
    """A byte for each number, as kinds are stored."""
    return np.asarray(np.clip(np.rint(kinds * 127), -127, 127), np.int8)


def from_bytes(kinds: NDArray[np.int8]) -> Matrix:
    return kinds.astype(np.float32) / np.float32(127)
