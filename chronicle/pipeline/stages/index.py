"""Keep the search index in step with the store. A lost index is simply filled again."""

import logging
from datetime import date

from chronicle.core.errors import DamagedError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import by_block
from chronicle.core.records import Period
from chronicle.pipeline.scope import ALWAYS, analysed_days
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, progress
from chronicle.store.progress import lease
from chronicle.store.search import Document, SearchEngine

log = logging.getLogger(__name__)
STAGE = "index"


def update_index(workspace: Workspace, only: Period = ALWAYS) -> int:
    """Returns the number of days that were indexed."""
    with workspace.search_engine() as engine:
        if not _is_sound(engine):
            with lease(workspace.database, STAGE):
                if not _is_sound(engine):
                    log.warning("The search index is damaged, and is being rebuilt.")
                    engine.drop()
        if not pending(workspace, engine, only):
            return 0
        # A server takes several writers at once, and the embedded engine one.
        with lease(
            workspace.database, f"{STAGE} {only}" if workspace.search_url and only != ALWAYS else STAGE
        ):
            return fill(workspace, engine, only)


def _is_sound(engine: SearchEngine) -> bool:
    try:
        engine.identity()
        engine.count(Period(date.min, date.min))  # Counting opens every file.
    except DamagedError:
        return False
    return True


def fill(workspace: Workspace, engine: SearchEngine, only: Period = ALWAYS) -> int:
    """The caller holds the lease."""
    todo = pending(workspace, engine, only)
    for block in workspace.track(by_block(todo), "Indexing") if todo else ():
        documents: dict[date, list[Document]] = {day: [] for day in block}
        for each in articles.read_analyses(workspace.database, Period(block[0], block[-1])):
            if each.day in documents:
                documents[each.day].append(Document(each.key, each.lemmas))
        engine.replace_days(documents)
        with workspace.database.transaction() as connection:
            progress.record(connection, STAGE, {day: todo[day] for day in block})
    return len(todo)


def pending(workspace: Workspace, engine: SearchEngine, only: Period = ALWAYS) -> dict[date, str]:
    index = engine.identity()
    wanted = {
        day: fingerprint(index, content) for day, content in analysed_days(workspace).items() if day in only
    }
    return progress.pending(workspace.database, STAGE, wanted)
