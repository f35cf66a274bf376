"""How each polled source has fared."""

from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from chronicle.errors import WorkspaceError
from chronicle.stages.collect import sources
from chronicle.store import polls
from chronicle.workspace import Workspace


@dataclass(frozen=True)
class SourceStatus:
    name: str
    last_poll: str | None = None
    last_success: str | None = None
    error: str | None = None
    """Why the last poll failed, if it did."""
    failing_since: str | None = None
    """The first of two or more polls in a row that have failed, up to the last."""
    added: int = 0
    """The articles that the polls on record brought."""
    gaps: list[tuple[str | None, str]] = field(default_factory=list)
    """The times between which news may have been missed."""


def source_status(workspace: Workspace) -> list[SourceStatus]:
    return [_status(workspace, source.name) for source in sources(workspace, report=True)]


def polled_sources(workspace: Workspace, until: str | None = None) -> list[SourceStatus]:
    """For pages and messages that must come out even if the sources cannot be listed."""
    try:
        return [_status(workspace, source.name, until) for source in sources(workspace)]
    except WorkspaceError as error:
        return [SourceStatus("The list of sources", error=str(error).rstrip("."))]


def unread_sources(workspace: Workspace) -> list[str]:
    return [f"{each.name} was not read: {each.error}." for each in polled_sources(workspace) if each.error]


def _status(workspace: Workspace, name: str, until: str | None = None) -> SourceStatus:
    history = polls.history(workspace.database, name)
    if until:  # It is in whole seconds.
        history = [each for each in history if each.polled[:19] <= until[:19]]
    good = [each for each in history if not each.error or each.gap]
    failed = list(takewhile(lambda each: each.error, reversed(history)))
    times = pairwise([None, *(each.polled for each in good)])
    return SourceStatus(
        name,
        last_poll=history[-1].polled if history else None,
        last_success=good[-1].polled if good else None,
        error=history[-1].error if history else None,
        failing_since=failed[-1].polled if len(failed) > 1 else None,
        added=sum(each.added for each in history),
        gaps=[(before, each.polled) for (before, _), each in zip(times, good, strict=True) if each.gap],
    )
