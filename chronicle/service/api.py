"""The Python API. docs/python.md describes it."""

import getpass
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from chronicle.core.errors import InputError, WorkspaceError
from chronicle.core.locations import SETTINGS_FILE, locate, remove
from chronicle.core.records import Article, Edition, Period
from chronicle.core.settings import Settings
from chronicle.core.text.places import country_code
from chronicle.inputs.references import read_examples
from chronicle.inputs.references.queries import checked_query
from chronicle.method.reader.bundle import SHIPPED, fetch, read_bundle
from chronicle.pipeline import digests, run
from chronicle.pipeline.backfill import Plan
from chronicle.pipeline.backfill import backfill as run_backfill
from chronicle.pipeline.site.digest import Digest
from chronicle.pipeline.workspace import Tracker, Workspace, untracked
from chronicle.service import batch, names, published
from chronicle.service.ask import ask
from chronicle.service.batch import Estimate, Imported
from chronicle.service.create import FOLDERS, Location, create
from chronicle.service.edit import Editor
from chronicle.service.inspection import Alone, read_alone
from chronicle.service.status import Status, Upgrade, plan_upgrade
from chronicle.service.status import status as read_status
from chronicle.store import checks

Locations = Location | Iterable[Location]


def init(
    folder: Location,
    *,
    news: Locations = (),
    references: Locations = (),
    about: Mapping[str, str] | None = None,
    top: int = 100,
    seed: int = 0,
) -> None:
    """Make a workspace. References are copied into it; news is read where it lies, at every run."""
    create(locate(folder), _paths(news), _paths(references), top, seed, about=about)


def build(
    folder: Location,
    first: date,
    last: date,
    *,
    news: Locations,
    references: Locations = (),
    about: Mapping[str, str] | None = None,
    top: int = 100,
    seed: int = 0,
    track: Tracker = untracked,
) -> None:
    """`init`, then `backfill`."""
    root = locate(folder)
    made = [path for path in (root, *(root / name for name in FOLDERS)) if not path.exists()]
    init(root, news=news, references=references, about=about, top=top, seed=seed)
    try:
        backfill(root, first, last, track=track)
    except (InputError, WorkspaceError):
        # With nothing published, the same command must work again once the mistake is corrected.
        if not any((root / "site").glob("*/chronicle.json")):
            (root / SETTINGS_FILE).unlink()
            for path in made:
                remove(path)
        raise


def backfill(
    folder: Location,
    first: date,
    last: date,
    *,
    chronicles: Iterable[str] = (),
    dry_run: bool = False,
    track: Tracker = untracked,
) -> Plan:
    """Write the chronicles for a period, both ends included: one edition for each calendar year."""
    chosen = [chronicles] if isinstance(chronicles, str) else list(dict.fromkeys(chronicles))
    with Workspace(folder, track=track) as workspace:
        return run_backfill(workspace, first, last, chosen, dry_run=dry_run)


def update(
    folder: Location, day: date | None = None, *, dry_run: bool = False, track: Tracker = untracked
) -> Estimate | None:
    """Run one night. `day` is the last news day included: by default yesterday.

    A dry run only estimates what a language model would be asked about the stories as they stand.
    """
    with Workspace(folder, track=track) as workspace:
        if dry_run:
            return batch.estimate(workspace)
        run.night(workspace, day)
    return None


def batch_export(folder: Location, file: Location, *, track: Tracker = untracked) -> Estimate:
    """Write the requests that no language model has answered, in the format of OpenAI's Batch API."""
    with Workspace(folder, track=track) as workspace:
        return batch.export(workspace, Path(file))


def batch_import(folder: Location, file: Location, *, track: Tracker = untracked) -> Imported:
    """Read the results of such a batch, and publish."""
    with Workspace(folder, track=track) as workspace:
        return batch.import_results(workspace, Path(file))


def reader_fetch(folder: Location) -> None:
    """Write the reader's base model into a folder, which `CHRONICLE_READER` can then name."""
    fetch(read_bundle(SHIPPED).card.base, Path(folder))


