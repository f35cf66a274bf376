"""Question a ranking: why an event is in it or not, and how it does on a period with known entries.

Nothing that is published changes.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from chronicle.core.arrays import positions
from chronicle.core.errors import WorkspaceError
from chronicle.core.fingerprints import article_key
from chronicle.core.records import Citation, Edition, Example, Period, Reference
from chronicle.inputs.references import read_reference
from chronicle.method.editing import subjects
from chronicle.method.evaluation import Evaluation, compare
from chronicle.method.labels import Labels
from chronicle.method.ranking import Feedback, Opinion
from chronicle.pipeline.stages import label, snapshots, train
from chronicle.pipeline.stages.lookup import Ranking, cited, matching, words_of
from chronicle.pipeline.stages.pools import read_pool, surroundings
from chronicle.pipeline.stages.rank import choose
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.pipeline.workspace import Workspace
from chronicle.service.edit.review import Review
from chronicle.service.published import chosen_year
from chronicle.store import articles, editions
from chronicle.store.editions import read_edition

log = logging.getLogger(__name__)

REASONS = {
    "listed": "It is in the chronicle.",
    "merged": "It is in the chronicle, as part of this story.",
    "added": "It is in the chronicle because an editor put it there.",
    "hidden": "An editor hid it. `chronicle edit log` says who, and `chronicle edit undo` brings it back.",
    "taken down": "An editor took it down everywhere. The log of the chronicle where that was done says who.",
    "never collected": "No article of this period has those words. Try others, or add a source that has it.",
    "filtered": "The burst filter kept its articles out of the event model. See `filter` under [bursts].",
    "excluded": "This chronicle's required or excluded terms or sources rule its articles out.",
    "in the reference": "The reference has it already.",
    "off topic": "It is too little like the chronicle's examples, or its description.",
    "no direct report": "Its articles only preview, explain or react to it.",
    "too slight": "The news gave it too little attention.",
    "a repeat": "It was taken for the same event as a better entry.",
    "elsewhere": "It happened outside the places that are asked for, or no place is known.",
    "another year": "It is dated outside this period.",
    "below the cut": "Other stories scored higher.",
}

HELD_OUT = 1 / 3
LEAST_EXAMPLES = 6


@dataclass(frozen=True)
class Explanation:
    fate: str
    """One of REASONS."""
    article: Citation | None = None
    """The article that fits the question best."""
    story: Example | None = None
    """The line that its story has, or would have."""
    rank: int | None = None
    """Of that story, among those that qualify."""
    score: float | None = None
    cut: float | None = None
    """The lowest score in the edition."""
    contributions: dict[str, float] = field(default_factory=dict)
    nearest: tuple[Example, ...] = ()
    """The entries of the reference that are most like it."""
    line_contributions: dict[str, float] = field(default_factory=dict)
    """Why the ranker's line was chosen: what each feature added, over the average of the story's lines."""
    other_lines: tuple[str, ...] = ()
    opinion: Opinion | None = None
    """The language model's."""

    @property
    def reason(self) -> str:
        is_models = self.opinion and self.fate in ("off topic", "too slight")
        return "The language model judged it so." if is_models else REASONS[self.fate]


def explain(workspace: Workspace, name: str, text: str, year: int | None = None) -> Explanation:
    """`text` describes an event, or is an entry's id."""
    edition = _edition(workspace, name, year)
    named = next((entry for entry in edition.entries if text.strip() in (entry.id, entry.text)), None)
    if named and ("added" in named.edits or not named.articles):
        return Explanation("added", next(iter(named.articles), None), Example(named.date, named.text))
    if not (words := words_of(workspace, text)) and not named:
        raise WorkspaceError(
            f"{text!r} has no word to search for. Describe the event, or give an entry's id."
        )
    keys = [article_key(named.articles[0])] if named else matching(workspace, edition.period, words)
    if not keys:
        return Explanation("never collected")
    ranking = Ranking(workspace, name, edition.period.first.year)
    cut = min((entry.score for entry in edition.entries), default=None)
    rivals = ranking.accounts().of_candidates
    if not (own := next((each for each in rivals if not set(each.keys).isdisjoint(keys)), None)):
        return _of_an_outsider(ranking, keys, cut)

    key, review, line = next(key for key in keys if key in own.keys), Review(workspace, name), own.line
    fate = own.rejection or ("below the cut" if line.date in edition.period else "another year")
    items = review.years()[edition.period.first.year].items
    holders = (each for each in edition.entries if each.id in items and key in items[each.id].articles)
    if entry := named or next(holders, None):
        fate = "listed" if named or key in own.moment or own.keys[0] in keys else "merged"
        line = Example(entry.date, entry.text)
    elif any(
        each.is_hidden and own.keys[0] in each.item.articles for each in subjects(review.log()).values()
    ):
        fate = "hidden"
    elif own.keys[0] in review.withdrawn():
        fate = "taken down"
    qualified = [each for each in rivals if each.line.date in edition.period and not each.rejection]
    place = qualified.index(own) + 1 if own in qualified else None
    return Explanation(
        fate,
        cited(workspace, key),
        line,
        place,
        own.score,
        cut,
        own.contributions,
        own.nearest,
        own.line_contributions,
        own.other_lines,
        own.opinion,
    )


