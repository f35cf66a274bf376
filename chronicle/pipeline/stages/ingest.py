"""Poll the sources, and read the news files that are new or have changed."""

import logging
from dataclasses import replace
from pathlib import Path

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.locations import revision
from chronicle.core.records import Article, Period, SetAside
from chronicle.inputs.formats.files import find_files
from chronicle.inputs.news import is_feed_list, read_news
from chronicle.pipeline import table
from chronicle.pipeline.stages.collect import collect
from chronicle.pipeline.stages.delivery import Delivery, own_id, receiving
from chronicle.pipeline.workspace import Workspace
from chronicle.store import corrections, deliveries, progress
from chronicle.store.database import in_parts
from chronicle.store.progress import lease

log = logging.getLogger(__name__)
ZONE = "zone"
BATCH = 10_000
BATCH_CHARS = 100_000_000


def ingest(workspace: Workspace, period: Period | None = None) -> int:
    """Store every article not seen before, whatever its date, and return their number.

    `period` is what the run is about, for an archive to fetch.
    """
    added = sum(each.added for each in collect(workspace, period, waits=True))
    if _changed_files(workspace, report=True):
        with lease(workspace.database, "ingest"):
            changed = list(_changed_files(workspace).items())
            added += sum(_read(workspace, *file) for file in workspace.track(changed, "Reading the news"))
    _follow_the_zone(workspace)
    return added


def _follow_the_zone(workspace: Workspace) -> None:
    """Polled news cannot be read again in another time zone, so it moves by its stored instant."""
    database, zone = workspace.database, workspace.settings.timezone
    if progress.of(database, ZONE, "articles") == zone.key:
        return
    with database.reading() as connection:
        misdated = corrections.misdated(connection, zone)
    for part in in_parts(misdated):
        with database.transaction() as connection:
            moved = {
                digest: replace(article, id=own_id(article), date=article.instant.astimezone(zone).date())
                for _, digest, article, is_superseded in corrections.with_digests(connection, part).values()
                if article.instant and not is_superseded
            }
            Delivery(list(moved)).add(connection, moved.values())
    with database.transaction() as connection:
        progress.record(connection, ZONE, {"articles": zone.key})


def _name(workspace: Workspace, path: Path) -> str:
    """Relative where possible, so that a workspace that is moved does not count its files twice."""
    return str(path.relative_to(workspace.root) if path.is_relative_to(workspace.root) else path)


def _changed_files(workspace: Workspace, report: bool = False) -> dict[Path, str]:
    """With their signatures. New files come last, so that no second reading undoes their corrections."""
    known = deliveries.file_signatures(workspace.database)
    reading = workspace.settings.input, workspace.settings.timezone.key, table.BY_NAME["ingest"].version
    changed = {}
    for source in workspace.news_paths():
        try:
            for path in find_files([source]):
                signature = fingerprint(*revision(path), reading)
                if known.get(_name(workspace, path)) != signature and not is_feed_list(path):
                    changed[path] = signature
        except (InputError, OSError) as error:  # One lost source must not stop the others.
            if report:
                log.warning("%s", error)
    return dict(sorted(changed.items(), key=lambda each: _name(workspace, each[0]) not in known))


def _read(workspace: Workspace, path: Path, signature: str) -> int:
    database, settings, name = workspace.database, workspace.settings, _name(workspace, path)
    delivery, added, size, fault = Delivery(deliveries.read_digests(database, name)), 0, 0, None
    batch: list[Article | SetAside] = []

    def store() -> int:
        with receiving(workspace, name, batch) as connection:
            deliveries.add_set_aside(connection, name, [each for each in batch if isinstance(each, SetAside)])
            return delivery.add(connection, batch)

    with database.transaction() as connection:
        deliveries.clear_set_aside(connection, name)
    try:
        for record in read_news(path, settings.input, settings.timezone, workspace.today()):
            batch.append(record)
            size += len(record.text) if isinstance(record, Article) else 0
            if len(batch) == BATCH or size > BATCH_CHARS:
                added += store()
                batch, size = [], 0
    except InputError as error:
        fault = str(error)  # The checks on the articles report it.
    added += store()
    with database.transaction() as connection:
        deliveries.record_file(connection, name, signature, delivery.digests, fault)
    return added
