import math
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chronicle.core.records import Period
from chronicle.store.search import TermQuery, query_boosts

ALWAYS = Period(date.min, date.max)


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf])
def test_unusable_weights_are_refused(weight):
    with pytest.raises(ValueError, match="weight of 'quake'"):
        TermQuery({"quake": weight}, ALWAYS, 1)


@given(st.lists(st.floats(1e-100, 1e100), min_size=1).map(sorted))
def test_boosts_keep_the_order_of_weights_and_add_up_exactly_in_float32(weights):
    boosts = query_boosts(TermQuery({str(place): weight for place, weight in enumerate(weights)}, ALWAYS, 1))
    in_order = [boosts[str(place)] for place in range(len(weights))]
    assert in_order == sorted(in_order)
    assert in_order[0] >= 1
    assert 2**21 < sum(in_order) < 2**24


def test_no_engine_loads_until_it_is_opened():
    script = "import sys, chronicle.store.search; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "chronicle.store.search" in loaded
    assert not {"tantivy", "opensearchpy"} & set(loaded)
