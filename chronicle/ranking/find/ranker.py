"""Being of the kind comes first, and importance orders the stories that are."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.special import log_expit

from chronicle import fitted
from chronicle.arrays import Floats
from chronicle.config import Settings
from chronicle.fitted import Judgement, Linear
from chronicle.ranking.capacity import capacity
from chronicle.ranking.features import of_coverage
from chronicle.ranking.feedback import Feedback
from chronicle.ranking.find.sought import Sought
from chronicle.ranking.find.wording import of_wording
from chronicle.ranking.groups import grouped
from chronicle.ranking.judging import BELONGING, judged, objection
from chronicle.ranking.liking import LIKING, LIKING_WEIGHT, add_liking
from chronicle.ranking.pool import Pool
from chronicle.ranking.protocol import Candidate, Offer, by_score
from chronicle.ranking.reading import read
from chronicle.ranking.shortlist import SLOPES, of_records
from chronicle.ranking.terms import Terms
from chronicle.records import Example, Period, Query
from chronicle.stories.records import ATTENTION
from chronicle.telling.best_line import BestLine
from chronicle.telling.protocol import Report, Told

LEAST_RELEVANCE, BAR, BLUR = 0.3, 0.55, 0.1
"""For the shortlist. A story at the bar is as likely as not of the kind."""
UNLIKE, REPEATING, IMPORTANCE = "like a counter-example", "overlap", "attention in all"
COVERAGE = ("reports", "outlets", "days in the news", "days as an outlet's top story")
BY_HAND = {BELONGING: 2.0, IMPORTANCE: 0.6, UNLIKE: -12.0, REPEATING: -2.0, LIKING: LIKING_WEIGHT}
"""Labels of single stories cannot show these. They were drawn by attention, so they understate it."""
LINE_BELONGING = 3


@dataclass(frozen=True)
class FindRanker:
    query: Query

    def candidates(
        self, offer: Offer, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        model = self.model(offer.pool)
        found = by_score(judged(self.described(offer, 100 + 2 * top), _judgement(offer.pool)), model)
        for each in found:
            each.features[BELONGING] *= each.text not in self.query.like
        add_liking(found, feedback, offer.pool)
        best: dict[int, Candidate] = {}
        for each in by_score(found, model):  # A toll may tell two groups, which are then one story.
            best.setdefault(each.reports[0], each)
        lines = {(each.date, each.text): each for each in reversed(best.values())}
        return [
            replace(
                each, objection=self._objection(each) if lines[each.date, each.text] is each else "a repeat"
            )
            for each in best.values()
        ]

    def described(self, offer: Offer, most: int) -> list[Candidate]:
        """The likeliest stories, with their lines and features."""
        pool = offer.pool
        if not (terms := Terms.of(self.query, pool)):
            return []
        sought = Sought(pool, self.query, terms)
        usual = capacity(pool, sought.relevance > BAR)
        features = of_records(offer, usual)
        scores = fitted.weights().shortlist.without_figures.score(features) + 2 * _gate(sought.relevance)
        rows = np.flatnonzero((sought.relevance > LEAST_RELEVANCE) & (offer.sizes > 0))
        rows = rows[np.argsort(-scores[rows], kind="stable")[: 3 * most]]
        if not (readings := read(offer, list(islice(grouped(pool, rows, scores[rows], SLOPES[-1]), most)))):
            return []
        teller = BestLine(
            pool.vocabulary,
            pool.phrasing,
            lambda lines, _: {"belonging": LINE_BELONGING * _gate(sought.of_lines(lines))},
            fitted.weights().line,
        )
        marked, reports = {*self.query.like, *self.query.unlike}, [each.read for each in readings]
        told = [_as_marked(*each, marked) for each in zip(teller.tell(reports), reports, strict=True)]
        lines, leads = [each.line for each in told], [each.group.stories[0] for each in readings]
        of_lines, unlikeness = sought.evidence_of(lines)
        relevance = (sought.of_lines(lines) + sought.relevance[leads]) / 2
        features = (
            {name: values[leads] for name, values in (features | sought.evidence).items()}
            | of_lines
            | of_coverage(pool, readings, usual[leads])
            | of_wording(lines, relevance, self.query.like, pool.phrasing)
            | {
                "line": np.array([each.score for each in told]),
                REPEATING: np.array([each.group.overlap for each in readings]),
                UNLIKE: unlikeness,
            }
        )
        attention = {name: features[name] for name in (*ATTENTION, *COVERAGE)}
        prior = fitted.weights().story.without_figures
        features[IMPORTANCE] = prior.score(attention) - prior.intercept
        return [
            each.candidate(own, {name: float(values[number]) for name, values in features.items()})
            for number, (each, own) in enumerate(zip(readings, told, strict=True))
        ]

    def model(self, pool: Pool) -> Linear:
        return _judgement(pool).worth.moved(BY_HAND)

    def room(self, top: int, days: int) -> int:
        return top

    def is_off_topic(self, story: int, offer: Offer) -> bool:
        terms = Terms.of(self.query, offer.pool)
        return not terms or Sought(offer.pool, self.query, terms).relevance[story] < BAR

    def nearest_examples(self, stories: Sequence[int], pool: Pool) -> list[tuple[Example, ...]]:
        return [()] * len(stories)

    def _objection(self, candidate: Candidate) -> str | None:
        if candidate.date not in self.query.days:
            return "another year"
        if candidate.text in self.query.unlike:
            return "off topic"
        if candidate.text in self.query.like:
            return None
        # Importance orders a list. It does not shorten one.
        unnoticed = BY_HAND[IMPORTANCE] * min(candidate.features[IMPORTANCE], 0)
        return objection(replace(candidate, score=candidate.score - unnoticed))


def _as_marked(told: Told, reports: Sequence[Report], marked: Set[str]) -> Told:
    """A mark changes the query, and so the best line. The story keeps the line by which it was marked."""
    quotes = ((reports[told.quoted].article, told.line), *told.others)
    article, line = chosen = next((each for each in quotes if each[1].written in marked), quotes[0])
    quoted = next(at for at, each in enumerate(reports) if each.article is article)
    return replace(told, line=line, quoted=quoted, others=tuple(e for e in quotes if e is not chosen))


def _judgement(pool: Pool) -> Judgement:
    return fitted.queries().encoded_list if pool.by_sentences else fitted.queries().plain_list


def _gate(relevance: Floats) -> Floats:
    return np.asarray(log_expit((relevance - BAR) / BLUR))
