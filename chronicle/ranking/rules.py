"""A chronicle's own rules: the terms and sources that it requires or excludes."""

from collections.abc import Sequence, Set

import numpy as np

from chronicle.arrays import Flags
from chronicle.config.method import ChronicleSettings
from chronicle.errors import WorkspaceError
from chronicle.ranking.pool import Pool
from chronicle.ranking.protocol import Offer


def under_rules(pool: Pool, rules: ChronicleSettings, barred: Set[int]) -> Offer:
    """`barred` are the keys of the articles whose source the rules do not admit."""

    def mention(terms: Sequence[str]) -> Flags:
        phrases = [" ".join(pool.lemmas_of(term)) for term in terms]
        if "" in phrases:
            raise WorkspaceError(
                f"The term {terms[phrases.index('')]!r} in chronicle.toml has only stop words, "
                "which are not indexed. Spell it another way."
            )
        return np.isin(pool.reports["key"], np.array(list(pool.search(phrases)), np.int64))

    allowed = ~np.isin(pool.reports["key"], np.array(list(barred), np.int64))
    if rules.require:
        allowed &= mention(rules.require)
    if rules.exclude:
        allowed &= ~mention(rules.exclude)
    return Offer(pool, allowed, rules, barred)
