"""Join the stories of one happening across languages. A wrong join is worse than a missed one.

Within a language, stories are joined by their words. Here the few likeliest of the others are read.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import log1p

import numpy as np
import pandas as pd
from anyascii import anyascii
from scipy import sparse
from scipy.special import expit

from chronicle.core.arrays import Bags, Floats, Indices, earlier_alike
from chronicle.core.text.bags import unit_rows
from chronicle.core.text.tokens import untagged
from chronicle.core.text.translations import territories
from chronicle.method.embeddings.words import unit
from chronicle.method.fitted import Linear
from chronicle.method.ranking.pool import FilteredPool
from chronicle.method.ranking.repeats import as_read
from chronicle.method.ranking.selection import named_country
from chronicle.method.ranking.shortlist import Group
from chronicle.method.reader import Pair, Reader, from_bytes
from chronicle.method.telling import Report

DAYS, OF_A_LANGUAGE, IN_ALL = 2, 5, 12
LEAST_LIKENESS = 0.3
"""In kind and in spelling together, for a story to be read at all."""
LETTERS, OPENING = 4, 200
"""So many first letters of a name often survive translation, and so many characters of a report are read."""
LEAST_MEANING, SURE = 0.42, 0.75
_SOUNDS = str.maketrans("wcqyjz", "vkkiis")


class Twins:
    """It remembers the stories that it has given out, so a later group gets none of them."""

    def __init__(self, filtered: FilteredPool, model: Linear, preferred: str) -> None:
        self._pool, self._model, self._preferred = filtered.pool, model, preferred
        self._is_free = filtered.sizes > 0
        self._is_needed = len(np.unique(filtered.pool.languages[self._is_free])) > 1

    def joined(self, groups: Sequence[Group]) -> list[Group]:
        """The best come first. Each is then led by a story in the preferred language, if it has one."""
        if not self._is_needed:
            return list(groups)
        groups = [self._only_free(each) for each in groups if self._is_free[each.stories[0]]]
        owners = {story: at for at, each in enumerate(groups) for story in each.stories.tolist()}
        parts: dict[int, list[Group]] = {at: [each] for at, each in enumerate(groups)}
        for at, story, chance in self._sure(groups):
            if at not in parts or (other := owners.setdefault(story, -1 - story)) == at:
                continue
            first, second = (at, other) if other < 0 or at < other else (other, at)
            # What has been joined already is not handed on, or a chain of likenesses would join strangers.
            if other >= 0 and len(parts[second]) > 1:
                continue
            [own] = parts.pop(second, [Group(np.array([story]), np.ones(1), 0)])
            parts[first].append(replace(own, likeness=own.likeness * chance))
            owners |= dict.fromkeys(own.stories.tolist(), first)
        self._is_free[[story for story, owner in owners.items() if owner >= 0]] = False
        return [self._together(each) for each in parts.values()]

    def _only_free(self, group: Group) -> Group:
        is_free = self._is_free[group.stories]
        return Group(group.stories[is_free], group.likeness[is_free], group.overlap)

    def _together(self, parts: Sequence[Group]) -> Group:
        own = sorted(parts, key=lambda each: self._pool.languages[each.stories[0]] != self._preferred)
        stories, likeness = (
            np.concatenate([getattr(e, name) for e in own]) for name in ("stories", "likeness")
        )
        return Group(stories, np.append(1, likeness[1:]), parts[0].overlap)

    def _sure(self, groups: Sequence[Group]) -> Iterator[tuple[int, int, float]]:
        """The place of a group, a story that tells its happening, and the chance of that."""
        pool = self._pool
        pairs = [
            (at, story) for at, e in enumerate(groups) for story in self.likeliest(e.stories[0]).tolist()
        ]
        keys = [pool.table["lead"][[groups[at].stories[0], story]].tolist() for at, story in pairs]
        read = pool.read({key for both in keys for key in both})
        there = {pair: both for pair, both in zip(pairs, keys, strict=True) if read.keys() >= set(both)}
        places, features = evidence([(read[a], read[b]) for a, b in there.values()], pool.reader)
        pairs = list(there)
        for at, chance in zip(
            places.tolist(), expit(self._model.score(features)).tolist() if features else (), strict=True
        ):
            if chance >= SURE:
                yield *pairs[at], chance

    def likeliest(self, story: int) -> Indices:
        """Of the other languages' stories of those days."""
        pool, day = self._pool, self._pool.days[story]
        rows = np.arange(*np.searchsorted(pool.days, [day - DAYS, day + DAYS + 1]))
        rows = rows[self._is_free[rows] & (pool.languages[rows] != pool.languages[story])]
        kinds = unit(from_bytes(pool.table["kind"][np.append(story, rows)]))
        likeness = kinds[1:] @ kinds[0] + (self._spellings[rows] @ self._spellings[[story]].T).toarray()[:, 0]
        rows = rows[np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness > LEAST_LIKENESS)]]
        numbers = np.unique(pool.languages[rows], return_inverse=True)[1]
        return np.asarray(rows[earlier_alike(numbers) < OF_A_LANGUAGE][:IN_ALL])

    @cached_property
    def _spellings(self) -> Bags:
        """Each story's names and numbers, as any language would roughly spell them, and its countries."""
        pool, vocabulary = self._pool, self._pool.vocabulary
        used = np.flatnonzero(vocabulary.is_name | vocabulary.is_number).tolist()
        spellings = {at: _spelling(untagged(vocabulary.lemmas[at])) for at in used}
        for language in pool.lemmas_of.languages:
            for name, code in territories(language):
                if len(lemmas := pool.lemmas_of(name, language)) == 1 and lemmas[0] in vocabulary.columns:
                    spellings[vocabulary.columns[lemmas[0]]] = code
        rows, (columns, distinct) = (
            np.array(list(spellings), int),
            pd.factorize(np.array([*spellings.values()])),
        )
        merged = sparse.csr_array(
            (vocabulary.rarity[rows], (rows, columns)), (len(vocabulary.lemmas), len(distinct))
        )
        return unit_rows((pool.words.sqrt() + pool.lead_words) @ merged)


