"""Train a chronicle's ranker on the news of its reference's period, whenever either has changed."""

from collections import Counter
from dataclasses import replace
from datetime import date
from typing import cast

from chronicle.core.records import Period, Reference
from chronicle.method.labels import Labels
from chronicle.method.ranking import Ranker
from chronicle.method.ranking.paper import PaperRanker
from chronicle.method.ranking.ranker import DefaultRanker, Lessons
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output
from chronicle.pipeline.scope import ALWAYS
from chronicle.pipeline.stages import label
from chronicle.pipeline.stages.pools import covered, pool_inputs, read_pool, surroundings
from chronicle.pipeline.stages.stories import Manifest
from chronicle.pipeline.workspace import Workspace
from chronicle.store.progress import requested

STAGE = "train"
TRAINED: dict[str, type[Lessons] | type[PaperRanker]] = {"default": Lessons, "paper": PaperRanker}
"""By the `method` of the settings."""

DAYS_AFTER = 14
"""Ranking reads three months on. If training did, it would be repeated every night until April."""


def ranker(workspace: Workspace, name: str, manifest: Manifest) -> Ranker:
    if query := workspace.reference(name).query:
        days = query.days != ALWAYS and covered(workspace, query)
        return DefaultRanker(replace(query, days=days) if days else query)
    kind = TRAINED[workspace.settings.ranking.method]
    return ranker_from(workspace.objects.record(train(workspace, name, manifest), kind))


def ranker_from(trained: object) -> Ranker:
    return DefaultRanker(lessons=trained) if isinstance(trained, Lessons) else cast(PaperRanker, trained)


def train(workspace: Workspace, name: str, manifest: Manifest) -> str:
    """Returns the ranker's version. The caller holds the chronicle's lease."""
    reference, labels = workspace.reference(name), label.read_labels(workspace, name)
    news = [pool_inputs(workspace, manifest, period) for period in _periods(workspace, reference, labels)]

    def compute(_: object) -> Output:
        ranker = fit(workspace, reference, labels, manifest)
        return Output({head(name): workspace.objects.put_record("rankers", ranker)})

    inputs = {name: (reference.examples, labels, news)}
    runner.update(workspace, "rank", lambda: inputs, compute, lease=None, ledger=STAGE)
    return str(workspace.database.head(head(name)))


def fit(
    workspace: Workspace, reference: Reference, labels: Labels, manifest: Manifest
) -> Lessons | PaperRanker:
    settings, periods = workspace.settings, _periods(workspace, reference, labels)
    pools = [
        filtered for each in periods if (filtered := read_pool(workspace, manifest, each, reference.name))
    ]
    return TRAINED[settings.ranking.method].train(reference.examples, labels, pools, settings)


def _periods(workspace: Workspace, reference: Reference, labels: Labels) -> list[Period]:
    """The whole year that has most of it, which chronicles share. The paper takes the reference's days."""
    if workspace.settings.ranking.method == "paper":
        return [label.labelled_period(workspace, reference)]
    found = Counter(reference.examples[number].date.year for number in labels.best_keys(1))
    first, last = reference.period.first, requested(workspace.database)[-1].last
    # News after the last day asked for is there for some reference's sake. Only this one's may count.
    usable = Period(first if first > last else date.min, max(last, reference.period.last))
    years = sorted(found, key=lambda year: (found[year], year), reverse=True)[:1]
    wide = [
        surroundings(workspace, Period(date(year, 1, 1), date(year, 12, 31)), DAYS_AFTER) for year in years
    ]
    return [Period(max(each.first, usable.first), min(each.last, usable.last)) for each in wide]


def head(name: str) -> str:
    return f"ranker of {name}"
