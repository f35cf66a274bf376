"""What a night adds to the disk, over a year of the project's fictional news. Nothing is pruned."""

from collections import Counter
from datetime import date

import chronicle
from chronicle import fiction
from chronicle.core.records import Period

EXAMPLES = Period(date(2022, 10, 1), date(2022, 12, 31))
QUARTERS = [
    Period(date(2023, 1, 1), date(2023, 3, 31)),
    Period(date(2023, 4, 1), date(2023, 6, 30)),
    Period(date(2023, 7, 1), date(2023, 9, 30)),
    Period(date(2023, 10, 1), date(2023, 12, 31)),
]
PARTS = {
    "inbox": "the news itself",
    "state/store.sqlite": "the store",
    "state/search": "the search index",
    "state/objects/editions": "editions",
    "state/objects/contents": "their tables of contents",
    "state/objects": "models and drafts",
    "site": "the site",
}


def sizes(folder):
    found = Counter()
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        found[next((part for part in PARTS if name.startswith(part)), "")] += path.stat().st_size
    return found


def measure(scratch):
    folder, past = scratch / "year of nights", fiction.generate(EXAMPLES)
    chronicle.init(folder, references=fiction.write_reference(past.reference("disasters", EXAMPLES), scratch))
    past.write_news(folder / "inbox")
    chronicle.backfill(folder, EXAMPLES.first, EXAMPLES.last)
    growth = []
    for quarter in QUARTERS:
        before = sizes(folder)
        fiction.generate(quarter).write_news(folder / "inbox")
        for day in quarter:
            chronicle.update(folder, day)
        growth.append(
            {part: (size - before[part]) / len(list(quarter)) for part, size in sizes(folder).items()}
        )
    for part, name in PARTS.items():
        yield f"kB a night in each quarter: {name}", ", ".join(f"{each[part] / 1e3:.0f}" for each in growth)
