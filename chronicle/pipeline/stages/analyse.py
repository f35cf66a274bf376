"""Turn each day's articles into lemmas, and find the duplicates among them."""

from collections.abc import Iterable, Mapping
from datetime import date

from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import block_name, by_block
from chronicle.core.records import Period
from chronicle.core.text.bags import find_originals
from chronicle.core.text.tokens import lemmatizer, split_lead
from chronicle.pipeline.scope import ALWAYS, Scope, contents_of, scope, stage_settings
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, progress
from chronicle.store.articles import Analysis
from chronicle.store.progress import lease

STAGE = "analyse"
"""Its progress names each day's result, so that later stages redo only the days that came out otherwise."""
INPUTS = "analyse inputs"


def analyse(workspace: Workspace, through: date, only: Period = ALWAYS) -> int:
    """Analyse the pending days up to `through` and in the references' periods. Returns their number."""
    days, count = scope(workspace, through), 0
    months = by_block(pending(workspace, days, only))
    for month in workspace.track(months, "Finding words and duplicates") if months else ():
        with lease(workspace.database, f"{STAGE} {block_name(month[0])}"):
            if todo := pending(workspace, days, Period(month[0], month[-1])):
                _analyse_block(workspace, todo, days)
                workspace.note("days", list(todo))
                count += len(todo)
    return count


def pending(workspace: Workspace, days: Scope, only: Period = ALWAYS) -> dict[date, str]:
    wanted = _inputs(workspace, days, stage_settings(workspace.settings)[STAGE], only)
    return progress.pending(workspace.database, INPUTS, wanted)


def _inputs(workspace: Workspace, days: Scope, settings: str, only: Period) -> dict[date, str]:
    ingested, back = (
        progress.days_done(workspace.database, articles.STAGE),
        workspace.settings.text.duplicate_days,
    )
    contents = {day: content for day, content in ingested.items() if day in days}
    return {
        day: fingerprint(settings, contents_of(Period(day, day).widened(back, 0), contents))
        for day in contents
        if day in only
    }


def _analyse_block(workspace: Workspace, todo: Mapping[date, str], days: Scope) -> None:
    settings = workspace.settings.text
    window = Period(min(todo), max(todo)).widened(settings.duplicate_days, 0)
    stored = [each for each in articles.read(workspace.database, window) if each.article.date in days]
    lemmas_of = lemmatizer(settings)
    analysed = articles.read_analyses(workspace.database, window)
    settled = {
        each.digest: [each.lead.split(), each.rest.split()] for each in analysed if each.day not in todo
    }
    parts = [settled.get(digest) or [lemmas_of(part) for part in split_lead(a)] for _, digest, a in stored]
    originals = find_originals(
        [each.article.title for each in stored],
        [lead + rest for lead, rest in parts],
        [each.article.date.toordinal() for each in stored],
        settings.duplicate_overlap,
        settings.duplicate_days,
    )
    rows = [
        Analysis(a.date, key, digest, " ".join(lead), " ".join(rest), None if at is None else stored[at].key)
        for (key, digest, a), (lead, rest), at in zip(stored, parts, originals, strict=True)
        if a.date in todo
    ]
    before = _results(todo, analysed)
    known, results = progress.days_done(workspace.database, STAGE), _results(todo, rows)
    # Format 1 named a day after its inputs. While those and the result stay, so does the name.
    for day, name in _inputs(workspace, days, fingerprint(settings), window).items():
        if day in todo and known.get(day) == name and before[day] == results[day]:
            results[day] = name
    with workspace.database.transaction() as connection:
        articles.replace_analyses(connection, list(todo), rows)
        progress.record(connection, INPUTS, todo)
        progress.record(connection, STAGE, results, stage_settings(workspace.settings)[STAGE])


def _results(days: Iterable[date], rows: Iterable[Analysis]) -> dict[date, str]:
    found: dict[date, list[tuple[object, ...]]] = {day: [] for day in days}
    for row in rows:
        found.get(row.day, []).append(row[1:])
    return {day: fingerprint(day, each) for day, each in found.items()}
