"""The days that a chronicle covers: those that it was asked for, or those that its query names."""

from collections.abc import Callable, Sequence
from datetime import date

from chronicle.calendars import Calendar
from chronicle.fingerprints import fingerprint
from chronicle.ranking.timeline.span import Leads, until_silence
from chronicle.records import Period, Query
from chronicle.stages.scope import ALWAYS, analysed_days, contents_of
from chronicle.store import articles, drafts, volumes
from chronicle.store.requests import periods, requested
from chronicle.text.tokens import lemmatizer
from chronicle.workspace import Workspace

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
    whole = {year: Period(date(year, 1, 1), date(year, 12, 31)) for year in drafts.years(database, name)}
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
    lemmas = sorted(set(lemmatizer(workspace.settings.text)(query.about)))
    found = articles.read_leads(workspace.database, days, lemmas) if lemmas else []
    total = sum(volumes.analysed(workspace.database, days).values())
    return find(lemmas, [(each.day, each.lead.split()) for each in found], total, days)
