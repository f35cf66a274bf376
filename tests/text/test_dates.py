from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.text.dates import day_reported, mentions, years_recalled

THURSDAY = date(2010, 1, 14)


def periods(text, written=None):
    return [str(mention.period) for mention in mentions(text, written)]


@pytest.mark.parametrize(
    "text", ["2010-01-12", "12 January 2010", "January 12, 2010", "Jan. 12 2010", "12th of January, 2010"]
)
def test_a_full_date_is_one_mention(text):
    (mention,) = mentions(f"On {text}, it shook.")
    assert (mention.start, mention.end, str(mention.period)) == (3, 3 + len(text), "2010-01-12")


def test_months_and_years_are_periods():
    assert periods("in February 2008 and 1999") == ["2008-02-01 to 2008-02-29", "1999-01-01 to 1999-12-31"]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("on Tuesday", "2010-01-12"),
        ("on Thursday", "2010-01-14"),
        ("Yesterday", "2010-01-13"),
        ("last night", "2010-01-13"),
        ("today", "2010-01-14"),
        ("Dec. 30", "2009-12-30"),
        ("March 3", "2010-03-03"),
    ],
)
def test_a_date_without_a_year_needs_the_day_of_writing(text, day):
    assert periods(text, THURSDAY) == [day]
    assert periods(text) == []


@pytest.mark.parametrize(
    "text", ["$2000", "12010 people", "2010.5", "Theresa May", "31 April 2010", "2010-13-01"]
)
def test_what_only_looks_like_a_date(text):
    assert periods(text, THURSDAY) == []


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("the 1984 disaster, and plans for 2010 and 2014", [1984]),
        ("Ten years ago", [2000]),
        ("the 25th anniversary", [1985]),
        ("the worst in more than 30 years", [1980]),
        ("a 25-year-old, jailed last year", []),
        ("10,000 years ago, or twenty-five years ago", []),
    ],
)
def test_years_recalled(text, years):
    assert years_recalled(text, THURSDAY) == years


@pytest.mark.parametrize(
    ("text", "day"),
    [("on Tuesday", 12), ("on Jan. 13", 13), ("on 11 January", 11), ("2010-01-13", 13), ("Last night", 13),
     ("next Friday", 14), ("on January 20", 14), ("in January 2010", 14), ("no date", 14),
     ("on Tuesday, officials said on Thursday", 12), ("the worst since 1998, on 11 January", 11)],
)  # fmt: skip
def test_a_report_is_about_a_recent_day_that_it_names(text, day):
    assert day_reported(text, THURSDAY) == date(2010, 1, day)


PIECES = ["Feb", "May", "30", "0", "2010", "-", "Monday", "yesterday", "99 years ago", "ſix years ago", "٣"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES)).map(" ".join), st.dates())
def test_any_text_gives_dates_that_are_not_in_the_future(text, written):
    assert day_reported(text, written) <= written
    assert all(year < written.year for year in years_recalled(text, written))
