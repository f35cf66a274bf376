"""Keep the word vectors current. They are trained again only once the news has grown noticeably."""

from datetime import date

from chronicle.core.errors import WorkspaceError
from chronicle.core.periods import by_block
from chronicle.core.records import Period
from chronicle.method.embeddings.words import WordVectors
from chronicle.pipeline.scope import stage_settings
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, census, progress
from chronicle.store.database import advance
from chronicle.store.progress import lease, requested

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

    def is_current() -> bool:
        trained_on = int(progress.done(database, STAGE).get(ARTICLES, 0))
        return progress.settings_used(database, STAGE) == {settings} and volume < GROWTH * trained_on

    if is_current():
        return
    with lease(database, STAGE):
        if is_current():
            return
        parent, texts, words = database.head(HEAD), [], 0
        for block in reversed(by_block(days)):
            if words < MAX_WORDS:
                news = articles.read_analyses(database, Period(block[0], block[-1]))
                news = [each for each in news if each.is_original]
                size = sum(min(len(each.lemmas), WORDS_PER_ARTICLE) for each in news)
                # A month that is enough by itself is thinned evenly.
                texts += (
                    new := [each.lemmas[:WORDS_PER_ARTICLE] for each in news[:: max(1, size // MAX_WORDS)]]
                )
                words += sum(map(len, new))
        for _ in workspace.track([HEAD], "Learning word vectors"):
            vectors = WordVectors.train(texts, workspace.settings.seed)
        version = workspace.objects.put_arrays("vectors", vectors.to_arrays())
        with database.transaction() as connection:
            advance(connection, HEAD, parent, version)
            progress.forget(connection, STAGE)
            progress.record(connection, STAGE, {ARTICLES: str(volume)}, settings)


def read_vectors(workspace: Workspace) -> WordVectors:
    if (version := workspace.database.head(HEAD)) is None:
        raise WorkspaceError("There are no word vectors yet. Run the embed stage first.")
    return WordVectors.from_arrays(workspace.objects.arrays(version))
