"""Answer a query from the stored stories, a year at a time, as its chronicle would be ranked."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import Edition, Entry, Period, Query
from chronicle.inputs.references.queries import checked_query as checked_query
from chronicle.method.editing.drafts import Draft, with_entries
from chronicle.method.editing.revision import revise
from chronicle.method.ranking import Feedback
from chronicle.method.ranking.entries import to_items
from chronicle.method.ranking.intent import Intent
from chronicle.method.ranking.ranker import MOST_GROUPS, DefaultRanker
from chronicle.method.ranking.thread import span
from chronicle.pipeline import edits
from chronicle.pipeline.scope import ALWAYS, analysed_days
from chronicle.pipeline.stages import rank, site
from chronicle.pipeline.stages.pools import (
    MARGIN_DAYS,
    by_year,
    covered,
    read_for_query,
    read_pool,
    story_days,
)
from chronicle.pipeline.stages.stories import Manifest, update_stories
from chronicle.pipeline.workspace import Workspace
from chronicle.service.names import check_new_name, save_query
from chronicle.store.progress import requested

RUNNING_DAYS = 14
"""A story whose span ends so shortly before the latest news may not be over."""


def ask(workspace: Workspace, query: Query, name: str | None = None, seen: str | None = None) -> Edition:
    """With a `name`, it is saved as a chronicle, unless the answer's `mark` is no longer the one `seen`."""
    if name is None:
        return answer(workspace, query)
    check_new_name(workspace, name)
    found = answer(workspace, query)
    if seen not in (None, mark(query, found)):
        raise InputError(
            "The question or the news has changed since you asked, so nothing was saved. "
            "Ask again, read the answer, and then save."
        )
    save_query(workspace, name, query, found)
    return replace(found, name=name)


def mark(query: Query, found: Edition) -> str:
    return fingerprint(query, [(each.date, each.text) for each in found.entries])


def answer(workspace: Workspace, query: Query) -> Edition:
    if not (asked := requested(workspace.database)):
        raise WorkspaceError(
            "No news has been processed yet. Run `chronicle update` or `chronicle backfill`."
        )
    days, notes = _days(workspace, query, asked[-1].last)
    manifest = workspace.objects.record(update_stories(workspace), Manifest)
    ranker, top = (
        DefaultRanker(replace(query, days=days)),
        MOST_GROUPS if query.is_all else query.top or workspace.settings.top,
    )
    entries, intents = list[Entry](), list[Intent]()
    takedowns, withdrawn = edits.takedowns(workspace.database, but=""), site.withdrawn(workspace, "")
    for part in by_year(workspace, days).values():
        if filtered := read_pool(workspace, manifest, read_for_query(workspace, part), ""):
            found = ranker.candidates(filtered, part, top, Feedback(), workspace.settings)
            fit = rank.qualified(found, part)[: top + rank.RUNNERS_UP * bool(takedowns)]
            items = tuple(to_items(fit, filtered, part, ()))
            draft = Draft(Edition("", part, part.last, ()), top, items[:top], items[top:])
            shown = withdrawn.applied(revise(draft, [], takedowns).edition)
            entries += sorted(shown.entries, key=lambda entry: entry.rank)
            intents.append(ranker.intent(filtered.pool))
            notes += rank.left_out(filtered, part)
    unknown = [each.unknown for each in intents]
    never_said = [word for word in next(iter(unknown), ()) if all(word in own for own in unknown)]
    if never_said and not entries:
        raise InputError(f"{_never_says(days, never_said)} Check the spelling, or try other words.")
    notes += [_never_says(days, never_said)] if never_said else []
    if not entries:
        notes.append(f"The news of {days} has no such {'story' if query.is_timeline else 'event'}.")
    if intents and not query.is_timeline:
        notes.insert(0, f"Understood as: {intents[-1]}.")
    frame = Edition(query.about or "examples", days, asked[-1].last, (), notes=tuple(notes))
    return with_entries(frame, sorted(entries, key=lambda entry: -entry.score)[:top])


def _days(workspace: Workspace, query: Query, latest: date) -> tuple[Period, list[str]]:
    """Without dates, a list is of the latest year, and a timeline of its story's span."""
    every, first, last = list(analysed_days(workspace)), query.days.first, query.days.last
    wanted = query.days
    if wanted == ALWAYS and not query.is_timeline:
        wanted = Period(date(max((d for d in every if d <= latest), default=latest).year, 1, 1), latest)
    elif query.is_timeline and last == date.max:
        wanted = Period(first, max([latest, *every]))
    if not (known := covered(workspace, replace(query, days=wanted))):
        held = f"It has that of {Period(every[0], every[-1])}. " if every else ""
        raise WorkspaceError(
            f"This workspace has processed no news of those days. {held}`chronicle backfill` processes more."
        )
    days = known
    if query.is_timeline and (first == date.min or last == date.max):
        found = story_days(workspace, query, known, span)
        if (known.last - found.last).days <= RUNNING_DAYS:
            found = Period(found.first, known.last)
        wanted = Period(found.first if first == date.min else first, found.last if last == date.max else last)
        days = covered(workspace, replace(query, days=wanted)) or known
    near = known.widened(MARGIN_DAYS, MARGIN_DAYS)
    is_short = any(day not in near for day in {first, last} - {date.min, date.max})
    return days, [f"Only the news of {known} has been processed."] if is_short else []


def _never_says(days: Period, words: Sequence[str]) -> str:
    return f"The news of {days} never says {' or '.join(map(repr, words[:5]))}."
