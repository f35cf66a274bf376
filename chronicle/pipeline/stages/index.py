"""Keep the search index in step with the store, and look words up in it. A lost index is filled again."""

import logging
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from datetime import date
from functools import partial

from chronicle.core.errors import ChronicleError, DamagedError
from chronicle.core.periods import by_block, stretches
from chronicle.core.records import Period
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output
from chronicle.pipeline.scope import ALWAYS, analysed_days
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, census, progress
from chronicle.store.articles import Lead
from chronicle.store.progress import lease
from chronicle.store.search import Document, SearchEngine

log = logging.getLogger(__name__)
STAGE = "index"


def search_leads(workspace: Workspace, period: Period, phrases: Collection[str]) -> list[Lead]:
    """The leads that have any of some lemmas or phrases of lemmas, in order of day and key.

    Days that the index cannot answer for are read from the store, so a question never waits for indexing.
    """
    if not phrases:
        return []
    database = workspace.database
    days = {day: content for day, content in progress.days_done(database, "analyse").items() if day in period}
    try:
        keys, indexed = _search_index(workspace, period, phrases, days)
    except ChronicleError as error:
        warn = partial(log.warning, "Searching without the index, which is slower. %s", error)
        workspace.memo.get("index warning", str(error), warn)
        keys, indexed = set(), set()
    found = [each for each in articles.leads_by_key(database, keys) if each.day in indexed]
    wanted = [f" {phrase} " for phrase in phrases]
    for month in by_block(days.keys() - indexed):
        leads = (each for stretch in stretches(month) for each in articles.read_leads(database, stretch))
        found += [each for each in leads if any(map(f" {each.lead} ".__contains__, wanted))]
    return sorted(found)


def _search_index(
    workspace: Workspace, period: Period, phrases: Collection[str], days: Mapping[date, str]
) -> tuple[set[int], set[date]]:
    """The keys that it finds, and the days on which they are right."""
    with workspace.search_engine() as engine:
        identity = engine.identity()
        indexed = days.keys() - runner.pending(workspace, STAGE, _inputs(identity, days))
        stored = census.analysed(workspace.database, period)
        is_whole = engine.count(period) >= sum(stored.get(day, 0) for day in indexed)
        keys = engine.search_leads(phrases, period)
        # Another run may have dropped it meanwhile.
        return (keys, indexed) if is_whole and engine.identity() == identity else (set(), set())


def update_index(workspace: Workspace, part: Period = ALWAYS) -> int:
    """Returns the number of days that were indexed."""
    with workspace.search_engine() as engine:
        if not _is_sound(engine):
            with lease(workspace.database, STAGE):
                if not _is_sound(engine):
                    log.warning("The search index is damaged or of another format, and is being rebuilt.")
                    engine.drop()
        if not _pending(workspace, engine, part):
            return 0
        # A server takes several writers at once, and the embedded engine one.
        with lease(
            workspace.database, f"{STAGE} {part}" if workspace.search_url and part != ALWAYS else STAGE
        ):
            return fill(workspace, engine, part)


def _is_sound(engine: SearchEngine) -> bool:
    try:
        engine.identity()
        engine.count(Period(date.min, date.min))  # Counting opens every file.
    except DamagedError:
        return False
    return True


def fill(workspace: Workspace, engine: SearchEngine, part: Period = ALWAYS) -> int:
    """The caller holds the lease."""

    def index(days: Mapping[date, str]) -> Output:
        documents: dict[date, list[Document]] = {day: [] for day in days}
        for each in articles.read_analyses(workspace.database, Period(min(days), max(days))):
            if each.day in documents:
                documents[each.day].append(Document(each.key, each.lemmas, each.lead.split()))
        engine.replace_days(documents)
        return Output()

    todo = _pending(workspace, engine, part)
    for block in workspace.track(by_block(todo), "Indexing") if todo else ():
        inputs = partial(_inputs_of, workspace, engine, Period(block[0], block[-1]))
        runner.update(workspace, STAGE, inputs, index, lease=None)
    return len(todo)


def refill(workspace: Workspace) -> None:
    """An engine keeps deleted documents in its files until it chooses to merge them."""
    with ExitStack() as stack:
        for name in (*map(labels_head, workspace.chronicles()), STAGE):  # Labelling searches it.
            stack.enter_context(lease(workspace.database, name))
        engine = stack.enter_context(workspace.search_engine())
        engine.drop()
        fill(workspace, engine)


def labels_head(name: str) -> str:
    return f"labels of {name}"


def _pending(workspace: Workspace, engine: SearchEngine, part: Period) -> dict[date, str]:
    return runner.pending(workspace, STAGE, _inputs_of(workspace, engine, part))


def _inputs_of(workspace: Workspace, engine: SearchEngine, part: Period) -> dict[date, tuple[str, str]]:
    days = {day: content for day, content in analysed_days(workspace).items() if day in part}
    return _inputs(engine.identity(), days)


def _inputs(identity: str, days: Mapping[date, str]) -> dict[date, tuple[str, str]]:
    return {day: (identity, content) for day, content in days.items()}
