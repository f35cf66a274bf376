"""A query's words, as far as some news has them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from chronicle.core.arrays import Bags, Floats, Indices
from chronicle.core.records import Query
from chronicle.core.text.tokens import Text
from chronicle.method.embeddings.words import unit
from chronicle.method.ranking import Pool
from chronicle.method.stories.vocabulary import Vocabulary

SAME_MEANING = 0.5
"""The similarity of word vectors that tells "resignation" and "resign" from "mission" and "miss"."""
NEARLY_AS_COMMON = 1.0
"""Some events go by their noun, as "elections" do."""
_BETWEEN = re.compile(r"[,;/]|\b(?:and|or)\b", re.IGNORECASE)
_ENDINGS = ("ations", "itions", "ions", "ments", "als", "ures", "ies")
_IRREGULAR = {"deaths": "die", "thefts": "steal", "sales": "sell", "losses": "lose"}


def alternatives(words: str, vocabulary: Vocabulary) -> list[str]:
    """People ask for "arrests of mayors and judges", and not for any news of judges."""
    found, event = [], ""
    for phrase in filter(None, map(str.strip, _BETWEEN.split(words))):
        head, has_head, rest = phrase.partition(" of ")
        if has_head:
            event = head if head.endswith("s") else ""
        whose = rest or phrase
        found.append(_told(f"{whose} {event}" if event else phrase, vocabulary))
    return found


def _told(phrase: str, vocabulary: Vocabulary) -> str:
    """They ask for "resignations", and the news says that someone resigns."""
    *whose, noun = phrase.split()
    return " ".join([*whose, _verb(noun.lower(), vocabulary) or noun])


def _verb(noun: str, vocabulary: Vocabulary) -> str | None:
    stems = [noun.removesuffix(each) for each in _ENDINGS if noun.endswith(each)]
    verbs = [_IRREGULAR[noun]] if noun in _IRREGULAR else [stem + end for stem in stems for end in ("", "e")]
    singulars = (noun[:-1], noun[:-2], f"{noun[:-3]}y")
    if singular := next(filter(vocabulary.is_common, singulars), None):
        for verb in filter(vocabulary.is_common, verbs):
            columns = [vocabulary.columns[each] for each in (singular, verb)]
            one, other = unit(vocabulary.word_vectors[columns])
            if one @ other > SAME_MEANING and np.diff(vocabulary.rarity[columns]) < NEARLY_AS_COMMON:
                return f"{verb}s"
    return None


UNRELATED = 0.3
"""The similarity of two word vectors below which neither stands for the other."""
NEARLY_THE_WORD = 0.5


@dataclass(frozen=True)
class Terms:
    asked: Text
    phrase_texts: Sequence[Text]
    phrases: Sequence[Indices]
    """The columns of each alternative, as in "floods, storms or heat waves". A timeline has one."""
    examples: Sequence[Text]
    unknown: Sequence[str]
    """The words that the news lacks, as they were written."""

    @classmethod
    def of(cls, query: Query, pool: Pool) -> Self:
        """A phrase that loses a name, or half its words, would ask for something else. It is dropped."""
        bags, phrases, unknown = pool.vocabulary.bags, [], []
        for phrase in [query.about] if query.is_timeline else alternatives(query.about, pool.vocabulary):
            words = {
                word.strip("'’\".,!?:()"): _known(word, pool)
                for word in phrase.split()
                if pool.lemmas_of(word)
            }
            lacking = [word for word, lemmas in words.items() if not lemmas]
            if 2 * len(lacking) < len(words) and all(word.islower() for word in lacking):
                phrases.append(Text(phrase.strip(), [lemma for own in words.values() for lemma in own]))
            unknown += lacking
        examples = [each for each in map(pool.text, query.like) if bags([each.lemmas]).nnz]
        if not (phrases or examples or unknown):
            unknown = [word for text in (query.about, *query.like) for word in text.split()]
        written = ", ".join(each.written for each in phrases)
        asked = Text(written, [lemma for each in phrases for lemma in each.lemmas])
        return cls(
            asked,
            phrases,
            [bags([each.lemmas]).indices for each in phrases],
            examples,
            list(dict.fromkeys(unknown)),
        )

    def __bool__(self) -> bool:
        return bool(self.phrases or self.examples)

    def are_met(self, pool: Pool) -> bool:
        """Whether some story has all the words of one alternative, or words very like them."""
        words = pool.words + pool.lead_words
        nearness = (likeness_to(each, pool.vocabulary)(words).min(axis=1) for each in self.phrases)
        return any(each.max(initial=0) >= NEARLY_THE_WORD for each in nearness)


def _known(word: str, pool: Pool) -> list[str]:
    """The table of lemmas lacks the plurals of new words, and nouns such as "sinkings"."""
    forms = ((e, e.removesuffix("s"), f"{e}s", re.sub("ings?$", "", e)) for e in pool.lemmas_of(word))
    return [known for own in forms if (known := next(filter(pool.vocabulary.columns.__contains__, own), ""))]


def likeness_to(columns: Indices, vocabulary: Vocabulary) -> Callable[[Bags], Floats]:
    """For texts by these columns: how nearly each text has that word.

    A name hardly stands for another. Nor does one of these words, though the news has them together.
    """
    vectors = vocabulary.word_vectors
    alike = vectors @ unit(vectors[columns]).T / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    alike = np.maximum(alike - UNRELATED, 0) / (1 - UNRELATED) * np.where(vocabulary.is_name[columns], 0.5, 1)
    alike[columns] = np.eye(len(columns))

    def of(bags: Bags) -> Floats:
        found = np.append(alike[bags.indices] * np.minimum(bags.data, 1)[:, None], 0 * alike[:1], axis=0)
        return np.asarray(np.maximum.reduceat(found, bags.indptr[:-1]) * (np.diff(bags.indptr) > 0)[:, None])

    return of
