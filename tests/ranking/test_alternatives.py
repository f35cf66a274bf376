from types import SimpleNamespace

import numpy as np
import pytest
from chronicle.method.ranking.terms import alternatives

MEANINGS = {
    "resignation": 0,
    "resign": 0,
    "death": 1,
    "die": 1,
    "election": 2,
    "elect": 2,
    "mission": 3,
    "miss": 4,
}
VOCABULARY = SimpleNamespace(
    columns={lemma: at for at, lemma in enumerate(MEANINGS)},
    is_common=MEANINGS.__contains__,
    word_vectors=np.eye(5, dtype=np.float32)[list(MEANINGS.values())],
    rarity=np.array([9.0 if lemma == "elect" else 5.0 for lemma in MEANINGS]),
)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("floods, storms, and heat waves", ["floods", "storms", "heat waves"]),
        ("arrests of mayors or judges", ["mayors arrests", "judges arrests"]),
        ("Deaths of poets and resignations of bishops", ["poets dies", "bishops resigns"]),
        ("Bank of England and inflation", ["Bank of England", "inflation"]),
        ("space missions / local elections", ["space missions", "local elections"]),
        (" , and", []),
    ],
)
def test_each_is_put_as_a_headline_would_put_it(words, expected):
    assert alternatives(words, VOCABULARY) == expected
