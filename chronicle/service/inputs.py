"""A workspace's inputs: poll its sources, and say what its references hold and which news they found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.records import Citation, Period, Reference
from chronicle.inputs.references import read_entries
from chronicle.pipeline.scope import analysed_days
from chronicle.pipeline.stages import label
from chronicle.pipeline.stages.collect import collect, require_an_answer
from chronicle.pipeline.stages.collect import source_status as source_status
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from chronicle.store.deliveries import Polled

ARTICLES_SHOWN = 3


@dataclass(frozen=True)
class ReferenceFile:
    path: Path
    content: Reference | InputError
    notes: Sequence[str] = ()
    """The choices that were made in reading it."""


@dataclass(frozen=True)
class EntryMatches:
    date: date
    text: str
    found: int
    has_news: bool
    """Whether there is any news of the days around it."""
    articles: list[Citation]
    """The closest of those found."""


def poll(workspace: Workspace, first: date | None = None, last: date | None = None) -> list[Polled]:
    """Poll every source once, and fail only if none answers. The days are asked of an archive."""
    period = Period(first, last or workspace.today()) if first else None
    if (last and not first) or (period and period.first > period.last):
        raise WorkspaceError("Give --from a day on or before --to, which is today unless given.")
    if not (done := collect(workspace, period)):
        raise WorkspaceError("There is nothing to poll. List feeds under [news] in chronicle.toml.")
    require_an_answer(done)
    return done


def read_references(workspace: Workspace) -> Iterator[ReferenceFile]:
    for name in workspace.chronicles():
        path = workspace.reference_file(name)
        try:
            if workspace.is_query(name):
                yield ReferenceFile(path, workspace.reference(name))
            else:
                rows = read_entries(path, workspace.settings.input)
                yield ReferenceFile(path, rows.reference(), rows.notes)
        except InputError as error:
            yield ReferenceFile(path, error)


def entry_matches(workspace: Workspace, name: str) -> list[EntryMatches]:
    reference, settings = workspace.dated_reference(name), workspace.settings.labels
    if not label.is_current(workspace, name):
        raise WorkspaceError(
            f"The news has not been labelled for {name} as it is now. "
            "Run `chronicle update` or `chronicle backfill` first."
        )
    labels = label.read_labels(workspace, name)
    counts, keys = Counter(match.example for match in labels.matches), labels.best_keys(ARTICLES_SHOWN)
    shown = {key for each in keys.values() for key in each}
    cited = articles.read_citations(workspace.database, label.labelled_period(workspace, reference), shown)
    days, rows = analysed_days(workspace), []
    for number, example in enumerate(reference.examples):
        near = Period(example.date, example.date).widened(settings.days_before, settings.days_after)
        closest = [cited[key] for key in keys.get(number, ()) if key in cited]
        rows.append(
            EntryMatches(
                example.date, example.text, counts[number], any(day in days for day in near), closest
            )
        )
    return rows