def evidence(pairs: Sequence[tuple[Report, Report]], reader: Reader) -> tuple[Indices, dict[str, Floats]]:
    """The places of the pairs that may tell one happening, and what speaks for that."""
    if not pairs:
        return np.zeros(0, np.intp), {}
    texts = np.array([[*map(opening, pair)] for pair in pairs], object)
    one, other = (reader.meanings(side.tolist()) for side in texts.T)
    if not len(places := np.flatnonzero((meanings := (one * other).sum(axis=1)) >= LEAST_MEANING)):
        return places, {}
    pairs = [pairs[at] for at in places.tolist()]
    first, second = (
        reader.judge([each.lines[0].written for each in side]) for side in zip(*pairs, strict=True)
    )
    titles = [
        Pair(a.lines[0].written, b.lines[0].written, (b.article.date - a.article.date).days) for a, b in pairs
    ]
    features = pd.DataFrame([_in_common(*pair) for pair in pairs], dtype=float)
    return places, {str(name): each.to_numpy() for name, each in features.items()} | as_read(
        titles, reader
    ) | {
        "their meanings": meanings[places],
        "their kinds": (unit(first.kinds) * unit(second.kinds)).sum(axis=1),
        "both direct": np.minimum(first.direct, second.direct),
        "both matter": np.minimum(first.matters, second.matters),
        "one matters more": np.abs(first.matters - second.matters),
    }


def _in_common(*pair: Report) -> dict[str, float]:
    words = (re.findall(r"\w{3,}", anyascii(opening(each))) for each in pair)
    names = ({_spelling(word) for word in own if word.istitle()} for own in words)
    counts = ({count.value for line in each.lines for count in line.counts} for each in pair)
    countries = [country for each in pair if (country := named_country(each.lines))]
    return {
        "names in common": log1p(len(set.intersection(*names))),
        "numbers in common": log1p(len(set.intersection(*counts))),
        "one country": len(countries) == 2 and len(set(countries)) == 1,
        "two countries": len(set(countries)) == 2,
        "days apart": min(abs((pair[0].article.date - pair[1].article.date).days), DAYS + 1),
    }


def opening(report: Report) -> str:
    """A title may be a riddle."""
    lines = {line.position: line.written for line in reversed(report.lines)}
    return " | ".join(text for position, text in sorted(lines.items()) if position < 2)[:OPENING]


def _spelling(word: str) -> str:
    return anyascii(word).lower().translate(_SOUNDS)[:LETTERS]
