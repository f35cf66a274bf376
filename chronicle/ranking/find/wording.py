"""Whether a line is put as the surest lines are: "dies at 91" is another kind of event than "91 die"."""

from collections.abc import Sequence

import numpy as np

from chronicle.arrays import Floats
from chronicle.telling.lines import Line
from chronicle.text.bags import bag, unit_rows
from chronicle.text.phrasing import Phrasing, phrases

SHARPNESS, SURE, EXAMPLE_WEIGHT = 6, 1.1, 2


def of_wording(
    lines: Sequence[Line], relevance: Floats, examples: Sequence[str], phrasing: Phrasing
) -> dict[str, Floats]:
    if not phrasing.words or len(lines) + len(examples) < 2:
        return {}
    texts, sureness = [line.written for line in lines], np.exp(SHARPNESS * np.minimum(relevance, SURE))
    bags = bag([phrases(text, phrasing.words) for text in (*texts, *examples)])[0]
    bags = unit_rows(bags, np.log(bags.shape[0] / bags.sum(axis=0)) + 1)
    likeness = (bags[: len(lines)] @ bags.T).toarray()
    np.fill_diagonal(likeness, 0)
    weights = np.append(sureness, np.full(len(examples), EXAMPLE_WEIGHT * sureness.max()))
    has_toll = np.array([bool(line.toll) for line in lines])
    return {
        "usual wording": np.log(np.average(likeness, axis=1, weights=weights) / likeness.mean(axis=1)),
        "a toll out of place": has_toll * (1 - np.average(has_toll, weights=sureness)) ** 4,
    } | {f"{name} line": values for name, values in phrasing.of(texts).items()}
