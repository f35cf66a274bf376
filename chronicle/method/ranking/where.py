"""Whether a story happened in the places that are asked for. One that names no place is not guessed at."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from chronicle.core.arrays import Flags
from chronicle.core.text.places import gazetteer
from chronicle.method.ranking.intent import Intent
from chronicle.method.ranking.pool import Pool
from chronicle.method.telling import Line


def may_be_there(intent: Intent, pool: Pool) -> Flags:
    """For retrieval: the stories with any word of any name of those places."""
    if not (wanted := intent.inside.countries):
        return np.ones(len(pool), bool)
    names = (name for name, own in gazetteer().items() if any(each.place.country in wanted for each in own))
    words = pool.vocabulary.bags([[word for name in names for word in name.lower().split()]]).indices
    return np.asarray(
        (pool.words + pool.lead_words)[:, words[pool.vocabulary.is_name[words]]].sum(axis=1) > 0
    )


def named_country(lines: Sequence[Line]) -> str | None:
    """A first guess, for the stories whose scene the reader has not read or is unsure of."""
    votes: Counter[str] = Counter()
    for at, line in enumerate(lines):
        for each in line.places:
            votes[gazetteer()[each.name][0].place.country] += (1 + 2 * each.says_where) * (1 + (not at))
    return next((country for country, _ in votes.most_common(1)), None)


def is_elsewhere(intent: Intent, country: str | None) -> bool:
    wanted = intent.inside.countries
    return country in intent.outside.countries or (bool(wanted) and country not in wanted)
