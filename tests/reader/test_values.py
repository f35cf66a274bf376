from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chronicle.method.reader import Mark, values
from tests.reader.scripted import DAY, marked


def value(parse, written, *more):
    text, [mark] = marked(written)
    return parse(text, mark, *more)


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("1,200", 1200),
        ("3 400", 3400),
        ("3.400", 3400),
        ("1,25,000", 125_000),
        ("two dozen", 24),
        ("half a dozen", 6),
        ("a hundred and ten", 110),
        ("Three hundred and twelve", 312),
        ("2.5 lakh", 250_000),
        ("1.2m", 1_200_000),
        ("1.250 million", 1_250_000),
    ],
)
def test_a_count_is_read_however_it_is_written(words, number):
    assert value(values.count, f"Floods displace [{words}|displaced] people").value == number


@pytest.mark.parametrize("written", ["kills [41|dead],500", "kills 41,[500|dead]"])
def test_a_mark_on_part_of_a_number_gives_the_whole(written):
    assert value(values.count, written).value == 41_500


@pytest.mark.parametrize(
    "written",
    ["[30 tys.|dead] osób", "[3万|dead]人", "kills [20|dead] to 30", "kills 20-[30|dead]", "[2.5|dead] die"],
)
def test_a_count_that_is_not_wholly_understood_is_none(written):
    assert value(values.count, written) is None


def test_a_count_takes_in_nothing_that_only_stands_beside_it():
    assert value(values.count, "Slide kills [3|dead] B.C. skiers").value == 3
    assert value(values.count, "On May 5 [120|dead] died") is None


def test_a_rise_is_no_range_and_dozens_are_vague():
    assert value(values.count, "Toll rises from 12 to [31|dead]").value == 31
    assert value(values.count, "[Dozens|dead] die").is_vague


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("€2bn", (2 * 10**9, "EUR", False)),
        ("$1.5 billion", (1_500_000_000, "USD", True)),
        ("US$40 million", (40 * 10**6, "USD", False)),
        ("A$40 million", (40 * 10**6, "AUD", False)),
        ("300 million euros", (300 * 10**6, "EUR", False)),
        ("$2.125B", (2_125_000_000, "USD", True)),
        ("NT$40 million", None),
        ("HK $5 million", None),
        ("E£5bn", None),
        ("9 billion Egyptian pounds", None),
        ("30 million crowns", None),
        ("billions of dollars", None),
    ],
)
def test_a_sum_has_its_currency_or_is_none(words, found):
    assert value(values.money, f"A fine of [{words}|money]") == found


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("Monday", date(2020, 3, 2)),
        ("Wednesday", DAY),
        ("Feb. 28", date(2020, 2, 28)),
        ("yesterday", date(2020, 3, 3)),
        ("Thursday", None),
        ("March 9", None),
        ("2019", None),
    ],
)
def test_a_day_is_the_latest_such_and_never_to_come(words, day):
    assert value(values.day, f"It sank on [{words}|day]", DAY) == day


PIECES = ["0", "12", "000", ",", ".", " ", "$", "m", "two", "hundred", "half a ", "dozen", "ſix", "to", "٣"]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), st.data())
def test_any_mark_on_any_text_gives_a_positive_value_or_none(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    mark = Mark("dead", start, data.draw(st.integers(start + 1, len(text))), 1)
    assert all(each.value > 0 for each in (values.count(text, mark), values.money(text, mark)) if each)
    assert values.words(text, mark) in text
