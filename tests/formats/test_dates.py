from contextlib import suppress
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.inputs.formats import UnusableRecordError
from chronicle.inputs.formats.dates import PLAUSIBLE_YEARS, date_text, parse_day, possible_orders

seeded = settings(derandomize=True, deadline=None, database=None)


def day(value, order=None, zone=UTC):
    return parse_day(date_text(value), order, zone)


@pytest.mark.parametrize(
    "value",
    [
        "2021-09-03",
        " '2021-09-03 ",
        "2021/9/3",
        "2021.09.03.",
        "2021年9月3日",
        "20210903",
        20210903,
        20210903.0,
        "20210903235900",
        "20210903T235900Z",
        "20210903 11:58 AM EST",
        "3 September 2021",
        "Sept. 3, 2021",
        "Friday the 3rd of September, 2021",
        "03-Sep-21",
        "03SEP2021",
        "2021-Sep-03",
        "Sep 3, 2021 at 3:15 p.m. ET",
        "Fri Sep 03 23:00:00 +0000 2021",
        "3. September 2021",
        "ven., 03 sept. 2021 10:00:00 +0000",
        "viernes, 3 de septiembre de 2021",
        "3 сентября 2021 г.",
        "２０２１／９／３",
        "Sep 3, 2021 7pm",
        "Published September 3, 2021",
        "3 septembre 2021 à 12h30",
        "2021-09-03 12:00:00 +0000 UTC",
        "Fri, 03 Sep 2021 13:00:00 PM gmt",
        44442,
        "44442.75",
        1630670400,
        1630670400000,
    ],
)
def test_spellings_of_one_day(value):
    assert not possible_orders(date_text(value))
    assert day(value) == date(2021, 9, 3)


@pytest.mark.parametrize(
    ("text", "zone", "expected"),
    [
        ("2021-09-03T23:30:00-05:00", "UTC", 4),
        ("2021-09-03T01:00:00Z", "America/Chicago", 2),
        ("2021-09-03T23:30:00", "Asia/Tokyo", 3),
        ("2021-09-03", "America/Chicago", 3),
        ("Fri, 03 Sep 2021 23:00:00 EST", "UTC", 4),
        ("Fri, 03 Sep 2021 23:00:00 GMT", "Asia/Tokyo", 4),
        ("Sep 3, 2021 11:00 PM PDT", "UTC", 4),
        ("Fri Sep 03 2021 23:30:00 GMT-0500 (Central Daylight Time)", "UTC", 4),
        ("3 Sep 2021 01:00 GMT+2", "UTC", 2),
        ("2021-09-03T01:00:00+02:00[Europe/Paris]", "UTC", 2),
        ("Fri, 03 Sep 2021 23:30:00 America/New_York", "UTC", 4),
        ("3 Sep 2021 01:00 IST", "UTC", 3),
    ],
)
def test_only_a_known_offset_moves_the_day(text, zone, expected):
    assert day(text, zone=ZoneInfo(zone)) == date(2021, 9, expected)
    assert day(text, zone=None) == date(2021, 9, 3)


@pytest.mark.parametrize(
    ("reason", "values"),
    [
        ("no date", [None, "", "  ", "n/a", "NaT"]),
        ("implausible year", ["9999-12-31", "0001-01-01T00:00:00+02:00", "3 Sep 0021"]),
        ("incomplete date", [2021, "2021-09", "Friday, September 2021", "3 September", "Sep-21", "030921"]),
        ("unreadable date", ["soon", True, "2021-02-30", "2021-13-01", "2021/13/1", "9" * 400]),
        ("date", [0, -1, float("nan")]),
        (
            "unreadable date",
            ["3-5 Sep 2021", "3rd-15th March", "March 3 - 15", "September 13–15", "2021-09-03 - 2021-09-05"],
        ),
    ],
)
def test_nothing_is_guessed(reason, values):
    for value in values:
        with pytest.raises(UnusableRecordError, match=reason):
            day(value)


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("13/02/2021", {"day-first"}),
        ("2/13/21 10:00 PM", {"month-first"}),
        ("01.02.2021", {"day-first", "month-first"}),
        ("21-02-03", {"day-first", "month-first"}),
        ("02/02/2021", set()),
        ("13/13/2021", set()),
    ],
)
def test_possible_orders(text, orders):
    assert possible_orders(text) == orders


def test_a_weekday_is_not_taken_for_the_month_of_the_same_name():
    assert day("mar., 05 ene. 2021") == date(2021, 1, 5)
    assert day("Mar 5, 2021") == day("5 März 2021") == day("März 5, 2021") == date(2021, 3, 5)


def test_two_digits_mean_no_year_after_the_next():
    coming = datetime.now(UTC).year + 1
    assert [day(f"1 May {year % 100}").year for year in (coming, coming + 1)] == [coming, coming - 99]
    assert day("12/7/41", "month-first") == date(1941, 12, 7)


@seeded
@given(
    st.dates(date(1700, 1, 1), date(2199, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%a, %b %d, %Y", "%d.%m.%Y", "%m/%d/%Y"]),
    st.sampled_from(["", " 23:59", " 12:05 AM", "T08:00:00Z"]),
)
def test_any_day_comes_back_from_any_spelling(written, spelling, clock):
    order = "month-first" if spelling.startswith("%m") else "day-first"
    assert day(written.strftime(spelling) + clock, order) == written


@seeded
@given(
    st.lists(st.sampled_from([*"-/.:+ TZ٣²", "1", "12", "31", "99", "2021", "May", "PM", "EST"]), max_size=12)
)
def test_any_text_gives_a_plausible_day_or_a_reason(pieces):
    text = date_text("".join(pieces))
    with suppress(UnusableRecordError):
        assert day(text, min(possible_orders(text), default=None), None).year in PLAUSIBLE_YEARS
