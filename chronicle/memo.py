"""What one chronicle's stages worked out, and the next chronicle's can reuse."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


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
