"""The user's cache folder: models that can be trained again from what names them.

joblib and diskcache would store them as pickles, which can run code when they are read.
"""

import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar
from zipfile import BadZipFile

import numpy as np

from chronicle.embeddings.packing import Packable

log = logging.getLogger(__name__)
Model = TypeVar("Model", bound=Packable)
MAX_BYTES = 1_000_000_000


def cached(name: str, kind: type[Model], make: Callable[[], Model]) -> Model:
    """The model saved under `name`. One that is missing or damaged is made, and saved if it can be."""
    path = _folder() / f"{name}.npz"
    with suppress(OSError, EOFError, ValueError, KeyError, BadZipFile), path.open("rb") as file:
        model = kind.from_arrays(dict(np.load(file, allow_pickle=False)))
        with suppress(OSError):
            os.utime(path)
        return model
    model = make()
    try:
        _save(model, path)
    except OSError as error:
        log.warning(
            "Cannot save the index in %s (%s), so the next question will be as slow. "
            "Set XDG_CACHE_HOME to a folder that can be written.",
            path.parent,
            error.strerror,
        )
    return model


def clear_workspaces() -> None:
    """The models made from a workspace's events, which have a seed in their names. None says whose it is."""
    for path in _folder().glob("*.npz"):
        if re.match(r"\w+-\w+-\d+-", path.name):
            path.unlink(missing_ok=True)


def _folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "chronicle")


def _save(model: Packable, path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, suffix=".npz", delete=False) as draft:
        np.savez(draft, allow_pickle=False, **model.to_arrays())
    Path(draft.name).replace(path)
    room = MAX_BYTES
    with suppress(FileNotFoundError):  # Another process is making room too.
        for other in sorted(path.parent.glob("*.npz"), key=lambda each: -each.stat().st_mtime):
            room -= other.stat().st_size
            if room < 0 and other != path:
                other.unlink()
