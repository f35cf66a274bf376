"""Save a workspace in one file, and make a workspace from that."""

import json
import zlib
from contextlib import ExitStack
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from chronicle.admin.verify import files_in_use
from chronicle.errors import InputError, WorkspaceError
from chronicle.locations import is_vacant, make_folder, remove
from chronicle.stages import index
from chronicle.stages.corrections import follow_corrections
from chronicle.stages.site import write_site
from chronicle.store import census, dump, editions, progress
from chronicle.store.archive import MANIFEST
from chronicle.store.archive import write as write_archive
from chronicle.store.database import require_format
from chronicle.store.objects import NAME
from chronicle.store.opening import ways_back
from chronicle.store.writing import PARTIAL_FILES, PRIVATE, write_whole
from chronicle.workspace import SETTINGS_FILE, Workspace

FOLDER, ROTATED = "backups", "maintenance-*.zip"


def backup(workspace: Workspace, path: Path) -> None:
    """Runs may go on meanwhile. An existing file is never replaced."""
    if path.exists():
        raise WorkspaceError(f"{path} exists already. Name a new file.")
    write_archive(path, workspace.root, workspace.database, workspace.objects, workspace.timestamp())


def rotate(workspace: Workspace) -> list[str]:
    """Make the day's backup, and then delete the oldest. Returns what was done."""
    if not (kept := workspace.settings.maintenance.backups):
        return []
    make_folder(folder := workspace.root / FOLDER)
    path = days_backup(workspace)
    write_archive(path, workspace.root, workspace.database, workspace.objects, workspace.timestamp())
    for each in sorted(folder.glob(ROTATED))[:-kept]:
        each.unlink(missing_ok=True)
    return [f"Made the backup {FOLDER}/{path.name}."]


def days_backup(workspace: Workspace) -> Path:
    return workspace.root / FOLDER / ROTATED.replace("*", str(workspace.today()))


def own_backups(root: Path) -> list[Path]:
    """Those that Chronicle made unasked, with what a killed run left of one."""
    return [*ways_back(root), *(root / FOLDER).glob(ROTATED), *(root / FOLDER).glob(PARTIAL_FILES)]


def restore(path: Path, root: Path) -> None:
    """Make a workspace in a new or empty folder. The next run fills its search index."""
    if not is_vacant(root):
        raise WorkspaceError(f"{root} is not empty. Restore into a new folder, or move that one aside.")
    try:
        with ZipFile(path) as archive:
            require_format(found := int(json.loads(archive.read(MANIFEST))["format"]), path)
            try:
                _unpack(archive, root, found)
            except BaseException:
                for made in list(root.glob("*")):
                    remove(made)
                raise
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
        raise InputError(
            f"{path} is damaged, or was not made by `chronicle backup` ({error}). Use another backup."
        ) from error


def _unpack(archive: ZipFile, root: Path, found: int) -> None:
    write_whole(root / SETTINGS_FILE, archive.read(SETTINGS_FILE), PRIVATE)
    for name in filter(_is_reference, archive.namelist()):
        write_whole(root / name, archive.read(name))
    for folder in ("references", "inbox"):
        make_folder(root / folder)
    with Workspace(root) as workspace, ExitStack() as on_failure:
        database = workspace.database
        if census.last_number(database):
            raise WorkspaceError(f"The store {database.backend.name} is not empty. Name a new database.")
        dump.load(database, lambda table: archive.open(f"store/{table}.jsonl"), found)
        on_failure.callback(dump.clear, database)
        for name in archive.namelist():
            if name.startswith("objects/") and NAME.fullmatch(stored := name.removeprefix("objects/")):
                workspace.objects.write(stored, archive.read(name))
        for name in files_in_use(workspace):
            workspace.objects.read(name)
        with database.transaction() as connection:
            progress.forget(connection, index.STAGE)
        follow_corrections(workspace)
        for name in editions.names(database):
            write_site(workspace, name)
        on_failure.pop_all()


def _is_reference(name: str) -> bool:
    folder, *parts = name.split("/")
    return folder == "references" and bool(parts) and not {"", ".."} & set(parts)
