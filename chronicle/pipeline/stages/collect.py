"""Poll the workspace's feeds, archive and other sources, and store what is new."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import pairwise, takewhile
from threading import Event, Lock

from chronicle.core.errors import ChronicleError, InputError, TransientError, WorkspaceError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.links import masked
from chronicle.core.records import Period, SetAside
from chronicle.inputs.formats.files import find_files, read_document
from chronicle.inputs.news import is_feed_list
from chronicle.inputs.news.feeds import Feed, listed_feeds
from chronicle.inputs.news.guardian import Guardian
from chronicle.inputs.web import FetchError, Pace, Visitor, Web
from chronicle.pipeline.stages.delivery import Delivery, receiving
from chronicle.pipeline.workspace import Workspace
from chronicle.sources import Batch, Poll, Source, load_source
from chronicle.store import deliveries
from chronicle.store.deliveries import Bookmark, Polled
from chronicle.store.progress import any_held, lease, requested

log = logging.getLogger(__name__)
THREADS = 8
LONGEST_REST = timedelta(days=1)
REFERENCE_DAYS = 731
"""How much of a reference's period, counted from its end, is asked of an archive."""


@dataclass(frozen=True)
class SourceStatus:
    name: str
    last_poll: str | None = None
    last_success: str | None = None
    error: str | None = None
    """Why the last poll failed, if it did."""
    failing_since: str | None = None
    """The first of two or more polls in a row that have failed, up to the last."""
    added: int = 0
    """The articles that the polls on record brought."""
    gaps: list[tuple[str | None, str]] = field(default_factory=list)
    """The times between which news may have been missed."""


def collect(workspace: Workspace, period: Period | None = None, *, waits: bool = False) -> list[Polled]:
    """Poll every source once. One that fails is reported and costs only itself.

    An archive fetches `period`, by default the days since the last night, and whatever else it lacks of the
    days asked for before and of the references' periods. A source that another run is polling is passed over,
    unless this one `waits`.
    """
    if not (listed := sources(workspace, report=True)):
        return []
    polling = _Round(workspace, _periods(workspace, period), waits)
    done = polling.poll_all(listed)
    # A list of feeds on the web may have named new ones just now.
    names = {source.name for source in listed}
    done += polling.poll_all([source for source in sources(workspace) if source.name not in names])
    _warn_of(done)
    return done


def require_an_answer(done: Sequence[Polled]) -> None:
    if done and all(each.error for each in done):
        raise TransientError(
            f"No source answered. Check the network. The first was {done[0].source}: {done[0].error}."
        )


def sources(workspace: Workspace, report: bool = False) -> list[Source]:
    news, reading = workspace.settings.news, workspace.settings.input
    web, pace = Web(news), Pace(news.host_pause_seconds)
    visitor = Visitor(web, pace) if news.full_text else None
    own = [Feed(url, web, reading, visitor) for url in (*news.feeds, *_feeds_in_lists(workspace, report))]
    theirs = [
        Feed(url, web, reading, visitor, is_users_own=False)
        for feed in own
        for url in deliveries.read_bookmark(workspace.database, feed.name).cursor.get("feeds", ())
    ]
    archives = [Guardian(news.guardian, web, pace)] if news.guardian else []
    by_name: dict[str, Source] = {}
    for group in (own, theirs, archives, list(map(load_source, news.sources))):
        by_name |= {source.name: source for source in group if source.name not in by_name}
    return list(by_name.values())


def source_status(workspace: Workspace) -> list[SourceStatus]:
    return [_status(workspace, source.name) for source in sources(workspace, report=True)]


def polled_sources(workspace: Workspace, until: str | None = None) -> list[SourceStatus]:
    """For pages and messages that must come out even if the sources cannot be listed."""
    try:
        return [_status(workspace, source.name, until) for source in sources(workspace)]
    except WorkspaceError as error:
        return [SourceStatus("The list of sources", error=str(error).rstrip("."))]


def unread_sources(workspace: Workspace) -> list[str]:
    return [f"{each.name} was not read: {each.error}." for each in polled_sources(workspace) if each.error]


def _feeds_in_lists(workspace: Workspace, report: bool) -> list[str]:
    """Those in the OPML files among the news."""
    urls = []
    for folder in filter(lambda path: path.exists(), workspace.news_paths()):
        try:
            lists = list(filter(is_feed_list, find_files([folder])))
        except InputError:
            continue  # Reading the files reports it.
        for path in lists:
            try:
                urls += listed_feeds(path, read_document(path))
            except InputError as error:
                if report:
                    log.warning("%s", error)
    return urls


