"""The model-labelled stories. They name articles by id and lines by a digest, and hold none of their text."""

import csv
from dataclasses import dataclass
from pathlib import Path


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
    event: str
    """The same for the stories of one happening. Empty if that was not asked."""


def read_labels(path: Path) -> list[Label]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Label(
                row["chronicle"],
                row["article"],
                row["grade"],
                tuple(
                    LineLabel(*line.rsplit(":", 1), column == "printable")
                    for column in ("printable", "unprintable")
                    for line in (row.get(column) or "").split()
                ),
                row.get("event") or "",
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]
