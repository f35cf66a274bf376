"""The default teller: the line that an editor is likeliest to print, on the day that it happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np

from chronicle.arrays import Flags, Floats, Indices
from chronicle.fitted import Linear
from chronicle.stories.vocabulary import Vocabulary
from chronicle.telling.options import Options, Topical
from chronicle.telling.protocol import Report, Told
from chronicle.text.dates import day_reported
from chronicle.text.phrasing import Phrasing

OTHERS = 24
BARRED = 20
"""Enough to put a line behind all others, and its story out of the chronicle if it has no other."""
SAME_HAPPENING = 0.4
NEARLY_AS_DIRECT = 1.5
LONGEST_DELAY = 1
MANY_DEAD, NEARLY_AS_GOOD, SAME_TOLL = 10, 1.0, 0.2
_OF_ITS_TIME = (
    "early",
    "late",
    "before the peak",
    "after the peak",
    "overtaken toll",
    "toll under half",
    "no toll, though many died",
)
"""What counts against a first report as a line, and not as a witness of the day."""


@dataclass(frozen=True)
class BestLine:
    vocabulary: Vocabulary
    phrasing: Phrasing
    topical: Topical
    model: Linear

    def tell(self, stories: Sequence[Sequence[Report]]) -> list[Told]:
        if not stories:
            return []
        options = Options(stories, self.vocabulary, self.phrasing, self.topical)
        parts, starts = self.model.contributions(options.features), options.starts
        scores = self.model.score(options.features) - BARRED * options.is_barred
        order = np.lexsort((-scores, ~_gives_the_outcome(options, scores), options.stories))
        best, table = order[starts[:-1]], np.column_stack(list(parts.values()))
        reasons = table[best] - np.add.reduceat(table, starts[:-1]) / np.diff(starts)[:, None]
        days = _days(options, best, scores - sum(parts.get(name, 0) for name in _OF_ITS_TIME))
        return [
            Told(
                options.lines[at],
                day,
                int(options.reports[at] - options.reports[start]),
                float(scores[at]),
                dict(zip(parts, own, strict=True)),
                tuple(
                    (options.articles[e], options.lines[e])
                    for e in order[start + 1 : stop][:OTHERS].tolist()
                    if not options.is_barred[e]
                ),
            )
            for at, day, own, (start, stop) in zip(
                best, days, reasons.tolist(), pairwise(starts), strict=True
            )
        ]


def _gives_the_outcome(options: Options, scores: Floats) -> Flags:
    """Of the good lines of a deadly event, those with the settled toll, or else with one near it.

    The labels pass any toll above half of that, so the weights alone would often print an early one.
    """
    if "a toll" not in (features := options.features):
        return np.ones(len(scores), bool)
    best = options.greatest(scores)
    is_early = options.greatest(np.where(scores == best, features["overtaken toll"], 0)) > SAME_TOLL
    is_good = (features["a toll"] > 0) & (scores >= best - NEARLY_AS_GOOD * (1 + is_early))
    is_good &= (options.tolls >= MANY_DEAD) & (features["overtaken toll"] <= np.log(2))
    nearness = np.where(is_good, -features["overtaken toll"], -np.inf)
    return np.asarray(is_good & (nearness >= options.greatest(nearness) - SAME_TOLL))


def _days(options: Options, best: Indices, directness: Floats) -> list[date]:
    """A first guess, for ranking: that of the first direct report, or an earlier one that it names."""
    own, days = best[options.stories], options.days
    is_witness = options.likeness.to_happening(options.likeness.to_lines(own) ** 3) >= SAME_HAPPENING
    is_witness &= directness >= directness[own] - NEARLY_AS_DIRECT
    # Only a toll is still news days later. Otherwise, earlier reports are of other steps.
    has_figures = np.array([bool(options.lines[at].toll) for at in best])[options.stories]
    is_witness &= has_figures | (days >= days[own] - LONGEST_DELAY)
    is_witness[best] = True
    found = [date.max] * len(best)
    for at in np.flatnonzero(is_witness & (days == -options.greatest(np.where(is_witness, -days, -np.inf)))):
        article, story = options.articles[at], options.stories[at]
        found[story] = min(found[story], day_reported(f"{article.title} {article.text[:300]}", article.date))
    return found
