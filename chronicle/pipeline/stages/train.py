"""Train a chronicle's ranker on the news of its reference's period, whenever either has changed."""

from collections import Counter
from dataclasses import replace
from datetime import date

from chronicle.core.records import Period, Query, Reference
from chronicle.method.labels import Labels
from chronicle.method.ranking import Ranker, Trained
from chronicle.method.ranking.default import DefaultRanker
from chronicle.method.ranking.find import FindRanker
from chronicle.method.ranking.paper import PaperRanker
from chronicle.method.ranking.timeline import TimelineRanker
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output
from chronicle.pipeline.scope import ALWAYS
from chronicle.pipeline.stages import label
from chronicle.pipeline.stages.pools import covered, pool_inputs, read_offer, surroundings
from chronicle.pipeline.stages.stories import Manifest
from chronicle.pipeline.workspace import Workspace
from chronicle.store.progress import requested

STAGE = "train"
RANKERS: dict[str, type[Trained]] = {"default": DefaultRanker, "paper": PaperRanker}
"""By the `method` of the settings."""
YEARS = 2
"""Of a longer reference, the years in which most entries found articles. All entries set the topic."""
DAYS_AFTER = 14
"""Ranking reads three months on. If training did, it would be repeated every night until April."""


def ranker(workspace: Workspace, name: str, manifest: Manifest) -> Ranker:
    if query := workspace.reference(name).query:
        days = query.days != ALWAYS and covered(workspace, query)
        return ranker_of(replace(query, days=days) if days else query)
    return read_ranker(workspace, train(workspace, name, manifest))


def ranker_of(query: Query) -> Ranker:
    """It learns from the news that it ranks, so there is nothing to train."""
    return TimelineRanker(query) if query.is_timeline else FindRanker(query)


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


def fit(workspace: Workspace, reference: Reference, labels: Labels, manifest: Manifest) -> Trained:
    settings, periods = workspace.settings, _periods(workspace, reference, labels)
    offers = [offer for each in periods if (offer := read_offer(workspace, manifest, each, reference.name))]
    return RANKERS[settings.ranking.method].train(reference.examples, labels, offers, settings)


def read_ranker(workspace: Workspace, version: str) -> Trained:
    return workspace.objects.record(version, RANKERS[workspace.settings.ranking.method])


def _periods(workspace: Workspace, reference: Reference, labels: Labels) -> list[Period]:
    """Whole years where possible, so that chronicles share the work. The paper takes the reference's days."""
    if workspace.settings.ranking.method == "paper":
        return [label.labelled_period(workspace, reference)]
    found = Counter(reference.examples[number].date.year for number in labels.best_keys(1))
    first, last = reference.period.first, requested(workspace.database)[-1].last
    # News after the last day asked for is there for some reference's sake. Only this one's may count.
    usable = Period(first if first > last else date.min, max(last, reference.period.last))
    years = sorted(found, key=lambda year: (found[year], year), reverse=True)[:YEARS]
    wide = [
        surroundings(workspace, Period(date(year, 1, 1), date(year, 12, 31)), DAYS_AFTER) for year in years
    ]
    return [Period(max(each.first, usable.first), min(each.last, usable.last)) for each in wide]


def head(name: str) -> str:
    return f"ranker of {name}"
