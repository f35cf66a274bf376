"""How a process uses its cores and memory. Results never depend on it."""

import atexit
import ctypes
import gc
import os
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from chronicle.core.errors import WorkspaceError

Item = TypeVar("Item")
Result = TypeVar("Result")
Value = TypeVar("Value")
VARIABLE = "CHRONICLE_THREADS"
MOST_BY_DEFAULT = 4


def collect_garbage_rarely() -> None:
    """Python would search a year's articles for cycles again and again, which takes a fifth of a run."""
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # Nor at the end, when the system takes everything back anyway.


def release_memory() -> None:
    """glibc keeps what each thread has freed for that thread, so one stage's peak would add to the next's."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def threads() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    given = os.environ.get(VARIABLE, "").strip() or str(min(cores, MOST_BY_DEFAULT))
    if not given.isdecimal() or not int(given):
        raise WorkspaceError(f"{VARIABLE} is {given!r}. Set it to a number from 1 up, or unset it.")
    return int(given)


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item], most: int) -> Iterator[Result]:
    """The results, in the items' order. Work that needs one thread stays on this one."""
    if (workers := min(most, len(items))) <= 1:
        yield from map(work, items)
    else:
        # Unlike an executor, this pool lets Ctrl-C end the process without waiting for its threads.
        with ThreadPool(workers) as pool:
            try:
                yield from pool.imap(work, items)
            except Exception:
                pool.close()
                pool.join()
                raise


class Memo:
    """`functools.lru_cache` and cachetools evict only after a value is made, which raises peak memory."""

    def __init__(self) -> None:
        self._kinds: dict[str, dict[Hashable, Any]] = {}

    def get(self, kind: str, key: Hashable, make: Callable[[], Value], kept: int = 1) -> Value:
        """Of each kind, the `kept` that were last asked for stay."""
        values = self._kinds.setdefault(kind, {})
        if key not in values:
            while len(values) >= kept:
                del values[next(iter(values))]
            values[key] = make()
        value: Value = values.pop(key)
        values[key] = value
        return value

    def clear(self) -> None:
        self._kinds.clear()
