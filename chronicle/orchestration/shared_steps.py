"""A backfill's tasks for its parts, which workers share. Each gives way to a night that is running."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from chronicle.blocks import period_named
from chronicle.orchestration.calls import Call
from chronicle.orchestration.steps import give_way

if TYPE_CHECKING:
    from chronicle.workspace import Workspace


def list_parts(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Cut the new days into months, with thin ones together. One such part alone is left to `load`."""
    from chronicle.runs import backfill

    return (
        [] if call.params["dry_run"] else list(map(str, backfill.list_parts(workspace, period_named(period))))
    )


def tokenise(workspace: "Workspace", call: Call, part: str, period: str) -> None:
    """Find one part's words and duplicates."""
    from chronicle.runs import backfill

    with _loading(workspace, period):
        backfill.tokenise(workspace, period_named(part))


def check_news(workspace: "Workspace", call: Call, period: str) -> None:
    """Check the period's articles. Only if they pass may the later tasks work on them."""
    from chronicle.runs import backfill

    with _loading(workspace, period):
        backfill.check_news(workspace, period_named(period))


def index(workspace: "Workspace", call: Call, part: str, period: str) -> None:
    """Put one part into the search index."""
    from chronicle.stages.index import update_index

    with _loading(workspace, period):
        update_index(workspace, period_named(part))


def find_bursts(workspace: "Workspace", call: Call, period: str) -> None:
    """Find the words that were bursting. Each month follows from the one before."""
    from chronicle.stages.bursts import update_bursts

    with _loading(workspace, period):
        update_bursts(workspace)


def plan_round(workspace: "Workspace", call: Call, period: str) -> list[str]:
    """Choose parts that share no event, and the topic counts that they all start from."""
    from chronicle.runs import backfill

    with _loading(workspace, period):
        return list(map(str, backfill.next_round(workspace)))


def sample(workspace: "Workspace", call: Call, part: str, period: str) -> None:
    """Find one part's events, and add its changes to the topic counts."""
    from chronicle.stages.sample import sample_part

    with _loading(workspace, period):
        sample_part(workspace, period_named(part))


def list_story_parts(workspace: "Workspace", call: Call) -> list[str]:
    """Name the parts whose stories are to be made. One alone is left to `update_stories`."""
    from chronicle.runs import backfill

    return list(map(str, backfill.story_parts(workspace)))


def prepare_stories(workspace: "Workspace", call: Call, part: str) -> None:
    """Find which of one part's reports are alike, and how prominent each is."""
    from chronicle.stages import stories

    give_way(workspace)
    stories.prepare(workspace, period_named(part))


@contextmanager
def _loading(workspace: "Workspace", period: str) -> Iterator[None]:
    from chronicle.runs import backfill

    give_way(workspace)
    with backfill.loading(workspace, period_named(period)):
        yield
