from datetime import date

import pytest

from chronicle.core.records import Example
from chronicle.method.evaluation import Evaluation, Verdict, b_cubed


def on(day):
    return Example(date(2024, 1, day), "")


def test_precision_recall_and_date_error():
    verdicts = Verdict(on(5), on(2)), Verdict(on(9), None), Verdict(on(10), on(11))
    result = Evaluation(verdicts, missed=(on(20),), unreported=(on(21),))
    assert [result.precision(k) for k in (1, 2, 10)] == [1, 0.5, 0.2]
    assert (result.recall, result.date_error) == (0.5, 2)
    assert Evaluation((), (on(1),), ()).date_error is None


def test_b_cubed_against_a_worked_example():
    # Precisions 2/3, 2/3, 1/3, 1; recalls 1, 1, 1/2, 1/2.
    assert b_cubed("xxxy", "aabb") == pytest.approx((2 / 3, 3 / 4, 12 / 17))
