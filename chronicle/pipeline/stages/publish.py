"""Check a chronicle's drafts, apply its edits, make the results current, and bring the site up to date.

Past editions are rewritten only to follow a publisher's correction, and to forget.
"""

import json
import logging
from collections.abc import Collection, Container, Mapping
from dataclasses import replace
from datetime import UTC, timedelta

from chronicle.core.errors import CheckFailedError, WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import Edition, Quote
from chronicle.method.editing.drafts import Draft
from chronicle.method.editing.removal import (
    Corrected,
    IsForgotten,
    cited,
    from_draft,
    from_edit,
    from_edition,
    keys_in,
)
from chronicle.method.editing.revision import revise
from chronicle.pipeline import edits, questions
from chronicle.pipeline.checks.gates import check_edition
from chronicle.pipeline.stages.site import write_site
from chronicle.pipeline.workspace import Workspace
from chronicle.store import checks, chronicles, corrections, editions, progress, runs, takedowns
from chronicle.store.corrections import UNFOLLOWED, Replaced
from chronicle.store.database import in_parts
from chronicle.store.editions import read_edition, write_edition
from chronicle.store.progress import lease

log = logging.getLogger(__name__)
SHOWN = timedelta(days=30)
"""How long editors are told of a report that its publisher has replaced."""
LEASE = "publish"
PASSED = "passed"
"""Its progress has the drafts that have passed their checks."""
CITED = "cited"
"""Its progress has the `Spans` of each chronicle's year."""
Spans = dict[int, tuple[int, int]]
"""By an article's key, the first and the last of a year's editions that cite it."""


def publish(workspace: Workspace, name: str, only: Container[int] | None = None) -> list[int]:
    """Returns the years that got a new edition. One year's failed check does not hold the others back."""
    with lease(workspace.database, LEASE):
        _claim(workspace, name)
        follow_corrections(workspace)  # The checks compare with the last edition as it reads now.
        published, failures = _add_editions(workspace, name, only)
        _fill_gaps(workspace)
        write_site(workspace, name)
        editions.end_command(workspace.database, name)
    if failures:
        raise CheckFailedError("\n".join(failures))
    return published


def read_draft(workspace: Workspace, version: str) -> Draft:
    """A run that was under way during a takedown may have drafted from what is now forgotten."""
    draft, marks = workspace.objects.record(version, Draft), takedowns.marks(workspace.database)
    draft = draft.following(
        corrections.read_moves(workspace.database, {k for item in draft.items for k in item.keys})
    )
    draft = Corrected(corrections.histories(workspace.database, keys_in(draft.items))).draft(draft)
    return from_draft(draft, marks.covers) if marks else draft


def follow_corrections(workspace: Workspace) -> None:
    """The caller holds the lease to publish."""
    database = workspace.database
    if not (marks := progress.done(database, UNFOLLOWED)):
        return
    keys = set(map(int, marks))
    keys |= corrections.former_keys(database, keys)
    for name in editions.names(database):
        for year in editions.current(database, name):
            _follow(workspace, name, year, keys)
    with database.transaction() as connection:
        still = progress.done(database, UNFOLLOWED)
        for part in in_parts(key for key in marks if still.get(key) == marks[key]):
            progress.forget(connection, UNFOLLOWED, part)


def replaced_reports(workspace: Workspace, name: str) -> list[Replaced]:
    """Those that a chronicle's entries rested on, of the last weeks. The latest first."""
    since = workspace.clock().astimezone(UTC) - SHOWN
    return corrections.replaced(workspace.database, name, since.isoformat(timespec="seconds"))


def clean_editions(workspace: Workspace) -> None:
    """Take what is forgotten out of the edits, editions, site, journal and a language model's answers."""
    is_forgotten = takedowns.marks(workspace.database).covers
    for name in editions.names(workspace.database):
        _clean_chronicle(workspace, name, is_forgotten)
    questions.forget(workspace.database, is_forgotten)


def _add_editions(
    workspace: Workspace, name: str, only: Container[int] | None
) -> tuple[list[int], list[str]]:
    """Returns the years that got one, and the checks that failed."""
    database, objects = workspace.database, workspace.objects
    published, failures = [], []
    current, log = editions.current(database, name), edits.read(database, name)
    held, elsewhere = editions.held(database, name), edits.takedowns(database, but=name)
    for year, version in editions.draft_versions(database, name).items():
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
        passed, versions = progress.done(database, PASSED), editions.draft_versions(database, name)
        checked = {year for year in versions if passed.get(editions.draft_head(name, year)) == versions[year]}
        _add_editions(workspace, name, checked & years.keys())