def _periods(workspace: Workspace, period: Period | None) -> list[Period]:
    today, asked = workspace.today(), requested(workspace.database)
    since = min([today - timedelta(1), *(each.last for each in asked[-1:])])
    examples = [
        Period(max(own.first, own.last - timedelta(REFERENCE_DAYS)), own.last)
        for own in workspace.example_periods()
    ]
    # After a backfill of some past year, the years since were not asked for.
    recent = Period(max(since, today - timedelta(31)), today)
    return [period or recent, *examples, *asked]


class _Round:
    """Polls mostly wait, so they run side by side, and take turns to store."""

    def __init__(self, workspace: Workspace, periods: Sequence[Period], waits: bool) -> None:
        self._workspace, self._periods, self._waits = workspace, periods, waits
        self._storing, self._interrupted = Lock(), Event()

    def poll_all(self, due: Sequence[Source]) -> list[Polled]:
        if not due:
            return []
        with ThreadPoolExecutor(THREADS) as pool:
            futures = [pool.submit(self._take_turn, source) for source in due]
            try:
                return [each.result() for each in self._workspace.track(futures, "Polling the sources")]
            except BaseException:
                self._interrupted.set()
                pool.shutdown(cancel_futures=True)
                raise

    def _take_turn(self, source: Source) -> Polled:
        database, name = self._workspace.database, f"polling {fingerprint(source.name)}"
        # A backfill may fetch an archive for hours, and the next hour's poll must not wait for that.
        if not self._waits and any_held(database, name):
            return Polled(source.name, deliveries.timestamp(self._workspace.clock()))
        with lease(database, name, is_brief=True):
            return self._poll(source)

    def _poll(self, source: Source) -> Polled:
        database, now = self._workspace.database, self._workspace.clock()
        place = deliveries.read_bookmark(database, source.name)
        done = Polled(source.name, deliveries.timestamp(now))
        if done.polled < place.resting_until:
            return replace(done, error=f"it asked not to be polled before {place.resting_until[:16]} UTC")
        try:
            for batch in source.fetch(
                Poll(place.cursor, self._periods, now, self._workspace.settings.timezone)
            ):
                added, place = self._store(source.name, batch), Bookmark(batch.cursor)
                done = replace(
                    done,
                    records=done.records + len(batch.records),
                    added=done.added + added,
                    gap=done.gap or batch.gap,
                )
                if self._interrupted.is_set():
                    break
        except Exception as error:  # A user's source may raise anything, and must not stop the others.
            cause = str(error) if isinstance(error, ChronicleError) else f"{type(error).__name__}: {error}"
            done = replace(done, error=masked(cause).rstrip("."))
            if isinstance(error, FetchError) and error.retry_after:
                rest = timedelta(seconds=min(error.retry_after, LONGEST_REST.total_seconds()))
                place = replace(place, resting_until=deliveries.timestamp(self._workspace.clock() + rest))
        with self._storing, database.transaction() as connection:
            deliveries.write_bookmark(connection, source.name, place)
            deliveries.record_poll(connection, done)
        return done

    def _store(self, name: str, batch: Batch) -> int:
        with self._storing, receiving(self._workspace, name, batch.records) as connection:
            deliveries.write_bookmark(connection, name, Bookmark(batch.cursor))
            deliveries.add_polled_set_aside(
                connection, name, [each for each in batch.records if isinstance(each, SetAside)]
            )
            return Delivery().add(connection, batch.records)


def _warn_of(done: Sequence[Polled]) -> None:
    for each in done:
        if each.error:
            log.warning("%s was not read: %s.", each.source, each.error)
        if each.gap:
            log.warning(
                "%s has nothing left from its last poll, so news may be missing. Poll more often.",
                each.source,
            )


def _status(workspace: Workspace, name: str, until: str | None = None) -> SourceStatus:
    history = deliveries.poll_history(workspace.database, name)
    if until:  # It is in whole seconds.
        history = [each for each in history if each.polled[:19] <= until[:19]]
    good = [each for each in history if not each.error or each.gap]
    failed = list(takewhile(lambda each: each.error, reversed(history)))
    times = pairwise([None, *(each.polled for each in good)])
    return SourceStatus(
        name,
        last_poll=history[-1].polled if history else None,
        last_success=good[-1].polled if good else None,
        error=history[-1].error if history else None,
        failing_since=failed[-1].polled if len(failed) > 1 else None,
        added=sum(each.added for each in history),
        gaps=[(before, each.polled) for (before, _), each in zip(times, good, strict=True) if each.gap],
    )
