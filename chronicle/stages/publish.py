"""Check a chronicle's drafts, apply its edits, make the results current, and bring the site up to date."""

from collections.abc import Container

from chronicle.editing.drafts import Draft
from chronicle.editing.removal import from_draft
from chronicle.editing.replacements import keys_in
from chronicle.editing.revision import revise
from chronicle.errors import CheckFailedError, WorkspaceError
from chronicle.records import Edition
from chronicle.stages.checks import check_edition
from chronicle.stages.corrections import follow_corrections
from chronicle.stages.site import write_site
from chronicle.store import (
    corrections,
    drafts,
    editions,
    edits,
    former_names,
    moves,
    progress,
    takedowns,
    unfinished,
)
from chronicle.store.contents import read_edition, write_edition
from chronicle.store.leases import lease
from chronicle.workspace import Workspace

LEASE = "publish"
PASSED = "passed"


def publish(workspace: Workspace, name: str, only: Container[int] | None = None) -> list[int]:
    """Returns the years that got a new edition. One year's failed check does not hold the others back."""
    with lease(workspace.database, LEASE):
        _claim(workspace, name)
        follow_corrections(workspace)  # The checks compare with the last edition as it reads now.
        published, failures = _add_editions(workspace, name, only)
        _fill_gaps(workspace)
        write_site(workspace, name)
        unfinished.end(workspace.database, name)
    if failures:
        raise CheckFailedError("\n".join(failures))
    return published


def _add_editions(
    workspace: Workspace, name: str, only: Container[int] | None
) -> tuple[list[int], list[str]]:
    """Returns the years that got one, and the checks that failed."""
    database, objects = workspace.database, workspace.objects
    published, failures = [], []
    current, log = editions.current(database, name), edits.read(database, name)
    held, elsewhere = editions.held(database, name), edits.takedowns(database, but=name)
    for year, version in drafts.versions(database, name).items():
        if year in held or (only is not None and year not in only):
            continue
        parent, draft = current.get(year), read_draft(workspace, version)
        previous = read_edition(objects, parent.version) if parent else None
        if (edition := revise(draft, log, elsewhere, workspace.settings.chronicle(name)).edition) == previous:
            continue
        try:
            _check(workspace, draft, version, previous)
        except CheckFailedError as failure:
            failures.append(str(failure))
        else:
            stored = write_edition(objects, edition)
            editions.add(database, name, year, parent, stored, workspace.timestamp())
            workspace.note("edition", (name, year, parent.number + 1 if parent else 1))
            published.append(year)
    return published, failures


def _fill_gaps(workspace: Workspace) -> None:
    """Corrections take lines from every chronicle. A draft that has yet to pass is left to its own run."""
    database = workspace.database
    for name, years in editions.stale(database).items():
        passed, versions = progress.done(database, PASSED), drafts.versions(database, name)
        checked = {year for year in versions if passed.get(drafts.head(name, year)) == versions[year]}
        _add_editions(workspace, name, checked & years.keys())


def _claim(workspace: Workspace, name: str) -> None:
    """A retired chronicle whose reference is back goes on. The address of a renamed one is taken."""
    for former, successor in former_names.read(workspace.database).items():
        if former == name and not successor:
            former_names.revive(workspace.database, name)
        elif former.casefold() == name.casefold():
            raise WorkspaceError(
                f"The address of {name} belongs to {successor or former}. Give its reference another name."
            )


def read_draft(workspace: Workspace, version: str) -> Draft:
    """A run that was under way during a takedown may have drafted from what is now forgotten."""
    draft, marks = workspace.objects.record(version, Draft), takedowns.marks(workspace.database)
    draft = draft.following(moves.read(workspace.database, {k for item in draft.items for k in item.keys}))
    draft = corrections.corrected(workspace.database, keys_in(draft.items)).draft(draft)
    return from_draft(draft, marks.covers) if marks else draft


def _check(workspace: Workspace, draft: Draft, version: str, previous: Edition | None) -> None:
    """The checks are on the ranker's work, so an edit need not wait for them again."""
    subject = drafts.head(draft.frame.name, draft.frame.period.first.year)
    if progress.done(workspace.database, PASSED).get(subject) != version:
        check_edition(workspace, draft.edition, previous)
        with workspace.database.transaction() as connection:
            progress.record(connection, PASSED, {subject: version})
