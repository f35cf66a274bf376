"""What a run's report says: what the run itself did, whatever else went on meanwhile."""

from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress
from datetime import date
from functools import partial

from chronicle.errors import ChronicleError
from chronicle.records import Entry
from chronicle.store import checks, deeds, editions, volumes
from chronicle.store.contents import read_edition
from chronicle.store.runs import Change, Findings, LabelCounts, Record
from chronicle.subediting.usage import Usage
from chronicle.workspace import Workspace


def of(workspace: Workspace, record: Record) -> Findings:
    database, done = workspace.database, partial(deeds.read, workspace.database, record.id)
    days = [date.fromisoformat(day) for month in done("days") for day in month]
    unusable: Counter[tuple[str, str]] = Counter()
    for origin, reason, count in done("unusable"):
        unusable[origin, reason] += count
    return Findings(
        volumes.census_by_source(database, days, done("articles")),
        [(*key, count) for key, count in sorted(unusable.items())],
        checks.on(database, done("check")),
        list(_label_counts(workspace, done("check"))),
        next(iter(done("trace")), []),
        list(changes(workspace, record.id)),
        [Usage(**each) for each in done("usage")],
    )


def changes(workspace: Workspace, run: str) -> Iterator[Change]:
    for name, year, number in sorted(deeds.read(workspace.database, run, "edition")):
        if number not in (versions := editions.numbered(workspace.database, name, year)):
            continue  # It has been renamed since.
        edition = read_edition(workspace.objects, versions[number])
        before = read_edition(workspace.objects, versions[number - 1]).entries if number > 1 else ()
        old, new = ({entry.id: _line(entry) for entry in each} for each in (before, edition.entries))
        yield Change(
            name,
            year,
            number,
            edition.as_of,
            len(new),
            added=[line for entry, line in new.items() if entry not in old],
            removed=[line for entry, line in old.items() if entry not in new],
            reworded=[line for entry, line in new.items() if old.get(entry, line) != line],
        )


def _line(entry: Entry) -> str:
    return f"{entry.date}: {entry.text}"


def _label_counts(workspace: Workspace, checked: Container[str]) -> Iterator[LabelCounts]:
    from chronicle.stages.label import read_labels  # Slow to import, and every task keeps the journal.

    for name in (each for each in workspace.chronicles() if f"the labels of {each}" in checked):
        with suppress(ChronicleError):  # Its own step says why it has no labels.
            labels, examples = read_labels(workspace, name), workspace.reference(name).examples
            yield LabelCounts(
                name, len(examples), labels.examples_found, len(labels.positives), labels.negatives
            )
