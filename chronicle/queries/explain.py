"""Why an event is in a chronicle, or where it was lost. It changes nothing that is published."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import cast

import numpy as np

from chronicle.admin.edit import Editor
from chronicle.arrays import positions
from chronicle.editing.log import subjects
from chronicle.errors import WorkspaceError
from chronicle.fingerprints import article_key
from chronicle.ranking import explanation
from chronicle.ranking.explanation import Accounts
from chronicle.ranking.protocol import Explained, Offer, Opinion
from chronicle.records import Citation, Edition, Example, Period
from chronicle.stages import accounts, label, rank, train
from chronicle.stages.pools import read_for, read_offer
from chronicle.stages.stories import update_stories
from chronicle.store import articles, drafts, editions, volumes
from chronicle.store.contents import read_edition
from chronicle.store.leases import lease
from chronicle.store.stories import Manifest
from chronicle.text.bags import inverse_frequency
from chronicle.text.tokens import lemmatizer
from chronicle.workspace import Workspace

LEAST_MATCH = 0.4
"""The share of the question's words, by their rarity, that an article must have."""
AS_GOOD = 0.95
REASONS = {
    "listed": "It is in the chronicle.",
    "merged": "It is in the chronicle, as part of this story.",
    "added": "It is in the chronicle because an editor put it there.",
    "hidden": "An editor hid it. `chronicle edit log` says who, and `chronicle edit undo` brings it back.",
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
    keys = [article_key(named.articles[0])] if named else _matching(workspace, edition.period, text)
    if not keys:
        return Explanation("never collected")
    ranking, cut = _Ranking(workspace, edition), min((entry.score for entry in edition.entries), default=None)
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
    qualified = [each for each in rivals if each.line.date in edition.period and not each.objection]
    place = qualified.index(own) + 1 if own in qualified else None
    return Explanation(
        fate,
        _cited(workspace, key),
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


class _Ranking:
    """An edition's ranking. The stories are loaded only if the last run's accounts do not answer."""

    def __init__(self, workspace: Workspace, edition: Edition) -> None:
        self.workspace, self.name, self.year = workspace, edition.name, edition.period.first.year
        self.period = rank.periods_of(workspace, self.name)[self.year]
        self.manifest = workspace.objects.record(update_stories(workspace), Manifest)

    @cached_property
    def ranker(self) -> Explained:
        with lease(self.workspace.database, rank.lease_name(self.name)):
            return cast(Explained, train.ranker(self.workspace, self.name, self.manifest))

    @cached_property
    def offer(self) -> Offer:
        if offer := read_offer(
            self.workspace, self.manifest, read_for(self.workspace, self.name, self.period), self.name
        ):
            return offer
        raise WorkspaceError(
            f"There is no news of {self.year} to explain. Add some, and run `chronicle update`."
        )

    def accounts(self) -> Accounts:
        workspace, name = self.workspace, self.name
        inputs = rank.draft_inputs(workspace, name, self.manifest, self.period)
        if kept := accounts.kept(workspace, drafts.head(name, self.year), inputs):
            return kept
        choice = rank.choose(
            workspace, name, self.ranker, self.offer, self.period, rank.feedback(workspace, name)
        )
        return explanation.accounts(choice.considered, self.offer.pool, self.ranker)


def _of_an_outsider(ranking: _Ranking, keys: list[int], cut: float | None) -> Explanation:
    """For articles that are in no candidate."""
    pool, allowed = ranking.offer.pool, ranking.offer.allowed
    rows = positions(np.array(keys, np.int64), pool.reports["key"])
    if not len(rows := rows[rows >= 0]):
        return Explanation("filtered")
    key, story = pool.reports[["key", "story"]][rows[allowed[rows].argmax()]].tolist()
    if not allowed[rows].any():
        return Explanation("excluded", _cited(ranking.workspace, key))
    fate = "off topic" if ranking.ranker.is_off_topic(story, ranking.offer) else "below the cut"
    [nearest] = ranking.ranker.nearest_examples([story], pool)
    return Explanation(fate, _cited(ranking.workspace, key), cut=cut, nearest=nearest)


def _cited(workspace: Workspace, key: int) -> Citation | None:
    return next((Citation.of(each.article) for each in articles.read_by_key(workspace.database, [key])), None)


def _matching(workspace: Workspace, period: Period, text: str) -> list[int]:
    """The keys of the articles with most of the text's words, the best first. A copy gives its original's."""
    if not (question := sorted(set(lemmatizer(workspace.settings.text)(text)))):
        raise WorkspaceError(
            f"{text!r} has no word to search for. Describe the event, or give an entry's id."
        )
    news = articles.read_leads(workspace.database, period, question)
    leads = [set(each.lead.split()) for each in news]
    has = np.array([[word in lead for word in question] for lead in leads], bool).reshape(-1, len(question))
    weights = inverse_frequency(has.sum(axis=0), sum(volumes.analysed(workspace.database, period).values()))
    shares = has @ weights / weights.sum()
    best = np.flatnonzero(shares >= max(LEAST_MATCH, AS_GOOD * shares.max(initial=0)))
    closest = sorted(best.tolist(), key=lambda row: (-shares[row], len(news[row].lead)))
    return [news[row].duplicate_of or news[row].key for row in closest]
