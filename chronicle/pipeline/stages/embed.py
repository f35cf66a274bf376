"""Keep the word vectors current. They are trained again only once the news has grown noticeably."""

from collections.abc import Iterable
from datetime import date

from chronicle.core.errors import WorkspaceError
from chronicle.core.periods import by_block
from chronicle.core.records import Period
from chronicle.method.embeddings.words import WordVectors
from chronicle.pipeline import runner
from chronicle.pipeline.runner import Output, stage_settings
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, census, progress
from chronicle.store.progress import requested

STAGE = "embed"
HEAD = "word vectors"
ARTICLES = "articles"
"""The subject whose progress is the number of articles that there were at the last training."""
GROWTH = 1.25
MAX_WORDS = 2_000_000
WORDS_PER_ARTICLE = 200


def embed(workspace: Workspace) -> None:
    database, settings = workspace.database, stage_settings(workspace.settings)[STAGE]
    # Days that are there only for some reference stay out, so that no chronicle sways another.
    last = requested(database)[-1].last
    days = [day for day in progress.days_done(database, "analyse") if day <= last]
    volume = sum(census.analysed(database, Period(date.min, last)).values())

    def inputs() -> dict[str, list[int]]:
        trained_on = int(progress.of(database, STAGE, ARTICLES) or 0)
        is_current = progress.settings_used(database, STAGE) == {settings} and volume < GROWTH * trained_on
        return {} if is_current else {HEAD: [volume]}

    def train(_: object) -> Output:
        for _ in workspace.track([HEAD], "Learning word vectors"):
            vectors = WordVectors.train(_latest_texts(workspace, days), workspace.settings.seed)
        return Output(
            {HEAD: workspace.objects.put_arrays("vectors", vectors.to_arrays())},
            lambda connection: progress.record(connection, STAGE, {ARTICLES: str(volume)}, settings),
        )

    runner.update(workspace, STAGE, inputs, train, lease=STAGE)


def _latest_texts(workspace: Workspace, days: Iterable[date]) -> list[list[str]]:
    texts, words = [], 0
    for block in reversed(by_block(days)):
        if words < MAX_WORDS:
            news = articles.read_analyses(workspace.database, Period(block[0], block[-1]))
            lemmas = [each.lemmas[:WORDS_PER_ARTICLE] for each in news if each.is_original]
            # A month that is enough by itself is thinned evenly.
            texts += (new := lemmas[:: max(1, sum(map(len, lemmas)) // MAX_WORDS)])
            words += sum(map(len, new))
    return texts


def read_vectors(workspace: Workspace) -> WordVectors:
    if (version := workspace.database.head(HEAD)) is None:
        raise WorkspaceError("There are no word vectors yet. Run the embed stage first.")
    return WordVectors.from_arrays(workspace.objects.arrays(version))
