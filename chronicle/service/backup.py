"""Verify a workspace, save it in one file, and make a workspace from that."""

import json
import zlib
from collections import Counter
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from chronicle.core.errors import DamagedError, InputError, WorkspaceError
from chronicle.core.locations import (
    PARTIAL_FILES,
    PRIVATE,
    SETTINGS_FILE,
    is_vacant,
    make_folder,
    remove,
    write_whole,
)
from chronicle.core.periods import block_name, block_named, block_of, by_block
from chronicle.method.tahbm import Assignments, SharedCounts
from chronicle.pipeline.scope import analysed_days
from chronicle.pipeline.stages import index, sample, snapshots
from chronicle.pipeline.stages.publish import follow_corrections
from chronicle.pipeline.stages.site import write_site
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, census, editions, opening, progress, registry
from chronicle.store.database import require_format
from chronicle.store.objects import DELETING, NAME
from chronicle.store.opening import MANIFEST, ways_back, write_archive
from chronicle.store.progress import lease

REFIT = "Run `chronicle refit`, or restore a backup."

FOLDER, ROTATED = "backups", "maintenance-*.zip"


def verify(workspace: Workspace) -> list[str]:
    """Check the store against its files, the model and the search index. Only the index can be repaired."""
    workspace.database.verify()
    with lease(workspace.database, DELETING):
        files = files_in_use(workspace)
        for name in sorted(files):
            workspace.objects.read(name)
    return [
        f"Verified the store and its {len(files):,} files.",
        _verify_model(workspace),
        _verify_index(workspace),
    ]


def backup(workspace: Workspace, path: Path) -> None:
    """Runs may go on meanwhile. An existing file is never replaced."""
    if path.exists():
        raise WorkspaceError(f"{path} exists already. Name a new file.")
    _write(workspace, path)


def rotate(workspace: Workspace) -> list[str]:
    """Make the day's backup, and then delete the oldest. Returns what was done."""
    if not (kept := workspace.settings.maintenance.backups):
        return []
    make_folder(folder := workspace.root / FOLDER)
    path = days_backup(workspace)
    _write(workspace, path)
    for each in sorted(folder.glob(ROTATED))[:-kept]:
        each.unlink(missing_ok=True)
    return [f"Made the backup {FOLDER}/{path.name}."]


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


def files_in_use(workspace: Workspace) -> set[str]:
    database = workspace.database
    return workspace.objects.reachable([*database.heads().values(), *editions.versions(database)])


def days_backup(workspace: Workspace) -> Path:
    return workspace.root / FOLDER / ROTATED.replace("*", str(workspace.today()))


def own_backups(root: Path) -> list[Path]:
    """Those that Chronicle made unasked, with what a killed run left of one."""
    return [*ways_back(root), *(root / FOLDER).glob(ROTATED), *(root / FOLDER).glob(PARTIAL_FILES)]


def _verify_model(workspace: Workspace) -> str:
    database, objects = workspace.database, workspace.objects
    with lease(database, sample.STAGE):
        if not (version := database.head(snapshots.HEAD)):
            return "There is no event model yet."
        snapshot = objects.record(version, Snapshot)
        total = SharedCounts.of(Assignments.join([]), snapshot.topics)
        unequal: list[date] = []
        days = analysed_days(workspace)
        for name in workspace.track(
            sorted({*snapshot.blocks, *map(block_name, days)}), "Verifying the model"
        ):
            month = block_named(name)
            block = snapshots.read_blocks(objects, snapshot.blocks_of(month))
            total += SharedCounts.of(block, snapshot.topics)
            held, stored = Counter(block.days.tolist()), census.modelled(database, month)
            unequal += [day for day in month if day in days and held[day.toordinal()] != stored.get(day, 0)]
            if not registry.read(database, month).keys() >= set(block.keys.tolist()):
                raise DamagedError(f"Some articles of {name} are in the model but have no event id. {REFIT}")
        if wrong := sorted(set(unequal) - sample.pending(workspace).keys()):
            raise DamagedError(f"The model and the store differ on the articles of {wrong[0]}. {REFIT}")
        shared = snapshots.read_counts(objects, snapshot)
        if not all(np.array_equal(value, vars(shared)[name]) for name, value in vars(total).items()):
            raise DamagedError(f"The model's shared counts are not the sum of its blocks. {REFIT}")
    return f"Verified the model's {sum(block.articles for block in snapshot.blocks.values()):,} articles."


def _verify_index(workspace: Workspace) -> str:
    index.update_index(workspace)
    database, wrong = workspace.database, []
    with lease(database, index.STAGE), workspace.search_engine() as engine:
        index.fill(workspace, engine)
        for days in by_block(analysed_days(workspace)):
            month = block_of(days[0])
            stored = census.analysed(database, month)
            if engine.count(month) < sum(stored.get(day, 0) for day in days):
                wrong.append(days)
    for days in wrong:
        with database.transaction() as connection:
            progress.forget(connection, index.STAGE, days)
    index.update_index(workspace)
    months = ", ".join(block_name(days[0]) for days in wrong)
    return (
        f"The search index lacked articles of {months}, and has them again."
        if wrong
        else "Verified the search index."
    )


def _write(workspace: Workspace, path: Path) -> None:
    write_archive(path, workspace.root, workspace.database, workspace.objects, workspace.timestamp())


def _unpack(archive: ZipFile, root: Path, found: int) -> None:
    write_whole(root / SETTINGS_FILE, archive.read(SETTINGS_FILE), PRIVATE)
    for name in filter(_is_reference, archive.namelist()):
        write_whole(root / name, archive.read(name))
    for folder in ("references", "inbox"):
        make_folder(root / folder)
    with Workspace(root) as workspace, ExitStack() as on_failure:
        database = workspace.database
        with database.reading() as connection:
            has_articles = articles.last_number(connection)
        if has_articles:
            raise WorkspaceError(f"The store {database.backend.name} is not empty. Name a new database.")
        for name in archive.namelist():
            if name.startswith("objects/") and NAME.fullmatch(stored := name.removeprefix("objects/")):
                workspace.objects.write(stored, archive.read(name))
        opening.load_dump(
            workspace.root,
            database,
            workspace.objects,
            lambda table: archive.open(f"store/{table}.jsonl"),
            found,
        )
        on_failure.callback(opening.clear_tables, database)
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
