"""Rank a chronicle's stories into one draft for each year."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from typing import NamedTuple

import numpy as np

from chronicle.core.errors import DamagedError, WorkspaceError
from chronicle.core.fingerprints import article_key, fingerprint
from chronicle.core.periods import Calendar
from chronicle.core.records import Edition, Input, Period, Provenance, Query
from chronicle.core.settings import Settings
from chronicle.core.text import counted
from chronicle.inputs.references import SITE_FILES
from chronicle.method.editing import in_force, subjects
from chronicle.method.editing.drafts import Draft, Item
from chronicle.method.labels import Labels
from chronicle.method.ranking import IN_REFERENCE, Candidate, Feedback, Ranker
from chronicle.method.ranking.accounts import Accounts, accounts
from chronicle.method.ranking.entries import by_period, by_shares, to_items
from chronicle.method.ranking.pool import FilteredPool
from chronicle.method.ranking.ranker import MOST_GROUPS, DefaultRanker
from chronicle.method.stories import within
from chronicle.method.subediting.revising import revised
from chronicle.pipeline import edits, runner
from chronicle.pipeline.checks.gates import check_rules
from chronicle.pipeline.readings import judge_version, reader_version
from chronicle.pipeline.runner import Output, code_version, stage_settings
from chronicle.pipeline.scope import contents_of
from chronicle.pipeline.stages import answers, closed_years, label, train
from chronicle.pipeline.stages.answers import Matching
from chronicle.pipeline.stages.closed_years import reread
from chronicle.pipeline.stages.pools import periods_of, pool_inputs, read_for, read_pool, read_relatives
from chronicle.pipeline.stages.publish import read_draft
from chronicle.pipeline.stages.stories import Manifest
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, editions, progress
from chronicle.store.database import advance, drop_heads
from chronicle.store.progress import lease, requested

ACCOUNTS = "explanations"


def keep_accounts(workspace: Workspace, draft: str, inputs: str, accounts: Accounts) -> None:
    """A cache of why a draft is as it is. No head names its file, so pruning and takedowns delete it."""
    file = workspace.objects.put_record("accounts", accounts)
    with workspace.database.transaction() as connection:
        progress.record(connection, ACCOUNTS, {draft: f"{inputs} {file}"})


def kept_accounts(workspace: Workspace, draft: str, inputs: str) -> Accounts | None:
    made_from, _, file = progress.done(workspace.database, ACCOUNTS).get(draft, "").partition(" ")
    with suppress(DamagedError):
        return workspace.objects.record(file, Accounts) if made_from == inputs else None
    return None


METHOD = ("text", "bursts", "labels", "model", "ranking")


def provenance(workspace: Workspace, name: str, period: Period, articles: int) -> Provenance:
    """What an edition says of how it was made. It is public, so it holds no path, address or clock time."""
    reference, read = workspace.reference(name), read_for(workspace, name, period)
    days = contents_of(read, progress.days_done(workspace.database, "analyse"))
    query = reference.query
    return Provenance(
        version=version("news-chronicle"),
        seed=workspace.settings.seed,
        reference=Input(len(query.like), period, fingerprint(query))
        if query
        else Input(len(reference.examples), reference.period, fingerprint(reference.examples)),
        news=Input(articles, read, fingerprint(days)),
        settings=_method(workspace.settings, name) | (_asked(query) if query else {}),
    )


def _asked(query: Query) -> dict[str, object]:
    return {"query.timeline" if query.is_timeline else "query.about": query.about}


def _method(settings: Settings, name: str) -> dict[str, object]:
    tables = {table: getattr(settings, table) for table in METHOD}
    tables[f"chronicles.{name}"] = settings.chronicle(name)
    return {"timezone": settings.timezone.key, "top": settings.top, "text.language": "detected"} | {
        f"{table}.{key}": value
        for table, values in tables.items()
        for key, value in values.model_dump(mode="json", exclude_none=True).items()
    }


log = logging.getLogger(__name__)
STAGE = "rank"
SETTLED_DAYS = 60
FEW_FOUND = 5
RUNNERS_UP = 20


def lease_name(name: str) -> str:
    return f"ranking of {name}"


class Choice(NamedTuple):
    """Each list has the best first."""

    chosen: list[Candidate]
    qualified: list[Candidate]
    """There was no room for them."""
    rejected: list[Candidate]
    considered: list[Candidate]
    """All of them, with those of other years."""
    matching: Matching


def rank(workspace: Workspace, name: str, stories_version: str) -> None:
    """The caller holds the chronicle's lease."""
    manifest = workspace.objects.record(stories_version, Manifest)
    if name in SITE_FILES:
        raise WorkspaceError(
            f"The site has a file of its own named {name}. Use `chronicle rename` or `chronicle retire`."
        )
    check_rules(workspace, name)
    ranker, kept = train.ranker(workspace, name, manifest), closed_years.kept(workspace, name)
    for note, is_missing_news in closed_years.notes(workspace, name) if kept else ():
        if is_missing_news:
            log.warning("%s: %s.", name, note)
    for year, period in periods_of(workspace, name).items():
        if year in kept:
            _read_again(workspace, name, manifest, kept[year])
        else:
            _rank_year(workspace, name, manifest, ranker, period)


