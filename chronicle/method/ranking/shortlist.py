"""The stories that could be entries of one chronicle, chosen by their records alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from chronicle.core.arrays import Bags, Flags, Floats, Indices, earlier_alike, positions
from chronicle.method.fitted import Prior
from chronicle.method.ranking import Candidate, FilteredPool, Pool
from chronicle.method.ranking.profile import Profile
from chronicle.method.ranking.relatives import Storylines
from chronicle.method.stories import AFTERMATH_DAYS, ATTENTION, RUN_UP_DAYS
from chronicle.method.stories.joining import SAME_STORY
from chronicle.method.stories.vocabulary import STRANGER_SHARE, Vocabulary
from chronicle.method.telling import Line, Report, Told

# Words that the likeliest stories use and the reference avoids, such as "round" in a chronicle of finals.
# Word vectors cannot see this: a semi-final means nearly what a final does.


SYNONYM = 0.6
DOUBT = 2.0
"""Uses added to both sides, so that a word must be missing several times over to count."""
TOLERANCE = 0.3


class Wording:
    def __init__(self, vocabulary: Vocabulary, examples: Bags, candidates: Bags, trust: float) -> None:
        self.weights = vocabulary.rarity * ~(vocabulary.is_name | vocabulary.is_number)
        found, expected = (words.sum(axis=0) * (self.weights > 0) for words in (examples, candidates))
        expected *= found.sum() / max(expected.sum(), 1)
        used = np.flatnonzero((found > 0) | (expected > 0.05))
        likeness = vocabulary.word_vectors[used] @ vocabulary.word_vectors[used].T
        shares = np.maximum((likeness - SYNONYM) / (1 - SYNONYM), 0)
        np.fill_diagonal(shares, 1)
        self.avoidance = np.zeros(len(found))
        ratio = (shares @ expected[used] + DOUBT) / (shares @ found[used] + DOUBT)
        self.avoidance[used] = trust * np.maximum(np.log(ratio) - TOLERANCE, 0)

    def foreignness(self, words: Bags) -> Floats:
        """0 for a text with none of the avoided words."""
        return np.asarray(words @ (self.avoidance * self.weights) / np.maximum(words @ self.weights, 1e-6))


SILENT_DAYS = 45
"""After this long without an article, a source counts as gone."""
MARGIN_DAYS = 3
LEAST = 0.05
"""Or a stray article on a day without other news would look like a great event."""


def capacity(pool: Pool, on_topic: Flags) -> Floats:
    """For each story, relative to the day of a typical story. Neither thin days nor a flood set the standard.

    It moves when a source comes or goes, and not when much happens.
    """
    members, first = pool.members, pool.members["day"][0]
    by_day, order = np.zeros(members["day"][-1] - first + 1), np.argsort(members["source"], kind="stable")
    for own in np.split(members[order], np.flatnonzero(np.diff(members["source"][order])) + 1):
        days = own["day"] - first
        spells = [
            (each[0] - MARGIN_DAYS, each[-1] + MARGIN_DAYS + 1)
            for each in np.split(days, np.flatnonzero(np.diff(days) > SILENT_DAYS) + 1)
        ]
        rate = (on_topic[own["story"]].sum() + 0.01 * len(np.unique(own["story"]))) / sum(
            stop - start for start, stop in spells
        )
        for start, stop in spells:
            by_day[max(start, 0) : stop] += rate
    own_days = np.clip(pool.days - first, 0, len(by_day) - 1)
    return np.asarray(np.maximum(by_day[own_days] / np.median(by_day[own_days]), LEAST))


@dataclass(frozen=True)
class Group:
    stories: Indices
    """Rows of the pool, the leading one first."""
    likeness: Floats
    """Of each to the first."""
    overlap: float
    """Its greatest similarity to a better group."""


def grouped(pool: Pool, rows: Indices, scores: Floats, slope: float) -> Iterator[Group]:
    """Take the best story left, and with it those that are too like it to be told as well.

    Each day between two stories adds `slope` to the bar for joining them.
    """
    vectors, names, days = pool.vectors[rows], pool.names[rows], pool.days[rows]
    similarities = (vectors @ vectors.T).toarray()
    similarities[(names @ names.T).toarray() == 0] *= STRANGER_SHARE
    is_free, overlap = np.ones(len(days), bool), np.zeros(len(days))
    while is_free.any():
        lead = int(np.argmax(np.where(is_free, scores - overlap, -np.inf)))
        gaps, is_free[lead] = np.abs(days - days[lead]), False
        similarity = similarities[lead] * (gaps <= AFTERMATH_DAYS)
        joined = np.flatnonzero(is_free & (similarity > SAME_STORY + slope * gaps))
        yield Group(rows[[lead, *joined]], np.append(1, similarity[joined]), float(overlap[lead]))
        is_free[joined] = False
        overlap = np.maximum(overlap, similarity)


SIZE = 1500
LEADERS = 600
"""The articles whose words show what the likeliest stories say."""
MOST_RELEVANCE = 1.1
"""Beyond this, closeness to the reference's wording says nothing more."""
ON_TOPIC = 0.6
SLOPES = 0.005, 0.05
"""What each day between two stories adds to the bar for joining them: from coarse references to fine."""


def of_records(offer: FilteredPool, capacity: Floats) -> dict[str, Floats]:
    """What each story's record says of how much it mattered."""
    table = offer.pool.table
    features = dict(zip(ATTENTION, np.log1p(table["attention"].T / capacity), strict=True))
    features["reports"] = np.log(np.maximum(offer.sizes, 1) / capacity)
    if offer.pool.phrasing.words:
        features |= {f"{name} lead": table[name] for name in ("printable", "momentous")}
    return features


