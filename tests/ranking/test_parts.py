"""The parts of the default ranker, one by one."""

import math
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest

from chronicle.core.records import Example
from chronicle.method.ranking import accounts, worth
from chronicle.method.ranking.belonging import Belonging
from chronicle.method.ranking.entries import to_items
from chronicle.method.ranking.paper import PaperEvents, PaperRanker
from chronicle.method.ranking.pool import Storylines, capacity
from chronicle.method.ranking.ranker import FACTORS
from chronicle.method.ranking.shortlist import SLOPES, Shortlist, slope_of
from chronicle.method.stories import MEMBER
from tests.ranking.newsroom import NOW, PAST


def test_a_reference_that_follows_one_story_has_a_finer_grain(room):
    steps = ["strikes", "kills 20", "kills 80", "leaves thousands homeless"]
    closely = [
        Example(date(2015, 6, 1 + n), f"An earthquake in Corvenia {step}.") for n, step in enumerate(steps)
    ]
    broadly = room.sample.reference("disasters", PAST).examples
    fine, coarse = (
        slope_of([room.pool.text(e.text) for e in each], [e.date for e in each], room.pool)
        for each in (closely, broadly)
    )
    assert np.interp(coarse, SLOPES, [0, 1]) < 0.25 < 0.7 < np.interp(fine, SLOPES, [0, 1])


def one_story_each(days, sources):
    members = np.zeros(len(days), MEMBER)
    members["day"], members["source"], members["story"] = days, sources, np.arange(len(days))
    return SimpleNamespace(members=members, days=members["day"])


@pytest.mark.parametrize(("is_on_topic", "growth"), [(True, 2), (False, 1)])
def test_a_source_added_later_counts_as_far_as_it_writes_on_the_topic(is_on_topic, growth):
    days, sources = np.array(
        sorted([(day, 0) for day in range(200)] + [(day, 1) for day in range(100, 200)])
    ).T
    found = capacity(one_story_each(days, sources), (sources == 0) | is_on_topic)
    assert np.isclose(found[-1] / found[0], growth, rtol=0.15)


def test_days_with_hardly_any_news_set_no_standard():
    days = [0, *np.repeat(range(30, 40), 50)]
    found = capacity(one_story_each(days, [1, *[0] * 499, 1]), np.ones(len(days), bool))
    assert np.allclose(found[1:], 1)


def test_the_shortlist_has_each_story_in_one_group_and_none_that_the_rules_forbid(room):
    filtered = room.filtered(exclude=("flood",))
    ranker = room.rankers["disasters"]
    belonging = Belonging(ranker.intent(room.pool), room.pool, ranker.weights)
    shortlist = Shortlist(filtered, belonging, np.ones(len(room.pool), bool))
    groups = list(shortlist.best(len(room.pool), SLOPES[0], ranker.weights.shortlist))
    stories = [story for group in groups for story in group.stories.tolist()]
    assert len(stories) == len(set(stories)) > len(groups)
    assert (
        set(stories)
        <= set(room.pool.reports["story"][filtered.allowed].tolist())
        != set(range(len(room.pool)))
    )


def test_a_storyline_has_the_story_itself_and_nothing_from_before(room):
    leads = np.array([each.stories[0] for each in room.chosen(room.rankers["disasters"])])
    found = Storylines(room.pool, leads).articles(0, 45)
    assert (found[np.arange(len(leads)), leads] > 0).all()
    rows, stories = found.nonzero()
    assert (room.pool.days[stories] >= room.pool.days[leads[rows]]).all()


def test_a_score_multiplies_its_chances_and_is_explained_against_the_rivals(room):
    ranker = room.rankers["disasters"]
    chosen = room.chosen(ranker)
    model = ranker.model()
    assert all(each.features.keys() == {*model.weights, *FACTORS} for each in chosen)
    chances = [
        -np.log1p(-model.probability(e.features)) * np.exp([e.features[name] for name in FACTORS]).prod()
        for e in chosen
    ]
    assert np.exp([each.score for each in chosen]) == pytest.approx(chances)
    added = [
        sum(e.contributions.values()) for e in accounts.accounts(chosen, room.pool, ranker).of_candidates
    ]
    assert added[0] - added[-1] == pytest.approx(chosen[0].score - chosen[-1].score, abs=0.1)


def test_entries_that_draw_on_one_story_have_ids_and_events_of_their_own_and_keep_them(room):
    first, *others = room.chosen(room.rankers["disasters"])
    parts = [replace(first, reports=first.reports[start::3]) for start in range(3)]
    items = to_items([*parts, *others], room.filtered(), NOW, ())
    events = [event for item in items for event in item.entry.events]
    assert len(events) == len(set(events))
    assert all(item.entry.id in item.entry.events for item in items)

    turned = [replace(each, reports=each.reports[::-1]) for each in [*parts, *others]]
    again = to_items(turned[::-1], room.filtered(), NOW, items)
    assert [item.entry.id for item in again[::-1]] == [item.entry.id for item in items]


def test_the_papers_features_of_an_event_and_its_ranking(room):
    reports = np.zeros(4, MEMBER)
    reports["event"], reports["day"], reports["topic"] = [9, 9, 4, 9], [1, 1, 2, 4], [0, 0, 1, 1]
    sigma = math.sqrt(2) + room.settings.model.tau
    assert PaperEvents(reports).features([1, 0], room.settings)[0] == pytest.approx(
        [2 / 3, 4.5, sigma, 3, 3 / sigma]
    )

    by_size = PaperRanker((0.0,) * room.settings.model.topics, (0, 0, 0, 1, 0))
    chosen = room.chosen(by_size)
    assert [len(each.reports) for each in chosen] == [each.score for each in chosen] != []
    assert all(each.date == min(article.date for article in room.cited(each)) in NOW for each in chosen)


def test_a_great_event_with_a_poor_line_outranks_a_fair_one_with_a_good_line():
    great, fair = worth.value(np.array([4.0, 1.0])) + np.log([0.35, 0.9])
    assert great > fair
