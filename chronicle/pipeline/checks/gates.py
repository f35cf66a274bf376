"""The gates between the stages. An error stops the run here; a warning is logged and kept."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from chronicle.core.errors import CheckFailedError, InputError
from chronicle.core.fingerprints import fingerprint
from chronicle.core.method_settings import is_from
from chronicle.core.records import Edition, Period
from chronicle.method.subediting import Usage
from chronicle.pipeline.checks import Check, validate
from chronicle.pipeline.checks.suites import (
    answer_checks,
    article_checks,
    edition_checks,
    label_checks,
    model_checks,
    since_renaming,
    source_doubts,
    table_doubts,
)
from chronicle.pipeline.scope import analysed_days, night_period, reach
from chronicle.pipeline.stages import snapshots
from chronicle.pipeline.stages.collect import polled_sources, unread_sources
from chronicle.pipeline.stages.label import read_labels
from chronicle.pipeline.stages.pools import periods_of
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace
from chronicle.store import census, checks, editions, progress, takedowns
from chronicle.store.census import FileRead

log = logging.getLogger(__name__)
HISTORY_DAYS = 35
WARNINGS_KEPT = 1000
NIGHTS = "the nights"


def require_news(workspace: Workspace, period: Period, is_night: bool) -> None:
    held = progress.days_done(workspace.database, "ingest")
    wanted = reach(workspace, night_period(workspace, period.last)) if is_night else period
    if not any(wanted.first <= day <= period.last for day in held):
        found = f"The news runs from {min(held)} to {max(held)}." if held else "No article was read."
        faults = [*(file.error for file in _faulty_files(workspace)), *unread_sources(workspace)]
        causes = "".join(f" {fault}" for fault in faults if fault)
        asked = Period(wanted.first, period.last)
        raise InputError(f"There is no news from {asked}. {found}{causes} Add news, or ask for other days.")


def check_articles(workspace: Workspace, period: Period, is_night: bool) -> None:
    require_news(workspace, period, is_night)
    days, files = sorted(progress.days_done(workspace.database, "analyse")), _faulty_files(workspace)
    since = [day for day in days if day < period.first][-HISTORY_DAYS:] or [period.first]
    deliveries = census.deliveries(workspace.database, Period(since[0], period.last))
    if is_night:
        deliveries = since_renaming(deliveries, workspace.settings.checks.min_volume)
    suite = article_checks(period, is_night, deliveries, files, workspace.settings.checks)
    try:
        _enforce(workspace, "articles", f"the news of {period}", suite, _series_of(period))
    except CheckFailedError as error:
        raise CheckFailedError("\n".join([str(error), *unread_sources(workspace)])) from None


def check_labels(workspace: Workspace, name: str) -> None:
    suite = label_checks(read_labels(workspace, name), workspace.settings.checks)
    _enforce(workspace, "labels", f"the labels of {name}", suite, name)


def check_rules(workspace: Workspace, name: str) -> None:
    """Each doubt is a subject of its own, so that accepting one lets no other pass."""
    database, tables = workspace.database, workspace.settings.chronicles
    rules = workspace.settings.chronicle(name)
    doubts: list[tuple[str, Check]] = []
    if name not in tables:
        doubts += table_doubts(name, tables.keys() - {*workspace.chronicles(), *editions.names(database)})
    elif rules.sources or rules.exclude_sources:
        links = census.sample_links(database)
        doubts += source_doubts(rules, links, partial(_is_known, workspace, name, links))
    for what, check in doubts:
        _enforce(workspace, "rules", f"{what} for {name}", [check], name)
    if not doubts:
        _enforce(workspace, "rules", f"the rules of {name}", [], name)


def check_model(workspace: Workspace, version: str, period: Period) -> None:
    snapshot, days = workspace.objects.record(version, Snapshot), analysed_days(workspace)
    blocks = snapshot.blocks.values()
    suite = model_checks(
        period,
        snapshots.read_period(workspace.objects, snapshot, period),
        {day: count for day, count in census.modelled(workspace.database, period).items() if day in days},
        snapshots.read_counts(workspace.objects, snapshot),
        (sum(block.articles for block in blocks), sum(block.topic_words for block in blocks)),
        workspace.settings.checks,
    )
    _enforce(workspace, "model", f"the events of {period}", suite, _series_of(period))


def check_edition(workspace: Workspace, edition: Edition, previous: Edition | None) -> None:
    series = f"{edition.name} {edition.period.first.year}"
    suite = edition_checks(edition, previous, workspace.settings.checks)
    _enforce(workspace, "edition", f"{series} as of {edition.as_of}", suite, series)


def check_answers(workspace: Workspace, usage: Usage) -> None:
    suite = answer_checks(usage, workspace.settings.subeditor.max_failures)
    _enforce(workspace, "answers", f"the answers for {usage.chronicle}", suite, usage.chronicle)


def _faulty_files(workspace: Workspace) -> list[FileRead]:
    return [file for file in census.faulty_files(workspace.database) if (workspace.root / file.path).exists()]


def _is_known(workspace: Workspace, name: str, links: Mapping[str, str], source: str) -> bool:
    """Whether news is from there, was until it was forgotten, or is yet to come from a feed."""

    def origins() -> Iterator[tuple[str, str]]:
        yield from links.items()
        for each in takedowns.read(workspace.database).values():
            if each.what.startswith("source "):
                yield each.what.removeprefix("source "), ""
        # A feed that has delivered is known by its articles, which may link to another host than its own.
        yield from (("", each.name) for each in polled_sources(workspace) if not each.added)
        for days in periods_of(workspace, name).values():  # One source may link to many domains.
            yield from (own[1:] for own in census.origins(workspace.database, days))

    return any(is_from(source, *own) for own in origins())


def _series_of(period: Period) -> str:
    return NIGHTS if period.first == period.last else "backfills"


def _enforce(
    workspace: Workspace, suite: str, subject: str, expectations: Sequence[Check], series: str
) -> None:
    database, stage, inputs = workspace.database, f"check {suite}", fingerprint(expectations)
    if progress.done(database, stage).get(subject) != inputs:
        outcomes = validate(suite, subject, expectations)
        with database.transaction() as connection:
            checks.write(connection, outcomes, workspace.timestamp())
            progress.record(connection, stage, {subject: inputs})
    workspace.note("check", subject)
    checks.mark_latest(database, f"{suite} of {series}", suite, subject, is_dated=series == NIGHTS)
    errors = []
    for failure in checks.failures(database, suite, subject):
        if failure.severity == "error":
            errors.append(f"{failure} To go on regardless: chronicle accept {failure.id} --reason TEXT")
        else:  # Once, though a backfill passes the same gate for its parts and for its windows.
            workspace.memo.get("warning", str(failure), partial(log.warning, "%s", failure), WARNINGS_KEPT)
    if errors:
        raise CheckFailedError("\n".join(errors))
