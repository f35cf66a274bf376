"""Rename a chronicle, or retire it. Either can be run again after an interruption."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from chronicle.config import parse_settings
from chronicle.editing.drafts import Draft
from chronicle.errors import InputError, WorkspaceError
from chronicle.locations import in_bucket, make_folder
from chronicle.references import read_reference
from chronicle.references.files import check_name
from chronicle.runs import journal
from chronicle.stages import label, publish, rank, train
from chronicle.stages.site import write_site
from chronicle.store import drafts, editions, edits, former_names
from chronicle.store.contents import read_edition, write_edition
from chronicle.store.leases import lease
from chronicle.store.writing import write_whole
from chronicle.workspace import SETTINGS_FILE, Workspace

RETIRED = ".retired"
"""The folder in references/ that runs do not read, and that backups keep."""


def rename(workspace: Workspace, old: str, new: str) -> None:
    """The reference's file may have been renamed by hand already."""
    database = workspace.database
    journal.wait_for_nights(workspace)
    with ExitStack() as stack:
        for name in (label.head(old), rank.lease_name(old), f"edits of {old}", publish.LEASE):
            stack.enter_context(lease(database, name))
        if former_names.read(database).get(old) != new:
            _check_names(workspace, old, new)
            _rename_files(workspace, old, new)
            _rename_in_store(workspace, old, new)
        write_site(workspace, new, whole=True)


def retire(workspace: Workspace, name: str) -> None:
    journal.wait_for_nights(workspace)
    with lease(workspace.database, publish.LEASE):
        if name in workspace.chronicles() or name not in editions.names(workspace.database):
            file = workspace.reference_file(name)
            _move(file, workspace.root / "references" / RETIRED / file.name)
        if name in editions.names(workspace.database):
            former_names.retire(workspace.database, name)
            write_site(workspace, name)


def _check_names(workspace: Workspace, old: str, new: str) -> None:
    workspace.list_references_again()
    database, present = workspace.database, workspace.chronicles()
    published, former = editions.names(database), former_names.read(database)
    if old not in present and not (old in published and new in present):
        workspace.reference_file(old)  # Raises, with the names that there are.
    check_name(new)
    taken = {*present, *published, *(name for name, successor in former.items() if successor != old)}
    if old not in present and new not in former and not edits.read(database, new):
        taken.remove(new)
    _refuse_rivals(new, taken)


def check_new_name(workspace: Workspace, name: str) -> None:
    database = workspace.database
    check_name(name)
    workspace.list_references_again()  # Someone else may have saved one meanwhile.
    _refuse_rivals(name, {*workspace.chronicles(), *editions.names(database), *former_names.read(database)})


def _refuse_rivals(new: str, taken: Collection[str]) -> None:
    if rival := next((name for name in sorted(taken) if name.casefold() == new.casefold()), None):
        raise WorkspaceError(f"There is a chronicle {rival}, or there was. Choose another name.")


def _rename_files(workspace: Workspace, old: str, new: str) -> None:
    path = workspace.root / SETTINGS_FILE
    document: Any = tomlkit.parse(path.read_text("utf-8-sig"))
    for table in (document.get("chronicles", {}), document.get("input", {}).get("templates", {})):
        if old in table:
            table.setdefault(new, table.pop(old))
    if old not in workspace.chronicles():
        write_whole(path, document.as_string().encode())
        return
    file = workspace.reference_file(old)
    renamed = file.with_name(new + file.name.removeprefix(old))
    with TemporaryDirectory() as folder:  # A year in a file's name can date its entries.
        (trial := Path(folder, renamed.name)).write_bytes(file.read_bytes())
        try:
            examples = read_reference(trial, parse_settings(document.as_string(), path).input).examples
        except InputError:
            examples = ()
    if examples != workspace.reference(old).examples:
        raise InputError(f"{file} takes its year from its name. Keep the year in the new name.")
    _move(file, renamed)
    write_whole(path, document.as_string().encode())


def _rename_in_store(workspace: Workspace, old: str, new: str) -> None:
    database, objects = workspace.database, workspace.objects
    subjects = {head(old): head(new) for head in (label.head, train.head)}
    versions = {
        version: write_edition(objects, replace(read_edition(objects, version), name=new))
        for _, version in editions.history(database, old)
    }
    for year in drafts.years(database, old):
        if version := database.head(drafts.head(old, year)):
            draft = objects.record(version, Draft)
            renamed = replace(draft, frame=replace(draft.frame, name=new))
            versions[version] = objects.put_record("drafts", renamed)
            subjects[drafts.head(old, year)] = drafts.head(new, year)
    former_names.rename(database, old, new, subjects, versions)


def _move(file: Path, target: Path) -> None:
    make_folder(target.parent)
    if in_bucket(file):  # There, renaming takes brackets in a name for a pattern.
        target.write_bytes(file.read_bytes())
        file.unlink()
    else:
        file.rename(target)
