"""The model-labelled stories. They name articles by id and lines by a digest, and hold none of their text."""

import csv
from dataclasses import dataclass
from pathlib import Path

from chronicle.core.fingerprints import hash_text

FOLDER = Path(__file__).parent / "labels"
WORTH = {"off-topic": 0.0, "no-event": 0.0, "repeat": 0.1, "minor": 0.1, "listed": 0.75, "great": 1.0}
"""What each grade teaches, as the chance that an editor wants the story."""


@dataclass(frozen=True)
class LineLabel:
    article: str
    digest: str
    is_printable: bool


@dataclass(frozen=True)
class Label:
    chronicle: str
    article: str
    """One that tells the story's main event, or else its lead."""
    grade: str
    lines: tuple[LineLabel, ...]


def digest(line: str) -> str:
    return f"{hash_text(line) % 16**5:05x}"


def corpora() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.tsv"))


def read_labels(corpus: str, folder: Path | None = None) -> list[Label]:
    with ((folder or FOLDER) / f"{corpus}.tsv").open(encoding="utf-8", newline="") as file:
        return [
            Label(
                row["chronicle"],
                row["article"],
                row["grade"],
                tuple(
                    LineLabel(*line.rsplit(":", 1), column == "printable")
                    for column in ("printable", "unprintable")
                    for line in row.get(column, "").split()
                ),
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]
