"""The index behind `when`, `similar` and `link`. It is brought up to date when they ask, month by month."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import select

from chronicle.core.fingerprints import ID_BITS, fingerprint, format_id
from chronicle.core.periods import block_named
from chronicle.core.records import Article, Citation
from chronicle.core.text.tokens import LEAD_WORDS
from chronicle.method.embeddings.index import EventIndex, EventText, EventTexts, Lexicon, Stemmer
from chronicle.method.embeddings.words import WordVectors
from chronicle.pipeline.stages import embed, snapshots
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, progress, registry, tables
from chronicle.store.database import Database, advance, drop_heads
from chronicle.store.objects import Objects
from chronicle.store.progress import lease

HEAD = "event index"


@dataclass(frozen=True)
class IndexFiles:
    lexicon: str = ""
    blocks: dict[str, str] = field(default_factory=dict)

    def files(self) -> list[str]:
        return [self.lexicon, *self.blocks.values()]


def read_index(objects: Objects, files: Sequence[str]) -> EventIndex:
    lexicon = Lexicon.from_arrays(objects.arrays(files[0]))
    parts = [EventTexts.from_arrays(objects.arrays(file)) for file in files[1:]]
    return EventIndex(EventTexts.join(parts or [EventTexts.analyse([], lexicon.stemmer)]), lexicon)


def cite(database: Database, reports: EventTexts, rows: Sequence[int]) -> list[Citation]:
    """The articles behind some reports, as far as they are still stored."""
    keys, c = [int(reports.keys[row]) for row in rows], tables.articles.c
    days = {date.fromordinal(reports.days[row]) for row in rows}
    query = select(c.key, c.id, c.title, c.day, c.source, c.url)
    stored = database.rows(query.where(c.day.in_(days), c.key.in_(keys), ~c.superseded))
    found = {key: Citation(*fields) for key, *fields in stored}
    return [found[key] for key in keys if key in found]


def successor(database: Database, event: str) -> str:
    """The id that an event goes by now. Any other text is returned as it is."""
    is_id = re.fullmatch(f"[0-9a-f]{{{ID_BITS // 4}}}", event)
    return format_id(registry.resolve(database, int(event, 16))) if is_id else event


STAGE = "index events"
LEXICON = "lexicon"


def open_index(workspace: Workspace) -> EventIndex | None:
    """None before the first run."""
    database = workspace.database
    if not (database.head(embed.HEAD) and database.head(snapshots.CHECKED)):
        return None
    _update(workspace)
    files = tuple(workspace.objects.record(str(database.head(HEAD)), IndexFiles).files())
    return workspace.memo.get("event index", files, lambda: read_index(workspace.objects, files))


def drop_index(workspace: Workspace) -> None:
    with lease(workspace.database, STAGE), workspace.database.transaction() as connection:
        drop_heads(connection, [HEAD])
        progress.forget(connection, STAGE)


def _update(workspace: Workspace) -> None:
    """Index the latest checked model with the latest word vectors."""
    database, objects, language = workspace.database, workspace.objects, workspace.settings.text.language
    if progress.done(database, STAGE) == _inputs(_sources(workspace), language):
        return
    with lease(database, STAGE):
        sources = _sources(workspace)
        wanted = _inputs(sources, language)
        parent, done = database.head(HEAD), progress.done(database, STAGE)
        before = objects.record(parent, IndexFiles) if parent and done else IndexFiles()
        files, stemmer = {LEXICON: before.lexicon} | before.blocks, Stemmer.for_language(language)
        for name in workspace.track([n for n in wanted if done.get(n) != wanted[n]], "Indexing events"):
            if name == LEXICON:
                lexicon = Lexicon.from_lemmas(WordVectors.from_arrays(objects.arrays(sources[name])), stemmer)
                files[name] = objects.put_arrays("events", lexicon.to_arrays())
            else:
                reports = EventTexts.analyse(_reports(workspace, name, sources[name]), stemmer)
                files[name] = objects.put_arrays("events", reports.to_arrays())
        manifest = IndexFiles(files[LEXICON], {name: files[name] for name in sources if name != LEXICON})
        version = objects.put_record("events", manifest)
        with database.transaction() as connection:
            advance(connection, HEAD, parent, version)
            progress.forget(connection, STAGE)
            progress.record(connection, STAGE, wanted)


def _sources(workspace: Workspace) -> dict[str, str]:
    """The file that each part of the index is made from."""
    vectors, snapshot = (str(workspace.database.head(name)) for name in (embed.HEAD, snapshots.CHECKED))
    blocks = workspace.objects.record(snapshot, Snapshot).blocks
    return {LEXICON: vectors} | {name: block.file for name, block in blocks.items()}


def _inputs(sources: dict[str, str], language: str) -> dict[str, str]:
    return {name: fingerprint(language, file) for name, file in sources.items()}


def _reports(workspace: Workspace, month: str, file: str) -> list[EventText]:
    """An article's category is its topic in the event model."""
    model = snapshots.read_blocks(workspace.objects, [file])
    period = block_named(month)
    stored = {each.key: each.article for each in articles.read(workspace.database, period)}
    return [
        EventText(format_id(event), stored[key].date, _opening(stored[key]), f"topic {topic}", key=key)
        for key, event, topic in zip(
            model.keys.tolist(), model.events.tolist(), model.topics.tolist(), strict=True
        )
        if key in stored
    ]


def _opening(article: Article) -> str:
    """The title and the first paragraph, each on its line."""
    lead = article.text.partition("\n")[0].split(" ", LEAD_WORDS)[:LEAD_WORDS]
    return f"{article.title}\n{' '.join(lead)}".strip()
