"""Join events into stories: the most prominent report left takes all that is too like it to stand alone.

Bringing them up to date with some days touches only those that the days' news can reach.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_expit

from chronicle.core.arrays import Bags, Floats, Indices, Table, positions
from chronicle.core.fingerprints import ID_BITS
from chronicle.core.records import Period
from chronicle.core.text.bags import without_light_words
from chronicle.core.text.sentences import clean_title, is_sidebar
from chronicle.method.reader import Reader, as_bytes
from chronicle.method.stories import AFTERMATH_DAYS, RUN_UP_DAYS, STORY, Stories, within
from chronicle.method.stories.attention import DAYS_AHEAD, REACH_DAYS, News, attention, prominence
from chronicle.method.stories.vocabulary import Vocabulary, between_strangers
from chronicle.method.tahbm import Assignments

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
    from chronicle.core.text.neighbours import EFFORT, Neighbourhood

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


DIRECTNESS = 1.0
"""So that a result leads its story, and not the preview. Among plain reports, attention decides."""
SIDEBAR = -3.0
"""How direct the title of an explainer or a live blog counts as."""


def reopened(changed: Period) -> Period:
    """The days whose stories are made anew: a lead is known only by the days that follow it."""
    return changed.widened(DAYS_AHEAD + RUN_UP_DAYS, DAYS_AHEAD)


def reached(days: Period) -> Period:
    """Where the stories have their leads that may change if these days are reopened."""
    return days.widened(AFTERMATH_DAYS + RUN_UP_DAYS, AFTERMATH_DAYS + RUN_UP_DAYS)


def set_free(stories: Stories, days: Period) -> Period:
    """The days of all the reports that lose their story when `days` are reopened."""
    freed = stories.members["day"][within(stories.table, days)[stories.members["story"]]]
    return Period(days.first, date.fromordinal(freed.max(initial=days.last.toordinal()))).widened(
        RUN_UP_DAYS, 0
    )


def news_needed(free_days: Period) -> Period:
    return free_days.widened(REACH_DAYS, DAYS_AHEAD)


def renew(before: Stories, singles: Stories, copies: Table, vocabulary: Vocabulary, days: Period) -> Stories:
    """The stories led in `days` are dissolved. The others stay, and compete for the articles set free.

    `singles` has each of those on its own, and `copies` all the copies of their days, with their sources.
    """
    is_dissolved, members = within(before.table, days), before.members
    is_freed = is_dissolved[members["story"]] | within(members, days)
    free = singles.take(
        within(singles.table, days) | np.isin(singles.table["lead"], members["key"][is_freed])
    )
    is_loose = np.isin(members["original"], np.append(free.table["lead"], members["key"][is_freed]))
    kept = before.with_members(~is_freed & ~is_loose).take(~is_dissolved)
    both = Stories.join([free, kept])

    words, lead_words = (vocabulary.adopted(bags, both.lemmas) for bags in (both.words, both.lead_words))
    leads = Leads(
        both.table, vocabulary.happenings(words + lead_words), vocabulary.names(lead_words), len(free)
    )
    owners, closeness = join(leads)
    moving = both.members[: len(free.members)]
    moving["closeness"], moving["story"] = closeness[moving["story"]], owners[moving["story"]]
    is_story = np.append(owners == np.arange(len(free)), np.ones(len(kept), bool))
    after = _with_late_copies(both, copies[within(copies, days)], singles.sources).take(is_story)
    after.table["id"] = _ids(after, before, kept.table["lead"])
    return after


def relabelled(stories: Stories, model: Assignments) -> Stories | None:
    """With the event model's present events and topics. None if it has them already."""
    members, table = stories.members.copy(), stories.table.copy()
    at = positions(members["key"], model.keys)
    for name, values in zip(
        ("event", "topic", "relevant"), (model.events, model.topics, model.relevant), strict=True
    ):
        members[name][at >= 0] = np.asarray(values)[at[at >= 0]]
    at = positions(table["lead"], model.keys)
    table["event"][at >= 0] = model.events[at[at >= 0]]
    return (
        None if np.array_equal(members, stories.members) else replace(stories, table=table, members=members)
    )


