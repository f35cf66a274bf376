"""Load the stories of a period for ranking. Articles are fetched only as their lines are wanted."""

from collections.abc import Callable, Collection, Sequence
from datetime import date, timedelta
from functools import partial

import numpy as np
from pydantic import TypeAdapter

from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import Calendar
from chronicle.core.records import Period, Query
from chronicle.core.text.languages import ENGLISH
from chronicle.core.text.tokens import Lemmatizer, Text, language_of
from chronicle.method.ranking.pool import ECHO_DAYS, FilteredPool, Pool, under_rules
from chronicle.method.ranking.relatives import Relatives
from chronicle.method.ranking.thread import Leads, until_silence
from chronicle.method.stories import AFTERMATH_DAYS, RUN_UP_DAYS, Stories
from chronicle.method.stories.vocabulary import Vocabulary
from chronicle.method.telling import Line, Report, read_lines
from chronicle.pipeline import table
from chronicle.pipeline.readings import reader_of, skim_version
from chronicle.pipeline.scope import ALWAYS, analysed_days, contents_of
from chronicle.pipeline.stages import embed, stories
from chronicle.pipeline.stages.index import search_leads
from chronicle.pipeline.stages.stories import Manifest
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, caches, census, editions
from chronicle.store.progress import periods, requested

BEFORE, AFTER = 30, ECHO_DAYS
"""Days read around a year: what was known before a story, and what followed it."""
QUERY_DAYS = 180
POOLS_KEPT = 3
MOST_WORDS = 200_000
"""Each takes a word vector."""
_LINES = TypeAdapter(tuple[Line, ...])


def surroundings(workspace: Workspace, period: Period, after: int = AFTER) -> Period:
    wide = period.widened(BEFORE, after)
    return Period(wide.first, min(wide.last, max(period.last, requested(workspace.database)[-1].last)))


def read_for_query(workspace: Workspace, period: Period) -> Period:
    """A query has no training. A few days alone would not show it what is usual, or what its words mean."""
    return surroundings(
        workspace, Period(min(period.first, period.last - timedelta(QUERY_DAYS)), period.last)
    )


def read_for(workspace: Workspace, name: str, period: Period) -> Period:
    """The days that are read to rank a period of that chronicle."""
    return (read_for_query if workspace.is_query(name) else surroundings)(workspace, period)


def pool_inputs(workspace: Workspace, manifest: Manifest, period: Period) -> str:
    """A fingerprint of all that the period's pool is made from."""
    files = _blocks(manifest, period), manifest.tallies_of(period)
    return fingerprint(period, files, workspace.database.head(embed.HEAD))


def read_pool(workspace: Workspace, manifest: Manifest, period: Period, name: str) -> FilteredPool | None:
    """None if the period has no news. The latest few pools are kept for the next chronicle."""
    make = partial(_load_pool, workspace, manifest, period)
    pool = workspace.memo.get("pool", pool_inputs(workspace, manifest, period), make, POOLS_KEPT)
    rules = workspace.settings.chronicle(name)
    origins = census.origins(workspace.database, period) if rules.sources or rules.exclude_sources else []
    barred = {key for key, source, url in origins if not rules.admits(source, url)}
    return under_rules(pool, rules, barred) if len(pool) else None


def read_relatives(workspace: Workspace, manifest: Manifest, period: Period, pool: Pool) -> Relatives:
    files = manifest.notable_before(period.first)
    has_reader = bool(skim_version(workspace.settings))
    inputs = fingerprint(pool_inputs(workspace, manifest, period), files, has_reader)
    return workspace.memo.get(
        "relatives",
        inputs,
        lambda: Relatives(pool, stories.read_stories(workspace.objects, files), has_reader),
    )


def _blocks(manifest: Manifest, period: Period) -> list[str]:
    return manifest.blocks_of(period.widened(AFTERMATH_DAYS, RUN_UP_DAYS))