class Shortlist:
    """`features` and `capacity` have an item for each story of the pool."""

    def __init__(self, offer: FilteredPool, profile: Profile, prior: Prior) -> None:
        model = prior.blended(profile.scale.share)
        self.pool, self.profile, pool = offer.pool, profile, offer.pool
        relevance = profile.relevance(pool.words, pool.meanings, pool.days)
        self.capacity = capacity(pool, relevance > ON_TOPIC)
        self.features = of_records(offer, self.capacity) | {
            "relevance": np.minimum(relevance, MOST_RELEVANCE),
            "belonging": self.belonging(relevance),
        }
        sizes = offer.sizes
        best = np.argsort(-model.score(self.features), kind="stable")
        best = best[sizes[best] > 0]
        leaders = np.repeat(best, np.ceil(np.sqrt(sizes[best])).astype(int))[
            : min(LEADERS, len(pool.reports) // 8)
        ]
        self.wording = Wording(
            pool.vocabulary, profile.words, pool.lead_words[leaders], profile.trust_in_words
        )
        self.features["foreign wording"] = self.wording.foreignness(pool.words)
        scores = model.score(self.features)
        self.rows = best[np.argsort(-scores[best], kind="stable")[:SIZE]]
        self.scores = scores[self.rows]

    def of_lines(self, lines: Sequence[Line], days: NDArray[np.integer]) -> dict[str, Floats]:
        words = self.pool.vocabulary.bags([line.lemmas for line in lines])
        relevance = self.profile.relevance(words, self.pool.encoder.of_texts(lines), days)
        return {"belonging": self.belonging(relevance), "foreign wording": self.wording.foreignness(words)}

    def belonging(self, relevance: Floats) -> Floats:
        return np.log(self.profile.belonging(relevance) + 1e-3)

    def groups(self) -> Iterator[Group]:
        return grouped(
            self.pool, self.rows, self.scores, float(np.interp(self.profile.grain, [0, 1], SLOPES))
        )


READ_A_DAY = 20
LEAST_CLOSENESS, DAYS = 0.3, 14


@dataclass(frozen=True)
class GroupReports:
    group: Group
    rows: Indices
    """Its allowed reports in the pool, the closest to its lead first."""
    read_rows: Indices
    read: Sequence[Report]

    def candidate(self, told: Told, features: dict[str, float]) -> Candidate:
        """It has no score yet."""
        reports = list(dict.fromkeys([int(self.read_rows[told.quoted]), *self.rows.tolist()]))
        return Candidate(
            told.line.written, told.date, 0.0, self.group.stories.tolist(), reports, features, told=told
        )


def read(offer: FilteredPool, groups: Sequence[Group]) -> list[GroupReports]:
    """Only the closest few reports of each of a group's first days are fetched."""
    pool, chosen = offer.pool, []
    for group, (updates, likeness) in zip(groups, _toll_updates(offer, groups), strict=True):
        rows = pool.reports_of(group.stories.tolist())
        reports = pool.reports[rows := rows[offer.allowed[rows]]]
        closeness = reports["closeness"] * group.likeness[positions(reports["story"], group.stories)]
        gaps = reports["day"] - pool.days[group.stories[0]]
        is_lead = reports["key"] == pool.table["lead"][group.stories[0]]
        order = np.argsort(0.03 * np.abs(gaps) - closeness - is_lead, kind="stable")
        rows, closeness, gaps = rows[order], closeness[order], gaps[order]
        is_read = (closeness > LEAST_CLOSENESS) & (gaps >= -RUN_UP_DAYS - 1) & (gaps <= DAYS)
        is_read &= earlier_alike(gaps) < READ_A_DAY
        is_read[0] = True
        is_new = ~np.isin(updates, rows[is_read])
        wanted = np.append(rows[is_read], updates[is_new])
        chosen.append((group, rows, wanted, np.append(closeness[is_read], likeness[is_new])))
    found = pool.read({key for _, _, rows, _ in chosen for key in pool.reports["key"][rows].tolist()})
    readings = []
    for group, rows, wanted, closeness in chosen:
        there = {
            row: replace(found[key], closeness=close, prominence=prominence)
            for row, close, (key, prominence) in zip(
                wanted.tolist(),
                closeness.tolist(),
                pool.reports[["key", "prominence"]][wanted].tolist(),
                strict=True,
            )
            if key in found
        }
        if there:
            readings.append(GroupReports(group, rows, np.array(list(there)), list(there.values())))
    return readings


def _toll_updates(offer: FilteredPool, groups: Sequence[Group]) -> Iterator[tuple[Indices, Floats]]:
    """Each group's, with their closeness. "The toll rises" is often a story of its own."""
    pool = offer.pool
    if not groups:
        return
    is_update = pool.lead_words[:, pool.vocabulary.bags([["toll"]]).indices].sum(axis=1) > 0
    later = Storylines(pool, np.array([each.stories[0] for each in groups]), 0, DAYS).similarities(1, DAYS)
    for start, stop in pairwise(later.indptr.tolist()):
        stories, likeness = later.indices[start:stop], later.data[start:stop]
        rows = pool.reports_of(stories[is_update[stories] & (likeness > LEAST_CLOSENESS)].tolist())
        closeness = (
            pool.reports["closeness"][rows] * likeness[positions(pool.reports["story"][rows], stories)]
        )
        is_close = offer.allowed[rows] & (closeness > LEAST_CLOSENESS)
        yield rows[is_close][:READ_A_DAY], closeness[is_close][:READ_A_DAY]
