"""The machine's cores, for a backfill outside Airflow. Threads would share Python's one lock."""

import signal
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import Self

from loky import BrokenProcessPool, ProcessPoolExecutor

from chronicle.errors import TransientError
from chronicle.process import collect_garbage_rarely, release_memory, side_by_side, threads
from chronicle.records import Period
from chronicle.runs import journal
from chronicle.workspace import Workspace, untracked

Job = Callable[[Workspace], object]
"""It must pickle."""
ONE_THREAD = dict.fromkeys(("CHRONICLE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
IDLE_SECONDS = 120
"""So that the helpers of a process that was killed end too."""


class WorkerPool:
    """This process, and a helper for each further core if there are `parts` for it."""

    def __init__(self, workspace: Workspace, parts: int) -> None:
        self._workspace, self._size, self._own_turn = workspace, min(threads(), parts), Lock()
        # Loky replaces a helper that has grown or idled, and warns of a leak. A month of news is none.
        warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", UserWarning, "loky")
        # Unlike the standard library's, these helpers do not run the caller's script again.
        self._helpers = self._size > 1 and ProcessPoolExecutor(
            self._size - 1, timeout=IDLE_SECONDS, initializer=_join, env=ONE_THREAD
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._helpers:
            self._helpers.shutdown(kill_workers=True)

    def do(self, description: str, jobs: Sequence[Job]) -> None:
        workspace, track = self._workspace, self._workspace.track
        results = side_by_side(self._do, jobs, max(1, self._size))
        workspace.track = untracked  # Each job is one step.
        try:
            for _ in zip(track(jobs, description) if jobs else (), results, strict=True):
                pass
        finally:
            workspace.track = track

    def _do(self, job: Job) -> None:
        workspace = self._workspace
        journal.wait_for_nights(workspace)
        if self._own_turn.acquire(blocking=False):
            try:
                job(workspace)
            finally:
                release_memory()
                self._own_turn.release()
        elif self._helpers:
            given = str(workspace.root), workspace.search_url, workspace.run, workspace.loading
            try:
                self._helpers.submit(_help, job, *given).result()
            except BrokenProcessPool:
                raise TransientError(
                    "A helper process was killed. Check the free memory, or lower CHRONICLE_THREADS. "
                    "Then run this again: finished months are kept."
                ) from None


def _join() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process answers Ctrl-C.
    collect_garbage_rarely()


def _help(job: Job, root: str, search_url: str | None, run: str, loading: Sequence[Period]) -> None:
    workspace = _opened(root, search_url)
    workspace.run, workspace.loading = run, loading
    job(workspace)


@cache
def _opened(root: str, search_url: str | None) -> Workspace:
    return Workspace(root, search_url=search_url)
