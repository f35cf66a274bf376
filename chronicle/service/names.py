"""Save a query as a chronicle, rename one, or retire one. Each can be run again if it is stopped."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.locations import SETTINGS_FILE, in_bucket, make_folder, write_whole
from chronicle.core.records import Edition, Period, Query
from chronicle.core.settings import parse_settings
from chronicle.inputs.references import check_name, queries, read_reference
from chronicle.method.editing.drafts import Draft
from chronicle.pipeline import edits, journal, run
from chronicle.pipeline.stages import publish, rank, train
from chronicle.pipeline.stages.index import labels_head
from chronicle.pipeline.stages.pools import by_year, covered
from chronicle.pipeline.stages.site import write_site
from chronicle.pipeline.stages.subedit import subedit
from chronicle.pipeline.workspace import Workspace
from chronicle.store import chronicles, editions
from chronicle.store.editions import read_edition, write_edition
from chronicle.store.progress import lease

RETIRED = ".retired"
"""The folder in references/ that runs do not read, and that backups keep."""


def save_query(workspace: Workspace, name: str, query: Query, found: Edition) -> None:
    """Its chronicle begins as the answer that was `found`."""
    content = queries.as_file(_as_answered(workspace, query, found))
    journal.wait_for_nights(workspace)
    with lease(workspace.database, publish.LEASE):
        check_new_name(workspace, name)
        workspace.add_reference(name + queries.SUFFIX, content)
    subedit(workspace, name)
    run.write_chronicles(workspace, [name])


def rename(workspace: Workspace, old: str, new: str) -> None:
    """The reference's file may have been renamed by hand already."""
    database = workspace.database
    journal.wait_for_nights(workspace)
    with ExitStack() as stack:
        for name in (labels_head(old), rank.lease_name(old), f"edits of {old}", publish.LEASE):
            stack.enter_context(lease(database, name))
        if chronicles.read_former_names(database).get(old) != new:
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
            chronicles.retire(workspace.database, name)
            write_site(workspace, name)


def check_new_name(workspace: Workspace, name: str) -> None:
    database = workspace.database
    check_name(name)
    workspace.list_references_again()  # Someone else may have saved one meanwhile.
    _refuse_rivals(
        name, {*workspace.chronicles(), *editions.names(database), *chronicles.read_former_names(database)}
    )


def _as_answered(workspace: Workspace, query: Query, found: Edition) -> Query:
    """It keeps the answer's days. One that reaches the latest news goes on from there."""
    first = found.period.first if query.days.first == date.min else query.days.first
    query = replace(query, days=Period(first, query.days.last))
    if covered(workspace, query) != found.period:
        query = replace(query, days=Period(first, found.period.last))
    years = by_year(workspace, found.period).values()
    if len(years) == 1 or len(found.entries) != query.top:
        return query
    return replace(query, shares=tuple((y.last, sum(e.date in y for e in found.entries)) for y in years))


def _check_names(workspace: Workspace, old: str, new: str) -> None:
    workspace.list_references_again()
    database, present = workspace.database, workspace.chronicles()
    published, former = editions.names(database), chronicles.read_former_names(database)
    if old not in present and not (old in published and new in present):
        workspace.reference_file(old)  # Raises, with the names that there are.
    check_name(new)
    taken = {*present, *published, *(name for name, successor in former.items() if successor != old)}
    if old not in present and new not in former and not edits.read(database, new):
        taken.remove(new)
    _refuse_rivals(new, taken)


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
    subjects = {head(old): head(new) for head in (labels_head, train.head)}
    versions = {
        version: write_edition(objects, replace(read_edition(objects, version), name=new))
        for _, version in editions.history(database, old)
    }
    for year in editions.draft_years(database, old):
        if version := database.head(editions.draft_head(old, year)):
            draft = objects.record(version, Draft)
            renamed = replace(draft, frame=replace(draft.frame, name=new))
            versions[version] = objects.put_record("drafts", renamed)
            subjects[editions.draft_head(old, year)] = editions.draft_head(new, year)
    with database.transaction() as connection:
        chronicles.rename(connection, old, new, subjects, versions)


def _move(file: Path, target: Path) -> None:
    make_folder(target.parent)
    if in_bucket(file):  # There, renaming takes brackets in a name for a pattern.
        target.write_bytes(file.read_bytes())
        file.unlink()
    else:
        file.rename(target)
