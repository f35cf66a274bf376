from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from chronicle.core.periods import block_name, block_of, blocks_in, by_block, stretches
from chronicle.core.records import Period

days = st.dates(date(2019, 11, 1), date(2020, 4, 1))


def test_a_block_is_a_calendar_month():
    assert block_of(date(2020, 2, 10)) == Period(date(2020, 2, 1), date(2020, 2, 29))
    assert block_name(date(2020, 2, 10)) == "2020-02"


@given(days, st.integers(0, 100))
def test_a_periods_blocks_are_those_of_its_days(first, length):
    period = Period(first, first + timedelta(length))
    assert blocks_in(period) == sorted(set(map(block_of, period)))


@given(st.sets(days))
def test_days_are_sorted_into_one_group_for_each_block(some):
    blocks = sorted(set(map(block_of, some)))
    assert by_block(some) == [[day for day in block if day in some] for block in blocks]


def test_stretches_join_days_up_to_the_longest_step():
    a, b, c, d = (date(2020, 1, day) for day in (1, 2, 4, 8))
    assert stretches([d, b, a, c]) == [Period(a, b), Period(c, c), Period(d, d)]
    assert stretches([d, b, a, c], max_step=2) == [Period(a, c), Period(d, d)]
    assert stretches([]) == []
