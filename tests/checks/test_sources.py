from datetime import date, timedelta

import pytest

from chronicle.core.records import Period
from chronicle.pipeline.checks.suites import silence, since_renaming
from chronicle.store.census import SourceDay

FRIDAY = date(2021, 2, 26)
WEEKS = Period(FRIDAY - timedelta(40), FRIDAY)
DAILY = dict.fromkeys(WEEKS, 20)
WEEKDAYS = {day: 20 for day in WEEKS if day.weekday() < 5}
YOUNG = dict.fromkeys(Period(FRIDAY - timedelta(6), FRIDAY), 20)


@pytest.mark.parametrize(
    ("counts", "days", "is_silent"),
    [
        (DAILY, 1, False),
        (DAILY, 2, True),
        (WEEKDAYS, 3, False),
        (WEEKDAYS, 4, True),
        (dict.fromkeys(WEEKS, 1), 9, False),
        (dict.fromkeys(WEEKS, 1), 10, True),
        ({FRIDAY: 500}, 30, False),
        (YOUNG, 2, True),
        (YOUNG | {FRIDAY - timedelta(25): 1}, 2, True),
        ({day: 20 for day in YOUNG if day in WEEKDAYS}, 3, False),
        ({day: 20 for day in YOUNG if day in WEEKDAYS}, 4, True),
    ],
)
def test_a_source_is_silent_once_it_has_missed_enough_of_its_usual_days(counts, days, is_silent):
    through = FRIDAY + timedelta(days)
    assert silence(counts, through, 2) == (Period(FRIDAY + timedelta(1), through) if is_silent else None)


@pytest.mark.parametrize(("articles", "kept"), [(20, 1), (2, len(DAILY) + 1)])
def test_a_newcomer_replaces_the_usual_sources_only_with_a_fair_volume(articles, kept):
    history = [SourceDay(day, "Old", count, 0, 0) for day, count in DAILY.items()]
    assert (
        len(since_renaming([*history, SourceDay(FRIDAY + timedelta(1), "New", articles, 0, 0)], 0.3)) == kept
    )
