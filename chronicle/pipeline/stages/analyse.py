"""Find the language and the lemmas of each day's articles, and find the duplicates among them."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import partial

from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import block_name, by_block
from chronicle.core.records import Period
from chronicle.core.text.bags import find_originals
from chronicle.core.text.languages import with_languages
from chronicle.core.text.tokens import Lemmatizer, split_lead
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output, stage_settings
from chronicle.pipeline.scope import ALWAYS, Scope, contents_of, scope
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, progress
from chronicle.store.articles import Analysis
from chronicle.store.database import Connection

STAGE = "analyse"
"""Its progress names each day's result, so that later stages redo only the days that came out otherwise."""
INPUTS = "analyse inputs"


def analyse(workspace: Workspace, through: date, only: Period = ALWAYS) -> int:
    """Analyse the pending days up to `through` and in the references' periods. Returns their number."""
    days, count = scope(workspace, through), 0
    months = by_block(pending(workspace, days, only))
    for month in workspace.track(months, "Finding words and duplicates") if months else ():
        inputs = partial(_inputs, workspace, days, Period(month[0], month[-1]))
        compute, name = partial(_analyse_block, workspace, days), f"{STAGE} {block_name(month[0])}"
        if done := runner.update(workspace, STAGE, inputs, compute, lease=name, ledger=INPUTS):
            workspace.note("days", list(done))
            count += len(done)
    return count


def pending(workspace: Workspace, days: Scope, only: Period = ALWAYS) -> dict[date, str]:
    return runner.pending(workspace, STAGE, _inputs(workspace, days, only), INPUTS)


def _inputs(workspace: Workspace, days: Scope, only: Period) -> dict[date, list[object]]:
    ingested = progress.days_done(workspace.database, articles.STAGE)
    contents = {day: content for day, content in ingested.items() if day in days}
    back, language = workspace.settings.text.duplicate_days, workspace.settings.text.language
    return {
        day: [contents_of(Period(day, day).widened(back, 0), contents), language]
        for day in contents
        if day in only
    }


def _analyse_block(workspace: Workspace, days: Scope, todo: Mapping[date, str]) -> Output:
    settings = workspace.settings.text
    window = Period(min(todo), max(todo)).widened(settings.duplicate_days, 0)
    stored = [each for each in articles.read(workspace.database, window) if each.article.date in days]
    news, lemmas_of = (
        with_languages([each.article for each in stored], settings.language),
        Lemmatizer(settings),
    )
    analysed = articles.read_analyses(workspace.database, window)
    settled = {
        (each.digest, each.language): [each.lead.split(), each.rest.split()]
        for each in analysed
        if each.day not in todo
    }
    parts = [
        settled.get((each.digest, a.language)) or [*map(lemmas_of.of(a.language), split_lead(a))]
        for each, a in zip(stored, news, strict=True)
    ]
    originals = find_originals(
        [each.article.title for each in stored],
        [lead + rest for lead, rest in parts],
        [each.article.date.toordinal() for each in stored],
        settings.duplicate_overlap,
        settings.duplicate_days,
    )
    rows = [
        Analysis(
            a.date,
            key,
            digest,
            " ".join(lead),
            " ".join(rest),
            None if at is None else stored[at].key,
            a.language,
        )
        for (key, digest, _), a, (lead, rest), at in zip(stored, news, parts, originals, strict=True)
        if a.date in todo
    ]

    def write(connection: Connection) -> None:
        articles.replace_analyses(connection, list(todo), rows)
        progress.record(connection, STAGE, _results(todo, rows), stage_settings(workspace.settings)[STAGE])

    return Output(write=write)


def _results(days: Iterable[date], rows: Iterable[Analysis]) -> dict[date, str]:
    found: dict[date, list[tuple[object, ...]]] = {day: [] for day in days}
    for row in rows:
        found.get(row.day, []).append(row[1:-1])  # Its lemmas show its language.
    return {day: fingerprint(day, each) for day, each in found.items()}
