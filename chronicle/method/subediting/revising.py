"""Draw up the questions on a chronicle's likeliest stories, and revise its ranking by the answers.

The stories' own days and words must bear an answer out, so an article can displace only one much like it.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chronicle.core.fingerprints import article_key
from chronicle.core.records import Citation, Facts, Period, Quote
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.places import countries_named
from chronicle.method.embeddings.words import unit
from chronicle.method.ranking import IN_REFERENCE, Candidate, Feedback, Opinion
from chronicle.method.ranking.entries import follow
from chronicle.method.ranking.pool import FilteredPool, Pool
from chronicle.method.stories import AFTERMATH_DAYS
from chronicle.method.subediting import Brief, Exchange, Question, said
from chronicle.method.subediting.grounding import Grounding
from chronicle.method.telling import Line

SAME_DAYS, SAME_WORDS = 3, 0.5
RELATED, CLOSE = 0.12, 0.3
"""The similarity of two stories of the same days, and of two that are weeks apart."""
AT_THE_CUT, POINTS = 50, 10
"""The importance that the prompt gives to the last entry, and how much of it is worth 1 in a score."""
LEAST_IMPORTANCE = 20
RANKERS_SHARE = 0.25
"""The ranker has seen all the coverage. It also orders the stories that the model scores alike."""
NO_LINE = -2.5
SPARE = 10
OWN_LINES = 7
SAME_LINE = 0.6
NEAREST_EDITS, SIMILAR = 2, 0.5


def shortlist_size(room: int) -> int:
    return 2 * room + SPARE


def shortlisted(
    candidates: Sequence[Candidate], pool: Pool, period: Period, room: int, asked: Collection[int]
) -> list[int]:
    """Their places among the candidates. `asked` has the articles that earlier questions were about.

    A story that was asked about stays, or one that the model had raised would vanish as it slipped a place.
    """
    eligible = (
        (at, pool.reports["key"][each.reports].tolist())
        for at, each in enumerate(candidates)
        if each.told and each.date in period and each.rejection != IN_REFERENCE
    )
    size = shortlist_size(room)
    return [
        at for place, (at, keys) in enumerate(eligible) if place < size or any(key in asked for key in keys)
    ]


def questions(
    candidates: Sequence[Candidate], filtered: FilteredPool, brief: Brief, feedback: Feedback, written_in: str
) -> Iterator[Question]:
    """`written_in` is the language of the lines that the model is to write, or empty if it only chooses."""
    pool, brief_id = filtered.pool, brief.id
    pinned, hidden = (_nearest(candidates, lines, pool) for lines in (feedback.pinned, feedback.hidden))
    for each, (_, facts, developments, _) in zip(candidates, follow(candidates, filtered), strict=True):
        lines = {said(line): line for line in (*_own_lines(each, pool), *_toll(facts), *developments)}
        members = pool.with_copies(each.reports)
        yield Question(
            brief_id,
            tuple({line.text: line for line in reversed(lines.values())}.values())[::-1],
            Facts(facts.places[:1], facts.figures),
            developments,
            len(members),
            len(set(members["day"].tolist())),
            next(pinned),
            next(hidden),
            bool(written_in),
            "" if written_in == ENGLISH else written_in,
        )


def is_intact(exchange: Exchange, filtered: FilteredPool) -> bool:
    """Whether the lines that it chose are still in the news that the chronicle may quote."""
    return all(_find(each, filtered) for each in (exchange.line, *exchange.sources) if each)


def revised(
    candidates: Sequence[Candidate],
    answered: Mapping[int, Exchange],
    filtered: FilteredPool,
    cut: float,
    grounding: Grounding | None,
) -> list[Candidate]:
    """`answered` is by place among the candidates. The others keep their scores.

    `cut` is the score of the ranker's last entry. Written lines are used only with `grounding`.
    """
    found = [
        _revised(each, answered[at], filtered, cut, grounding) if at in answered else each
        for at, each in enumerate(candidates)
    ]
    return without_repeats(sorted(found, key=lambda each: -each.score), filtered.pool) if answered else found


def without_repeats(candidates: Sequence[Candidate], pool: Pool) -> list[Candidate]:
    """The best come first. A repeat gets a rejection."""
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
        is_repeat = not each.rejection and any(repeats(at, better) for better in kept)
        found.append(replace(each, rejection="a repeat") if is_repeat else each)
        kept += [at] * (not found[-1].rejection)
    return found


class _Label(NamedTuple):
    """The model's name for an event."""

    lemmas: frozenset[str]
    names: frozenset[str]

    def is_like(self, other: "_Label") -> bool:
        """Two finals of one tournament differ in just one name each."""
        fewer = min(len(self.lemmas), len(other.lemmas))
        is_nested = self.names <= other.names or other.names <= self.names
        return is_nested and len(self.lemmas & other.lemmas) > SAME_WORDS * fewer


