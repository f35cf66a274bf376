"""Join events into stories: the most prominent report left takes all that is too like it to stand alone."""

from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np
from scipy import sparse

from chronicle.arrays import Bags, Floats, Indices, Table
from chronicle.stories.records import AFTERMATH_DAYS, RUN_UP_DAYS
from chronicle.stories.vocabulary import between_strangers
from chronicle.text.bags import without_light_words

SAME_STORY = 0.3
SLOPE = 0.02
"""What each day between two reports adds to that bar."""
STRAY = 0.15
"""An event of headlines may hold two crashes. An article this unlike the lead is left for another story."""
FIRST_LEADS, MOST_LEADS = 256, 4096
"""How many are looked up at once."""


@dataclass(frozen=True)
class Leads:
    """First the reports that have no story, then the leads of the stories that they might join."""

    table: Table
    vectors: Bags
    names: Bags
    reports: int


def join(leads: Leads) -> tuple[Indices, Floats]:
    """For each report, its story's lead and its similarity to that."""
    from chronicle.text.neighbours import EFFORT, Neighbourhood  # Loading numba takes a second.

    owners, closeness = np.full(leads.reports, -1), np.ones(leads.reports)
    events = np.unique(leads.table["event"], return_inverse=True)[1]
    vectors = without_light_words(leads.vectors)
    days = leads.table["day"]
    reports = Neighbourhood(vectors[: leads.reports], days[: leads.reports])
    order = np.lexsort((leads.table["lead"], -leads.table["prominence"]))
    can_lead, takers, end = np.ones(len(order), bool), np.full(len(order), -1), 0
    while end < len(order):
        start, end = end, end + min(max(end, FIRST_LEADS), MOST_LEADS)
        batch = order[start:end][can_lead[order[start:end]]]
        # The first leads have the largest stories. Effort in inverse proportion to rank adds up to little.
        effort = EFFORT * max(1, leads.reports // (8 * end))
        found = reports.near(
            vectors[batch], days[batch] - RUN_UP_DAYS, days[batch] + AFTERMATH_DAYS, STRAY, effort
        )
        alike = _without_strangers(leads, batch, found.tocoo())
        gaps = np.abs(days[alike.indices] - np.repeat(days[batch], np.diff(alike.indptr)))
        is_same = alike.data > SAME_STORY + SLOPE * gaps
        for lead, own in zip(batch.tolist(), starmap(slice, pairwise(alike.indptr.tolist())), strict=True):
            if not can_lead[lead]:
                continue
            if lead < leads.reports:
                owners[lead], can_lead[lead] = lead, False
            near = alike.indices[own]
            if (is_free := can_lead[near]).any():
                takers[events[near[is_same[own]]]] = takers[events[lead]] = lead
                joins = is_free & (takers[events[near]] == lead)
                taken = near[joins]
                owners[taken], closeness[taken], can_lead[taken] = lead, alike.data[own][joins], False
    return owners, closeness


def _without_strangers(leads: Leads, batch: Indices, pairs: sparse.coo_array) -> sparse.csr_array:
    pairs.data *= between_strangers(pairs, leads.names[batch], leads.names)
    pairs.data[pairs.data < STRAY] = 0
    pairs.eliminate_zeros()
    return pairs.tocsr()
