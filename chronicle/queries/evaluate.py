"""Back-test a chronicle: write it for a period whose right entries are known. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from chronicle.errors import WorkspaceError
from chronicle.evaluation import Evaluation, compare
from chronicle.labels import Labels
from chronicle.ranking.feedback import Feedback
from chronicle.records import Example, Period, Reference
from chronicle.stages import label, train
from chronicle.stages.pools import read_offer, surroundings
from chronicle.stages.rank import choose
from chronicle.stages.stories import update_stories
from chronicle.store import articles, snapshots
from chronicle.store.stories import Manifest
from chronicle.workspace import Workspace

HELD_OUT = 1 / 3
LEAST_EXAMPLES = 6


def evaluate(
    workspace: Workspace, name: str, gold: Sequence[Example] | None = None
) -> tuple[Period, Evaluation]:
    """Without `gold`, the reference's last third is held out. Of several years, the last is tested."""
    reference = workspace.dated_reference(name)
    if not workspace.database.head(snapshots.CHECKED) or not label.is_current(workspace, name):
        raise WorkspaceError(
            f"{name} is not up to date. Run `chronicle update` or `chronicle backfill` first."
        )
    manifest = workspace.objects.record(update_stories(workspace), Manifest)
    labels = label.read_labels(workspace, name)
    expected = gold or _last_third(reference)
    expected = [example for example in expected if example.date.year == expected[-1].date.year]
    period = Period(expected[0].date, expected[-1].date)
    year = Period(date(period.last.year, 1, 1), date(period.last.year, 12, 31))
    offer = read_offer(workspace, manifest, read := surroundings(workspace, year), name)
    if offer is None or not offer.pool.days_in(period):
        raise WorkspaceError(
            f"The workspace has no news from {period} to test on. Add it and backfill that period, "
            "or give --gold a list of entries from a period that has news."
        )
    ranker = train.fit(workspace, *_without(period, reference, labels), manifest)
    chosen = choose(workspace, name, ranker, offer, period, Feedback()).chosen
    leads = {each.key: each.lead for each in articles.read_leads(workspace.database, read)}
    lemmas = [leads.get(key, "").split() for key in offer.pool.reports["key"].tolist()]
    return period, compare(chosen, expected, offer.pool, lemmas)


def _last_third(reference: Reference) -> list[Example]:
    examples = reference.examples
    if len(examples) < LEAST_EXAMPLES:
        raise WorkspaceError(
            f"{reference.name} has too few entries to hold some out: {len(examples)}, where {LEAST_EXAMPLES} "
            "are needed. Give --gold a list of the entries that you expect."
        )
    return [each for each in examples if each.date >= examples[-round(len(examples) * HELD_OUT)].date]


def _without(period: Period, reference: Reference, labels: Labels) -> tuple[Reference, Labels]:
    """The reference and its labels as if they said nothing of the period."""
    kept = [number for number, example in enumerate(reference.examples) if example.date not in period]
    if not kept:
        raise WorkspaceError(
            f"Every entry of {reference.name} lies in {period}, which leaves none to learn from. "
            "Give --gold a list of entries from another period."
        )
    numbers = {old: new for new, old in enumerate(kept)}
    matches = tuple(replace(m, example=numbers[m.example]) for m in labels.matches if m.example in numbers)
    before, after = period.first - timedelta(1), period.last + timedelta(1)
    sides = [
        side
        for each in labels.covered
        for side in (Period(each.first, min(each.last, before)), Period(max(each.first, after), each.last))
        if side.first <= side.last
    ]
    examples = tuple(reference.examples[number] for number in kept)
    return replace(reference, examples=examples), replace(labels, matches=matches, covered=tuple(sides))
