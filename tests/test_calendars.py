from datetime import date

import pytest

from chronicle.core.periods import Calendar
from chronicle.core.records import Period

WINTER = Period(date(2021, 12, 20), date(2022, 2, 3))


@pytest.mark.parametrize(
    ("calendar", "names", "first", "last"),
    [
        (Calendar(), ["2021", "2022"], "2021-01-01", "2022-12-31"),
        (Calendar(1), ["2021-12", "2022-01", "2022-02"], "2021-12-01", "2022-02-28"),
        (Calendar(3), ["2021-Q4", "2022-Q1"], "2021-10-01", "2022-03-31"),
        (Calendar(12, 4), ["FY2022"], "2021-04-01", "2022-03-31"),
        (Calendar(3, 2), ["FY2022-Q4", "FY2023-Q1"], "2021-11-01", "2022-04-30"),
    ],
)
def test_the_periods_over_some_days(calendar, names, first, last):
    found = calendar.over(WINTER)
    assert list(map(calendar.name, found)) == names
    assert (str(found[0].first), str(found[-1].last)) == (first, last)