def read(day: date, title: str = "", text: str = "") -> Alone:
    """What the reader finds in one article of that day, alone."""
    return next(read_alone([Article("", day, title, text)], Settings()))


def find(
    folder: Location,
    words: str = "",
    *,
    like: Location | Iterable[str] = (),
    unlike: Location | Iterable[str] = (),
    first: date | None = None,
    last: date | None = None,
    top: int = 50,
    all: bool = False,
    country: str | Iterable[str] = (),
    region: str | Iterable[str] = (),
    save: str | None = None,
    track: Tracker = untracked,
) -> Edition:
    """The events of a kind. `like` and `unlike` are each a file, or a list of sentences."""
    with Workspace(folder, track=track) as workspace:
        examples = (
            read_examples(Path(each), workspace.settings.input) if isinstance(each, Path | str) else each
            for each in (like, unlike)
        )
        codes, regions = ([each] if isinstance(each, str) else each for each in (country, region))
        like, unlike = examples
        query = checked_query(
            words, like, unlike, first, last, top, countries=codes, regions=regions, is_all=all
        )
        return ask(workspace, query, save)


def timeline(
    folder: Location,
    words: str,
    *,
    first: date | None = None,
    last: date | None = None,
    top: int = 25,
    save: str | None = None,
    track: Tracker = untracked,
) -> Edition:
    """The turns of one running story. Without dates, its span is found in the news."""
    with Workspace(folder, track=track) as workspace:
        return ask(workspace, checked_query(words, (), (), first, last, top, is_timeline=True), save)


def edition(
    folder: Location,
    name: str,
    year: int | None = None,
    *,
    first: date | None = None,
    last: date | None = None,
    country: str | Iterable[str] = (),
) -> Edition:
    """A chronicle's current edition: by default that of its latest year. Or its entries of some days."""
    codes = set(map(country_code, [country] if isinstance(country, str) else country or ()))
    days = Period(first or date.min, last or date.max) if first or last else None
    with Workspace(folder) as workspace:
        found = published.edition(workspace, name, year, days)
    return published.in_countries(found, codes) if codes else found


def digest(
    folder: Location,
    name: str | None = None,
    *,
    first: date | None = None,
    last: date | None = None,
    send: bool = False,
) -> Digest:
    """What is new or has changed in some news days: by default the latest, and in all chronicles."""
    with Workspace(folder) as workspace:
        return digests.digest(workspace, name, first, last, send=send)


def status(folder: Location) -> Status:
    """What has been read and published, what is stale, and which checks have failed."""
    with Workspace(folder) as workspace:
        return read_status(workspace)


def accept(folder: Location, check_id: str, reason: str, who: str | None = None) -> None:
    """Let the next run pass a failed check. Who accepted it, when and why is kept."""
    if not reason.strip():
        raise WorkspaceError("Give a reason for accepting the check: it goes on record.")
    with Workspace(folder) as workspace:
        checks.accept(workspace.database, check_id, who or getpass.getuser(), reason, workspace.timestamp())


def takedown(folder: Location, name: str, entry: str, who: str | None = None) -> int:
    """Take an entry's story out of every chronicle and edition. Returns the edit's number in `name`'s log."""
    with Workspace(folder) as workspace:
        return Editor(workspace, name, who or getpass.getuser()).takedown(entry).edit.number


def upgrade(folder: Location, *, dry_run: bool = False) -> Upgrade:
    """Migrate a workspace of an earlier release now. Any other function would do so too."""
    with Workspace(folder, migrating=False) as workspace:
        planned = plan_upgrade(workspace)
    if not dry_run:
        Workspace(folder).database.close()
    return planned


def rename(folder: Location, old: str, new: str) -> None:
    """Give a chronicle another name. It keeps its editions and edits, and its old addresses redirect."""
    with Workspace(folder) as workspace:
        names.rename(workspace, old, new)


def retire(folder: Location, name: str) -> None:
    """Stop writing a chronicle. Its pages stay, as an archive."""
    with Workspace(folder) as workspace:
        names.retire(workspace, name)


def _paths(locations: Locations) -> list[Path]:
    return [Path(locations)] if isinstance(locations, Path | str) else list(map(Path, locations))
