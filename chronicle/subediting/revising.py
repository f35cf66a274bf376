"""Put the model's answers to use: which stories, in what order, with which line and day.

Their own days and words must bear that out, so an article can displace only a story that is much like it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chronicle.fingerprints import article_key
from chronicle.ranking.pool import Pool
from chronicle.ranking.protocol import Candidate, Offer, Opinion
from chronicle.records import Quote
from chronicle.stories.records import AFTERMATH_DAYS
from chronicle.subediting.answers import Exchange
from chronicle.subediting.grounding import Grounding
from chronicle.telling.lines import Line
from chronicle.text.gazetteer import countries

SAME_DAYS, SAME_WORDS = 3, 0.5
RELATED, CLOSE = 0.12, 0.3
"""The similarity of two stories of the same days, and of two that are weeks apart."""


class _Label(NamedTuple):
    """The model's name for an event."""

    lemmas: frozenset[str]
    names: frozenset[str]

    def is_like(self, other: "_Label") -> bool:
        """Two finals of one tournament differ in just one name each."""
        fewer = min(len(self.lemmas), len(other.lemmas))
        is_nested = self.names <= other.names or other.names <= self.names
        return is_nested and len(self.lemmas & other.lemmas) > SAME_WORDS * fewer


def without_repeats(candidates: Sequence[Candidate], pool: Pool) -> list[Candidate]:
    """The best come first. A repeat gets an objection."""
    vectors = pool.vectors[[each.stories[0] for each in candidates]]
    likeness = (vectors @ vectors.T).toarray()
    labels = [_label(each.opinion.event if each.opinion else "", pool) for each in candidates]

    def repeats(at: int, better: int) -> bool:
        one, other = candidates[at], candidates[better]
        gap = abs((one.date - other.date).days)
        if (gap <= SAME_DAYS and one.text == other.text) or one.reports[0] == other.reports[0]:
            return True
        if gap <= SAME_DAYS:
            return labels[at].is_like(labels[better]) and likeness[at, better] >= RELATED
        is_named_so = bool(labels[at].lemmas) and labels[at] == labels[better]
        return is_named_so and gap <= AFTERMATH_DAYS and likeness[at, better] >= CLOSE

    kept, found = list[int](), []
    for at, each in enumerate(candidates):
        is_repeat = not each.objection and any(repeats(at, better) for better in kept)
        found.append(replace(each, objection="a repeat") if is_repeat else each)
        kept += [at] * (not found[-1].objection)
    return found


def _label(event: str, pool: Pool) -> _Label:
    codes = countries(event)
    for name in codes:
        event = event.replace(name, " ")
    lemmas = {*pool.lemmas_of(event), *codes.values()}
    return _Label(
        frozenset(lemmas), frozenset(each for each in lemmas if not pool.vocabulary.is_common(each))
    )


AT_THE_CUT, POINTS = 50, 10
"""The importance that the prompt gives to the last entry, and how much of it is worth 1 in a score."""
LEAST_IMPORTANCE = 20
RANKERS_SHARE = 0.25
"""The ranker has seen all the coverage. It also orders the stories that the model scores alike."""
NO_LINE = -2.5


def is_intact(exchange: Exchange, offer: Offer) -> bool:
    """Whether the lines that it chose are still in the news that the chronicle may quote."""
    return all(_find(each, offer) for each in (exchange.line, *exchange.sources) if each)


def revised(
    candidates: Sequence[Candidate],
    answered: Mapping[int, Exchange],
    offer: Offer,
    cut: float,
    grounding: Grounding | None,
) -> list[Candidate]:
    """`answered` is by place among the candidates. The others keep their scores.

    `cut` is the score of the ranker's last entry. Written lines are used only with `grounding`.
    """
    found = [
        _revised(each, answered[at], offer, cut, grounding) if at in answered else each
        for at, each in enumerate(candidates)
    ]
    return without_repeats(sorted(found, key=lambda each: -each.score), offer.pool) if answered else found


def _revised(
    candidate: Candidate, exchange: Exchange, offer: Offer, cut: float, grounding: Grounding | None
) -> Candidate:
    answer, sources, fault = exchange.answer, exchange.sources, None
    is_written = bool(
        grounding and answer.belongs and answer.text and not (fault := grounding.fault(answer.text, sources))
    )
    lines = sorted(sources, key=lambda each: each != exchange.line) if is_written else [exchange.line]
    if lines[0]:
        candidate = _quoting(candidate, [each for each in lines if each], offer)
    score = cut + (answer.importance - AT_THE_CUT) / POINTS + RANKERS_SHARE * (candidate.score - cut)
    objection = "too slight" if answer.importance < LEAST_IMPORTANCE else None
    return replace(
        candidate,
        text=answer.text if is_written else candidate.text,
        rests_on=sources if is_written else (),
        date=(lines[0] and exchange.day) or candidate.date,
        score=score + NO_LINE * (not lines[0]),
        objection=objection if answer.belongs else "off topic",
        opinion=Opinion(answer.reason, answer.event, answer.importance, fault),
    )


def _quoting(candidate: Candidate, quotes: Sequence[Quote], offer: Offer) -> Candidate:
    """It quotes the first, and cites them all."""
    pool, told = offer.pool, candidate.told
    found = [each for quote in quotes if (each := _find(quote, offer))]
    assert told
    line, [was] = found[0][1], pool.read([int(pool.reports["key"][candidate.reports[0]])]).values()
    others = [each for each in ((was.article, told.line), *told.others) if each[1] != line]
    return replace(
        candidate,
        text=line.written,
        reports=list(dict.fromkeys([*(row for row, _ in found), *candidate.reports])),
        told=replace(
            told, line=line, others=tuple(others), reasons=told.reasons if line == told.line else {}
        ),
    )


def _find(quote: Quote, offer: Offer) -> tuple[int, Line] | None:
    """Its report's row in the pool, and the line."""
    pool, key = offer.pool, article_key(quote.article)
    rows = np.flatnonzero((pool.reports["key"] == key) & offer.allowed)
    lines = (line for each in pool.read([key]).values() for line in each.lines if line.written == quote.text)
    return next(((int(rows[0]), line) for line in lines), None) if len(rows) else None
