"""When a running story was in the news."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from chronicle.arrays import Floats
from chronicle.records import Period
from chronicle.text.bags import inverse_frequency

WEEK = 7
STRICTNESS = 4
LEAST_MATCH = 0.5
QUIET = 0.12
"""A week with less than this share of the peak's amount counts against the story going on."""
OUTCOME = 0.25
"""The share of its length by which a span runs on. An outcome comes late, and often in other words."""
SILENT_WEEKS = 8
Leads = Sequence[tuple[date, Sequence[str]]]


def span(lemmas: Sequence[str], leads: Leads, total: int, days: Period) -> Period:
    """The weeks in which its words most stand out. `leads` have some of them, of `total` articles."""
    if not leads:
        return days
    amounts = _by_week(lemmas, leads, total, days)
    usual = np.quantile(amounts, 0.25)
    sums = np.append(0, np.cumsum(amounts - usual - QUIET * (amounts.max() - usual)))
    stop = int(np.argmax(sums - np.minimum.accumulate(sums)))
    if not stop:
        return days
    start = int(np.argmin(sums[:stop]))
    after = max(round(OUTCOME * (stop - start)), 1)
    found = Period(days.first, days.first).widened(-WEEK * (start - 1), WEEK * (stop + after))
    return found.within(days)


def until_silence(lemmas: Sequence[str], leads: Leads, total: int, days: Period) -> Period:
    """From the first of the days until the story has been out of the news for some weeks."""
    if not leads:
        return days
    amounts = _by_week(lemmas, leads, total, days)
    # Beside the peak so far, or a later one could end the story before weeks that it has told.
    loud = np.flatnonzero(amounts > QUIET * np.maximum.accumulate(amounts))
    loud = loud[loud >= np.argmax(amounts > QUIET * amounts.max())]
    last = next((week for week, later in pairwise(loud) if later - week > SILENT_WEEKS), loud[-1])
    return Period(days.first, days.first).widened(0, WEEK * (int(last) + SILENT_WEEKS + 1) - 1).within(days)


def _by_week(lemmas: Sequence[str], leads: Leads, total: int, days: Period) -> Floats:
    """How much the news said of it."""
    has = np.array([[lemma in own for lemma in lemmas] for _, own in leads], bool)
    uses = has.sum(axis=0)
    weights = inverse_frequency(uses, total) * (uses > 0)
    match = has @ weights / (has @ weights).max()
    weeks = np.array([(day - days.first).days // WEEK for day, _ in leads])
    counts = np.bincount(
        weeks, match**STRICTNESS * (match >= LEAST_MATCH), (days.last - days.first).days // WEEK + 1
    )
    return np.sqrt(counts)
