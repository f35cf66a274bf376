from dataclasses import replace
from datetime import date
from random import Random

import numpy as np
import pytest

import chronicle
from chronicle.core.records import Article, Period
from chronicle.method.evaluation import b_cubed
from chronicle.pipeline import table
from chronicle.pipeline.stages import embed, pools, stories
from chronicle.pipeline.stages.stories import STAGE, update_stories
from chronicle.store import caches, progress
from tests.pipeline.world import BUILT, MONDAY, NIGHTS, news, sample

ALWAYS = Period(date.min, date.max)


@pytest.fixture
def world(world):
    return world.only("disasters")


def manifest(world):
    with world.open() as workspace:
        return workspace.objects.record(update_stories(workspace), stories.Manifest)


def stored(world):
    with world.open() as workspace:
        return stories.read_stories(workspace.objects, manifest(world).blocks_of(ALWAYS))


def story_ids(world):
    found = stored(world)
    assert len(set(found.table["id"])) == len(found)
    assert len(set(found.members["key"])) == len(found.members)
    return dict(
        zip(found.members["key"].tolist(), found.table["id"][found.members["story"]].tolist(), strict=True)
    )


def redo(world, stage):
    with world.open() as workspace, workspace.database.transaction() as connection:
        progress.forget(connection, stage)


def test_every_article_is_in_one_story_after_nights_late_news_and_corrections(world):
    early = news(BUILT)[10]
    for day in NIGHTS:
        world.night(day)
    world.deliver(
        "late", [replace(early, text=f"{early.text} More."), replace(early, id="copy", source="New")]
    )
    chronicle.update(world.root, NIGHTS.last)
    grown, census = story_ids(world), world.status().articles
    events = dict(stored(world).members[["key", "event"]].tolist())
    assert events.items() >= world.event_ids().items()
    assert len(grown) == census.kept + census.duplicate

    redo(world, STAGE)
    at_once = story_ids(world)
    assert b_cubed([grown[key] for key in at_once], list(at_once.values()))[2] > 0.95


def test_a_night_leaves_earlier_months_alone_and_stories_keep_their_ids(world):
    before, ids = manifest(world), story_ids(world)
    world.night(MONDAY)
    after, now = manifest(world), story_ids(world)
    changed = {month for month, block in after.blocks.items() if before.blocks.get(month) != block}
    assert {"2021-03"} <= changed <= {"2021-01", "2021-02", "2021-03"} < after.blocks.keys()
    assert np.mean([now[key] == story for key, story in ids.items()]) > 0.99


def test_a_new_chronicle_and_new_word_vectors_rebuild_no_story(world):
    before, references = manifest(world), world.root / "references"
    (references / "again.csv").write_bytes((references / "disasters.csv").read_bytes())
    redo(world, embed.STAGE)
    chronicle.update(world.root, BUILT.last)
    assert manifest(world) == before


def test_the_cache_of_lines_saves_reading_and_changes_nothing(world, monkeypatch):
    before = world.published("disasters")
    with world.open() as workspace:
        caches.clear_lines(workspace.database)
    for _ in ("cold", "warm"):
        redo(world, "rank")
        chronicle.update(world.root, BUILT.last)
        assert world.published("disasters") == before
        monkeypatch.setattr(pools, "read_lines", None)


def test_word_vectors_follow_the_articles_and_not_the_days(world):
    def version():
        with world.open() as workspace:
            return workspace.database.head(embed.HEAD)

    before, words = version(), [word for each in news(BUILT) for word in each.title.split()]
    world.night(MONDAY)
    assert version() == before
    count, random = world.status().articles.kept // 3, Random(0)
    days = list(BUILT)
    more = [Article(f"{n}", days[n % len(days)], " ".join(random.sample(words, 8))) for n in range(count)]
    world.deliver("more", more)
    chronicle.update(world.root, MONDAY)
    assert version() != before


def test_entries_carry_their_coverage_words_and_precedents_of_their_kind(world):
    entries = chronicle.edition(world.root, "disasters").entries
    story_of = {article: story for story in sample().stories for article in story.article_ids}
    for entry in entries:
        assert sum(entry.coverage.values()) == sum(entry.outlets.values()) == entry.article_count
        assert any(word.lower() in entry.text.lower() for word in entry.words)
        events = [*entry.events, *(each.event for each in (*entry.related, *entry.precedents))]
        assert len(events) == len(set(events))
    precedents = [(each.article, entry) for entry in entries for each in entry.precedents]
    assert len(precedents) >= len(entries) / 3
    for article, entry in precedents:
        assert article.date < entry.date
        assert story_of[article.id].topic == "disasters"
        assert story_of[article.id] != story_of[entry.articles[0].id]


def test_a_follow_up_is_related_once_it_appears(world):
    safe = (each for each in chronicle.edition(world.root, "disasters").entries if each.rank <= 3)
    entry = min(safe, key=lambda each: each.date)
    sequel = [
        Article(f"sequel {n}", MONDAY, f"{start} {' '.join(entry.words)}", source=f"Wire {n}")
        for n, start in enumerate(
            ["Inquiry opens on", "Judges hear evidence about", "Survivors testify over"]
        )
    ]
    world.deliver("sequel", sequel)
    world.night(MONDAY)
    [now] = [each for each in chronicle.edition(world.root, "disasters").entries if each.id == entry.id]
    assert any(each.article.id.startswith("sequel") for each in now.related)


def test_a_new_version_of_the_lines_reaches_the_entries(world, monkeypatch):
    monkeypatch.setattr(table, "LINES", table.LINES + 1)
    monkeypatch.setattr("chronicle.method.telling.opening", lambda *_: [])
    chronicle.update(world.root, BUILT.last)
    assert all(e.text in e.articles[0].title for e in chronicle.edition(world.root, "disasters").entries)