def _rank_year(workspace: Workspace, name: str, manifest: Manifest, ranker: Ranker, period: Period) -> None:
    head = editions.draft_head(name, period.first.year)

    def compute(todo: Mapping[str, str]) -> Output:
        with workspace.database.reading() as connection:
            last_article = {head: str(articles.last_number(connection))}
        draft = _draft(workspace, name, manifest, ranker, period, todo[head])
        draft = replace(draft, version=code_version(), reader=reader_version(workspace, name))
        return Output(
            {head: workspace.objects.put_record("drafts", draft)},
            lambda connection: progress.record(connection, closed_years.LAST_ARTICLE, last_article),
        )

    runner.update(
        workspace, STAGE, lambda: {head: _inputs(workspace, name, manifest, period)}, compute, lease=None
    )


def clean_drafts(workspace: Workspace) -> None:
    """For the drafts that no run renews: of a closed year, or of a chronicle that fails or is gone."""
    database = workspace.database
    for name in {*editions.names(database), *workspace.chronicles()}:
        with lease(database, lease_name(name)):
            for head in (editions.draft_head(name, year) for year in editions.draft_years(database, name)):
                if parent := database.head(head):
                    version = workspace.objects.put_record("drafts", read_draft(workspace, parent))
                    with database.transaction() as connection:
                        advance(connection, head, parent, version)
            with database.transaction() as connection:
                drop_heads(connection, [train.head(name)])
                progress.forget(connection, train.STAGE, [name])


def _read_again(workspace: Workspace, name: str, manifest: Manifest, period: Period) -> None:
    head, reader = editions.draft_head(name, period.first.year), reader_version(workspace, name)
    parent = workspace.database.head(head)
    if reader and parent and (draft := read_draft(workspace, parent)).reader != reader:
        filtered = read_pool(workspace, manifest, read_for(workspace, name, period), name)
        version = workspace.objects.put_record("drafts", replace(reread(draft, filtered), reader=reader))
        with workspace.database.transaction() as connection:
            advance(connection, head, parent, version)


def draft_inputs(workspace: Workspace, name: str, manifest: Manifest, period: Period) -> str:
    return fingerprint(stage_settings(workspace.settings)[STAGE], *_inputs(workspace, name, manifest, period))


def _inputs(workspace: Workspace, name: str, manifest: Manifest, period: Period) -> tuple[object, ...]:
    read = read_for(workspace, name, period)
    news = pool_inputs(workspace, manifest, read), manifest.notable_before(read.first)
    ranker: tuple[object, ...] = label.version(workspace, name), workspace.database.head(train.head(name))
    if query := workspace.reference(name).query:
        ranker = (query,)
    edited = _anchors(workspace, name), feedback(workspace, name)
    reader = reader_version(workspace, name)
    model = answers.inputs(workspace, name, period), reader, reader and judge_version()
    return ranker, edited, news, model, period


def _anchors(workspace: Workspace, name: str) -> list[int]:
    """The articles that the edited entries quoted, or else the first that the rules still admit."""
    log, rules = in_force(edits.read(workspace.database, name)), workspace.settings.chronicle(name)
    cited = (item.entry.articles for edit in log for item in edit.items)
    admitted = ([each for each in own if rules.admits(each.source, each.url)] for own in cited)
    return sorted({article_key(own[0]) for own in admitted if own})


def feedback(workspace: Workspace, name: str) -> Feedback:
    return Feedback.of(subjects(edits.read(workspace.database, name)).values())


def top_of(workspace: Workspace, name: str) -> int:
    """For a year."""
    own = workspace.settings.chronicle(name)
    query = workspace.reference(name).query if name in workspace.chronicles() else None
    if query and query.is_all:
        return MOST_GROUPS
    return own.top * 12 // own.calendar.months if own.top else (query and query.top) or workspace.settings.top


