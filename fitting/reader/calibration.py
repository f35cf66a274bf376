"""Make the network's probabilities true ones, on the labels that it was not trained on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, logit
from sklearn.linear_model import LogisticRegression

from chronicle.method.reader import GENRES, ROLES, SURE, Mark, Reader, Relation
from chronicle.method.reader.bundle import Card
from fitting.reader.labels import LabelledLine, LabelledPair

LEAST = 5e-4
"""The reader rounds its probabilities."""
COUNTS = ("dead", "injured", "missing", "displaced", "magnitude")
"""They share one curve, as most have too few labels for their own."""


def calibrated(
    card: Card, reader: Reader, lines: Sequence[LabelledLine], pairs: Sequence[LabelledPair]
) -> Card:
    """`reader` is not calibrated yet."""
    readings, curves = reader.read([each.text for each in lines]), dict(card.calibration)
    marks = [(mark, line) for line, each in zip(lines, readings, strict=True) for mark in each.marks]
    for role in ROLES:
        own = [each for each in marks if each[0].role in (COUNTS if role in COUNTS else (role,))]
        if len({*(truth := [is_right(*each) for each in own])}) > 1:
            odds = logit(np.clip([[mark.probability] for mark, _ in own], LEAST, 1 - LEAST))
            curve = LogisticRegression(C=10).fit(odds, truth)
            curves[role] = round(curve.coef_.item(), 3), round(curve.intercept_.item(), 3)
    temperatures = {
        "genres": _temperature(
            [[*e.genres.values()] for e in readings], [GENRES.index(e.genre) for e in lines]
        ),
        "relations": _temperature(
            reader.relate([each.pair for each in pairs]), [Relation._fields.index(e.relation) for e in pairs]
        ),
    }
    return replace(card, calibration=curves, temperatures=temperatures)


def is_right(mark: Mark, line: LabelledLine) -> bool:
    """Code finds the ends of a number or a name, so it is enough to touch it."""
    return any(e.role == mark.role and mark.touches(e.start, e.end) for e in line.spans)


def _temperature(shares: Sequence[Sequence[float]], truth: Sequence[int]) -> float:
    scores, rows = np.log(np.maximum(shares, LEAST)), np.arange(len(truth))
    best = minimize_scalar(lambda t: -log_softmax(scores / t, axis=1)[rows, truth].mean(), bounds=(0.5, 5))
    return round(float(best.x), 3)


def report(reader: Reader, lines: Sequence[LabelledLine], pairs: Sequence[LabelledPair]) -> None:
    """Precision and recall of what it is sure of."""
    readings = reader.read([each.text for each in lines])
    for role in ROLES:
        sure = [
            is_right(mark, line)
            for line, reading in zip(lines, readings, strict=True)
            for mark in reading.of(role)
            if mark.probability >= SURE
        ]
        _print(role, sure, sum(span.role == role for line in lines for span in line.spans))
    relations = reader.relate([each.pair for each in pairs])
    for at, name in enumerate(Relation._fields):
        sure = [e.relation == name for e, found in zip(pairs, relations, strict=True) if found[at] >= SURE]
        _print(name, sure, sum(each.relation == name for each in pairs))


def _print(name: str, sure: Sequence[bool], labelled: int) -> None:
    precision, recall = sum(sure) / max(len(sure), 1), sum(sure) / max(labelled, 1)
    print(f"{name:10} {labelled:5} labels: precision {precision:.3f}, recall {recall:.3f}")
