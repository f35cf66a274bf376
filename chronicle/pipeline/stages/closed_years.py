"""An upgrade rewrites no finished chronicle. A closed year keeps its old draft until someone asks.

A new reader reads its facts again. Its entries keep their ids, lines and ranks.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np

from chronicle.core.arrays import positions
from chronicle.core.errors import InputError
from chronicle.core.fingerprints import article_key
from chronicle.core.method_settings import ChronicleSettings
from chronicle.core.records import Facts, Period
from chronicle.core.text import counted
from chronicle.method.editing.drafts import Draft, Item
from chronicle.method.editing.removal import citations
from chronicle.method.ranking import Candidate
from chronicle.method.ranking.entries import follow_lines
from chronicle.method.ranking.pool import FilteredPool
from chronicle.pipeline.runner import code_version
from chronicle.pipeline.stages.pools import periods_of
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, census, editions, progress
from chronicle.store.progress import requested

STAGE = "rank"
LAST_ARTICLE = "last article"
"""For each draft, the number of the last article that was stored before it."""


def kept(workspace: Workspace, name: str) -> dict[int, Period]:
    """The years that an earlier version ranked, and that no night will add a day to."""
    database, found = workspace.database, {}
    heads, ranked, rules = (
        database.heads(),
        progress.done(database, STAGE),
        workspace.settings.chronicle(name),
    )
    for year in editions.draft_years(database, name):
        if (head := editions.draft_head(name, year)) in ranked and requested(database)[-1].last >= date(
            year, 12, 31
        ):
            draft = workspace.objects.record(heads[head], Draft)
            if draft.version < code_version() and _obeys(workspace, draft, rules):
                found[year] = draft.frame.period
    asked = {}
    with suppress(InputError):  # A faulty query is left to its own stages to report.
        asked = periods_of(workspace, name) if found else {}
    wanted = {year: asked.get(year, own) for year, own in found.items()}
    return {
        year: own for year, own in found.items() if wanted[year].first in own and wanted[year].last in own
    }


def notes(workspace: Workspace, name: str) -> Iterator[tuple[str, bool]]:
    """What to say of each, and whether it leaves out any news."""
    marks = progress.done(workspace.database, LAST_ARTICLE)
    for year, period in kept(workspace, name).items():
        mark = marks.get(editions.draft_head(name, year))
        late = census.stored_after(workspace.database, int(mark), period) if mark else 0
        without = f", without the {counted(late, 'article')} that came later" if late else ""
        remedy = f"`chronicle backfill --period {year}` writes it again"
        yield f"{year} stays as an earlier version wrote it{without}; {remedy}", bool(late)


def reopen(workspace: Workspace, names: Iterable[str], years: Container[int]) -> None:
    heads = [
        editions.draft_head(name, year) for name in names for year in kept(workspace, name) if year in years
    ]
    with workspace.database.transaction() as connection:
        progress.forget(connection, STAGE, heads)


def _obeys(workspace: Workspace, draft: Draft, rules: ChronicleSettings) -> bool:
    """No year is closed to a rule on sources or words."""
    cited = [article for item in draft.items for article in citations(item.entry)]
    if not all(rules.admits(each.source, each.url) for each in cited):
        return False
    if not rules.require and not rules.exclude:
        return True
    lemmas_of, quoted = workspace.lemmatizer(draft.frame.period), {item.quoted for item in draft.items}
    required, excluded = map(lemmas_of.phrases, (rules.require, rules.exclude))

    def has(lead: str, phrases: Iterable[str]) -> bool:
        return any(f" {each} " in f" {lead} " for each in phrases)

    return not any(
        has(each.lead, excluded) or (required and each.key in quoted and not has(each.lead, required))
        for each in articles.analyses_by_key(workspace.database, set(map(article_key, cited)))
    )


def reread(draft: Draft, filtered: FilteredPool | None) -> Draft:
    """An entry whose article is no longer among the stories states nothing."""
    if filtered:  # Its own articles were allowed then, whatever the rules say now.
        own = np.array([key for item in draft.items for key in item.articles], np.int64)
        filtered = FilteredPool(filtered.pool, filtered.allowed | np.isin(filtered.pool.reports["key"], own))
    uses, made = Counter(item.entry.text for item in draft.items), draft.frame.provenance
    is_subedited = bool(made and "subeditor.mode" in made.settings)
    known = {item.entry.id: each for item in draft.items if filtered and (each := _candidate(item, filtered))}
    sequels = (
        follow_lines([e.text for e in known.values()], [*known.values()], filtered)
        if filtered and known
        else ()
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


def _candidate(item: Item, filtered: FilteredPool) -> Candidate | None:
    pool, entry = filtered.pool, item.entry
    rows = positions(np.array([item.quoted or 0, *item.articles], np.int64), pool.reports["key"])
    if rows[0] < 0 or not pool.read([item.quoted or 0]):
        return None
    stories, sizes = np.unique(pool.reports["story"][rows[rows >= 0]], return_counts=True)
    line = entry.rests_on[0].text if entry.rests_on else entry.text
    return Candidate(line, entry.date, 0, [int(stories[sizes.argmax()])], [*dict.fromkeys(rows[rows >= 0])])
