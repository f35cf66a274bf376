"""Answer a retraction or a takedown: delete articles and all that was made of them, and keep them out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from chronicle.core.errors import ChronicleError, InputError
from chronicle.core.fingerprints import article_handle, article_key
from chronicle.core.links import clean_url, masked, page_of, without_secrets
from chronicle.core.periods import block_of, by_block, stretches
from chronicle.core.records import Article, Period
from chronicle.core.text import counted
from chronicle.core.text.bags import find_originals
from chronicle.core.text.languages import with_languages
from chronicle.core.text.tokens import Lemmatizer, split_lead
from chronicle.inputs.news import id_of_link
from chronicle.pipeline import edits, journal, run, runner, table
from chronicle.pipeline.stages import closed_years, embed, rank, sample
from chronicle.pipeline.workspace import Workspace
from chronicle.service.backup import days_backup, files_in_use, own_backups, rotate
from chronicle.store import articles, caches, corrections, editions, progress, takedowns
from chronicle.store.objects import DELETING
from chronicle.store.progress import lease, requested, wait_out
from chronicle.store.takedowns import REACH, Takedown, link_marks, opening_marks, url_mark

SHOWN = 5
SEPARATOR = " | "


@dataclass(frozen=True)
class Request:
    what: str
    keys: frozenset[int]
    marks: frozenset[int]
    shown: tuple[Article, ...] = ()
    words: tuple[str, ...] = ()
    """What an editor typed."""


def of_articles(workspace: Workspace, names: Sequence[str]) -> Request:
    """With their copies in other outlets, which would otherwise take their place."""
    database, found, marks = workspace.database, [], set()
    done = {name for each in takedowns.read(database).values() for name in each.what.split(SEPARATOR)}
    typed = [name.strip() for name in names]
    names = [without_secrets(name) or masked(name) for name in typed]
    for whole, name in zip(typed, names, strict=True):
        named = articles.named(database, id_of_link(whole)) if name != whole else []
        named = named or articles.named(database, name) or articles.named(database, clean_url(name))
        # What is left of an address without its secrets may be that of other articles too.
        if is_address := name == whole and any(each.url in (name, clean_url(name)) for each in named):
            marks.add(url_mark(clean_url(name)))
        if not named and name not in done:
            raise InputError(f"No article has the id or URL {name!r}. Check it.")
        if len(named) > 1 and not is_address:
            lines = "".join(
                f"\n  {article_handle(a)}  {a.date}  {a.source}  {a.title}" for a in named[:SHOWN]
            )
            kind = "id" if name == whole else "link"
            raise InputError(f"{len(named)} articles have the {kind} {name!r}. Name one of them:{lines}")
        found += named
    found += [copy for copy, _ in _copies(workspace, found)]
    keys = frozenset(map(article_key, found))
    marks |= _marks(workspace, found)
    return Request(SEPARATOR.join(names), keys, frozenset(marks), tuple(dict.fromkeys(found)))


def of_source(workspace: Workspace, source: str) -> Request:
    """With the copies of its articles, unless it took them from others. Letter case does not matter."""
    known, mark = articles.sources(workspace.database), takedowns.source_mark(source.strip())
    names = [name for name in known if name and takedowns.source_mark(name) == mark]
    if not names and mark not in takedowns.marks(workspace.database):
        listed = ", ".join(filter(None, known[: 4 * SHOWN])) or "none"
        raise InputError(f"No article is from the source {source!r}. The sources include: {listed}.")
    keys = articles.keys_from(workspace.database, names)
    own = [each.article for each in articles.read_by_key(workspace.database, keys)]
    pairs = _copies(workspace, own)
    repeated = {original for copy, original in pairs if copy.date < original.date}
    copies = [copy for copy, original in pairs if original not in repeated]
    marks = {mark, *_marks(workspace, {*own, *copies} - repeated)}
    keys |= frozenset(map(article_key, copies))
    return Request(f"source {source.strip()}", keys, frozenset(marks), tuple(dict.fromkeys(copies)))


def of_edit(workspace: Workspace, name: str, number: int) -> Request:
    """The words that its editor typed."""
    what, log = f"edit {number} of {name}", edits.read(workspace.database, name)
    words = tuple(text for edit in log if edit.number == number for text in edit.written)
    if not words and all(each.what != what for each in takedowns.read(workspace.database).values()):
        raise InputError(f"{name} has no edit {number} with an editor's own words. See `chronicle edit log`.")
    return Request(what, frozenset(), frozenset(map(takedowns.line_mark, words)), words=words)


def delete(workspace: Workspace, request: Request, who: str, reason: str) -> None:
    """This much is one commit. `purge` then removes what was made from the articles."""
    if not request.keys and request.marks <= takedowns.marks(workspace.database):  # It is a repeat.
        return
    takedown = Takedown(request.what, who, reason, workspace.timestamp(), len(request.keys))
    former = corrections.former_keys(workspace.database, request.keys)
    with workspace.database.transaction() as connection:
        takedowns.add(connection, takedown, request.marks)
        articles.remove(connection, request.keys | former)


def purge(workspace: Workspace) -> list[str]:
    """Remove all that was made from forgotten articles, and say what was done. It can be run again."""
    database = workspace.database
    if not (numbers := takedowns.unfinished(database)):
        return []
    *earlier, publishing = table.STAGES
    before = set(editions.versions(database))
    runner.forget(workspace, publishing)  # What readers see must not wait for the model, or fail with it.
    rewritten = len(before - set(editions.versions(database)))
    journal.wait_for_nights(workspace)
    try:
        notes = _run_again(workspace)
    finally:  # A model that fails its check must not keep the text in the indexes.
        for stage in earlier:
            runner.forget(workspace, stage)
        workspace.loading = ()
    _delete_unused_files(workspace, datetime.now().astimezone())
    caches.clear_lines(database)
    database.compact()
    notes += _replace_backups(workspace)
    takedowns.finish(database, numbers)
    done = f"Removed the forgotten articles from {rewritten:,} editions, the search index and the models."
    return [done, *notes]


def forgotten(workspace: Workspace) -> list[Takedown]:
    return list(takedowns.read(workspace.database).values())


def _marks(workspace: Workspace, doomed: Collection[Article]) -> set[int]:
    database, keys = workspace.database, set(map(article_key, doomed))
    versions = articles.versions(database, keys | corrections.former_keys(database, keys))
    pages = {url_mark(page) for each in versions if (page := page_of(each.url))}
    for key, _, url in articles.headings(database) if pages else ():
        if key not in keys:  # A page that others share, such as a bulletin, stays open.
            pages.difference_update(link_marks(url))
    return pages | {mark for each in versions for mark in takedowns.marks_of(each)}


def _copies(workspace: Workspace, own: Sequence[Article]) -> list[tuple[Article, Article]]:
    """Other articles that repeat one of these, each with the one that it repeats."""
    keys = set(map(article_key, own))
    pairs = [*_same(workspace, own), *_alike(workspace, own)] if own else []
    return [(copy, original) for copy, original in pairs if article_key(copy) not in keys]


def _same(workspace: Workspace, own: Sequence[Article]) -> Iterator[tuple[Article, Article]]:
    """Of any day: those that begin the same, and the same page under another spelling of its address."""
    titles, links = {each.title.casefold() for each in own}, {each.url for each in own}
    by_mark = {url_mark(page): each for each in own if (page := page_of(each.url))}
    by_mark |= {mark: each for each in own for mark in opening_marks(each)}
    likely = [
        key
        for key, title, url in articles.headings(workspace.database)
        if title.casefold() in titles or not by_mark.keys().isdisjoint(link_marks(url))
    ]
    for _, _, each in articles.read_by_key(workspace.database, likely):
        marks = [*opening_marks(each), *(() if each.url in links else link_marks(each.url))]
        yield from ((each, by_mark[mark]) for mark in marks if mark in by_mark)


def _alike(workspace: Workspace, own: Sequence[Article]) -> Iterator[tuple[Article, Article]]:
    """The duplicates, as `analyse` tells them, but over weeks and whether or not it has seen them yet."""
    database, settings = workspace.database, workspace.settings.text
    days = {day for own_day in {each.date for each in own} for day in _around(own_day, own_day)}
    for month in (block_of(some[0]) for some in by_block(days)):
        wide = _around(month.first, month.last)
        known = {each.key: each.lemmas for each in articles.read_analyses(database, wide)}
        near = [each for each in own if each.date in wide]
        texts = [
            *near,
            *(each.article for each in articles.read(database, month) if each.article.date in days),
        ]
        if not all(each.language for each in texts):
            texts = with_languages(texts, settings.language)
        lemmas = [
            known.get(article_key(each))
            or [w for part in split_lead(each) for w in Lemmatizer(settings)(part, each.language)]
            for each in texts
        ]
        titles, roots = [each.title for each in texts], list[int]()
        for at, earlier in enumerate(
            find_originals(titles, lemmas, [0] * len(texts), settings.duplicate_overlap, 0)
        ):
            roots.append(at if earlier is None or at < len(near) else roots[earlier])
        for each, root in zip(texts, roots, strict=True):
            # A short headline, such as "Morning briefing", is another article on another day.
            is_near = abs((each.date - texts[root].date).days) <= settings.duplicate_days
            if root < len(near) and (is_near or opening_marks(each)):
                yield each, texts[root]


def _around(first: date, last: date) -> Period:
    return Period(first, last).widened(REACH.days, REACH.days)


def _replace_backups(workspace: Workspace) -> list[str]:
    """The clean one is written first, so that a failure never leaves the workspace without any."""
    with lease(workspace.database, DELETING):  # A backup that is under way holds it.
        if not (backups := own_backups(workspace.root)):
            return []
    made = rotate(workspace)
    with lease(workspace.database, DELETING):
        for path in set(backups) - ({days_backup(workspace)} if made else set()):
            path.unlink(missing_ok=True)
    return [f"Deleted {counted(len(backups), 'backup')} that had them too.", *made]


def _run_again(workspace: Workspace) -> list[str]:
    """Names the chronicles that could not be written again. They hold up no takedown."""
    database, names = workspace.database, workspace.chronicles()
    wait_out(database)  # A backfill's task may have read the articles before they were forgotten.
    # It may also have left days half loaded, which no other run would touch.
    workspace.loading = stretches(
        {day for stage in ("bursts", "sample") for day in progress.days_done(database, stage)}
    )
    kept = {editions.draft_head(name, year) for name in names for year in closed_years.kept(workspace, name)}
    with database.transaction() as connection:  # Any later year's draft may cite one as a precedent.
        progress.forget(connection, rank.STAGE, progress.done(database, rank.STAGE).keys() - kept)
        progress.forget(connection, embed.STAGE)  # Or a name that only they had would keep its vector.
    notes = []
    if asked := requested(database):
        run.update_model(workspace, Period(asked[-1].last, asked[-1].last))
        notes = run.try_chronicles(workspace).excuse(ChronicleError)
    elif progress.done(database, sample.STAGE):
        sample.sample(workspace)
    return notes


def _delete_unused_files(workspace: Workspace, before: datetime) -> None:
    """Another run may still be reading a file that is no longer in use, or be about to commit a new one."""

    def unused() -> set[str]:
        in_use = files_in_use(workspace)
        return {name for name, _ in workspace.objects.written_before(before) if name not in in_use}

    with lease(workspace.database, DELETING):
        doomed = unused()
    wait_out(workspace.database)
    with lease(workspace.database, DELETING):
        for name in doomed & unused():
            workspace.objects.delete(name)
