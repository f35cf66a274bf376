"""Compile a function with numba, and keep the machine code between runs where that is possible."""

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function, **options: Any) -> Function:
    config: Any = numba.config
    folder, usual = _cache_of(Path(inspect.getfile(function)).parent), config.CACHE_DIR
    config.CACHE_DIR = folder  # numba reads it now, and Airflow may have other users of it.
    try:
        return cast(
            Function, numba.njit(cache=bool(folder), nogil=True, error_model="numpy", **options)(function)
        )
    finally:
        config.CACHE_DIR = usual


def step(function: Function) -> Function:
    """A kernel that makes no arrays. Counting references to its arguments would cost more than its work."""
    return kernel(function, _nrt=False, forceinline=True, fastmath={"reassoc", "arcp", "contract", "nsz"})


@cache
def _cache_of(package: Path) -> str:
    """Named for all of a package's code: numba itself misses a change to a function in another file.

    Empty if nothing can be written. Each process then compiles for itself.
    """
    code = b"".join(path.read_bytes() for path in (Path(__file__), *sorted(package.glob("*.py"))))
    users = os.environ.get("XDG_CACHE_HOME") or Path(os.environ.get("HOME", "/"), ".cache")
    bases = [os.environ.get("NUMBA_CACHE_DIR", ""), str(package / "__pycache__"), f"{users}/chronicle"]
    for base in filter(None, bases):
        with suppress(OSError):
            (folder := Path(base, f"kernels-{sha256(code).hexdigest()[:16]}")).mkdir(
                parents=True, exist_ok=True
            )
            TemporaryFile(dir=folder).close()
            return str(folder)
    return ""