def _label(event: str, pool: Pool) -> _Label:
    codes = countries_named(event)
    for name in codes:
        event = event.replace(name, " ")
    lemmas = {*pool.lemmas_of(event), *codes.values()}
    return _Label(
        frozenset(lemmas), frozenset(each for each in lemmas if not pool.vocabulary.is_common(each))
    )


def _revised(
    candidate: Candidate, exchange: Exchange, filtered: FilteredPool, cut: float, grounding: Grounding | None
) -> Candidate:
    answer, sources, fault = exchange.answer, exchange.sources, None
    is_written = bool(
        grounding and answer.belongs and answer.text and not (fault := grounding.fault(answer.text, sources))
    )
    lines = sorted(sources, key=lambda each: each != exchange.line) if is_written else [exchange.line]
    if lines[0]:
        candidate = _quoting(candidate, [each for each in lines if each], filtered)
    score = cut + (answer.importance - AT_THE_CUT) / POINTS + RANKERS_SHARE * (candidate.score - cut)
    rejection = "too slight" if answer.importance < LEAST_IMPORTANCE else None
    return replace(
        candidate,
        text=answer.text if is_written else candidate.text,
        rests_on=sources if is_written else (),
        written_in=grounding.language if grounding and is_written else "",
        date=(lines[0] and exchange.day) or candidate.date,
        score=score + NO_LINE * (not lines[0]),
        rejection=rejection if answer.belongs else "off topic",
        opinion=Opinion(answer.reason, answer.event, answer.importance, fault),
    )


def _quoting(candidate: Candidate, quotes: Sequence[Quote], filtered: FilteredPool) -> Candidate:
    """It quotes the first, and cites them all."""
    pool, told = filtered.pool, candidate.told
    found = [each for quote in quotes if (each := _find(quote, filtered))]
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


def _find(quote: Quote, filtered: FilteredPool) -> tuple[int, Line] | None:
    """Its report's row in the pool, and the line."""
    pool, key = filtered.pool, article_key(quote.article)
    rows = np.flatnonzero((pool.reports["key"] == key) & filtered.allowed)
    lines = (line for each in pool.read([key]).values() for line in each.lines if line.written == quote.text)
    return next(((int(rows[0]), line) for line in lines), None) if len(rows) else None


def _own_lines(candidate: Candidate, pool: Pool) -> list[Quote]:
    """The best ones that differ."""
    assert candidate.told
    [quoted] = pool.read([int(pool.reports["key"][candidate.reports[0]])]).values()
    chosen: list[tuple[Citation, Line]] = []
    for article, line in ((quoted.article, candidate.told.line), *candidate.told.others):
        if len(chosen) < OWN_LINES and not any(_are_alike(line, other) for _, other in chosen):
            chosen.append((Citation.of(article), line))
    return [Quote(article.date, line.written, article) for article, line in chosen]


def _are_alike(one: Line, other: Line) -> bool:
    own, theirs = set(one.lemmas), set(other.lemmas)
    return one.toll == other.toll and len(own & theirs) >= SAME_LINE * len(own | theirs)


def _toll(facts: Facts) -> list[Quote]:
    dead = facts.figures.get("dead")
    return [Quote(dead.as_of, dead.quote, dead.article)] if dead and dead.quote and dead.article else []


def _nearest(
    candidates: Sequence[Candidate], lines: Sequence[Quote], pool: Pool
) -> Iterator[tuple[Quote, ...]]:
    """For each candidate. An edit thus reopens only the questions that it bears on."""
    if not lines or not candidates:
        return iter([()] * len(candidates))
    own, edited = (unit(pool.reader.judge([e.text for e in each]).kinds) for each in (candidates, lines))
    likeness = own @ edited.T
    order = np.argsort(-likeness, axis=1, kind="stable")[:, :NEAREST_EDITS].tolist()
    return (
        tuple(lines[at] for at in best if row[at] >= SIMILAR)
        for best, row in zip(order, likeness, strict=True)
    )
