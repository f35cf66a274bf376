"""The ranker of `chronicle find`: the events of a kind."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from scipy.special import log_expit

from chronicle.core.arrays import Floats
from chronicle.core.records import Example, Period, Query
from chronicle.core.settings import Settings
from chronicle.core.text.bags import bag, unit_rows
from chronicle.method import fitted
from chronicle.method.fitted import Judgement, Linear, Phrasing, phrases_of
from chronicle.method.ranking import (
    BELONGING,
    LIKING,
    LIKING_WEIGHT,
    Candidate,
    Feedback,
    FilteredPool,
    Pool,
    add_liking,
    by_score,
    judged,
    rejection,
)
from chronicle.method.ranking.default import of_coverage
from chronicle.method.ranking.shortlist import SLOPES, capacity, grouped, of_records, read
from chronicle.method.ranking.sought import Sought
from chronicle.method.ranking.terms import Terms
from chronicle.method.stories import ATTENTION
from chronicle.method.telling import Line, Report, Told
from chronicle.method.telling.options import BestLine

SHARPNESS, SURE, EXAMPLE_WEIGHT = 6, 1.1, 2


def of_wording(
    lines: Sequence[Line], relevance: Floats, examples: Sequence[str], phrasing: Phrasing
) -> dict[str, Floats]:
    if not phrasing.words or len(lines) + len(examples) < 2:
        return {}
    texts, sureness = [line.written for line in lines], np.exp(SHARPNESS * np.minimum(relevance, SURE))
    bags = bag([phrases_of(text, phrasing.words) for text in (*texts, *examples)])[0]
    bags = unit_rows(bags, np.log(bags.shape[0] / bags.sum(axis=0)) + 1)
    likeness = (bags[: len(lines)] @ bags.T).toarray()
    np.fill_diagonal(likeness, 0)
    weights = np.append(sureness, np.full(len(examples), EXAMPLE_WEIGHT * sureness.max()))
    has_toll = np.array([bool(line.toll) for line in lines])
    return {
        "usual wording": np.log(np.average(likeness, axis=1, weights=weights) / likeness.mean(axis=1)),
        "a toll out of place": has_toll * (1 - np.average(has_toll, weights=sureness)) ** 4,
    } | {f"{name} line": values for name, values in phrasing.of(texts).items()}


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
        self, offer: FilteredPool, period: Period, top: int, feedback: Feedback, settings: Settings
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
                each, rejection=self._rejection(each) if lines[each.date, each.text] is each else "a repeat"
            )
            for each in best.values()
        ]

    def described(self, offer: FilteredPool, most: int) -> list[Candidate]:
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

    def is_off_topic(self, story: int, offer: FilteredPool) -> bool:
        terms = Terms.of(self.query, offer.pool)
        return not terms or Sought(offer.pool, self.query, terms).relevance[story] < BAR

    def nearest_examples(self, stories: Sequence[int], pool: Pool) -> list[tuple[Example, ...]]:
        return [()] * len(stories)

    def _rejection(self, candidate: Candidate) -> str | None:
        if candidate.date not in self.query.days:
            return "another year"
        if candidate.text in self.query.unlike:
            return "off topic"
        if candidate.text in self.query.like:
            return None
        # Importance orders a list. It does not shorten one.
        unnoticed = BY_HAND[IMPORTANCE] * min(candidate.features[IMPORTANCE], 0)
        return rejection(replace(candidate, score=candidate.score - unnoticed))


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
