"""How well a workspace dates the gold's entries from their texts alone."""

import argparse
from datetime import date
from pathlib import Path

import numpy as np

from benchmarks.embeddings.tasks import HALVES, mean, print_header, print_row, read
from chronicle.method.embeddings.focus import focus_time
from chronicle.pipeline.workspace import Workspace
from chronicle.service.events import Catalogue
from chronicle.service.status import MIN_CERTAINTY


def main(root: Path, gold: Path, half: str) -> None:
    with Workspace(root) as workspace:
        index = Catalogue.of_workspace(workspace).index
    entries = read(gold)[HALVES[half]]
    found = []
    for entry in entries:
        text, day = entry["texts"][0], date.fromisoformat(entry["date"])
        nearest = index.reports.days[index.overlap(index.query(text)).argmax()]
        focus = next(iter(focus_time(index, text, 1)), None)
        error, certainty = ((focus.day - day).days, focus.certainty) if focus and focus.day else (np.inf, 0)
        found.append((nearest - day.toordinal(), error, certainty))
    nearest, errors, certainty = np.abs(found).T
    print_header(f"{len(entries):,} entries", "Share dated", "Exact", "Within a day", "Within a week")
    rows = {
        "Most similar article": nearest,
        "`when`": errors,
        "Suggested": errors[certainty >= MIN_CERTAINTY],
    }
    for name, off in rows.items():
        print_row(name, f"{len(off) / len(entries):.2f}", *(mean(off <= days) for days in (0, 1, 7)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    main(*vars(parser.parse_args()).values())
