"""How some news uses its words. Each month has a tally, so that a year's is a sum and needs no articles."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from chronicle.arrays import packed, unpacked
from chronicle.records import Article
from chronicle.text.names import name_votes
from chronicle.text.sentences import rubric

OPENING_CHARACTERS = 300
LEAST_RUBRIC_USES = 5
_WORD = re.compile(r"(?:\w\.){2,}|\w+")


def _as_written(chunk: str) -> list[str]:
    """A name is its own lemma, so the lemmatizer and its seconds are not needed to find it."""
    return _WORD.findall(chunk.lower())


@dataclass(frozen=True)
class Tally:
    articles: int
    lemmas: Sequence[str]
    uses: NDArray[np.int64]
    """How many articles' leads have each lemma."""
    name_votes: NDArray[np.int64]
    rubric_uses: Mapping[str, int]

    @classmethod
    def of(cls, articles: Sequence[Article], leads: Sequence[Sequence[str]]) -> Self:
        uses = Counter(chain.from_iterable(map(set, leads)))
        openings = (text for each in articles for text in (each.title, each.text[:OPENING_CHARACTERS]))
        lemmas, votes = sorted(uses), name_votes(openings, _as_written)
        return cls(
            len(articles),
            lemmas,
            np.array([uses[lemma] for lemma in lemmas], np.int64),
            np.array([votes[lemma] for lemma in lemmas], np.int64),
            Counter(filter(None, (rubric(each.title) for each in articles))),
        )

    @classmethod
    def sum(cls, parts: Sequence["Tally"]) -> Self:
        places, lemmas = pd.factorize(np.fromiter(chain(*(p.lemmas for p in parts)), object), sort=True)
        uses, votes = (
            np.bincount(places, np.concatenate([[], *counts])).astype(np.int64)
            for counts in ([p.uses for p in parts], [p.name_votes for p in parts])
        )
        rubrics: Counter[str] = Counter()
        for part in parts:
            rubrics.update(part.rubric_uses)
        return cls(sum(part.articles for part in parts), list(lemmas), uses, votes, rubrics)

    def commonest(self, most: int) -> Self:
        kept = np.sort(np.argsort(-self.uses, kind="stable")[:most])
        lemmas = [self.lemmas[place] for place in kept.tolist()]
        return replace(self, lemmas=lemmas, uses=self.uses[kept], name_votes=self.name_votes[kept])

    @property
    def rubrics(self) -> frozenset[str]:
        return frozenset(name for name, uses in self.rubric_uses.items() if uses >= LEAST_RUBRIC_USES)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "articles": np.array(self.articles),
            "lemmas": packed(self.lemmas),
            "uses": self.uses,
            "name votes": self.name_votes,
            "rubrics": packed(self.rubric_uses),
            "rubric uses": np.array(list(self.rubric_uses.values()), np.int64),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        rubrics = dict(zip(unpacked(arrays["rubrics"]), arrays["rubric uses"].tolist(), strict=True))
        lemmas = unpacked(arrays["lemmas"])
        return cls(int(arrays["articles"]), lemmas, arrays["uses"], arrays["name votes"], rubrics)
