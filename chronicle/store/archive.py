"""A workspace in one zip file: its settings, references, store and the files that the store names."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from chronicle.errors import WorkspaceError
from chronicle.fingerprints import fingerprint
from chronicle.locations import SETTINGS_FILE, in_bucket
from chronicle.store import dump
from chronicle.store.database import Database
from chronicle.store.leases import lease
from chronicle.store.objects import DELETING, Objects
from chronicle.store.writing import PRIVATE

MANIFEST = "chronicle-backup.json"


def write(path: Path, root: Path, database: Database, objects: Objects, now: str) -> None:
    """In the store's own format. It is packed in a file without a name, of which a kill leaves nothing."""
    # An upload shows only once it is complete. On a disk, the next backup takes over a killed one's copy.
    partial = path if in_bucket(path) else path.with_name(f".{fingerprint(str(root))}.tmp")
    try:
        with lease(database, DELETING), TemporaryFile(dir=None if in_bucket(path) else path.parent) as packed:
            with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
                _pack(archive, root, database, objects, now)
            packed.seek(0)
            if partial != path:
                partial.unlink(missing_ok=True)
                partial.touch(PRIVATE)
            with partial.open("wb") as copy:
                shutil.copyfileobj(packed, copy)
            if partial != path:
                partial.replace(path)
    except OSError as error:
        raise WorkspaceError(
            f"Cannot write {path}: {error.strerror}. Check the folder, its permissions and the disk's space."
        ) from error
    finally:
        if partial != path and partial.exists():
            partial.unlink()


def _pack(archive: ZipFile, root: Path, database: Database, objects: Objects, now: str) -> None:
    archive.writestr(MANIFEST, json.dumps({"format": database.format(), "made": now}))
    for path in (root / SETTINGS_FILE, *sorted((root / "references").rglob("*"))):
        if path.is_file():
            archive.writestr(path.relative_to(root).as_posix(), path.read_bytes())
    roots = dump.dump(database, lambda table: archive.open(f"store/{table}.jsonl", "w", force_zip64=True))
    for name in sorted(objects.reachable(roots)):
        archive.writestr(f"objects/{name}", objects.read(name))
