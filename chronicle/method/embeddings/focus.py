"""Focus time by default: in which year, and on which day, did this happen?

Either some report told of the event at the time, and then each likely report votes for its own year.
Or the event is older than the reports, and then those that look back on earlier years vote for them.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np

from chronicle.core.text.dates import mentions
from chronicle.method.embeddings.index import YEARS, EventIndex, Floats, QueryVector, Rows, best

SHORTLIST = 60
SAME_STORY_DAYS = 5
WEIGHTS = {
    "constant": -12.3,
    "names": 1.9,
    "common words": 3.1,
    "all words": -2.2,
    "all words in those days": 4.2,
    "numbers": 1.3,
    "shared rarity": 4.6,
    "report explained": 4.4,
    "told before": -1.6,
    "coverage that follows": 0.8,
}
"""The log-odds that a report tells of the event. `benchmarks.embeddings.fit` fits them."""
OWN_YEARS = 2
"""People ask about the reports' own period more often than the examples behind `WEIGHTS` do."""
RECALLED_SHARE = 0.3
"""Of the vote of a report that names earlier years, the part that goes to those."""
FAINT_MEMORY = 0.002
"""Where the reports recall less than this of the earlier years, those years' votes shrink."""


@dataclass(frozen=True)
class Focus:
    year: int
    score: float
    day: date | None = None
    rows: tuple[int, ...] = ()
    """The reports that speak for the day, or else for the year."""
    certainty: float = 0.0
    """The chance, roughly, that these reports are about the event."""


def focus_time(index: EventIndex, text: str, top: int) -> list[Focus]:
    """The likeliest years. The scores of all years add up to 1."""
    query = index.query(text)
    if not len(query.columns):
        return []
    overlap = index.overlap(query)
    rows, features = candidates(index, query, overlap)
    odds = np.exp(features @ np.array(list(WEIGHTS.values())))
    scores = OWN_YEARS * odds @ ballots(index, rows) + earlier_years(index, overlap)
    if stated := sorted({mention.period.first.year for mention in mentions(text)}):
        scores[stated] += scores.sum() / len(stated)
    scores /= scores.sum()
    return [support(index, int(year), float(scores[year]), rows, odds) for year in best(scores, top)]


def candidates(index: EventIndex, query: QueryVector, overlap: Floats) -> tuple[Rows, Floats]:
    """The reports most like the query, and their features in the order of `WEIGHTS`."""
    rows = wide = best(overlap, 10 * SHORTLIST)
    rows = rows[
        best(
            overlap[rows] + index.closeness(query.columns, query.emphasis, rows, index.rarity) / 5, SHORTLIST
        )
    ]
    found, explained = index.align(query, rows)
    rarity = index.rarity[query.columns]
    names, total = rarity * index.is_name[query.columns], rarity.sum() + query.unknown * index.unknown_rarity
    numbers = rarity * index.is_number[query.columns]
    days = index.reports.days[rows]
    age = days[:, None] - days
    together = ((abs(age) <= SAME_STORY_DAYS)[:, :, None] * found).max(axis=1)
    delay = index.reports.days[wide] - days[:, None]
    following = ((delay >= 0) & (delay <= 3)) @ (overlap[wide] / overlap.max()) ** 2
    features = {
        "constant": np.ones(len(rows)),
        "names": found @ names / (names.sum() + 1),
        "common words": found @ (rarity - names) / ((rarity - names).sum() + 1),
        "all words": found @ rarity / total,
        "all words in those days": together @ rarity / total,
        "numbers": (found == 1) @ numbers / 10,
        "shared rarity": np.sqrt((found == 1) @ rarity) / 5,
        "report explained": explained,
        "told before": ((age > 30) * overlap[rows]).max(axis=1),
        "coverage that follows": np.log(following + 0.1),
    }
    return rows, np.column_stack([features[name] for name in WEIGHTS])


def ballots(index: EventIndex, rows: Rows) -> Floats:
    """Reports by years: how each report divides its vote."""
    recalled = index.reports.recalled[rows].tocoo()
    counts = np.bincount(recalled.row, minlength=len(rows))
    shares = np.zeros((len(rows), YEARS), np.float32)
    shares[recalled.row, recalled.col] = RECALLED_SHARE / counts[recalled.row]
    shares[np.arange(len(rows)), index.years[rows]] = 1 - RECALLED_SHARE * (counts > 0)
    return shares


def earlier_years(index: EventIndex, overlap: Floats) -> Floats:
    """Votes for the years before the first report's, which add up to 1 at most."""
    recalled, first = index.reports.recalled, index.years.min()
    votes = (overlap**4 / np.maximum(np.diff(recalled.indptr), 1)) @ recalled
    # What a report recalls of a story is seldom the very event, but is near it in time.
    nearby = np.exp(-abs(np.arange(-12, 13)) / 3)
    votes = votes + np.convolve(votes, nearby / nearby.sum(), "same")
    age = first - np.arange(YEARS)
    votes *= (age > 0) * np.exp(-abs(age) / 20)
    shares: Floats = votes / (votes.sum() + FAINT_MEMORY)
    return shares


def support(index: EventIndex, year: int, score: float, rows: Rows, odds: Floats) -> Focus:
    """The day with the most votes in a year, if any of the reports is from that year."""
    order, total = np.argsort(-odds, kind="stable"), odds.sum() + 1
    rows, odds = rows[order], odds[order]
    days = index.reports.happened[rows]
    within = (days >= date(year, 1, 1).toordinal()) & (days <= date(year, 12, 31).toordinal())
    if not within.any():
        recalls = index.reports.recalled[rows][:, [year]].toarray().ravel() > 0
        return Focus(year, score, None, tuple(rows[recalls].tolist()))
    rows, odds, days = rows[within], odds[within], days[within]
    # News follows an event, so a report also speaks for the days just before it.
    delay = days - days[:, None]
    votes = ((delay >= 0) * np.exp(-abs(delay) / 2)) @ odds
    chosen = int(votes.argmax())
    follows = (delay[chosen] >= 0) & (delay[chosen] <= SAME_STORY_DAYS)
    follows &= odds >= odds[follows].max() / 20
    day, certainty = date.fromordinal(int(days[chosen])), float(odds[follows].sum() / total)
    return Focus(year, score, day, tuple(rows[follows].tolist()), certainty)
