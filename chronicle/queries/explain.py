"""Why an event is in a chronicle, or where it was lost. It changes nothing that is published."""

from dataclasses import dataclass, field

import numpy as np

from chronicle.admin.edit import Editor
from chronicle.arrays import positions
from chronicle.editing.log import subjects
from chronicle.errors import WorkspaceError
from chronicle.fingerprints import article_key
from chronicle.ranking.protocol import Opinion
from chronicle.records import Citation, Edition, Example
from chronicle.stages import label
from chronicle.stages.lookup import Ranking, cited, matching, words_of
from chronicle.store import editions
from chronicle.store.contents import read_edition
from chronicle.workspace import Workspace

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
    "another year": "It is dated outside this period.",
    "below the cut": "Other stories scored higher.",
}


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

    key, editor, line = next(key for key in keys if key in own.keys), Editor(workspace, name), own.line
    fate = own.objection or ("below the cut" if line.date in edition.period else "another year")
    items = editor.years()[edition.period.first.year].items
    holders = (each for each in edition.entries if each.id in items and key in items[each.id].articles)
    if entry := named or next(holders, None):
        fate = "listed" if named or key in own.moment or own.keys[0] in keys else "merged"
        line = Example(entry.date, entry.text)
    elif any(
        each.is_hidden and own.keys[0] in each.item.articles for each in subjects(editor.log()).values()
    ):
        fate = "hidden"
    elif own.keys[0] in editor.withdrawn():
        fate = "taken down"
    qualified = [each for each in rivals if each.line.date in edition.period and not each.objection]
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


def _edition(workspace: Workspace, name: str, year: int | None) -> Edition:
    workspace.reference(name)
    current = editions.current(workspace.database, name)
    if not current or not label.is_current(workspace, name):
        raise WorkspaceError(
            f"{name} is not up to date. Run `chronicle update` or `chronicle backfill` first."
        )
    if (year := year or max(current)) not in current:
        raise WorkspaceError(f"{name} has no edition for {year}. It has: {', '.join(map(str, current))}.")
    if workspace.settings.ranking.method != "default" and not workspace.is_query(name):
        raise WorkspaceError(
            'Only the default ranker explains itself. Set method = "default" under [ranking].'
        )
    return read_edition(workspace.objects, current[year].version)


def _of_an_outsider(ranking: Ranking, keys: list[int], cut: float | None) -> Explanation:
    """For articles that are in no candidate."""
    pool, allowed = ranking.offer.pool, ranking.offer.allowed
    rows = positions(np.array(keys, np.int64), pool.reports["key"])
    if not len(rows := rows[rows >= 0]):
        return Explanation("filtered")
    key, story = pool.reports[["key", "story"]][rows[allowed[rows].argmax()]].tolist()
    if not allowed[rows].any():
        return Explanation("excluded", cited(ranking.workspace, key))
    fate = "off topic" if ranking.ranker.is_off_topic(story, ranking.offer) else "below the cut"
    [nearest] = ranking.ranker.nearest_examples([story], pool)
    return Explanation(fate, cited(ranking.workspace, key), cut=cut, nearest=nearest)
