from datetime import date, timedelta

import numpy as np
import pytest

from chronicle.core.method_settings import BurstSettings
from chronicle.core.records import Period
from chronicle.method.bursts import UNSEEN_COUNT, DayCounts, detect
from tests.bursts.oracle import binomial_gain, cheapest_path

SETTINGS = BurstSettings(scale=2, transition_cost=2, window_days=6, lag_days=2, min_history_days=4)
DAYS = [date(2020, 1, 1) + timedelta(i) for i in range(40)]
WORDS = [f"w{i}" for i in range(30)]


def random_news(seed, days):
    random = np.random.default_rng(seed)
    counts = random.poisson(random.choice([0.1, 2, 9], (len(days), len(WORDS)), p=[0.4, 0.4, 0.2])).tolist()
    return {
        day: DayCounts(100, {word: count for word, count in zip(WORDS, row, strict=True) if count})
        for day, row in zip(days, counts, strict=True)
    }


def quake_news(*counts):
    return {
        day: DayCounts.of([["market", "quake"]] * count + [["market"]] * (50 - count))
        for day, count in zip(DAYS, counts, strict=False)
    }


def at_once(news, settings=SETTINGS):
    return detect(Period(min(news), max(news)), news, {}, settings)[0]


def test_a_word_counts_once_in_an_article():
    assert DayCounts.of([["a", "a", "b"], ["a"]]) == DayCounts(2, {"a": 2, "b": 1})


@pytest.mark.parametrize("seed", range(3))
def test_a_days_state_is_that_of_the_cheapest_path_through_its_lag(seed):
    news = random_news(seed, DAYS[:12])
    found, first = at_once(news), SETTINGS.min_history_days
    for word in WORDS:
        counts, gains = [each.words.get(word, 0) for each in news.values()], []
        for i in range(first, 12):
            window = counts[max(i - SETTINGS.window_days, 0) : i]
            rate = (sum(window) + UNSEEN_COUNT) / (100 * len(window) + 1)
            gains.append(binomial_gain(counts[i], 100, rate, SETTINGS.scale))
        for i, gain in enumerate(gains):
            bursts = cheapest_path(gains[: i + 1 + SETTINGS.lag_days], SETTINGS.transition_cost)[i]
            expected = pytest.approx(gain, abs=1e-3) if bursts and counts[first + i] else None
            assert found[DAYS[first + i]].words.get(word) == expected
    assert any(day.words for day in found.values())


@pytest.mark.parametrize("seed", range(3))
def test_day_by_day_gives_the_same_as_all_at_once(seed):
    news = random_news(seed, DAYS[:15] + DAYS[17:])
    found, thresholds = {}, {}
    for day in DAYS:
        known = {other: each for other, each in news.items() if (other - day).days <= SETTINGS.lag_days}
        today, thresholds = detect(Period(day, day), known, thresholds, SETTINGS)
        found |= today
    assert (found, thresholds) == detect(Period(DAYS[0], DAYS[-1]), news, {}, SETTINGS)
    assert thresholds


def test_a_burst_that_starts_on_the_newest_day_counts():
    found = at_once(quake_news(1, 1, 1, 1, 1, 1, 20))
    assert [list(day.words) for day in found.values()] == [[]] * 6 + [["quake"]]


def test_a_weak_start_becomes_a_burst_once_the_next_day_bears_it_out():
    assert not at_once(quake_news(1, 1, 1, 1, 1, 1, 3))[DAYS[6]].words
    assert "quake" in at_once(quake_news(1, 1, 1, 1, 1, 1, 3, 20))[DAYS[6]].words


def test_the_filter_passes_everything_until_there_is_history_and_then_only_burst_words():
    found = at_once(quake_news(0, 0, 0, 0, 20))
    assert [day.passes(["market"]) for day in found.values()] == [True] * 4 + [False]
    assert found[DAYS[4]].passes(["market", "quake"])


def test_a_long_gap_takes_the_history_away():
    assert at_once(random_news(0, DAYS[:10] + DAYS[30:31]))[DAYS[30]].passes([])
