"""One task's call of one step, as plain data, so that it can be made in another Python environment."""

import json
import logging
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date, datetime, timedelta
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal
from zoneinfo import ZoneInfo

from chronicle.core.errors import ChronicleError, TransientError, WorkspaceError
from chronicle.core.process import collect_garbage_rarely

if TYPE_CHECKING:
    from chronicle.pipeline.workspace import Step


log = logging.getLogger("chronicle.orchestration")
BETWEEN_TASKS_SECONDS = 120


@dataclass(frozen=True)
class Call:
    step: str
    arguments: list[Any]
    root: str | None
    run: str
    """Names the DAG's run, and so its report."""
    task: str
    dated: str
    params: dict[str, Any]
    search_url: str | None = field(repr=False)
    model: list[str] | None = field(default=None, repr=False)
    """The address, name and key that a connection gives."""


@dataclass(frozen=True)
class Reply:
    state: Literal["done", "postponed", "retry", "failed"]
    value: Any = None
    """What the step returned, or else why it did not."""


class PostponedError(Exception):
    """The step should give up its slot, and be called again a little later."""


def make(call: Call) -> Reply:
    """Only a failure that may pass is worth a retry."""
    from chronicle.core.settings import Endpoint
    from chronicle.pipeline import journal
    from chronicle.pipeline.workspace import Workspace

    collect_garbage_rarely()
    endpoint = Endpoint(*call.model) if call.model else None
    try:
        with (
            Workspace(
                call.root, track=_log_progress, search_url=call.search_url, endpoint=endpoint
            ) as workspace,
            journal.step(workspace, call.run, call.task, between=BETWEEN_TASKS_SECONDS),
        ):
            try:
                return Reply("done", resolve_name(call.step)(workspace, call, *call.arguments))
            except PostponedError as reason:
                return Reply("postponed", str(reason))
    except ChronicleError as error:
        return Reply("retry" if isinstance(error, TransientError) else "failed", str(error))
    except OSError as error:
        return Reply("failed", f"{error}. Check the path, its permissions and the disk's space.")
    except Exception as error:
        log.exception("%s broke off.", call.task)
        return Reply("failed", f"{type(error).__name__}: {error}")


def make_in(python: str, call: Call) -> Reply:
    """The call goes through a pipe: it may hold a password, which others could read in a command line."""
    # -I keeps the PYTHONPATH of Airflow's environment out of the other one.
    command = [python, "-I", "-m", __name__]
    try:
        child = subprocess.run(command, input=json.dumps(asdict(call)), stdout=subprocess.PIPE, text=True)
    except OSError as error:
        return Reply("failed", f"Cannot run {python}: {error.strerror}. Correct `python` in the DAG file.")
    if child.returncode < 0:
        return Reply("retry", f"{python} was killed by signal {-child.returncode}. Check the free memory.")
    if child.returncode:
        return Reply("failed", f"{python} could not run the task. Install this version of Chronicle there.")
    return Reply(**json.loads(child.stdout.splitlines()[-1]))


def main() -> None:
    logging.basicConfig(format="%(levelname)s %(message)s")
    logging.getLogger("chronicle").setLevel(logging.INFO)
    print(f"\n{json.dumps(asdict(make(Call(**json.load(sys.stdin)))))}")


def news_day(asked: str | None, dated: datetime, zone: ZoneInfo) -> date:
    """The day asked for, or else the last one that had ended in `zone` when the run is dated."""
    if not asked:
        return dated.astimezone(zone).date() - timedelta(1)
    return param_day("day", asked)


def param_day(name: str, text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise WorkspaceError(
            f"The param {name} is {text!r}, not a date. Write it as in 2010-01-31."
        ) from None


def _log_progress(steps: Sequence["Step"], description: str) -> Iterable["Step"]:
    for number, step in enumerate(steps, 1):
        log.info("%s: %d of %d", description, number, len(steps))
        yield step


if __name__ == "__main__":
    # Steps raise this module's exception under its own name, which `__main__` would not know.
    resolve_name("chronicle.orchestration.calls:main")()
