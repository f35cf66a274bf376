"""What a run's report says: what the run itself did, whatever else went on meanwhile."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import filterfalse

from chronicle.errors import ChronicleError
from chronicle.records import Entry, Period
from chronicle.store import checks, deeds, editions, volumes
from chronicle.store.contents import read_edition
from chronicle.store.runs import Change, Findings, LabelCounts, Record
from chronicle.subediting.usage import Usage
from chronicle.workspace import Workspace

NO_DAYS = Period(date.max, date.min)


def of(workspace: Workspace, record: Record) -> Findings:
    database, done = workspace.database, partial(deeds.read, workspace.database, record.id)
    return Findings(
        volumes.census_by_source(database, record.period or NO_DAYS, done("articles")),
        sorted(map(tuple, done("unusable"))),
        checks.on(database, done("check")),
        list(_label_counts(workspace)),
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


def _label_counts(workspace: Workspace) -> Iterator[LabelCounts]:
    from chronicle.stages.label import read_labels  # Slow to import, and every task keeps the journal.

    for name in filterfalse(workspace.is_query, workspace.chronicles()):
        with suppress(ChronicleError):  # Its own step says why it has no labels.
            labels, examples = read_labels(workspace, name), workspace.reference(name).examples
            yield LabelCounts(
                name, len(examples), labels.examples_found, len(labels.positives), labels.negatives
            )
