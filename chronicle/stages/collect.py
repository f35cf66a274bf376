"""Poll the workspace's feeds, archive and other sources, and store what is new."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Event, Lock

from chronicle.errors import ChronicleError, InputError, TransientError
from chronicle.fingerprints import fingerprint
from chronicle.formats.streams import read_document
from chronicle.records import Period, SetAside
from chronicle.sources import Batch, Poll, Source
from chronicle.sources.custom import load_source
from chronicle.sources.feed_formats import listed_feeds
from chronicle.sources.feeds import Feed
from chronicle.sources.files import is_feed_list, news_files
from chronicle.sources.guardian import Guardian
from chronicle.sources.links import masked
from chronicle.sources.politeness import Pace, Visitor
from chronicle.sources.web import FetchError, Web
from chronicle.stages.arrivals import receiving
from chronicle.stages.delivery import Delivery
from chronicle.store import polls
from chronicle.store.leases import any_held, lease
from chronicle.store.polls import Place, Polled
from chronicle.store.requests import requested
from chronicle.workspace import Workspace

log = logging.getLogger(__name__)
THREADS = 8
LONGEST_REST = timedelta(days=1)
REFERENCE_DAYS = 731
"""How much of a reference's period, counted from its end, is asked of an archive."""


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
        for url in polls.read_place(workspace.database, feed.name).cursor.get("feeds", ())
    ]
    archives = [Guardian(news.guardian, web, pace)] if news.guardian else []
    by_name: dict[str, Source] = {}
    for group in (own, theirs, archives, list(map(load_source, news.sources))):
        by_name |= {source.name: source for source in group if source.name not in by_name}
    return list(by_name.values())


def _feeds_in_lists(workspace: Workspace, report: bool) -> list[str]:
    """Those in the OPML files among the news."""
    urls = []
    for folder in filter(lambda path: path.exists(), workspace.news_paths()):
        try:
            lists = list(filter(is_feed_list, news_files([folder])))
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
        with ThreadPoolExecutor(THREADS) as pool:
            futures = [pool.submit(self._take_turn, source) for source in due]
            try:
                return (
                    [each.result() for each in self._workspace.track(futures, "Polling the sources")]
                    if due
                    else []
                )
            except BaseException:
                self._interrupted.set()
                pool.shutdown(cancel_futures=True)
                raise

    def _take_turn(self, source: Source) -> Polled:
        database, name = self._workspace.database, f"polling {fingerprint(source.name)}"
        # A backfill may fetch an archive for hours, and the next hour's poll must not wait for that.
        if not self._waits and any_held(database, name):
            return Polled(source.name, polls.timestamp(self._workspace.clock()))
        with lease(database, name, is_brief=True):
            return self._poll(source)

    def _poll(self, source: Source) -> Polled:
        database, now = self._workspace.database, self._workspace.clock()
        place, done = polls.read_place(database, source.name), Polled(source.name, polls.timestamp(now))
        if done.polled < place.resting_until:
            return replace(done, error=f"it asked not to be polled before {place.resting_until[:16]} UTC")
        try:
            for batch in source.fetch(
                Poll(place.cursor, self._periods, now, self._workspace.settings.timezone)
            ):
                added, place = self._store(source.name, batch), Place(batch.cursor)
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
                place = replace(place, resting_until=polls.timestamp(self._workspace.clock() + rest))
        with self._storing, database.transaction() as connection:
            polls.write_place(connection, source.name, place)
            polls.record(connection, done)
        return done

    def _store(self, name: str, batch: Batch) -> int:
        with self._storing, receiving(self._workspace, name, batch.records) as connection:
            polls.write_place(connection, name, Place(batch.cursor))
            polls.add_set_aside(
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