def evaluate(
    workspace: Workspace, name: str, gold: Sequence[Example] | None = None
) -> tuple[Period, Evaluation]:
    """Without `gold`, the reference's last third is held out. Of several years, the last is tested."""
    reference = workspace.dated_reference(name)
    if not workspace.database.head(snapshots.CHECKED) or not label.is_current(workspace, name):
        raise _out_of_date(name)
    manifest = workspace.objects.record(update_stories(workspace), Manifest)
    labels = label.read_labels(workspace, name)
    expected = gold or _last_third(reference)
    expected = [example for example in expected if example.date.year == expected[-1].date.year]
    period = Period(expected[0].date, expected[-1].date)
    year = Period(date(period.last.year, 1, 1), date(period.last.year, 12, 31))
    filtered = read_pool(workspace, manifest, read := surroundings(workspace, year), name)
    if filtered is None or not filtered.pool.days_in(period):
        raise WorkspaceError(
            f"The workspace has no news from {period} to test on. Add it and backfill that period, "
            "or give --gold a list of entries from a period that has news."
        )
    ranker = train.ranker_from(train.fit(workspace, *_without(period, reference, labels), manifest))
    chosen = choose(workspace, name, ranker, filtered, period, Feedback()).chosen
    leads = {each.key: each.lead for each in articles.read_leads(workspace.database, read)}
    lemmas = [leads.get(key, "").split() for key in filtered.pool.reports["key"].tolist()]
    return period, compare(chosen, expected, filtered.pool, lemmas)


def read_gold(workspace: Workspace, path: Path) -> Sequence[Example]:
    """The entries to expect, from a file in any format of a reference."""
    gold = read_reference(path, workspace.settings.input)
    for row in gold.set_aside:
        log.warning("row %d of %s was set aside: %s", row.row, path, row.reason)
    return gold.examples


def _edition(workspace: Workspace, name: str, year: int | None) -> Edition:
    workspace.reference(name)
    current = editions.current(workspace.database, name)
    if not current or not label.is_current(workspace, name):
        raise _out_of_date(name)
    year = chosen_year(name, current, year)
    if workspace.settings.ranking.method != "default" and not workspace.is_query(name):
        raise WorkspaceError(
            'Only the default ranker explains itself. Set method = "default" under [ranking].'
        )
    return read_edition(workspace.objects, current[year].version)


def _of_an_outsider(ranking: Ranking, keys: list[int], cut: float | None) -> Explanation:
    """For articles that are in no candidate."""
    pool, allowed = ranking.filtered.pool, ranking.filtered.allowed
    rows = positions(np.array(keys, np.int64), pool.reports["key"])
    if not len(rows := rows[rows >= 0]):
        return Explanation("filtered")
    key, story = pool.reports[["key", "story"]][rows[allowed[rows].argmax()]].tolist()
    if not allowed[rows].any():
        return Explanation("excluded", cited(ranking.workspace, key))
    fate = "off topic" if ranking.ranker.is_off_topic(story, ranking.filtered) else "below the cut"
    [nearest] = ranking.ranker.nearest_examples([story], pool)
    return Explanation(fate, cited(ranking.workspace, key), cut=cut, nearest=nearest)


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


def _out_of_date(name: str) -> WorkspaceError:
    return WorkspaceError(f"{name} is not up to date. Run `chronicle update` or `chronicle backfill` first.")