def _load_pool(workspace: Workspace, manifest: Manifest, period: Period) -> Pool:
    tally = stories.read_tally(workspace.objects, manifest.tallies_of(period))
    vocabulary = Vocabulary(tally.commonest(MOST_WORDS), embed.read_vectors(workspace))
    most = workspace.settings.ranking.stories_per_month
    months, left_out = list[Stories](), [Stories.empty().table]
    for file in _blocks(manifest, period):
        month = stories.read_stories(workspace.objects, [file])
        months.append(month.foremost(most))
        left_out.append(month.table[~np.isin(month.table["lead"], months[-1].table["lead"])])
    return Pool(
        Stories.join(months).during(period),
        vocabulary,
        Lemmatizer(workspace.settings.text, lambda: tally.languages),
        partial(_read_reports, workspace),
        partial(_search, workspace, period),
        reader_of(workspace),
        np.concatenate(left_out),
    )


def _search(workspace: Workspace, period: Period, phrases: Collection[str]) -> dict[int, Text]:
    found = search_leads(workspace, period, phrases)
    return {each.key: Text(each.title, each.lead.split()) for each in found}


def _read_reports(workspace: Workspace, keys: Collection[int]) -> dict[int, Report]:
    database, text = workspace.database, workspace.settings.text
    stored, known = articles.read_by_key(database, keys), dict[int, tuple[Line, ...]]()
    # The language is among the settings, as the day's later articles may change an article's.
    for language in {each.article.language for each in stored}:
        own = {digest: article for _, digest, article in stored if article.language == language}
        settings = fingerprint(text, language, table.LINES)
        known |= caches.read_lines(database, list(own), settings, _LINES)
        new = {
            digest: read_lines(article, Lemmatizer(text).of(language), language or ENGLISH)
            for digest, article in own.items()
            if digest not in known
        }
        caches.write_lines(database, new, settings, _LINES)
        known |= new
    return {key: Report(article, known[digest]) for key, digest, article in stored}


MARGIN_DAYS = 7
"""So many days at either end of a query's may lack news."""
SPANS_KEPT = 20


def periods_of(workspace: Workspace, name: str) -> dict[int, Period]:
    """By year, in order."""
    database, asked = workspace.database, periods(workspace.database, name)
    query = workspace.reference(name).query if workspace.is_query(name) else None
    if not query or query.days == ALWAYS:
        return asked
    own = by_year(workspace, days) if (days := covered(workspace, query)) else dict([*asked.items()][-1:])
    # A year that the query no longer names must lose its entries.
    whole = {
        year: Period(date(year, 1, 1), date(year, 12, 31)) for year in editions.draft_years(database, name)
    }
    return dict(sorted(({year: asked.get(year, each) for year, each in whole.items()} | own).items()))


def by_year(workspace: Workspace, days: Period) -> dict[int, Period]:
    """The years that have news."""
    years = {day.year for day in analysed_days(workspace) if day in days}
    return {each.first.year: each.within(days) for each in Calendar().over(days) if each.first.year in years}


def covered(workspace: Workspace, query: Query) -> Period | None:
    """As much of a query's days as has news. Without a last day, a timeline ends when its story does."""
    first, last, latest = query.days.first, query.days.last, requested(workspace.database)[-1].last
    is_open, news = last == date.max, analysed_days(workspace)
    last = latest if is_open and first <= latest else last
    if not (there := [day for day in news if first <= day <= last]):
        return None
    near, last = (
        Period(there[0], there[-1]).widened(MARGIN_DAYS, MARGIN_DAYS),
        min(last, max(latest, there[-1])),
    )
    days = Period(first if first in near else there[0], last if last in near else there[-1])
    if not (query.is_timeline and is_open and first > date.min):
        return days
    inputs = fingerprint(query.about, days, contents_of(days, news))
    return workspace.memo.get(
        "span", inputs, lambda: story_days(workspace, query, days, until_silence), SPANS_KEPT
    )


def story_days(
    workspace: Workspace,
    query: Query,
    days: Period,
    find: Callable[[Sequence[str], Leads, int, Period], Period],
) -> Period:
    lemmas = sorted(set(workspace.lemmatizer(days)(query.about)))
    found = search_leads(workspace, days, lemmas)
    total = census.languages(workspace.database, days).get(language_of(lemmas[0]), 0) if lemmas else 0
    return find(lemmas, [(each.day, each.lead.split()) for each in found], total, days)
