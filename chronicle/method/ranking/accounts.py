"""Why each candidate scored as it did, in a form that can be kept and read without the stories."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from chronicle.core.records import Example
from chronicle.method.ranking import Candidate, Opinion
from chronicle.method.ranking.pool import Pool
from chronicle.method.ranking.ranker import FACTORS, DefaultRanker
from chronicle.method.ranking.worth import value
from chronicle.method.stories.attention import MOMENT_DAYS

SAME_MOMENT = 0.4


@dataclass(frozen=True)
class Account:
    line: Example
    score: float
    rejection: str | None
    keys: list[int]
    """Of its reports, the quoted one first."""
    moment: list[int]
    """Those that tell of the same moment as the line."""
    contributions: dict[str, float]
    """What each feature added to the score, over the average candidate's. The greatest first."""
    nearest: tuple[Example, ...]
    line_contributions: dict[str, float] = field(default_factory=dict)
    """The same for its line, over the average of its story's lines."""
    other_lines: tuple[str, ...] = ()
    opinion: Opinion | None = None


@dataclass(frozen=True)
class Accounts:
    """Of one ranking's candidates, the best first."""

    of_candidates: tuple[Account, ...]


def accounts(candidates: Sequence[Candidate], pool: Pool, ranker: DefaultRanker) -> Accounts:
    if not candidates:
        return Accounts(())
    model = ranker.model()
    names, parts = [*model.weights, *FACTORS], model.centred([e.features for e in candidates])
    parts *= list(model.weights.values())
    # A feature adds less to a candidate that is all but sure to be wanted.
    odds = model.intercept + parts.sum(axis=1)
    slopes = (value(odds + 1e-6) - value(odds.mean())) / (odds + 1e-6 - odds.mean())
    factors = np.array([[each.features[name] for name in FACTORS] for each in candidates])
    added = np.hstack(
        [(parts - parts.mean(axis=0)) * slopes[:, None], factors - factors.mean(axis=0)]
    ).tolist()
    found = []
    for each, own, nearest in zip(
        candidates,
        added,
        ranker.nearest_examples([each.stories[0] for each in candidates], pool),
        strict=True,
    ):
        reports = pool.reports[each.reports]
        is_near = (reports["closeness"] > SAME_MOMENT) & (
            abs(reports["day"] - reports["day"][0]) <= MOMENT_DAYS
        )
        keys = reports["key"].tolist(), reports["key"][is_near].tolist()
        contributions, told = _greatest_first(zip(names, own, strict=True)), each.told
        of_line = (
            (_greatest_first(told.reasons.items()), tuple(e.written for _, e in told.runners_up))
            if told
            else ({}, ())
        )
        line, score = Example(each.date, each.text), round(each.score, 3)
        found.append(
            Account(line, score, each.rejection, *keys, contributions, nearest, *of_line, each.opinion)
        )
    return Accounts(tuple(found))


def _greatest_first(added: Iterable[tuple[str, float]]) -> dict[str, float]:
    return {name: round(value, 2) for name, value in sorted(added, key=lambda pair: -pair[1])}
