"""Immutable files, named by their content: arrays and JSON, never pickles. Each is packed with Zstandard."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any, TypeVar

import numpy as np
import pyzstd
from numpy.typing import NDArray

from chronicle.core.codecs import decode, encode
from chronicle.core.errors import DamagedError, WorkspaceError
from chronicle.core.locations import in_bucket, write_whole

Record = TypeVar("Record")
NAME = re.compile(r"[\w-]+/[0-9a-f]{24}\.\w+")
PACKED = ".zst"
MANIFESTS = ("snapshots/", "events/", "stories/", "contents/")
"""The kinds whose records name other objects. The rest may quote users' text, which could say anything."""
DELETING = "pruning"
"""The lease of whoever deletes objects, or needs all those in use to stay."""


class Objects:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / f"{name}{PACKED if NAME.fullmatch(name) else ''}"

    def put_arrays(self, kind: str, arrays: Mapping[str, Any]) -> str:
        buffer = BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        return self._put(kind, buffer.getvalue(), "npz")

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        with np.load(BytesIO(self.read(name)), allow_pickle=False) as arrays:
            return dict(arrays)

    def put_record(self, kind: str, record: object) -> str:
        return self._put(kind, encode(record), "json")

    def record(self, name: str, kind: type[Record]) -> Record:
        """A kind with a `format` refuses the records of a later one."""
        content, known = self.read(name), getattr(kind, "format", None)
        if known and (found := json.loads(content).get("format", 0)) > known:
            raise WorkspaceError(
                f"{self.path(name)} has {kind.__name__.lower()} format {found}, "
                f"and this Chronicle reads format {known}. Upgrade Chronicle."
            )
        return decode(kind, content)

    def read(self, name: str) -> bytes:
        path, content = self.path(name), b""
        with suppress(FileNotFoundError, pyzstd.ZstdError):
            content = pyzstd.decompress(path.read_bytes())
        if _digest(content) != PurePath(name).stem:
            remedy = (
                "Restore"
                if name.startswith(("editions/", "contents/"))
                else "Run `chronicle refit`, or restore"
            )
            raise DamagedError(f"{path} is missing or damaged. {remedy} a backup.")
        return content

    def write(self, name: str, content: bytes) -> None:
        """An old file that is in use again counts as new, so that it is not pruned for its age."""
        path, packed = self.path(name), pyzstd.compress(content)
        if in_bucket(path):
            path.write_bytes(packed)
        else:
            write_whole(path, packed)
            path.touch()

    def reachable(self, roots: Iterable[str]) -> set[str]:
        """Those of `roots` that name objects, and every object that a record among them names."""
        found, todo = set(), [root for root in roots if NAME.fullmatch(root)]
        while todo:
            if (name := todo.pop()) not in found:
                found.add(name)
                if name.endswith(".json") and name.startswith(MANIFESTS):
                    todo += NAME.findall(self.read(name).decode())
        return found

    def written_before(self, moment: datetime) -> Iterator[tuple[str, int]]:
        """Names and sizes, with the partial files that killed runs left."""
        for path in sorted(self.folder.glob("*/*")):
            if not (status := _status(path)) or status.st_mtime >= moment.timestamp():
                continue
            yield path.relative_to(self.folder).as_posix().removesuffix(PACKED), status.st_size

    def delete(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)

    def _put(self, kind: str, content: bytes, extension: str) -> str:
        name = f"{kind}/{_digest(content)}.{extension}"
        self.write(name, content)
        return name


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:24]


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:  # Another run's partial file.
        return None