def choose(
    workspace: Workspace, name: str, ranker: Ranker, filtered: FilteredPool, period: Period, edited: Feedback
) -> Choice:
    top = top_of(workspace, name)
    considered = ranker.candidates(filtered, period, top, edited, workspace.settings)
    room, matching = ranker.room(top, filtered.pool.days_in(period)), Matching()
    if answers.inputs(workspace, name, period):
        matching = answers.match(workspace, name, considered, filtered, period, room, edited)
        cut = min((each.score for each in qualified(considered, period)[:room]), default=0.0)
        considered = revised(
            considered, matching.best, filtered, cut, answers.grounding(workspace, name, filtered.pool)
        )
    fit = qualified(considered, period)
    rejected = [each for each in considered if each.date in period and each.rejection]
    if (calendar := workspace.settings.chronicle(name).calendar) == Calendar():
        query = workspace.reference(name).query or Query()
        return Choice(*by_shares(fit, query.shares, period, room), rejected, considered, matching)
    return Choice(*by_period(fit, calendar, period, top), rejected, considered, matching)


def qualified(candidates: Sequence[Candidate], period: Period) -> list[Candidate]:
    return [each for each in candidates if each.date in period and not each.rejection]


def _draft(
    workspace: Workspace,
    name: str,
    manifest: Manifest,
    ranker: Ranker,
    period: Period,
    inputs: str,
) -> Draft:
    as_of, top, read = (
        requested(workspace.database)[-1].last,
        top_of(workspace, name),
        read_for(workspace, name, period),
    )
    filtered = read_pool(workspace, manifest, read, name)
    made = provenance(workspace, name, period, len(filtered.pool.members) if filtered else 0)
    if filtered is None:
        return Draft(Edition(name, period, as_of, (), True, ("There is no news of this period.",), made), top)
    pool, days = filtered.pool, filtered.pool.days_in(period)
    chosen, others, rejected, considered, matching = choose(
        workspace, name, ranker, filtered, period, feedback(workspace, name)
    )
    notes = _notes(
        label.read_labels(workspace, name), len(workspace.reference(name).examples), days, matching
    )
    notes += left_out(filtered, period)
    if known := sum(each.rejection == IN_REFERENCE for each in rejected):
        events = "One event is" if known == 1 else f"{known} events are"
        notes += (f"{events} left out, since the reference has {'it' if known == 1 else 'them'} already.",)
    if matching.answers:
        made = replace(made, settings=made.settings | {"subeditor.mode": workspace.settings.subeditor.mode})
    if isinstance(ranker, DefaultRanker):
        found = accounts(considered, pool, ranker)
        keep_accounts(workspace, editions.draft_head(name, period.first.year), inputs, found)
    is_anchor = np.isin(pool.reports["key"], np.array(_anchors(workspace, name), np.int64))
    # Stories that editors have hidden or pinned leave room for as many more near misses.
    cut = RUNNERS_UP + sum(is_anchor[each.reports].any() for each in [*chosen, *others])
    outsiders = [each for each in [*others[cut:], *rejected] if is_anchor[each.reports].any()]
    candidates = [*chosen, *others[:cut], *outsiders]
    items = to_items(candidates, filtered, period, _items_before(workspace, name, period))
    related = iter(
        read_relatives(workspace, manifest, read, pool).added(items, candidates, period, filtered.may_cite)
    )
    a, b, c = (tuple(islice(related, len(tier))) for tier in (chosen, others[:cut], outsiders))
    return Draft(
        Edition(name, period, as_of, (), days < SETTLED_DAYS, notes, made), max(top, len(a)), a, b, c
    )


def _items_before(workspace: Workspace, name: str, period: Period) -> Sequence[Item]:
    if version := workspace.database.head(editions.draft_head(name, period.first.year)):
        with suppress(DamagedError):  # Ranking anew is the cure for that.
            return read_draft(workspace, version).items
    return ()


def left_out(filtered: FilteredPool, period: Period) -> tuple[str, ...]:
    """Notes on the news that was not ranked."""
    notes, is_its = [], within(filtered.pool.reports, period)
    if count := int(within(filtered.pool.left_out, period).sum()):
        stories = counted(count, "smaller story", "smaller stories")
        notes.append(f"It leaves out {stories} of {period.first.year}, beyond `stories_per_month`.")
    if is_its.any() and not filtered.allowed[is_its].any():
        notes.append(f"Its rules on words and sources leave out all {counted(int(is_its.sum()), 'report')}.")
    return tuple(notes)


def _notes(labels: Labels, examples: int, days: int, matching: Matching) -> tuple[str, ...]:
    notes = []
    if days < SETTLED_DAYS:
        notes.append(f"It rests on {days} day{'s' * (days != 1)} of news, and will change as more arrives.")
    if (found := labels.examples_found) < min(FEW_FOUND, examples):
        notes.append(
            f"{f'Only {found}' if found else 'None'} of the {examples} example entries could be found in the "
            "news, so the ranking follows their wording alone. News from their period would sharpen it."
        )
    if left := len(matching.questions) - len(matching.answers):
        notes.append(
            f"The language model has not judged {left} of the {len(matching.questions)} likeliest stories, "
            "so those are ranked and told without it."
        )
    return tuple(notes)
