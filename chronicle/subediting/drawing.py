"""Draw up the question on each of a chronicle's likeliest stories."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from chronicle.ranking.default import IN_REFERENCE
from chronicle.ranking.feedback import Feedback
from chronicle.ranking.pool import Pool
from chronicle.ranking.protocol import Candidate, Offer
from chronicle.ranking.sequels import follow
from chronicle.records import Citation, Facts, Period, Quote
from chronicle.subediting.questions import Brief, Question, said
from chronicle.telling.lines import Line

SPARE = 10
OWN_LINES = 7
SAME_WORDS = 0.6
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
        if each.told and each.date in period and each.objection != IN_REFERENCE
    )
    size = shortlist_size(room)
    return [
        at for place, (at, keys) in enumerate(eligible) if place < size or any(key in asked for key in keys)
    ]


def questions(
    candidates: Sequence[Candidate], offer: Offer, brief: Brief, feedback: Feedback, writes: bool
) -> Iterator[Question]:
    pool, brief_id = offer.pool, brief.id
    pinned, hidden = (_nearest(candidates, lines, pool) for lines in (feedback.pinned, feedback.hidden))
    for each, (_, facts, developments, _) in zip(candidates, follow(candidates, offer), strict=True):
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
            writes,
        )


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
    return one.toll == other.toll and len(own & theirs) >= SAME_WORDS * len(own | theirs)


def _toll(facts: Facts) -> list[Quote]:
    dead = facts.figures.get("dead")
    return [Quote(dead.as_of, dead.quote, dead.article)] if dead and dead.quote and dead.article else []


def _nearest(
    candidates: Sequence[Candidate], lines: Sequence[Quote], pool: Pool
) -> Iterator[tuple[Quote, ...]]:
    """For each candidate. An edit thus reopens only the questions that it bears on."""
    if not lines or not candidates:
        return iter([()] * len(candidates))
    own = pool.encoder.of_texts([pool.text(each.text) for each in candidates])
    likeness = own @ pool.encoder.of_texts([pool.text(each.text) for each in lines]).T
    order = np.argsort(-likeness, axis=1, kind="stable")[:, :NEAREST_EDITS].tolist()
    return (
        tuple(lines[at] for at in best if row[at] >= SIMILAR)
        for best, row in zip(order, likeness, strict=True)
    )
