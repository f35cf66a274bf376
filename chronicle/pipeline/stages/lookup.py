"""Find any story of a ranking by its words or its articles, however far down it stands."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np

from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Citation, Period
from chronicle.core.text.bags import inverse_frequency
from chronicle.core.text.tokens import language_of
from chronicle.method.editing.drafts import Item
from chronicle.method.ranking import Candidate
from chronicle.method.ranking.accounts import Accounts, accounts
from chronicle.method.ranking.entries import to_items
from chronicle.method.ranking.pool import FilteredPool
from chronicle.method.ranking.ranker import DefaultRanker
from chronicle.pipeline.stages import rank, train
from chronicle.pipeline.stages.index import search_leads
from chronicle.pipeline.stages.pools import periods_of, read_for, read_pool
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, census, editions
from chronicle.store.progress import lease

LEAST_MATCH = 0.4
"""The share of the question's words, by their rarity, that an article must have."""
AS_GOOD = 0.95


class Ranking:
    """Of a chronicle's year. The stories are loaded only if the last run's accounts do not answer."""

    def __init__(self, workspace: Workspace, name: str, year: int) -> None:
        self.workspace, self.name, self.year = workspace, name, year
        self.period = periods_of(workspace, name)[year]
        self.manifest = workspace.objects.record(update_stories(workspace), Manifest)

    @cached_property
    def ranker(self) -> DefaultRanker:
        with lease(self.workspace.database, rank.lease_name(self.name)):
            return cast(DefaultRanker, train.ranker(self.workspace, self.name, self.manifest))

    @cached_property
    def filtered(self) -> FilteredPool:
        if filtered := self._filtered:
            return filtered
        raise WorkspaceError(f"There is no news of {self.year}. Add some, and run `chronicle update`.")

    def accounts(self) -> Accounts:
        workspace, name = self.workspace, self.name
        inputs = rank.draft_inputs(workspace, name, self.manifest, self.period)
        kept = rank.kept_accounts(workspace, editions.draft_head(name, self.year), inputs)
        return kept or accounts(self._considered, self.filtered.pool, self.ranker)

    def story_with(self, keys: Sequence[int]) -> Item | None:
        """The best of the year's stories that has one of these articles."""
        for each in self._considered if self._filtered else ():
            if (
                each.date in self.period
                and np.isin(self.filtered.pool.with_copies(each.reports)["key"], keys).any()
            ):
                return to_items([each], self.filtered, self.period, ())[0]
        return None

    @cached_property
    def _filtered(self) -> FilteredPool | None:
        read = read_for(self.workspace, self.name, self.period)
        return read_pool(self.workspace, self.manifest, read, self.name)

    @cached_property
    def _considered(self) -> list[Candidate]:
        edited = rank.feedback(self.workspace, self.name)
        return rank.choose(
            self.workspace, self.name, self.ranker, self.filtered, self.period, edited
        ).considered


def words_of(workspace: Workspace, text: str) -> list[list[str]]:
    """Its distinct lemmas in each language of the news."""
    return [sorted(set(lemmas)) for lemmas in workspace.lemmatizer().in_each_language(text)]


def matching(
    workspace: Workspace, period: Period, words: Sequence[Sequence[str]], least: float = LEAST_MATCH
) -> list[int]:
    """The keys of the articles with most of the words, the best first. A copy gives its original's."""
    news = search_leads(workspace, period, [word for own in words for word in own])
    leads, shares = [set(each.lead.split()) for each in news], np.zeros(len(news))
    totals = census.languages(workspace.database, period)
    for own in words:
        has = np.array([[word in lead for word in own] for lead in leads], bool).reshape(-1, len(own))
        weights = inverse_frequency(has.sum(axis=0), totals.get(language_of(own[0]), 0))
        shares += has @ weights / weights.sum()
    best = np.flatnonzero(shares >= max(least, AS_GOOD * shares.max(initial=0)))
    closest = sorted(best.tolist(), key=lambda row: (-shares[row], len(news[row].lead)))
    return [news[row].duplicate_of or news[row].key for row in closest]


def cited(workspace: Workspace, key: int) -> Citation | None:
    return next((Citation.of(each.article) for each in articles.read_by_key(workspace.database, [key])), None)