def _claim(workspace: Workspace, name: str) -> None:
    """A retired chronicle whose reference is back goes on. The address of a renamed one is taken."""
    for former, successor in chronicles.read_former_names(workspace.database).items():
        if former == name and not successor:
            chronicles.revive(workspace.database, name)
        elif former.casefold() == name.casefold():
            raise WorkspaceError(
                f"The address of {name} belongs to {successor or former}. Give its reference another name."
            )


def _check(workspace: Workspace, draft: Draft, version: str, previous: Edition | None) -> None:
    """The checks are on the ranker's work, so an edit need not wait for them again."""
    subject = editions.draft_head(draft.frame.name, draft.frame.period.first.year)
    if progress.done(workspace.database, PASSED).get(subject) != version:
        check_edition(workspace, draft.edition, previous)
        with workspace.database.transaction() as connection:
            progress.record(connection, PASSED, {subject: version})


def _follow(workspace: Workspace, name: str, year: int, keys: set[int]) -> None:
    """Only the editions that cite one of the corrected articles are read."""
    database, objects = workspace.database, workspace.objects
    versions = editions.numbered(database, name, year)
    spans = _spans(workspace, f"{name} {year}", versions)
    successors, doubts = dict[str, str](), dict[str, Quote]()
    for number in sorted({n for key in spans.keys() & keys for n in range(spans[key][0], spans[key][1] + 1)}):
        edition = read_edition(objects, versions[number])
        corrected = Corrected(corrections.histories(database, set().union(*map(cited, edition.entries))))
        for each in edition.entries:
            if quote := corrected.in_doubt(each) or doubts.get(each.id) or corrected.retitled(each):
                doubts[each.id] = quote
        if (revised := replace(edition, entries=tuple(map(corrected.entry, edition.entries)))) != edition:
            successors[versions[number]] = write_edition(objects, revised)
            _widen(spans, number, revised)
    if successors:
        with database.transaction() as connection:
            corrections.note_replaced(connection, name, doubts, workspace.timestamp())
        editions.substitute(database, successors)
        _keep(workspace, f"{name} {year}", editions.numbered(database, name, year), spans)
    for entry, quote in doubts.items():
        log.warning("%s: the publisher has replaced the report behind %s: “%s”", name, entry, quote.text)


def _spans(workspace: Workspace, subject: str, versions: Mapping[int, str]) -> Spans:
    """They are kept, so that an edition is read for them once, unless something else rewrites the year."""
    through, mark, rows = json.loads(progress.of(workspace.database, CITED, subject) or '[0, "", []]')
    if mark != _mark(versions, through):
        through, rows = 0, []
    spans = {key: (first, last) for key, (first, last) in rows}
    for number in range(through + 1, len(versions) + 1):
        _widen(spans, number, read_edition(workspace.objects, versions[number]))
    if through != len(versions):
        _keep(workspace, subject, versions, spans)
    return spans


def _widen(spans: Spans, number: int, edition: Edition) -> None:
    for key in {key for each in edition.entries for key in cited(each)}:
        first, last = spans.get(key, (number, number))
        spans[key] = min(first, number), max(last, number)


def _keep(workspace: Workspace, subject: str, versions: Mapping[int, str], spans: Spans) -> None:
    kept = json.dumps([len(versions), _mark(versions, len(versions)), sorted(spans.items())])
    with workspace.database.transaction() as connection:
        progress.record(connection, CITED, {subject: kept})


def _mark(versions: Mapping[int, str], through: int) -> str:
    return fingerprint([versions.get(number) for number in range(1, through + 1)])


def _clean_chronicle(workspace: Workspace, name: str, is_forgotten: IsForgotten) -> None:
    database, objects, successors = workspace.database, workspace.objects, {}
    with lease(database, f"edits of {name}"):
        for edit in edits.read(database, name):
            if (cleaned := from_edit(edit, is_forgotten)) != edit:
                with database.transaction() as connection:
                    edits.write(connection, name, cleaned)
    with lease(database, LEASE):
        gone: set[str] = set()
        for _, version in workspace.track(editions.history(database, name), f"Going through {name}"):
            edition = read_edition(objects, version)
            if (clean := from_edition(edition, is_forgotten)) != edition:
                successors[version] = write_edition(objects, clean)
                gone |= {each.text for each in edition.entries} - {each.text for each in clean.entries}
        _clean_journal(workspace, gone)
        editions.substitute(database, successors)
        write_site(workspace, name, whole=True)


def _clean_journal(workspace: Workspace, texts: Collection[str]) -> None:
    if texts:
        runs.redact(workspace.database, texts)
        checks.redact(workspace.database, texts)
