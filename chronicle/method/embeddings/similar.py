"""Similar events and linking by default: the same story, precedents, and an article's event.

Similar events are compared by two vectors of each report: one of its names, which say who and where, and one
of its words, which say what. The same story is alike in both, and near in time. A precedent is alike in what
happened only.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from chronicle.method.embeddings.index import QUERY_WORDS, EventIndex, Floats, Hit, Rows, best
from chronicle.method.embeddings.words import unit
from chronicle.method.reader import Reader

SHORTLIST = 400
FEEDBACK = 8
"""So many of the best reports describe the story for a second search."""
STORY_WORDS = 100
TYPICAL_RARITY = 6
"""A word that is rarer than this says no more about the type of an event."""
LINK_SHORTLIST = 100
OPENING = 10
REREAD, CHARACTERS, MEANING = 5, 220, 2
MATCH = 0.26
"""Below this score, an article is about none of the events."""


@dataclass(frozen=True)
class Compared:
    """What other events are compared with."""

    columns: Rows
    amounts: Floats
    day: int | None = None
    categories: Floats | None = None
    """The share of each."""
    events: Collection[str] = ()
    """Those that it consists of, which are no answer."""

    @classmethod
    def of_text(cls, index: EventIndex, text: str) -> Self:
        query = index.query(text)
        return cls(query.columns, query.emphasis)

    @classmethod
    def of_events(cls, index: EventIndex, events: Sequence[str]) -> Self:
        rows = np.array([row for event in events for row in index.rows_of[event]], np.intp)
        return cls.of_rows(index, rows, np.ones(len(rows)), int(index.reports.days[rows].min()), events)

    @classmethod
    def of_rows(
        cls, index: EventIndex, rows: Rows, shares: Floats, day: int, events: Collection[str]
    ) -> Self:
        amounts = (shares / index.lengths[rows]).astype(np.float32) @ index.bags[rows]
        columns = best(amounts * index.weights, STORY_WORDS)
        categories = np.bincount(index.categories[rows], shares / shares.sum(), index.categories.max() + 1)
        categories[0] = 0
        return cls(columns, amounts[columns], day, categories.astype(float), events)


def same_story(index: EventIndex, subject: Compared, top: int) -> list[Hit]:
    rows, scores = _story_scores(index, subject, top)
    if not len(rows):
        return []
    leading = best(scores * (scores >= scores.max() / 4), FEEDBACK)
    day = subject.day or int(index.reports.days[rows[leading[0]]])
    story = Compared.of_rows(index, rows[leading], scores[leading], day, subject.events)
    return index.hits(*_story_scores(index, story, top), top, subject.events)


def precedents(index: EventIndex, subject: Compared, top: int) -> list[Hit]:
    typical = np.minimum(index.rarity, TYPICAL_RARITY) * ~(index.is_name | index.is_number)
    wanted = unit(subject.amounts * typical[subject.columns]) * typical[subject.columns]
    overlap = index.having(subject.columns, wanted) / np.sqrt(index.lengths)
    rows = _shortlist(index, subject, overlap, top)
    cosines = overlap[rows] * np.sqrt(index.lengths[rows] / (index.bags[rows] @ typical**2))
    what = (cosines + index.closeness(subject.columns, subject.amounts, rows, typical)) / 2
    # A name that only ever begins a sentence is not known as one, but it is rare.
    is_rare = index.frequency[subject.columns] < np.sqrt(len(index.reports)) / 20
    own = subject.amounts * (index.is_name[subject.columns] | is_rare)
    shared = index.having(subject.columns, own / (own.sum() + 1e-9))[rows]
    years = abs(index.reports.days[rows] - subject.day) / 365 if subject.day else 0
    # The same people or place make it the same story, unless much time has passed.
    sameness = np.maximum(_same_names(index, subject, rows), np.minimum(3 * shared, 1)) / (1 + years**2 / 4)
    elsewhere = (1 - sameness**2) * (sameness < 0.7)
    scores = what * elsewhere * _same_category(index, subject, rows) * index.sizes[rows] ** 0.05
    return index.hits(rows, scores, top, subject.events)


def link(index: EventIndex, title: str, text: str, day: date | None, top: int) -> list[Hit]:
    query = index.query(text, title)
    if not len(query.columns):
        return []
    overlap, timely = index.overlap(query), timeliness(index, day)
    rows = best(overlap * timely, max(LINK_SHORTLIST, 5 * top))
    found, days = index.align(query, rows).found, index.reports.days[rows]
    weights = query.emphasis * index.rarity[query.columns]
    heading = weights * np.isin(query.columns, index.query(title).columns) if title else weights
    # The other reports of those days tell the rest of the article, if that is when the story was news.
    together = np.array([found[abs(days - each) <= 3].max(axis=0) for each in days])
    alike = (
        overlap[rows]
        + 0.8 * index.closeness(query.columns, query.emphasis, rows, index.rarity)
        + 0.45 * found @ heading / (heading.sum() + 1)
        + 0.45 * _openings_told(index, rows, f"{title}\n{text}")
        + (0.3 * found + 0.85 * together) @ weights / weights.sum()
    ) / 3.85
    # Words that no report has are a sign of another event.
    known = np.sqrt(weights.sum() / (weights.sum() + query.unknown * index.unknown_rarity))
    return index.hits(rows, alike**1.5 * timely[rows] * known, top)


def by_meaning(hits: Sequence[Hit], article: str, index: EventIndex, reader: Reader) -> list[Hit]:
    """The reader decides among the first few. Scores stay in their places: they say whether any fits."""
    first = hits[:REREAD]
    texts = [article, *(index.reports.texts[each.row] for each in first)]
    meanings = reader.meanings([each[:CHARACTERS] for each in texts])
    order = np.argsort(
        -np.log([e.score for e in first]) - MEANING * meanings[1:] @ meanings[0], kind="stable"
    )
    return [
        *(Hit(first[at].row, each.score) for at, each in zip(order.tolist(), first, strict=True)),
        *hits[REREAD:],
    ]


def timeliness(index: EventIndex, day: date | None) -> Floats:
    """An article is mostly about an event of its own day or the day before."""
    if day is None:
        return np.ones(len(index.reports), np.float32)
    delay = day.toordinal() - index.reports.days
    return np.select([delay == 0, delay == 1], [1, 0.8], 0.15 + 0.55 * np.exp(-abs(delay) / 7))


def _story_scores(index: EventIndex, subject: Compared, top: int) -> tuple[Rows, Floats]:
    weights = index.weights[subject.columns]
    overlap = index.having(subject.columns, unit(subject.amounts * weights) * weights) / index.lengths
    nearness: Floats = np.ones(len(overlap), np.float32)
    if subject.day:
        nearness = 0.3 + 0.7 / (1 + abs(index.reports.days - subject.day).astype(np.float32) / 30)
    rows = _shortlist(index, subject, overlap * nearness, top)
    what = overlap[rows] + 0.6 * index.closeness(subject.columns, subject.amounts, rows, index.rarity)
    who = np.sqrt((_same_names(index, subject, rows) + 0.2) / 1.2)
    return rows, what / 1.6 * who * nearness[rows] * _same_category(index, subject, rows)


def _shortlist(index: EventIndex, subject: Compared, scores: Floats, top: int) -> Rows:
    own = sum(len(index.rows_of[event]) for event in subject.events)
    return best(scores, max(SHORTLIST, 10 * top) + own)


def _same_names(index: EventIndex, subject: Compared, rows: Rows) -> Floats:
    """By their vectors, which know that Kabul is in Afghanistan, or by spelling, as new names have none."""
    names = subject.amounts * index.is_name[subject.columns]
    shared = index.having(subject.columns, names / (names.sum() + 1e-9))[rows]
    related = index.closeness(subject.columns, subject.amounts, rows, index.is_name.astype(np.float32))
    likeness: Floats = np.maximum(shared, related)
    return likeness


def _same_category(index: EventIndex, subject: Compared, rows: Rows) -> Floats:
    if subject.categories is None or not subject.categories.any():
        return np.ones(len(rows))
    return (1 + subject.categories[index.categories[rows]] / 2) / 1.5


def _openings_told(index: EventIndex, rows: Rows, article: str) -> Floats:
    """How much of each report's opening the article has. A report gives the news, then the background."""
    # Five letters make India and Indian one word.
    told = {lemma[:5] for lemma in index.lemmas_of(article)[:QUERY_WORDS]}
    openings = (index.lemmas_of(index.reports.texts[row])[:OPENING] for row in rows)
    return np.array([sum(lemma[:5] in told for lemma in lemmas) / max(len(lemmas), 1) for lemmas in openings])
