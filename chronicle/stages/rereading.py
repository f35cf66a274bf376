"""Read the facts of a closed year again, with a new reader. Its entries keep their ids, lines and ranks."""

from collections import Counter
from dataclasses import replace

import numpy as np

from chronicle.arrays import positions
from chronicle.editing.drafts import Draft, Item
from chronicle.ranking.protocol import Candidate, Offer
from chronicle.ranking.sequels import follow_lines
from chronicle.records import Facts


def reread(draft: Draft, offer: Offer | None) -> Draft:
    """An entry whose article is no longer among the stories states nothing."""
    if offer:  # Its own articles were allowed then, whatever the rules say now.
        own = np.array([key for item in draft.items for key in item.articles], np.int64)
        offer = Offer(offer.pool, offer.allowed | np.isin(offer.pool.reports["key"], own))
    uses, made = Counter(item.entry.text for item in draft.items), draft.frame.provenance
    is_subedited = bool(made and "subeditor.mode" in made.settings)
    known = {item.entry.id: each for item in draft.items if offer and (each := _candidate(item, offer))}
    sequels = (
        follow_lines([e.text for e in known.values()], [*known.values()], offer) if offer and known else ()
    )
    found = dict(zip(known, sequels, strict=True))

    def anew(item: Item) -> Item:
        if not (sequel := found.get(item.entry.id)):
            return replace(item, entry=replace(item.entry, facts=Facts(), developments=()))
        is_free = not is_subedited and uses[item.entry.text] == 1 and sequel.day in draft.frame.period
        day = sequel.day if sequel.facts.day and is_free else item.entry.date
        entry = replace(item.entry, date=day, facts=sequel.facts, developments=sequel.developments)
        return replace(item, entry=entry)

    return draft.mapped(anew)


def _candidate(item: Item, offer: Offer) -> Candidate | None:
    pool, entry = offer.pool, item.entry
    rows = positions(np.array([item.quoted or 0, *item.articles], np.int64), pool.reports["key"])
    if rows[0] < 0 or not pool.read([item.quoted or 0]):
        return None
    stories, sizes = np.unique(pool.reports["story"][rows[rows >= 0]], return_counts=True)
    line = entry.rests_on[0].text if entry.rests_on else entry.text
    return Candidate(line, entry.date, 0, [int(stories[sizes.argmax()])], [*dict.fromkeys(rows[rows >= 0])])
