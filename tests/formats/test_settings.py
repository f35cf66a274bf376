import pytest
from pydantic import ValidationError

from chronicle.core.settings import InputSettings


@pytest.mark.parametrize(
    "values", [{"encoding": "klingon"}, {"encoding": "hex"}, {"date_order": "dmy"}, {"separator": ";"}]
)
def test_mistakes_are_refused_by_name(values):
    with pytest.raises(ValidationError, match=next(iter(values))):
        InputSettings(**values)
