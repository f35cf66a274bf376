"""A stage that is declared in the table needs nothing else."""

from collections import Counter

import numpy as np
import pytest

import chronicle
from chronicle.core.periods import block_of
from chronicle.pipeline import runner, table
from chronicle.pipeline.stages import stories
from chronicle.service import forget
from chronicle.store import articles
from tests.pipeline.world import BUILT, MONDAY, news, sample


def titles(workspace, month):
    return {"titles": np.array([each.article.title for each in articles.read(workspace.database, month)])}


@pytest.fixture
def declared(monkeypatch):
    stage = table.Stage("titles", "Keep the titles", "stages.stories:titles", ("stories",), "month", 1)
    place = table.STAGES.index(table.OF_CHRONICLES[1])
    monkeypatch.setattr(stories, "titles", titles, raising=False)
    monkeypatch.setattr(table, "STAGES", (*table.STAGES[:place], stage, *table.STAGES[place:]))
    monkeypatch.setattr(table, "WRITING", (*table.WRITING, stage))
    monkeypatch.setitem(table.BY_NAME, stage.name, stage)


def kept(workspace):
    files = (path.relative_to(workspace.objects.folder) for path in workspace.objects.folder.glob("titles/*"))
    return {title for file in files for title in workspace.objects.arrays(str(file)[:-4])["titles"]}


def test_every_stage_comes_after_those_that_it_needs():
    for place, stage in enumerate(table.STAGES):
        assert set(stage.after) <= {each.name for each in table.STAGES[:place]}


def test_a_new_stage_shows_in_the_status_runs_at_night_and_forgets(world, declared):
    assert world.status().stale == ("titles: 5 months to do",)
    world.night(MONDAY)
    assert world.status().stale == ()

    uses = Counter(each.title for each in sample().articles)
    gone = next(each for each in news(BUILT) if uses[each.title] == 1)
    with world.open() as workspace:
        assert gone.title in kept(workspace)
        forget.delete(workspace, forget.of_articles(workspace, [gone.id]), "an editor", "retracted")
        forget.purge(workspace)
        left = workspace.objects.arrays(runner.file_of(workspace, "titles", block_of(gone.date)))
        assert len(left["titles"]) and gone.title not in kept(workspace)
    assert chronicle.status(world.root).stale == ()