def on_their_own(news: News, days: Period, reader: Reader | None, openings: Mapping[int, str]) -> Stories:
    """Each report of some days as a story, with its copies. `openings` are those of their texts, by key."""
    if not len(rows := np.flatnonzero(within(news.reports, days))):
        return replace(Stories.empty(), sources=news.sources)
    reports, table = news.reports[rows], np.zeros(len(rows), STORY)
    table["lead"], table["event"], table["day"] = reports["key"], reports["event"], reports["day"]
    table["attention"] = attention(news)[rows]
    titles = [news.titles[row] for row in rows.tolist()]
    if reader:
        _skim(table, titles, [openings.get(key, "") for key in table["lead"].tolist()], reader)
    table["direct"][[is_sidebar(title) for title in titles]] = SIDEBAR
    table["prominence"] = prominence(table["attention"]) + DIRECTNESS * log_expit(table["direct"])
    members = np.append(reports, news.copies[np.isin(news.copies["original"], reports["key"])])
    members["story"] = positions(members["original"], reports["key"])
    members["prominence"] = table["prominence"][members["story"]]
    return Stories(table, members, news.moments(rows), news.lead_words[rows], news.lemmas, news.sources)


def _skim(table: Table, titles: Sequence[str], openings: Sequence[str], reader: Reader) -> None:
    """A title may be a riddle, and its text then says what happened."""
    of_titles, with_text = reader.skim([*map(clean_title, titles)]), np.flatnonzero([*map(bool, openings)])
    of_texts, kinds = reader.skim([openings[at] for at in with_text.tolist()]), of_titles.kinds.copy()
    kinds[with_text] = (kinds[with_text] + of_texts.kinds) / 2
    table["direct"], table["matters"], table["kind"] = of_titles.direct, of_titles.matters, as_bytes(kinds)
    for name in ("direct", "matters"):
        table[name][with_text] = np.maximum(table[name][with_text], getattr(of_texts, name))


def _with_late_copies(stories: Stories, copies: Table, sources: Sequence[str]) -> Stories:
    """A copy in the reopened days may be of a report before them."""
    copies = copies[~np.isin(copies["key"], stories.members["key"])]
    originals = positions(copies["original"], stories.members["key"])
    copies, originals = copies[originals >= 0], originals[originals >= 0]
    copies["story"] = stories.members["story"][originals]
    copies["source"] += len(stories.sources)
    joined = replace(
        stories, members=np.append(stories.members, copies), sources=[*stories.sources, *sources]
    )
    return Stories.join([joined])


def _ids(after: Stories, before: Stories, kept_leads: NDArray[np.int64]) -> list[int]:
    """An id passes to the story with most of its articles. A new story takes its lead event's, if it can."""
    is_kept = np.isin(after.table["lead"], kept_leads)
    ids = dict(zip(np.flatnonzero(is_kept).tolist(), after.table["id"][is_kept].tolist(), strict=True))
    taken = set(ids.values())
    members = after.members[~is_kept[after.members["story"]]]
    were = positions(members["key"], before.members["key"])
    former = before.table["id"][before.members["story"][were[were >= 0]]]
    overlaps = Counter(zip(members["story"][were >= 0].tolist(), former.tolist(), strict=True))
    claims = [pair for pair, _ in overlaps.most_common()]
    new = np.flatnonzero(~is_kept)
    new = new[np.argsort(-after.table["prominence"][new], kind="stable")]
    leads = after.table["lead"][new]
    for names in (after.table["event"][new], leads % 2**ID_BITS, ~leads % 2**ID_BITS):
        claims += zip(new.tolist(), names.tolist(), strict=True)
    for story, name in claims:
        if story not in ids and name not in taken:
            ids[story] = name
            taken.add(name)
    return [ids[story] for story in range(len(after))]
