"""The floor under the judge and the weights that ship, on realistic cases that they were not trained on."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from chronicle.core.records import Query
from chronicle.core.settings import Settings
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.ranking.belonging import Belonging
from chronicle.method.ranking.intent import Intent
from chronicle.method.reader.bundle import weights
from chronicle.method.reader.network import network
from fitting.judge.labels import FOLDER
from tests.telling.reports import report, vocabulary_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("real_reader")]
CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))
LINES = [line for kind in CASES["kinds"].values() for own in kind.values() for line in own]
FLOORS = {
    "true lines that belong": 0.7,
    "near misses that do not": 0.75,
    "greater events that matter more": 0.85,
    "direct reports that are more printable": 0.9,
}


def belonging():
    """For the true lines and for the near misses: whether each is taken to be of its kind."""
    reader, lemmas_of, found = network(), Lemmatizer(Settings().text), {"right": [], "wrong": []}
    vocabulary = vocabulary_of([*map(report, LINES)])
    pool = SimpleNamespace(
        vocabulary=vocabulary, lemmas_of=lemmas_of, reader=reader, translations=lambda _: []
    )
    for about, kind in CASES["kinds"].items():
        asked = Belonging(Intent.of_query(Query(about), pool), pool, weights())
        for side, lines in kind.items():
            kinds, words = reader.judge(lines).kinds, pool.vocabulary.bags([*map(lemmas_of, lines)])
            odds = asked.judged(asked.evidence(kinds, words, kinds), words)
            found[side].extend(odds >= weights().least["kind"])
    return np.array(found["right"]), np.array(found["wrong"])


def in_order(pairs, score):
    first, second = (getattr(network().judge(each), score) for each in zip(*pairs, strict=True))
    return first > second


def test_the_shares_that_are_right_hold_their_floors():
    right, wrong = belonging()
    cases = right, ~wrong, in_order(CASES["greater"], "matters"), in_order(CASES["direct"], "printable")
    shares = {name: float(each.mean()) for name, each in zip(FLOORS, cases, strict=True)}
    assert [name for name, floor in FLOORS.items() if shares[name] < floor] == [], shares


def test_no_case_is_a_label():
    written = (FOLDER / "labels/written.tsv").read_text("utf-8")
    pairs = [line for name in ("greater", "direct") for pair in CASES[name] for line in pair]
    assert [line for line in (*LINES, *pairs) if line in written] == []
