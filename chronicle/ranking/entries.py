"""Make entries of the candidates that a ranker has chosen."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from chronicle.editing.drafts import Item
from chronicle.ranking.ids import name_candidates
from chronicle.ranking.pool import Pool
from chronicle.ranking.protocol import Candidate, Offer
from chronicle.ranking.sequels import follow
from chronicle.records import Article, Citation, Entry, Period, Quote

WORDS = 8
_WORD = re.compile(r"\w+(?:[.-]\w+)*")


def to_items(
    candidates: Sequence[Candidate], offer: Offer, period: Period, before: Sequence[Item]
) -> list[Item]:
    """`before` are the items of the draft that these replace."""
    pool, items, uses = offer.pool, [], Counter(each.text for each in candidates)
    names, sequels = name_candidates(candidates, pool, before), follow(candidates, offer)
    for rank, (each, sequel, events) in enumerate(zip(candidates, sequels, names, strict=True), 1):
        day, facts, developments, cited = sequel
        # A language model's day stands. No entry leaves its year, or meets another of the same line.
        day = each.date if each.opinion or day not in period or uses[each.text] > 1 else day
        citations, words = tuple(map(Citation.of, cited)), _own_words(each, cited, pool)
        entry = Entry(events[0], rank, day, each.text, round(each.score, 3), citations, 0, events)
        entry = replace(entry, words=words, facts=facts, developments=developments, rests_on=each.rests_on)
        item = Item(replace(entry, written_by="model" if each.rests_on else None), {}, other_lines(each))
        members = pool.with_copies(each.reports)[["key", "day", "source"]].tolist()
        own = {
            k: (date.fromordinal(day), pool.sources[at]) for k, day, at in members if k not in offer.barred
        }
        items.append(item.counted(own))
    return items


def other_lines(candidate: Candidate) -> tuple[Quote, ...]:
    others = candidate.told.runners_up if candidate.told else ()
    quotes = (Quote(article.date, line.written, Citation.of(article)) for article, line in others)
    return tuple(dict.fromkeys([*candidate.rests_on, *quotes]))


def _own_words(candidate: Candidate, cited: Sequence[Article], pool: Pool) -> tuple[str, ...]:
    """As the articles write them: a lemma may be no word."""
    vocabulary, own = pool.vocabulary, pool.vectors[[candidate.stories[0]]]
    weights = own.data * ~vocabulary.is_number[own.indices]
    best = own.indices[
        np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), 2 * WORDS)]
    ].tolist()
    starts = {vocabulary.lemmas[column][:2] for column in best}
    written: dict[int, str] = {}
    for word in dict.fromkeys(_WORD.findall(" ".join(f"{each.text[:300]} {each.title}" for each in cited))):
        lemmas = pool.lemmas_of(word) if word[:2].lower() in starts else []
        if len(lemmas) == 1 and (column := vocabulary.columns.get(lemmas[0])) is not None:
            written.setdefault(column, word if vocabulary.is_name[column] else word.lower())
    return tuple(written[column] for column in best if column in written)[:WORDS]
