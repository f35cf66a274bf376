"""Whether a text is of the kind that is asked for. The text and the intent decide, not the other news."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from chronicle.core.arrays import Bags, Flags, Floats
from chronicle.core.text.bags import unit_rows
from chronicle.method.embeddings.words import Matrix, unit
from chronicle.method.fitted import Linear, Weights
from chronicle.method.ranking.intent import Intent, Phrase
from chronicle.method.ranking.pool import Pool

NEVER, SURE = -12.0, 6.0
"""The log odds for a text that lacks a name that was asked for, and for one that needs nothing but it."""
NEAREST = 3
SOME_EXAMPLES, MOST_EXAMPLES = 10, 600
AT_ONCE = 4096
ENOUGH_EXAMPLES = 3
"""Beside words, fewer are only an editor's marks."""
BLUR = 0.08
SAME_KIND, WIDTH = 0.55, 0.12
"""The cosine of two kinds at which a mark counts for one neighbour, and how quickly that changes."""
Features = dict[str, Floats]


class Belonging:
    """Texts are given by their `kinds`, from a skim or from the judge, and by their `words`."""

    def __init__(self, intent: Intent, pool: Pool, weights: Weights) -> None:
        self.intent, self._pool, self._weights = intent, pool, weights
        self._examples = intent.examples[:: len(intent.examples) // MOST_EXAMPLES + 1]

    @cached_property
    def examples(self) -> Matrix:
        """Their kinds."""
        return self._pool.reader.judge([each.written for each in self._examples]).kinds

    def skimmed(self, kinds: Matrix, words: Bags) -> Floats:
        """Log odds, for retrieval."""
        return self._odds(self.evidence(kinds, words), self._weights.skimmed, words)

    def judged(self, evidence: dict[str, Features], words: Bags) -> Floats:
        return self._odds(evidence, self._weights.judged, words)

    def evidence(self, kinds: Matrix, words: Bags, whole: Matrix | None = None) -> dict[str, Features]:
        """The features of each way in which the intent asks. `whole` has the kinds of the lines' stories."""
        found, intent = {}, self.intent
        sides = {"": kinds} | ({} if whole is None else {"story's ": whole})
        if intent.wanted:
            asked = {whose: self._by_words(intent.wanted, own, words) for whose, own in sides.items()}
            found["words"] = {whose + name: e for whose, own in asked.items() for name, e in own.items()}
        if len(intent.examples) >= (ENOUGH_EXAMPLES if intent.wanted else 1):
            shown = {whose: self._by_examples(own) for whose, own in sides.items()}
            each = {whose + name: e for whose, own in shown.items() for name, e in own.items()}
            each |= self._by_their_words(words)
            each |= {name: np.full(len(kinds), e) for name, e in self._of_examples(kinds).items()}
            # A few examples show a narrow kind, and a whole reference a field. Each is judged in its own way.
            many = np.log(len(self.examples) / SOME_EXAMPLES)
            found["examples"] = each | {f"{name}, of many": many * e for name, e in each.items()}
        return found

    def is_unwanted(self, kinds: Matrix, words: Bags, whole: Matrix) -> Flags:
        """Just those that would be listed if they were asked for."""
        if not (unwanted := self.intent.unwanted):
            return np.zeros(len(kinds), bool)
        other = Belonging(
            replace(self.intent, wanted=unwanted, examples=(), subjects=()), self._pool, self._weights
        )
        return other.judged(other.evidence(kinds, words, whole), words) >= self._weights.least["kind"]

    def _odds(self, evidence: dict[str, Features], models: dict[str, Linear], words: Bags) -> Floats:
        each = [self._by_way(way, own, models, words) for way, own in evidence.items()]
        odds = np.mean(each, axis=0) if each else np.full(words.shape[0], SURE)
        intent, is_possible = self.intent, np.ones(len(odds), bool)
        if intent.wanted:
            is_possible &= np.any(
                [self._has(words, each.names).all(axis=0) for each in intent.wanted], axis=0
            )
        if intent.subjects:
            is_possible &= self._has(words, intent.subjects).any(axis=0)
        return np.where(is_possible, odds, NEVER)

    def _by_way(self, way: str, features: Features, models: dict[str, Linear], words: Bags) -> Floats:
        """That a text in another language lacks the question's words says nothing."""
        is_abroad = words @ (1.0 * (self._pool.vocabulary.languages == self.intent.language)) == 0
        return np.where(is_abroad, models[f"{way} abroad"].score(features), models[way].score(features))

    def _has(self, words: Bags, names: Sequence[str]) -> Flags:
        """Names by texts. Each language has its own form of a name, and its own name for a country."""
        found = np.zeros((len(names), words.shape[0]), bool)
        for at, name in enumerate(names):
            found[at] = self._share(words, [name, *self._pool.translations(name)]) > 0
        return found

    def _by_words(self, phrases: Sequence[Phrase], kinds: Matrix, words: Bags) -> Features:
        """Those of the phrase that fits each text best."""
        found = []
        for each in phrases:
            odds, cosines = np.full(len(kinds), SURE), np.full(len(kinds), SAME_KIND)
            if each.kind:
                questions = self._questions[each]
                towards = questions[:, : kinds.shape[1]]
                odds = (kinds @ towards.T + questions[:, -1]).max(axis=1)
                cosines = (unit(kinds) @ unit(towards).T).max(axis=1)
            share, has_names = self._share(words, each.words), self._has(words, each.names).all(axis=0)
            share *= bool(each.words)
            found.append([np.where(has_names, odds, NEVER), cosines * has_names, share, 1.0 * (share == 1)])
        table = np.array(found)
        best = table[table[:, 0].argmax(axis=0), :, np.arange(len(kinds))].T
        return dict(zip(("odds", "cosine", "its words", "all its words"), best, strict=True))

    @cached_property
    def _questions(self) -> dict[Phrase, Matrix]:
        """With its names and without: Ebola says what kind of event is meant, and Uber does not."""
        phrases = (each for each in self.intent.wanted if each.kind)
        return {e: self._pool.reader.questions([*dict.fromkeys((e.written, e.kind))]) for e in phrases}

    def _share(self, words: Bags, lemmas: Sequence[str]) -> Floats:
        """Of some lemmas, the share that each text has."""
        if not lemmas:
            return np.ones(words.shape[0])
        columns = self._pool.vocabulary.columns
        known = [columns[each] for each in lemmas if each in columns]
        return np.asarray((words[:, known] > 0).sum(axis=1) / len(lemmas))

    def _by_examples(self, kinds: Matrix) -> Features:
        examples = unit(self.examples[:, : kinds.shape[1]])
        parts = np.array_split(unit(kinds), len(kinds) // AT_ONCE + 1)
        nearest = np.concatenate([_greatest(part @ examples.T) for part in parts])
        grid = np.linspace(-1, 1, 101)
        less_usual = expit((grid[:, None] - _among_themselves(examples).mean(axis=1)) / BLUR).mean(axis=1)
        fields = self._fields(kinds)
        shared = fields * self._fields(self.examples).mean(axis=0)
        return {
            "their fields": np.log(shared.sum(axis=1) / (fields.sum(axis=1) + 1e-6) + 0.003),
            "their main field": np.log(shared.max(axis=1) + 0.01),
            "nearest example": nearest[:, -1],
            "nearest examples": nearest.mean(axis=1),
            "all the examples": unit(kinds) @ unit(examples.mean(axis=0, keepdims=True))[0],
            "usual among the examples": np.log(np.interp(nearest.mean(axis=1), grid, less_usual) + 1e-3),
        }

    def _fields(self, kinds: Matrix) -> Floats:
        """Texts by broad fields, such as sport or crime: the chance that a text is of each."""
        questions = self._pool.reader.questions(self._weights.fields)
        return np.asarray(expit(kinds @ questions[:, : kinds.shape[1]].T + questions[:, -1]))

    def _by_their_words(self, words: Bags) -> Features:
        """Every word counts the same, as what is rare depends on the other news."""
        examples = unit_rows(self._pool.vocabulary.bags([each.lemmas for each in self._examples]))
        words, usual = unit_rows(words.sign()), examples.mean(axis=0)
        parts = (words[at : at + AT_ONCE] @ examples.T for at in range(0, words.shape[0], AT_ONCE))
        return {
            "an example's words": np.concatenate([each.toarray().max(axis=1) for each in parts]),
            "the examples' words": words @ usual / (np.linalg.norm(usual) + 1e-9),
        }

    def _of_examples(self, kinds: Matrix) -> dict[str, float]:
        """A broad set is lenient, and a narrow one strict."""
        examples = unit(self.examples[:, : kinds.shape[1]])
        middle = float(np.linalg.norm(examples.mean(axis=0)))
        return {
            "examples": 1,
            "examples' likeness": float(_among_themselves(examples).mean()),
            "examples' unity": middle,
            "a subject": float(bool(self.intent.subjects)),
        }


def marks_nearby(kinds: Matrix, chances: Floats, *marked: Matrix) -> list[Floats]:
    """For each set of marked lines, their share among each story's neighbours: the chance of the same mark.

    The other stories that belong are neighbours too. So hiding a wildfire from a list of floods counts
    against wildfires, and not against floods, which have many nearer neighbours that were left alone.
    """

    def nearness(others: Matrix) -> Floats:
        if not len(others):
            return np.zeros((len(kinds), 0))
        return np.asarray(np.exp((unit(kinds) @ unit(others).T - SAME_KIND) / WIDTH))

    peers = nearness(kinds)
    np.fill_diagonal(peers, 0)
    sums = [nearness(each).sum(axis=1) for each in marked]
    # Nobody has looked at most of the others, so only the nearest counts.
    total = 1 + (peers * chances).max(axis=1) + sum(sums)
    return [each / total for each in sums]


def _greatest(likeness: NDArray[np.floating]) -> Floats:
    """Of each row, in rising order."""
    most = min(NEAREST, likeness.shape[1])
    return np.sort(np.partition(likeness, -most, axis=1)[:, -most:], axis=1).astype(float)


def _among_themselves(examples: Matrix) -> Floats:
    """How near each example is to the nearest others."""
    if len(examples) < 2:
        return np.full((1, 1), SAME_KIND)
    others = (examples @ examples.T)[~np.eye(len(examples), dtype=bool)]
    return _greatest(others.reshape(len(examples), -1))
