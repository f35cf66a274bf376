"""The events behind `when`, `similar` and `link`: the checked model's, in the words of the other stages.

They are brought up to date when a question is asked, not by a stage of the table, so a night pays nothing.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from chronicle.core.fingerprints import ID_BITS, format_id
from chronicle.core.periods import block_named
from chronicle.core.records import Article, Citation
from chronicle.core.text.tokens import Lemmatizer, first_paragraph
from chronicle.method.embeddings.index import VERSION, EventIndex, EventText, EventTexts
from chronicle.method.embeddings.words import WordVectors
from chronicle.method.stories.vocabulary import Vocabulary
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output
from chronicle.pipeline.scope import contents_of
from chronicle.pipeline.stages import embed, snapshots
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.stages.stories import read_tally
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, progress, registry
from chronicle.store.database import Database, drop_heads

STAGE = "event index"
"""Its subjects are months and trained models. Each has a head that begins with this name."""


class IndexFiles(NamedTuple):
    reports: tuple[str, ...]
    """One for each month, like the tallies."""
    tallies: tuple[str, ...]
    vectors: str


def open_index(workspace: Workspace) -> EventIndex | None:
    """None while there are no events."""
    return read_index(workspace, files) if (files := index_files(workspace)) else None


def index_files(workspace: Workspace) -> IndexFiles | None:
    """The reports of the months that have changed are stored first. None while there are no events."""
    database = workspace.database
    vectors, checked = database.head(embed.HEAD), database.head(snapshots.CHECKED)
    blocks = workspace.objects.record(checked, Snapshot).blocks if checked else {}
    if not (vectors and any(block.articles for block in blocks.values())):
        return None
    analysed = progress.days_done(database, "analyse")
    inputs = {
        month: (block.file, contents_of(block_named(month), analysed)) for month, block in blocks.items()
    }
    reports = _update(
        workspace, inputs, lambda month: _reports(workspace, month, blocks[month].file).to_arrays()
    )
    tallies = tuple(runner.file_of(workspace, "tally", block_named(month)) for month in blocks)
    return IndexFiles(reports, tallies, vectors)


def read_index(workspace: Workspace, files: IndexFiles) -> EventIndex:
    objects = workspace.objects

    def read() -> EventIndex:
        reports = EventTexts.join([EventTexts.from_arrays(objects.arrays(file)) for file in files.reports])
        vectors = WordVectors.from_arrays(objects.arrays(files.vectors))
        vocabulary = Vocabulary(read_tally(objects, files.tallies), vectors)
        return EventIndex(
            reports, vocabulary, Lemmatizer(workspace.settings.text, lambda: vocabulary.articles_by_language)
        )

    return workspace.memo.get(STAGE, files, read)


def trained(
    workspace: Workspace, files: IndexFiles, name: str, train: Callable[[], Mapping[str, Any]]
) -> dict[str, Any]:
    """The arrays of a model of that index, which is trained if need be."""
    [file] = _update(workspace, {name: (*files, workspace.settings.seed)}, lambda _: train())
    return workspace.objects.arrays(file)


def drop_index(workspace: Workspace) -> None:
    """The next question makes it again."""
    database = workspace.database
    with progress.lease(database, STAGE):
        heads = [head for head in database.heads() if head.startswith(STAGE)]
        with database.transaction() as connection:
            drop_heads(connection, heads)
            progress.forget(connection, STAGE)


def cite(database: Database, reports: EventTexts, rows: Sequence[int]) -> list[Citation]:
    """The articles behind some reports, as far as they are still stored."""
    keys = [int(reports.keys[row]) for row in rows]
    found = {each.key: Citation.of(each.article) for each in articles.read_by_key(database, keys)}
    return [found[key] for key in keys if key in found]


def successor(database: Database, event: str) -> str:
    """The id that an event goes by now. Any other text is returned as it is."""
    is_id = re.fullmatch(f"[0-9a-f]{{{ID_BITS // 4}}}", event)
    return format_id(registry.resolve(database, int(event, 16))) if is_id else event


def _update(
    workspace: Workspace, inputs: Mapping[str, object], make: Callable[[str], Mapping[str, Any]]
) -> tuple[str, ...]:
    """The file of each subject's arrays."""

    def compute(todo: Mapping[str, str]) -> Output:
        subjects = workspace.track(list(todo), "Indexing events")
        return Output(
            {f"{STAGE} {each}": workspace.objects.put_arrays("events", make(each)) for each in subjects}
        )

    versioned = {subject: (VERSION, own) for subject, own in inputs.items()}
    runner.update(workspace, STAGE, lambda: versioned, compute, lease=STAGE)
    heads = workspace.database.heads()
    return tuple(heads[f"{STAGE} {subject}"] for subject in inputs)


def _reports(workspace: Workspace, month: str, block: str) -> EventTexts:
    """An article's category is its topic in the event model."""
    database, period = workspace.database, block_named(month)
    model = snapshots.read_blocks(workspace.objects, [block])
    leads = {each.key: each.lead for each in articles.read_leads(database, period)}
    stored = {each.key: each.article for each in articles.read(database, period) if each.key in leads}
    reports = [
        EventText(format_id(event), stored[key].date, _opening(stored[key]), f"topic {topic}", key=key)
        for key, event, topic in zip(
            model.keys.tolist(), model.events.tolist(), model.topics.tolist(), strict=True
        )
        if key in stored
    ]
    return EventTexts.of(reports, [leads[each.key].split() for each in reports])


def _opening(article: Article) -> str:
    """The title and the first paragraph, each on its line."""
    return f"{article.title}\n{first_paragraph(article.text)[0]}".strip()
