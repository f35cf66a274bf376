from pathlib import Path

import pytest

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.inputs.formats import Record
from chronicle.inputs.formats.dates import FileDates, parse_day


def first_day(texts, order=None):
    records = [Record(row, {"date": text}, text) for row, text in enumerate(texts, start=2)]
    dates = FileDates(Path("a.csv"), lambda: records, InputSettings(date_order=order))
    return str(parse_day(*dates.read(records[0]), None))


@pytest.mark.parametrize("order", [None, "day-first", "month-first"])
def test_a_later_date_settles_the_order(order):
    assert first_day(["01/02/2021", "13/02/2021"], order) == "2021-02-01"
    assert first_day(["01/02/2021", "02/13/2021"], order) == "2021-01-02"


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["01/02/2021", "2021-02-13"], '"01/02/2021" in row 2 is ambiguous'),
        (["01/02/2021", "13/02/2021", "02/14/2021"], "row 3 is day-first but .* row 4 is month-first"),
    ],
)
def test_otherwise_the_setting_is_needed(texts, cause):
    with pytest.raises(InputError, match=f"a.csv: .*{cause}.*date_order"):
        first_day(texts)
    assert first_day(texts, "day-first") == "2021-02-01"
    assert first_day(texts, "month-first") == "2021-01-02"
