"""Retrieve the stories that could be entries by their records alone, group them, and fetch their reports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice, pairwise

import numpy as np
import pandas as pd
from scipy.special import log_expit

from chronicle.core.arrays import Flags, Floats, Indices, earlier_alike, positions
from chronicle.core.text.tokens import Text
from chronicle.method.fitted import Linear
from chronicle.method.ranking.belonging import NEVER, Belonging
from chronicle.method.ranking.pool import SIMILARITY, FilteredPool, Pool, Storylines, capacity
from chronicle.method.reader import from_bytes
from chronicle.method.stories import AFTERMATH_DAYS, ATTENTION, RUN_UP_DAYS
from chronicle.method.stories.joining import SAME_STORY
from chronicle.method.stories.vocabulary import STRANGER_SHARE
from chronicle.method.telling import Report, Told

ROWS_A_GROUP = 4
"""So many stories are retrieved for each group that is wanted."""
A_DAY = 30
"""No day gives more stories than this, or four times its share. Near-copies would crowd out the rest."""
SLOPES = 0.005, 0.05
"""What each day between two stories adds to the threshold for joining them, from coarse to fine."""
READ_A_DAY = 20
LEAST_CLOSENESS, DAYS = 0.3, 14


@dataclass(frozen=True)
class Group:
    stories: Indices
    """Rows of the pool, the leading one first."""
    likeness: Floats
    """Of each to the first."""
    overlap: float
    """Its greatest similarity to a better group."""


@dataclass(frozen=True)
class Retrieved:
    """What may become one entry: some stories, or a turn of one."""

    stories: list[int]
    """Rows of the pool, the leading one first."""
    rows: Indices
    """Its allowed reports in the pool, the closest to its lead first."""
    read_rows: Indices
    read: Sequence[Report]
    features: dict[str, float]

    def reports(self, told: Told) -> list[int]:
        """Its rows, the quoted one first."""
        return list(dict.fromkeys([int(self.read_rows[told.quoted]), *self.rows.tolist()]))


def together(parts: Sequence[Retrieved]) -> Retrieved:
    read = {
        row: e for part in reversed(parts) for row, e in zip(part.read_rows.tolist(), part.read, strict=True)
    }
    read_rows = pd.unique(np.concatenate([each.read_rows for each in parts]))
    return Retrieved(
        [story for each in parts for story in each.stories],
        np.concatenate([each.rows for each in parts]),
        read_rows,
        [read[row] for row in read_rows.tolist()],
        parts[0].features,
    )


class Shortlist:
    """`features` and `capacity` have an item for each story of the pool."""

    def __init__(self, filtered: FilteredPool, belonging: Belonging, is_there: Flags) -> None:
        self._filtered, table = filtered, filtered.pool.table
        odds = belonging.skimmed(from_bytes(table["kind"]), filtered.pool.all_words)
        self._is_possible = is_there & (filtered.sizes > 0) & (odds > NEVER)
        self.capacity = capacity(filtered.pool, odds > 0)
        self.features = dict(zip(ATTENTION, np.log1p(table["attention"].T / self.capacity), strict=True)) | {
            "reports": np.log(np.maximum(filtered.sizes, 1) / self.capacity),
            "direct lead": log_expit(table["direct"]),
            "lead matters": table["matters"],
            "skimmed belonging": log_expit(odds),
        }

    def best(self, most: int, slope: float, model: Linear | None) -> Iterator[Group]:
        """Without a model, the likeliest to belong, however small."""
        scores = model.score(self.features) if model else self.features["skimmed belonging"]
        rows = np.flatnonzero(self._is_possible)
        rows, days = rows[np.argsort(-scores[rows], kind="stable")], self._filtered.pool.days
        a_day = max(A_DAY, 4 * ROWS_A_GROUP * most // max(len(np.unique(days[rows])), 1))
        rows = rows[earlier_alike(days[rows]) < a_day][: ROWS_A_GROUP * most]
        return islice(grouped(self._filtered.pool, rows, scores[rows], slope), most)


def slope_of(examples: Sequence[Text], days: Sequence[date], pool: Pool) -> float:
    """A reference with many entries that go on with an earlier one's story wants fewer stories joined."""
    if not days:
        return SLOPES[-1]
    words, numbers = (
        pool.vocabulary.bags([e.lemmas for e in examples]),
        np.array([e.toordinal() for e in days]),
    )
    vectors, names = pool.vocabulary.happenings(words), pool.vocabulary.names(words)
    is_alike = ((vectors @ vectors.T) > SIMILARITY).multiply(names @ names.T).tocoo()
    gaps = numbers[is_alike.row] - numbers[is_alike.col]
    sequels = np.unique(is_alike.row[(is_alike.row > is_alike.col) & (gaps <= AFTERMATH_DAYS)])
    return float(np.interp(len(sequels) / len(days), [0, 1], SLOPES))


def grouped(pool: Pool, rows: Indices, scores: Floats, slope: float) -> Iterator[Group]:
    """Take the best story left, and with it those that are too like it to be told as well.

    Each day between two stories adds `slope` to the threshold for joining them.
    """
    vectors, names, days = pool.vectors[rows], pool.names[rows], pool.days[rows]
    by_word, by_name = vectors.T.tocsr(), names.T.tocsr()
    is_free, overlap = np.ones(len(days), bool), np.zeros(len(days))
    while is_free.any():
        lead = int(np.argmax(np.where(is_free, scores - overlap, -np.inf)))
        gaps, is_free[lead] = np.abs(days - days[lead]), False
        similarity = (vectors[[lead]] @ by_word).toarray()[0] * (gaps <= AFTERMATH_DAYS)
        similarity[(names[[lead]] @ by_name).toarray()[0] == 0] *= STRANGER_SHARE
        joined = np.flatnonzero(is_free & (similarity > SAME_STORY + slope * gaps))
        yield Group(rows[[lead, *joined]], np.append(1, similarity[joined]), float(overlap[lead]))
        is_free[joined] = False
        overlap = np.maximum(overlap, similarity)


def read(filtered: FilteredPool, groups: Sequence[Group]) -> list[Retrieved]:
    """Only the closest few reports of each of a group's first days are fetched."""
    pool, chosen = filtered.pool, []
    for group, (updates, likeness) in zip(groups, _toll_updates(filtered, groups), strict=True):
        rows = pool.reports_of(group.stories.tolist())
        reports = pool.reports[rows := rows[filtered.allowed[rows]]]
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
            own = np.array(list(there)), list(there.values())
            readings.append(Retrieved(group.stories.tolist(), rows, *own, {"overlap": group.overlap}))
    return readings


def _toll_updates(filtered: FilteredPool, groups: Sequence[Group]) -> Iterator[tuple[Indices, Floats]]:
    """Each group's, with their closeness. "The toll rises" is often a story of its own."""
    pool = filtered.pool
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
        is_close = filtered.allowed[rows] & (closeness > LEAST_CLOSENESS)
        yield rows[is_close][:READ_A_DAY], closeness[is_close][:READ_A_DAY]
