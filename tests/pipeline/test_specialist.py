"""A specialist's workspace: nothing but disasters, in real places."""

import tomllib
from collections import Counter
from datetime import date

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.records import Period
from chronicle.core.text.places import countries, countries_named, countries_of
from tests.pipeline.world import World

DAYS = Period(date(2021, 1, 1), date(2021, 3, 31))
NEWS = fiction.generate(DAYS, seed=2, on_the_map=True)
DISASTERS = [each for each in NEWS.stories if each.topic == "disasters"]
STORY_OF = {article: story for story in DISASTERS for article in story.article_ids}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("specialist"))
    chronicle.init(world.root, top=15, about={"disasters": "disasters"})
    world.deliver("archive", [each for each in NEWS.articles if each.id in STORY_OF])
    chronicle.backfill(world.root, DAYS.first, DAYS.last)
    return world


def stories(edition):
    return [STORY_OF[each.articles[0].id] for each in edition.entries]


def found(world, words, **more):
    return stories(chronicle.find(world.root, words, **more))


def country(story):
    [code] = set(countries_named(story.summary).values())
    return code


def test_its_great_disasters_are_on_topic_though_nothing_else_is_there(built):
    major = {each for each in DISASTERS if each.major and each.date in DAYS}
    assert set(stories(chronicle.edition(built.root, "disasters"))) >= major != set()
    year = Period(date(2020, 1, 1), date(2020, 12, 31))
    examples = fiction.generate(year).reference("disasters", year).examples
    assert len(major.intersection(found(built, "", like=[each.text for each in examples]))) >= 0.8 * len(
        major
    )


def test_all_lists_every_event_of_the_kind_however_small_and_each_once(built):
    true = {each for each in DISASTERS if each.kind == "flood" and each.date in DAYS}
    listed = found(built, "floods", all=True, top=2)
    assert Counter(listed) == Counter(true)
    assert sum(not each.major for each in listed) > 2


def test_a_country_keeps_its_own_events_and_but_not_keeps_the_others(built):
    every = found(built, "disasters", all=True)
    [(code, _)] = Counter(map(country, every)).most_common(1)
    own, name = {each for each in every if country(each) == code}, countries()[code].name
    assert set(found(built, "disasters", country=code)) == set(found(built, f"disasters in {name}")) == own
    assert set(found(built, f"disasters but not {name}", all=True)) == set(every) - own


@pytest.mark.parametrize("region", ["Africa", "Latin America"])
def test_a_region_keeps_the_events_of_its_countries(built, region):
    own = {each for each in DISASTERS if country(each) in countries_of(region)[1] and each.date in DAYS}
    listed = found(built, "disasters", region=region)
    assert listed == found(built, f"disasters in {region}")
    assert set(listed) <= own
    assert len(listed) >= 0.8 * len(own) > 3


def test_all_and_places_are_saved_and_read_back(world):
    asked = {"all": True, "top": 2, "country": ["India", "jp"], "region": "africa"}
    previewed = chronicle.find(world.root, "disasters", **asked, save="mine")
    saved = tomllib.loads((world.root / "references/mine.toml").read_text("utf-8"))
    assert (saved["all"], saved["countries"], saved["regions"]) == (True, ["IN", "JP"], ["Africa"])
    assert stories(chronicle.edition(world.root, "mine")) == stories(previewed)
    assert len(previewed.entries) > 2
