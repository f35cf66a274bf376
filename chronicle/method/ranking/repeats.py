"""Which candidates tell one happening, as a first report and a later toll do in other words."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from chronicle.core.arrays import Bags, Floats, Indices, earlier_alike
from chronicle.core.text.bags import unit_rows
from chronicle.method.embeddings.words import unit
from chronicle.method.fitted import Linear
from chronicle.method.ranking import Candidate
from chronicle.method.ranking.pool import Pool
from chronicle.method.ranking.selection import named_country
from chronicle.method.reader import Pair, Reader
from chronicle.method.stories import AFTERMATH_DAYS
from chronicle.method.telling import is_kind_word

RIVALS, POSSIBLE = 2, -2.5
"""The reader is asked whether a candidate repeats so many better ones, if it has these log odds without."""


def by_happening(found: Sequence[Candidate], pool: Pool, model: Linear, most: int) -> list[list[Candidate]]:
    """The best come first, and those that repeat one stand behind it. Only the first `most` are compared."""
    fit = np.flatnonzero([not each.rejection for each in found])[: most + most // 4]
    chosen, happenings = [found[at] for at in fit], {at: [each] for at, each in enumerate(found)}
    if not chosen:
        return list(happenings.values())
    pairs, features = compared(chosen, pool)
    # Two disasters of one day read alike. Without a name or a country in common, neither repeats the other.
    is_possible = (features["their names"] > 0) | (features["one kind in one country"] > 0)
    odds = np.where(is_possible, model.score(features), -np.inf)
    order = np.argsort(-odds, kind="stable")[: np.count_nonzero(odds > POSSIBLE)]
    asked = order[earlier_alike(pairs[order, 1]) < RIVALS]
    odds = model.score({name: e[asked] for name, e in features.items()} | read(chosen, pairs[asked], pool))
    pairs, odds = fit[pairs[asked]][odds > 0], odds[odds > 0]
    for better, at in pairs[np.lexsort((-odds, pairs[:, 1]))].tolist():
        if better in happenings and at in happenings:
            happenings[better] += happenings.pop(at)
    return list(happenings.values())


def compared(found: Sequence[Candidate], pool: Pool) -> tuple[Indices, dict[str, Floats]]:
    """The places of each two that are near in time, the better one first, and how alike they are."""
    told, vocabulary = [each.told for each in found if each.told], pool.vocabulary
    days = np.array([each.date.toordinal() for each in found])
    pairs = np.argwhere(np.triu(np.abs(days - days[:, None]) <= AFTERMATH_DAYS, 1))
    early, late = np.where((days[pairs[:, 0]] <= days[pairs[:, 1]])[:, None], pairs, pairs[:, ::-1]).T

    def cosines(vectors: Bags) -> Floats:
        return np.asarray((vectors @ vectors.T).toarray()[early, late])

    words = vocabulary.happenings(
        vocabulary.bags([[w for e in own.best_lines for w in e.lemmas] for own in told])
    )
    kinds = unit(np.array([each.judged.kinds.mean(axis=0) for each in told]))
    meanings = pool.reader.meanings([each.line.written for each in told])
    countries = np.array([named_country(each.best_lines) or "" for each in told])
    are_placed = (countries[early] != "") & (countries[late] != "")
    tolls = [each.line.toll for each in told]
    dead = np.array([each.value if each else 0 for each in tolls])
    are_deadly, alike = np.minimum(dead[early], dead[late]) > 0, (kinds @ kinds.T)[early, late]
    is_there = are_placed & (countries[early] == countries[late])
    return pairs, {
        "days apart": np.log1p(days[late] - days[early]),
        "their stories' words": np.sqrt(cosines(pool.vectors[[each.stories[0] for each in found]])),
        "their lines' words": np.sqrt(cosines(words)),
        "their names": cosines(unit_rows(words, 1.0 * vocabulary.is_name)),
        "their words for what happened": cosines(unit_rows(words, 1.0 * is_kind_word(vocabulary))),
        "their meanings": (meanings @ meanings.T)[early, late],
        "their kinds": alike,
        "one kind in one country": alike * is_there,
        "two countries": 1.0 * (are_placed & ~is_there),
        "two tolls": 1.0 * are_deadly,
        "a toll that fell": 1.0 * (are_deadly & (dead[late] < 0.8 * dead[early])),
        "a running total": np.array([float(bool(each and each.is_running_total)) for each in tolls])[late],
    }


def read(found: Sequence[Candidate], pairs: Indices, pool: Pool) -> dict[str, Floats]:
    both = ((found[a], found[b]) for a, b in pairs.tolist())
    return as_read([Pair(a.text, b.text, (b.date - a.date).days) for a, b in both], pool.reader)


def as_read(pairs: Sequence[Pair], reader: Reader) -> dict[str, Floats]:
    """What the reader makes of them."""
    chances = np.reshape([(each.same, each.other) for each in reader.relate(pairs)], (-1, 2))
    same, other = logit(np.clip(chances, 0.01, 0.99)).T
    return {"read as the same": same, "read as another": other}
