"""Looking words up gives the same answers whatever state the index is in."""

import shutil

import pytest

from chronicle.core.records import Period
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.index import search_leads, update_index
from chronicle.pipeline.stages.ingest import ingest
from chronicle.store import articles
from tests.pipeline.world import BUILT, MONDAY, news

PERIOD = Period(BUILT.first, MONDAY)


def question(workspace):
    """A word and a phrase, and the leads that have either."""
    leads = articles.read_leads(workspace.database, PERIOD)
    phrases = [leads[0].lead.split()[0], " ".join(leads[-1].lead.split()[:2])]
    expected = [each for each in leads if any(f" {phrase} " in f" {each.lead} " for phrase in phrases)]
    assert 1 < len(expected) < len(leads)
    return phrases, expected


def assert_the_index_answers(workspace, monkeypatch):
    phrases, expected = question(workspace)
    monkeypatch.delattr(articles, "read_leads")
    assert search_leads(workspace, PERIOD, phrases) == expected


def lose(world):
    shutil.rmtree(world.root / "state/search")


def damage(world):
    (world.root / "state/search/tantivy/meta.json").write_text("{")


def change_format(world):
    (world.root / "state/search/tantivy/identity").write_text("0" * 32)


def lose_a_day(world):
    with world.open() as workspace, workspace.search_engine() as engine:
        engine.replace_days({BUILT.first: []})


def fall_behind(world):
    world.deliver("more", news([MONDAY]))
    with world.open() as workspace:
        ingest(workspace)
        assert analyse(workspace, MONDAY)


def test_a_current_index_answers_alone(world, monkeypatch):
    with world.open() as workspace:
        assert_the_index_answers(workspace, monkeypatch)


@pytest.mark.parametrize("accident", [lose, damage, change_format, lose_a_day, fall_behind])
def test_the_store_answers_where_the_index_cannot(world, accident):
    accident(world)
    before = world.state()
    with world.open() as workspace:
        phrases, expected = question(workspace)
        assert search_leads(workspace, PERIOD, phrases) == expected
    assert world.state() == before


def test_an_index_of_another_format_is_rebuilt(world, monkeypatch):
    change_format(world)
    with world.open() as workspace:
        assert update_index(workspace)
        assert_the_index_answers(workspace, monkeypatch)
