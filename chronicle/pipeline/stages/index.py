"""Keep the search index in step with the store. A lost index is simply filled again."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import date
from functools import partial

from chronicle.core.errors import DamagedError
from chronicle.core.periods import by_block
from chronicle.core.records import Period
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output
from chronicle.pipeline.scope import ALWAYS, analysed_days
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from chronicle.store.progress import lease
from chronicle.store.search import Document, SearchEngine

log = logging.getLogger(__name__)
STAGE = "index"


def update_index(workspace: Workspace, part: Period = ALWAYS) -> int:
    """Returns the number of days that were indexed."""
    with workspace.search_engine() as engine:
        if not _is_sound(engine):
            with lease(workspace.database, STAGE):
                if not _is_sound(engine):
                    log.warning("The search index is damaged, and is being rebuilt.")
                    engine.drop()
        if not pending(workspace, engine, part):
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
                documents[each.day].append(Document(each.key, each.lemmas))
        engine.replace_days(documents)
        return Output()

    todo = pending(workspace, engine, part)
    for block in workspace.track(by_block(todo), "Indexing") if todo else ():
        inputs = partial(_inputs, workspace, engine, Period(block[0], block[-1]))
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


def pending(workspace: Workspace, engine: SearchEngine, part: Period = ALWAYS) -> dict[date, str]:
    return runner.pending(workspace, STAGE, _inputs(workspace, engine, part))


def _inputs(workspace: Workspace, engine: SearchEngine, part: Period) -> dict[date, tuple[object, str]]:
    index = engine.identity()
    return {day: (index, content) for day, content in analysed_days(workspace).items() if day in part}
