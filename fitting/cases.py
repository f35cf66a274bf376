"""A chronicle's year as the ranker sees it, and the rows that its labels make of that."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import islice

import numpy as np

from chronicle.core.fingerprints import article_key
from chronicle.core.records import Period
from chronicle.method import fitted
from chronicle.method.fitted import Phrasing
from chronicle.method.ranking.default import describe
from chronicle.method.ranking.profile import Profile
from chronicle.method.ranking.shortlist import Shortlist, read
from chronicle.method.telling.options import LineOptions
from chronicle.pipeline.stages import label, pools, train
from chronicle.pipeline.stages.stories import Manifest, update_stories
from fitting.corpus import Corpus
from fitting.labels import WORTH, Label, digest
from fitting.regression import Row

GROUPS, FEWEST = 800, 15
UNLABELLED = 300
"""So many stories from beyond the shortlist count as unwanted: nobody labels the bulk of the news."""


class Case:
    def __init__(self, corpus: Corpus, name: str, year: int, phrasing: Phrasing) -> None:
        workspace, self.name = corpus.workspace, f"{corpus.name} {name} {year}"
        manifest = workspace.objects.record(update_stories(workspace), Manifest)
        label.label(workspace, name)
        reference = workspace.reference(name)
        lessons = train.read_ranker(workspace, train.train(workspace, name, manifest)).lessons
        period = pools.surroundings(workspace, Period(date(year, 1, 1), date(year, 12, 31)))
        offer = pools.read_offer(workspace, manifest, period, name)
        offer.pool.phrasing = phrasing
        profile = Profile(offer.pool, lessons, cross_fitted=year == reference.period.first.year)
        self.shortlist = Shortlist(offer, profile, fitted.weights().shortlist)
        self.share = profile.scale.share
        self.readings = read(offer, list(islice(self.shortlist.groups(), GROUPS)))
        by_key = defaultdict(list)
        for each in corpus.labels:
            if each.chronicle == name and (article := corpus.articles[each.article]).date.year == year:
                by_key[article_key(article)].append(each)
        keys = (offer.pool.reports["key"][each.rows].tolist() for each in self.readings)
        self.labels: list[list[Label]] = [
            [each for key in own for each in by_key.get(key, ())] for own in keys
        ]

    def line_rows(self) -> Iterator[Row]:
        pool, stories = self.shortlist.pool, [each.read for each in self.readings]
        options = LineOptions(stories, pool.vocabulary, pool.phrasing, self.shortlist.of_lines)
        marks = [
            {line.digest: line.is_printable for each in own for line in each.lines} for own in self.labels
        ]
        for at, (line, story) in enumerate(zip(options.lines, options.stories, strict=True)):
            if marks[story] and (mark := marks[story].pop(digest(line.written), None)) is not None:
                yield Row({name: values[at] for name, values in options.features.items()}, mark, self.name)

    def story_rows(self, line_model: fitted.Linear) -> Iterator[Row]:
        for candidate, labels in zip(
            describe(self.shortlist, self.readings, line_model), self.labels, strict=True
        ):
            if labels:
                yield Row(candidate.features, worth(labels), self.name, self.share)

    def shortlist_rows(self) -> Iterator[Row]:
        shortlist, labelled = self.shortlist, zip(self.readings, self.labels, strict=True)
        targets = {each.group.stories[0]: worth(labels) for each, labels in labelled if labels}
        others = np.setdiff1d(np.arange(len(shortlist.pool)), shortlist.rows)
        targets |= dict.fromkeys(np.random.default_rng(0).permutation(others)[:UNLABELLED], 0.0)
        for story, target in targets.items():
            yield Row(
                {name: values[story] for name, values in shortlist.features.items()},
                target,
                self.name,
                self.share,
            )


def cases(corpus: Corpus, phrasing: Phrasing) -> list[Case]:
    """A few articles of each chronicle's labels lie just outside its years."""
    sizes = Counter((corpus.articles[each.article].date.year, each.chronicle) for each in corpus.labels)
    return [
        Case(corpus, name, year, phrasing) for (year, name), size in sorted(sizes.items()) if size >= FEWEST
    ]


def worth(labels: list[Label]) -> float:
    """A story counts for its greatest event. Without any line to print, it is worth half."""
    return max(
        WORTH[each.grade] * (1 if any(line.is_printable for line in each.lines) else 0.5) for each in labels
    )
