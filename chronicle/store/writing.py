"""Files that are never seen half written."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from chronicle.errors import WorkspaceError
from chronicle.locations import in_bucket

PARTIAL_FILES = ".*.tmp"
PRIVATE = 0o600
"""The mode of the settings and of backups, which may hold a feed's password."""


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Write a file so that a reader sees the old one or the new one. An equal file is left alone.

    `mode` is for a new file.
    """
    if path.exists() and path.read_bytes() == content:
        return
    if in_bucket(path):  # An upload shows only once it is complete.
        path.write_bytes(content)
        return
    partial = path.with_name(f".{uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(mode)
        with partial.open("wb") as file:
            with suppress(OSError):  # There is none yet, or the disk has no modes.
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # Or a power cut could leave the new name on an empty file.
        partial.replace(path)
    except OSError as error:
        raise WorkspaceError(
            f"Cannot write {path}: {error.strerror}. Check the disk's space and permissions, then run again."
        ) from error
    finally:
        if partial.exists():
            partial.unlink()
