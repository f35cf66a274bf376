from datetime import date

import pytest

from chronicle.core.records import Period
from chronicle.pipeline.checks.suites import article_checks
from chronicle.store.census import FileRead, SourceDay
from tests.checks.suites import SETTINGS, failures

MONDAY, SUNDAY = date(2021, 3, 1), date(2021, 3, 7)


def usual(before, weekend=40):
    volumes = {day: 40 if day.weekday() < 5 else weekend for day in Period(date(2021, 1, 25), before)}
    return [SourceDay(day, "Wire", count, 0, 0) for day, count in volumes.items() if count and day < before]


def night(*today, day=MONDAY, history=None, files=()):
    deliveries = [*(usual(day) if history is None else history), *(SourceDay(day, *each) for each in today)]
    return failures(article_checks(Period(day, day), True, deliveries, files, SETTINGS))


def test_a_usual_night_passes():
    assert night(("Wire", 35, 5, 1), files=[FileRead("a.csv", 100, {"no date": 5}, None)]) == {}


def test_a_first_night_passes():
    assert night(("Wire", 1, 1, 0), history=[]) == {}


def test_a_night_without_news_fails():
    assert night() == {"delivery": ("error", "articles from the usual sources", "none on 2021-03-01")}


def test_a_stranger_does_not_make_up_for_the_usual_sources():
    assert set(night(("Blog", 1, 0, 0))) == {"delivery", "volume"}


def test_a_long_outage_never_becomes_usual():
    assert set(night(day=date(2021, 6, 1), history=usual(MONDAY))) == {"delivery"}


def test_a_silent_night_still_fails_a_week_after_another():
    assert set(night(history=[each for each in usual(MONDAY) if each.day != date(2021, 2, 22)])) == {
        "delivery"
    }


def test_a_source_that_rests_at_weekends_is_missed_only_on_weekdays():
    assert night(day=SUNDAY, history=usual(SUNDAY, weekend=0)) == {}
    assert set(night(history=usual(MONDAY, weekend=0))) == {"delivery"}


def test_gaps_in_a_backfill_are_a_warning():
    checks = article_checks(Period(date(2021, 2, 1), SUNDAY), False, usual(MONDAY), [], SETTINGS)
    assert failures(checks) == {
        "delivery": ("warning", "articles from the usual sources", "none on 2021-03-01 to 2021-03-07")
    }


def test_volume_is_judged_by_the_weekday():
    assert night(("Wire", 10, 0, 0), day=SUNDAY, history=usual(SUNDAY, weekend=10)) == {}
    assert set(night(("Wire", 10, 0, 0), history=usual(MONDAY, weekend=10))) == {"volume"}


@pytest.mark.parametrize(
    ("today", "files", "name", "expected", "found"),
    [
        ((11, 0, 0), [], "volume", "30% of what is usual", "11 from Wire on 2021-03-01, usually 40"),
        ((40, 25, 0), [], "duplicates", "at most 60%", "25 of 40 on 2021-03-01"),
        ((40, 0, 9), [], "empty-text", "at most 20%", "9 of 40 on 2021-03-01"),
        (
            (40, 0, 0),
            [FileRead("a.csv", 100, {"no text": 1, "no date": 5}, None)],
            "dates-and-fields",
            "95%",
            "6 of 100 set aside in a.csv, most for: no date",
        ),
        (
            (40, 0, 0),
            [FileRead("a.gz", 0, {}, "a.gz is cut short.")],
            "files",
            "readable",
            "a.gz is cut short",
        ),
    ],
)
def test_each_warning_says_what_was_expected_and_found(today, files, name, expected, found):
    [(failed, outcome)] = night(("Wire", *today), files=files).items()
    assert (failed, outcome[0], outcome[2]) == (name, "warning", found)
    assert expected in outcome[1]
