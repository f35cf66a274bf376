"""The reader: a small multilingual transformer that points at the words that give a line's facts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol, get_args

# What a reader is asked, and what it answers. Each answer depends on its own question alone.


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


class Reader(Protocol):
    def read(self, lines: Sequence[str]) -> list[Reading]: ...

    def relate(self, pairs: Sequence[Pair]) -> list[Relation]: ...
