"""Which days the stages work on, and under which settings."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import by_block
from chronicle.core.records import Period
from chronicle.core.settings import Settings
from chronicle.pipeline.workspace import Workspace
from chronicle.store import census, progress
from chronicle.store.progress import admitted, periods, requested

ALWAYS = Period(date.min, date.max)
LOOK_AHEAD_DAYS = 31
"""Late facts about a period are looked for in this much of the news after it."""


@dataclass(frozen=True)
class Scope:
    """The days that runs have admitted, and those of the references. Other news is deferred.

    So an archive in the inbox costs the nights nothing until a backfill has loaded it.
    """

    periods: tuple[Period, ...]

    def __contains__(self, day: date) -> bool:
        return any(day in period for period in self.periods)


def scope(workspace: Workspace, through: date = date.min) -> Scope:
    """With `through`, also the days that a night for it would admit."""
    found = [*admitted(workspace.database), *requested(workspace.database), *workspace.loading]
    if through > date.min:
        found.append(reach(workspace, night_period(workspace, through)))
    last = max((period.last for period in found), default=date.min)
    for own in workspace.example_periods():
        # Whole years, so that the events do not depend on where in its year a reference begins.
        found += [own, Period(date(own.first.year, 1, 1), min(date(own.last.year, 12, 31), last))]
    return Scope(tuple(found))


def reach(workspace: Workspace, period: Period) -> Period:
    """The news behind a period's editions: from the year before, which shows what is usual."""
    latest = max(each.last for each in [period, *requested(workspace.database)])
    return Period(date(period.first.year - 1, 1, 1), min(period.last + timedelta(LOOK_AHEAD_DAYS), latest))


def night_period(workspace: Workspace, day: date) -> Period:
    """The days that a night adds to the editions: it catches up on those missed, or starts its year."""
    shared = periods(workspace.database)
    ends = [each.last for each in (*[*shared.values()][-1:], *requested(workspace.database)[-1:])]
    missed = [last + timedelta(1) for last in ends if 0 < (day - last).days <= 366]
    return Period(min([*missed, day if day.year in shared else date(day.year, 1, 1)]), day)


def analysed_days(workspace: Workspace) -> dict[date, str]:
    """The days in scope that have articles, each with a fingerprint of its analysed content."""
    days = scope(workspace)
    analysed = progress.days_done(workspace.database, "analyse")
    return {day: content for day, content in sorted(analysed.items()) if day in days}


def contents_of(period: Period, days: Mapping[date, str]) -> list[str]:
    return [days[day] for day in period if day in days]


LEAST_ARTICLES = 10_000
"""Less is not worth a worker's start."""
LONGEST_DAYS, LONGEST_GAP = 184, 62


def parts(workspace: Workspace, days: Collection[date]) -> list[Period]:
    """Each has the days of one month, or of several thin ones. They are in order."""
    if not days:
        return []
    counts = census.articles_by_day(workspace.database, Period(min(days), max(days)))
    least = min(LEAST_ARTICLES, workspace.settings.backfill.window_articles)
    found: list[Period] = []
    held = least
    for month in by_block(days):
        if (
            held >= least
            or (month[0] - found[-1].last).days > LONGEST_GAP
            or (month[-1] - found[-1].first).days >= LONGEST_DAYS
        ):
            first, held = month[0], 0
        else:
            first = found.pop().first
        found.append(Period(first, month[-1]))
        held += sum(counts.get(day, 0) for day in month)
    return found


VERSIONS = {
    "ingest": 3,
    "analyse": 2,
    "bursts": 1,
    "label": 1,
    "sample": 1,
    "embed": 1,
    "stories": 3,
    "lines": 3,
    "rank": 6,
}
"""Raise one with any change to what it stores: `lines` is the cache of the articles' sentences.

A later stage runs again only if its inputs then differ. The sampler keeps the words of the articles that it
has, so a change to the lemmas raises `sample` too.
"""


def code_version() -> int:
    """Grows with any of them."""
    return sum(VERSIONS.values())


def stage_settings(settings: Settings) -> dict[str, str]:
    """For each stage, a fingerprint of its version and of all the settings that its results depend on."""
    analyse = fingerprint(settings.text)
    bursts = fingerprint(analyse, settings.bursts)
    label = fingerprint(analyse, settings.labels)
    sample = fingerprint(analyse, settings.seed, settings.model, settings.bursts.filter and bursts)
    found = {
        "analyse": analyse,
        "bursts": bursts,
        "label": label,
        "sample": sample,
        "embed": fingerprint(analyse, settings.seed),
        "stories": fingerprint(bursts, sample),
        "lines": analyse,
        "rank": fingerprint(
            bursts, label, sample, VERSIONS["lines"], settings.ranking, settings.top, settings.chronicles
        ),
    }
    # Stores of format 1 recorded no version, and their work counts as the first one's.
    return {
        stage: own if VERSIONS[stage] == 1 else fingerprint(own, VERSIONS[stage])
        for stage, own in found.items()
    }
