"""The catalogue of kinds, and the model-labelled lines. GUIDE.md says what the labels mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fitting import digest
from fitting.reader.labels import HELD_BACK, WRITTEN, lines_named, rows_of

FOLDER = Path(__file__).parent
FORMS = "frin"


@dataclass(frozen=True)
class GradedLine:
    corpus: str
    text: str
    form: str
    grade: int
    kinds: frozenset[str]
    """The narrowest."""
    phrase: str = ""

    @property
    def is_held_back(self) -> bool:
        return self.corpus != WRITTEN and not int(digest(self.text), 16) % HELD_BACK


@dataclass(frozen=True)
class EventKind:
    words: list[str]
    """The ways to ask for it."""
    within: frozenset[str]
    """Itself, and all the broader kinds."""


@cache
def catalogue() -> dict[str, EventKind]:
    rows = {row["kind"]: row for row in rows_of(FOLDER / "kinds.tsv")}

    def within(name: str) -> frozenset[str]:
        return frozenset({name}.union(*map(within, rows[name]["within"].split())))

    return {name: EventKind(row["words"].split("|"), within(name)) for name, row in rows.items()}


def read_lines(data: Path) -> Iterator[GradedLine]:
    for path in sorted(FOLDER.glob("labels/*.tsv")):
        said = lines_named(data, path.stem, {row["line"] for row in rows_of(path)})
        for row in rows_of(path):
            if line := said.get(row["line"]):
                kinds = frozenset(row["kinds"].split())
                yield GradedLine(path.stem, line.text, row["form"], int(row["grade"]), kinds, row["phrase"])
