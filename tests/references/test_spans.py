from contextlib import suppress
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chronicle.core.records import Period
from chronicle.inputs.formats import UnusableRecordError
from chronicle.inputs.formats.dates import date_text
from chronicle.inputs.references.spans import Partial, parse_span, sole_year, span_orders, split_date

days = st.dates(date(1900, 1, 1), date(2100, 1, 1))


def span(text, *around, order=None):
    return str(parse_span(date_text(text), order, Partial(*around)))


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (
            "2019-03-03",
            ["3 March", "March 3rd", "Sun 3 Mar", "3-Mar", "3. März", "3月3日", "c. 3 March 2019[1]", "3/3"],
        ),
        (
            "2019-03-01 to 2019-03-31",
            ["March", "March 2019", "2019-03", "03/2019", "Mar-19", "late March", "Mar '19"],
        ),
        ("2019-01-01 to 2019-12-31", ["2019", "2019.0", "Summer 2019", "2019–present"]),
        (
            "2019-03-03 to 2019-03-15",
            [
                "3–15 March",
                "March 3–15, 2019",
                "March 3 - 15",
                "3rd to 15th March 2019",
                "3 and 15 March",
                "3.–15. März",
                "2019-03-03 – 2019-03-15",
                "2019-03-03/2019-03-15",
                "from 3 March until 15 March",
                "20190303-20190315",
            ],
        ),
        (
            "2019-03-30 to 2019-04-02",
            ["30 March – 2 April", "March 30–April 2, 2019", "30 March-2 April 2019"],
        ),
        ("2019-03-01 to 2019-05-31", ["March–May", "March to May 2019"]),
        ("2018-12-30 to 2019-01-02", ["30 December – 2 January 2019", "December 30, 2018 – January 2"]),
        ("2019-12-30 to 2020-01-02", ["30 December – 2 January"]),
        ("1990-01-01 to 1999-12-31", ["1990s", "1990–99", "1990-1999", "1990 - 1999"]),
    ],
)
def test_dates_as_people_write_them(expected, texts):
    assert {text: span(text, 2019) for text in texts} == dict.fromkeys(texts, expected)


def test_the_month_around_a_date():
    assert span("3", 2019, 3) == "2019-03-03"
    assert span("10-12", 2019, 3) == "2019-03-10 to 2019-03-12"
    assert span("December 22 – January 25", 2019, 1) == "2018-12-22 to 2019-01-25"


@pytest.mark.parametrize(
    ("text", "around", "reason"),
    [
        ("3 March", (), "no year"),
        ("30 February", (2019,), "unreadable"),
        ("15–3 March", (2019,), "unreadable"),
        ("3", (2019,), "unreadable"),
        ("2019-13-01", (), "unreadable"),
        ("2019-02-30", (), "unreadable"),
        ("1066", (), "implausible"),
        ("unknown", (2019,), "no date"),
    ],
)
def test_nothing_is_guessed(text, around, reason):
    with pytest.raises(UnusableRecordError, match=reason):
        span(text, *around)


def test_the_order_matters_in_short_dates_and_ranges_too():
    assert span_orders("3/4") == span_orders("01/02/2019 - 03/04/2019") == {"day-first", "month-first"}
    assert span_orders("13.4.") == span_orders("01/02/2019 - 13/02/2019") == {"day-first"}
    assert span_orders("3 March") == span_orders("3-5") == span_orders("10-12") == set()


@pytest.mark.parametrize(
    ("line", "year", "written"),
    [
        ("On 3 March 2019, a dam bursts.", None, "On 3 March 2019"),
        ("August 2019 A dam bursts.", None, "August 2019"),
        ("1990 A dam bursts.", None, "1990"),
        ("10 March 2000 people flee.", 2019, "10 March"),
        ("2000 Cup final is replayed.", 2019, ""),
        ("2000 people flee.", None, ""),
        ("May resigns.", 2019, ""),
        ("Set: a word in tennis.", 2019, ""),
    ],
)
def test_where_no_separator_says_that_a_date_ends(line, year, written):
    assert split_date(line, Partial(year))[0] == written


def test_the_year_in_a_name():
    names = [
        "2019_events",
        "storms (2019)",
        "storms 2019-2020",
        "season 2019-20",
        "export 2024-03-15",
        "top 12019",
    ]
    assert list(map(sole_year, names)) == [2019, 2019, None, None, None, None]


@given(
    days,
    st.integers(1, 300),
    st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y-%m-%d"]),
    st.sampled_from(["–", " - ", " to "]),
)
def test_any_range_comes_back(first, length, spelling, mark):
    last = first + timedelta(length)
    assert span(f"{first:{spelling}}{mark}{last:{spelling}}") == str(Period(first, last))


@given(
    st.lists(
        st.sampled_from([*"-/.:, ²٣s(", "0", "3", "12", "31", "95", "2019", "9999", "May", "to"]), max_size=9
    )
)
def test_any_text_gives_a_period_or_a_reason(pieces):
    written, rest = split_date(text := "".join(pieces))
    assert len(rest) <= len(text)
    for each in (text, written):
        with suppress(UnusableRecordError):
            period = parse_span(date_text(each), "day-first", Partial(2019, 5))
            assert period.first <= period.last


@given(
    days,
    st.sampled_from(["%Y%m%d", "%Y-%m-%d", "%d %B", "%B %d", "%b %d, %Y", "%A, %d %B %Y"]),
    st.sampled_from([": ", " – ", " - ", " | ", "—"]),
    st.sampled_from(
        ["Fire.", "12 die.", "2019–20 season opens: a - b.", "May resigns.", "6.8 quake", "15-year-old wins"]
    ),
)
def test_a_line_is_split_where_its_date_ends(day, spelling, separator, text):
    if separator != "—" or not text[0].isdigit():
        written, rest = split_date(f"{day:{spelling}}{separator}{text}", Partial(day.year))
        assert (span(written, day.year), rest) == (str(day), text)
