"""Load the stories of a period for ranking. Articles are fetched only as their lines are wanted."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial

import numpy as np
from pydantic import TypeAdapter

from chronicle.fingerprints import fingerprint
from chronicle.ranking.pool import Pool
from chronicle.ranking.protocol import Offer
from chronicle.ranking.relatives import Relatives
from chronicle.ranking.rules import under_rules
from chronicle.ranking.storylines import ECHO_DAYS
from chronicle.records import Period
from chronicle.stages import embed
from chronicle.stages.encode import sentence_encoder
from chronicle.stages.readings import StoredReader
from chronicle.stages.versions import stage_settings
from chronicle.store import articles, census, lines, stories
from chronicle.store.requests import requested
from chronicle.store.stories import Manifest
from chronicle.stories.encoder import WordEncoder
from chronicle.stories.records import AFTERMATH_DAYS, RUN_UP_DAYS, Stories
from chronicle.stories.vocabulary import Vocabulary
from chronicle.telling.lines import Line, read_lines
from chronicle.telling.protocol import Report
from chronicle.text.phrasing import phrasing
from chronicle.text.tokens import Text, lemmatizer
from chronicle.workspace import Workspace

BEFORE, AFTER = 30, ECHO_DAYS
"""Days read around a year: what was known before a story, and what followed it."""
QUERY_DAYS = 180
POOLS_KEPT = 3
MOST_WORDS = 200_000
"""Each takes a word vector."""
_LINES = TypeAdapter(tuple[Line, ...])


def surroundings(workspace: Workspace, period: Period, after: int = AFTER) -> Period:
    wide = period.widened(BEFORE, after)
    return Period(wide.first, min(wide.last, max(period.last, requested(workspace.database)[-1].last)))


def read_for_query(workspace: Workspace, period: Period) -> Period:
    """A query has no training. A few days alone would not show it what is usual, or what its words mean."""
    return surroundings(
        workspace, Period(min(period.first, period.last - timedelta(QUERY_DAYS)), period.last)
    )


def read_for(workspace: Workspace, name: str, period: Period) -> Period:
    """The days that are read to rank a period of that chronicle."""
    return (read_for_query if workspace.is_query(name) else surroundings)(workspace, period)


def pool_inputs(workspace: Workspace, manifest: Manifest, period: Period) -> str:
    """A fingerprint of all that the period's pool is made from."""
    files = _blocks(manifest, period), manifest.tallies_of(period)
    return fingerprint(period, files, workspace.database.head(embed.HEAD))


def read_offer(workspace: Workspace, manifest: Manifest, period: Period, name: str) -> Offer | None:
    """None if the period has no news. The latest few pools are kept for the next chronicle."""
    make = partial(_read_pool, workspace, manifest, period)
    pool = workspace.memo.get("pool", pool_inputs(workspace, manifest, period), make, POOLS_KEPT)
    rules = workspace.settings.chronicle(name)
    origins = census.origins(workspace.database, period) if rules.sources or rules.exclude_sources else []
    barred = {key for key, source, url in origins if not rules.admits(source, url)}
    return under_rules(pool, rules, barred) if len(pool) else None


def read_relatives(workspace: Workspace, manifest: Manifest, period: Period, pool: Pool) -> Relatives:
    files = manifest.notable_before(period.first)
    inputs = fingerprint(pool_inputs(workspace, manifest, period), files)
    return workspace.memo.get(
        "relatives", inputs, lambda: Relatives(pool, stories.read(workspace.objects, files))
    )


def _blocks(manifest: Manifest, period: Period) -> list[str]:
    return manifest.blocks_of(period.widened(AFTERMATH_DAYS, RUN_UP_DAYS))


def _read_pool(workspace: Workspace, manifest: Manifest, period: Period) -> Pool:
    tally = stories.read_tally(workspace.objects, manifest.tallies_of(period))
    vocabulary = Vocabulary(tally.commonest(MOST_WORDS), embed.read_vectors(workspace))
    most = workspace.settings.ranking.stories_per_month
    months, left_out = list[Stories](), [Stories.empty().table]
    for file in _blocks(manifest, period):
        month = stories.read(workspace.objects, [file])
        months.append(month.foremost(most))
        left_out.append(month.table[~np.isin(month.table["lead"], months[-1].table["lead"])])
    return Pool(
        Stories.join(months).during(period),
        vocabulary,
        WordEncoder(vocabulary),
        phrasing(workspace.settings.text.language),
        lambda text: lemmatizer(workspace.settings.text)(
            text
        ),  # It takes seconds to load, and may not be needed.
        partial(_read_reports, workspace),
        partial(_search, workspace, period),
        StoredReader(workspace.database),
        sentence_encoder(workspace, manifest, period.widened(AFTERMATH_DAYS, RUN_UP_DAYS)),
        np.concatenate(left_out),
    )


def _search(workspace: Workspace, period: Period, phrases: Collection[str]) -> dict[int, Text]:
    found = articles.read_leads(workspace.database, period, phrases) if phrases else []
    return {each.key: Text(each.title, each.lead.split()) for each in found}


def _read_reports(workspace: Workspace, keys: Collection[int]) -> dict[int, Report]:
    database, text, settings = (
        workspace.database,
        workspace.settings.text,
        stage_settings(workspace.settings)["lines"],
    )
    stored = articles.read_by_key(database, keys)
    known = lines.read(database, [each.digest for each in stored], settings, _LINES)
    new = {
        digest: read_lines(article, lemmatizer(text), text.language)
        for _, digest, article in stored
        if digest not in known
    }
    lines.write(database, new, settings, _LINES)
    known |= new
    return {key: Report(article, known[digest]) for key, digest, article in stored}
