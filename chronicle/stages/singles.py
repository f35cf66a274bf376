"""Work out each report as a story of one. That is most of the stories' cost, and needs no other part."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np

from chronicle.fingerprints import fingerprint
from chronicle.records import Period
from chronicle.stages import embed
from chronicle.stages.scope import contents_of
from chronicle.stages.versions import stage_settings
from chronicle.store import articles, bursts, prepared, progress, snapshots, stories
from chronicle.store.snapshots import Snapshot
from chronicle.store.stories import Manifest
from chronicle.stories import renewal
from chronicle.stories.news import News
from chronicle.stories.records import MEMBER
from chronicle.stories.vocabulary import Vocabulary
from chronicle.text.phrasing import phrasing
from chronicle.workspace import Workspace

VOCABULARY_DAYS = 365


class Singles:
    """Of the reports that lose their story when `days` are reopened."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot, manifest: Manifest, days: Period) -> None:
        self._workspace, self._snapshot, self._subject = workspace, snapshot, f"singles of {days}"
        self.before = stories.read(workspace.objects, manifest.blocks_of(renewal.reached(days)))
        self._days = renewal.set_free(self.before, days)
        self._period = renewal.news_needed(self._days)
        self._tallies = manifest.tallies_of(self._period.widened(VOCABULARY_DAYS, 0))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        tally = stories.read_tally(self._workspace.objects, self._tallies)
        return Vocabulary(tally, embed.read_vectors(self._workspace))

    def prepare(self) -> str:
        workspace, period, database = self._workspace, self._period, self._workspace.database
        news = [contents_of(period, progress.days_done(database, stage)) for stage in ("analyse", "bursts")]
        words, events = (self._tallies, database.head(embed.HEAD)), self._snapshot.blocks_of(period)
        inputs = fingerprint(stage_settings(workspace.settings)["stories"], period, news, words, events)
        return prepared.file(database, workspace.objects, self._subject, inputs, self._work_out)

    def take(self) -> dict[str, Any]:
        """The arrays of `Stories`, and `copies`. Their file is needed no more."""
        arrays = self._workspace.objects.arrays(name := self.prepare())
        prepared.discard(self._workspace.database, self._workspace.objects, self._subject, name)
        return arrays

    def _work_out(self) -> dict[str, Any]:
        news = _news(self._workspace, self._snapshot, self._period, self.vocabulary)
        return renewal.on_their_own(news, self._days).to_arrays() | {"copies": news.copies}


def _news(workspace: Workspace, snapshot: Snapshot, period: Period, vocabulary: Vocabulary) -> News:
    model = snapshots.read_period(workspace.objects, snapshot, period)
    leads = {each.key: each for each in articles.read_leads(workspace.database, period)}
    # A correction that arrived after the snapshot may have taken an article's place.
    model = model.take(np.array([key in leads for key in model.keys.tolist()], bool))
    originals = {key: key for key in model.keys.tolist()}
    for key, each in leads.items():
        if key not in originals and each.duplicate_of in originals:
            originals[key] = originals[each.duplicate_of]

    members, found = np.zeros(len(originals), MEMBER), [leads[key] for key in originals]
    members["key"], members["original"] = list(originals), list(originals.values())
    members["day"] = [each.day.toordinal() for each in found]
    sources, members["source"] = np.unique(
        np.array([each.source for each in found], object), return_inverse=True
    )
    reports, copies = np.split(members, [len(model)])
    reports["event"], reports["topic"], reports["relevant"] = model.events, model.topics, model.relevant
    lemmas = [each.lead.split() for each in found[: len(model)]]
    weights = _burst_weights(workspace, period, [each.day for each in found[: len(model)]], lemmas)
    titles = [each.title for each in found[: len(model)]]
    phrased = phrasing(workspace.settings.text.language)
    return News(
        reports,
        copies,
        list(sources),
        titles,
        lemmas,
        model.lengths,
        np.array(weights, float),
        vocabulary,
        phrased,
    )


def _burst_weights(
    workspace: Workspace, period: Period, days: Sequence[date], leads: Sequence[Sequence[str]]
) -> list[float]:
    words = {day: found.words for day, found in bursts.read(workspace.database, period).items()}
    return [
        sum(max(bursting[word], 0) for word in sorted(bursting.keys() & lead))
        for bursting, lead in zip((words.get(day, {}) for day in days), leads, strict=True)
    ]
