"""Where a workspace's files are: in a folder, or in a bucket of S3-compatible storage."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, cast
from uuid import uuid4

from chronicle.core.errors import WorkspaceError

SETTINGS_FILE = "chronicle.toml"
NO_DRIVERS = "Install the drivers: pip install 'news-chronicle[cluster]'."
PARTIAL_FILES = ".*.tmp"
PRIVATE = 0o600
"""The mode of the settings and of backups, which may hold a feed's password."""


def locate(location: Path | str) -> Path:
    """A path in a bucket has pathlib's methods, but no other library can open it by name."""
    # One slash will do, since `Path` has swallowed the other by the time that an option gets here.
    if not (found := re.match(r"s3:/+(.*)", str(location), re.IGNORECASE)):
        return Path(location)
    if not re.fullmatch(r"[\w.-]+(/[\w. -]+)+/?", found[1]):  # Not quoted: it may hold a key.
        raise WorkspaceError(
            "Write a workspace in a bucket as s3://BUCKET/FOLDER, in letters, digits and hyphens. "
            "The keys belong in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    try:
        from chronicle.core.bucket import bucket_path
    except ImportError as error:
        raise WorkspaceError(f"A workspace in a bucket needs {error.name}. {NO_DRIVERS}") from None
    return cast(Path, bucket_path(f"s3://{found[1].rstrip('/')}"))


def in_bucket(path: object) -> bool:
    return not isinstance(path, Path)


def revision(path: Path) -> tuple[object, ...]:
    """Changes whenever the file does."""
    status: Any = path.stat()
    if in_bucket(path):
        return status.st_size, status.as_info()["ETag"]
    # With the mode, a file that could not be opened is tried again after a chmod.
    return status.st_size, status.st_mtime_ns, status.st_mode


def is_vacant(path: Path) -> bool:
    """Whether it is missing or an empty folder. Some storage keeps the folders of deleted files."""
    if in_bucket(path):
        return not any(each.is_file() for each in path.rglob("*"))
    return not path.exists() or (path.is_dir() and not any(path.iterdir()))


def make_folder(path: Path) -> None:
    """A bucket needs none, and a mistyped bucket must not be made."""
    if not in_bucket(path):
        path.mkdir(parents=True, exist_ok=True)


def remove(path: Path) -> None:
    """A file, or a folder with all that it holds."""
    if not path.is_dir():
        path.unlink(missing_ok=True)
    elif in_bucket(path):
        for child in list(path.iterdir()):
            remove(child)
    else:
        shutil.rmtree(path, ignore_errors=True)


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
