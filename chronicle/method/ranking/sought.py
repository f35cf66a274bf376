"""The kind of event that a query asks for. Its first hits teach it more."""

from collections.abc import Mapping, Sequence
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.core.arrays import Bags, Flags, Floats, Indices
from chronicle.core.records import Query
from chronicle.core.text.bags import unit_rows
from chronicle.core.text.tokens import Text
from chronicle.method.embeddings.words import Matrix, unit
from chronicle.method.ranking import Pool
from chronicle.method.ranking.profile import SUBJECT_SHARE, mean_of_greatest
from chronicle.method.ranking.terms import Terms, likeness_to

# Three ways to see a text as a vector. Each errs in its own way.


WORDS, VECTORS, SENTENCES = "words", "word vectors", "sentence vector"
TRUST = {WORDS: 1.0, VECTORS: 1.0, SENTENCES: 3.0}
NAME_WEIGHT = 0.4
SAMPLE = 6000
Seen = dict[str, Bags | Matrix]
"""Some texts, by view."""


class Views:
    """The third is there only if the workspace has a sentence encoder."""

    def __init__(self, pool: Pool) -> None:
        self._pool, vocabulary = pool, pool.vocabulary
        self.is_particular = vocabulary.is_name | vocabulary.is_number
        self._weights = (vocabulary.rarity * np.where(self.is_particular, NAME_WEIGHT, 1)).astype(np.float32)
        self.stories = self._of_bags(pool.words + pool.lead_words)
        if pool.by_sentences:
            self.stories[SENTENCES] = pool.by_sentences[1]
        samples = {name: rows[:: max(len(pool) // SAMPLE, 1)] for name, rows in self.stories.items()}
        self.usual = centres(samples)
        self._spreads = {name: _spread(rows) for name, rows in samples.items() if not sparse.issparse(rows)}

    def of(self, texts: Sequence[Text], kept: Flags | None = None, *, quickly: bool = False) -> Seen:
        """`kept` says which words count. Encoding takes a hundred times as long as the rest."""
        bags = self._pool.vocabulary.bags([text.lemmas for text in texts])
        seen = self._of_bags(bags if kept is None else bags.multiply(kept).tocsr())
        if not quickly and (sentences := self._pool.by_sentences):
            seen[SENTENCES] = sentences[0].of_texts(texts)
        return seen

    def likeness(self, view: str, rows: Bags | Matrix, others: Bags | Matrix) -> Matrix:
        """Rows by others. Of dense vectors, what all the news has in common is taken out."""
        if view not in self._spreads:
            return np.asarray(sparse.csr_array(rows @ others.T).toarray())
        usual = self.usual[view].astype(np.float32)
        towards = unit(others - usual).T
        return np.asarray(rows @ towards - usual @ towards)

    def direction(self, view: str, centre: Floats) -> Matrix:
        """Fisher's: it tells texts around a centre from the run of the news."""
        away = centre - self.usual[view]
        found = np.linalg.solve(self._spreads[view], away) if view in self._spreads else away
        return found.astype(np.float32)

    def _of_bags(self, bags: Bags) -> Seen:
        sums = unit_rows(bags, np.sqrt(self._weights)) @ self._pool.vocabulary.word_vectors
        return {WORDS: unit_rows(bags, self._weights), VECTORS: unit(sums)}


def centres(seen: Seen) -> dict[str, Floats]:
    return {name: np.asarray(rows.mean(axis=0)) for name, rows in seen.items()}


def trusted(scores: Mapping[str, Floats]) -> Floats:
    return np.asarray(sum(TRUST[name] * each for name, each in scores.items()))


def standard(values: NDArray[np.floating]) -> Floats:
    """Each column, in standard deviations from its mean."""
    return np.asarray((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-9))


def _spread(rows: Matrix) -> Floats:
    """The covariance, drawn halfway towards a sphere."""
    found = np.cov(rows.T, bias=True)
    return np.asarray(found + (np.trace(found) / len(found) + 1e-9) * np.eye(len(found)))


# The surest stories of a query, which then serve as its examples. A kind of event may have several forms.


HITS = 40
"""A few weeks' news has fewer. But with one or two, nothing else would look like a typical hit."""
CHOICE, MOST_TEACHERS = 8, 40


def choose_hits(likely: Floats, views: Views, teachers: Seen) -> Indices:
    """The phrases and examples choose in turn, or all the hits for "floods and fires" might be floods."""
    count = int(np.clip(np.sqrt(len(likely)) / 2, 1, HITS))
    rows = np.argsort(-likely, kind="stable")[: CHOICE * count]
    near = {
        name: standard(views.likeness(name, stories[rows], teachers[name][:MOST_TEACHERS]))
        for name, stories in views.stories.items()
    }
    scores, hits = standard(likely[rows])[:, None] + standard(trusted(near)), []
    for teacher in islice(cycle(range(scores.shape[1])), count):
        hits.append(at := int(scores[:, teacher].argmax()))
        scores[at] = -np.inf
    return np.asarray(rows[hits])


def nearness(views: Views, hits: Indices, given: Seen) -> dict[str, Floats]:
    """Of each story to its few nearest hits and examples, other than itself. 1 for a typical hit."""
    found = {}
    for name, rows in views.stories.items():
        likeness = np.hstack(
            [views.likeness(name, rows, e) for e in (rows[hits], given[name][:MOST_TEACHERS])]
        )
        likeness[hits, np.arange(len(hits))] = 0
        near = mean_of_greatest(likeness)
        found[name] = near / max(float(np.median(near[hits])), 0.05)
    return found


EXAMPLES_SHARE, WORDS_SHARE = 0.5, 0.25
"""What the query counts for beside its hits."""
PRINTABLE = 0.3
AWAY_FROM_UNLIKE = 0.3


class Scorer:
    """Scores in each view, in standard deviations above the run of the news."""

    def __init__(self, views: Views, centre: Mapping[str, Floats]) -> None:
        self._directions = {name: views.direction(name, each) for name, each in centre.items()}
        raw = {name: rows @ self._directions[name] for name, rows in views.stories.items()}
        self._scales = {name: (each.mean(), each.std() + 1e-9) for name, each in raw.items()}
        self.stories = {name: standard(each) for name, each in raw.items()}

    def of(self, seen: Seen) -> dict[str, Floats]:
        scales = self._scales
        return {
            name: (rows @ self._directions[name] - scales[name][0]) / scales[name][1]
            for name, rows in seen.items()
        }


class Sought:
    """Arrays have an item for each story. `relevance` is 0 for the run of the news, and 1 for a hit."""

    def __init__(self, pool: Pool, query: Query, terms: Terms) -> None:
        self._views = views = Views(pool)
        self._vocabulary, self._phrases = pool.vocabulary, terms.phrases
        self._likeness = [likeness_to(each, pool.vocabulary) for each in terms.phrases]
        subjects = _subjects(pool, terms)
        kept = ~views.is_particular
        kept[[column for each in (*subjects, *terms.phrases) for column in each]] = True
        self._given = views.of([*terms.examples, *[terms.asked] * bool(terms.phrases)], kept)
        self._unlike = views.of(list(map(pool.text, query.unlike))) if query.unlike else None
        given = self._apart(centres(self._given))
        first, direct = Scorer(views, given), self._direct(pool)
        start = standard(trusted(first.stories) + standard(direct))

        words, is_possible = pool.words + pool.lead_words, np.ones(len(pool), bool)
        if subjects:
            is_possible = np.any([(words[:, each] > 0).sum(axis=1) == len(each) for each in subjects], axis=0)
        is_wanted = is_possible & (self.unlikeness(views.stories) == 0)
        likely = start + PRINTABLE * standard(pool.table["printable"])
        likely[~is_wanted] = likely.min()
        hits = choose_hits(likely, views, views.of([*terms.examples, *terms.phrase_texts], kept))
        share = EXAMPLES_SHARE if terms.examples else WORDS_SHARE
        found = centres({name: rows[hits] for name, rows in views.stories.items()})
        self._scorer = Scorer(
            views, {name: share * given[name] + (1 - share) * found[name] for name in given}
        )

        near = nearness(views, hits, self._given)
        whole = start + standard(trusted(self._scorer.stories)) + standard(trusted(near))
        self.relevance: Floats = is_possible * whole / _typical(whole, hits)
        self._typical = {name: _typical(each, hits) for name, each in self._scorer.stories.items()}
        self.evidence = self._evidence("story's", self._scorer.stories)
        self.evidence |= {f"story's {name}, by the nearest": each for name, each in near.items()}
        self.evidence |= {f"asked {name}": each for name, each in first.stories.items()}
        self.evidence |= {
            f"asked {name}, of a hit's": each / _typical(each, hits) for name, each in first.stories.items()
        }
        self.evidence["asked in words"] = np.full(len(pool), float(bool(terms.phrases)))
        self.evidence |= self._words_had("story", words)

    def of_lines(self, lines: Sequence[Text]) -> Floats:
        """As `relevance`, by their words alone."""
        scores = self._scorer.of(self._views.of(lines, quickly=True))
        return trusted(scores) / sum(TRUST[name] * self._typical[name] for name in scores)

    def evidence_of(self, lines: Sequence[Text]) -> tuple[dict[str, Floats], Floats]:
        """Also their `unlikeness`."""
        seen = self._views.of(lines)
        had = self._words_had("line", self._vocabulary.bags([line.lemmas for line in lines]))
        return self._evidence("line's", self._scorer.of(seen)) | had, self.unlikeness(seen)

    def unlikeness(self, seen: Seen) -> Floats:
        """How much nearer each text is to a counter-example than to anything that was asked for."""
        view = SENTENCES if SENTENCES in seen else VECTORS
        if not self._unlike:
            return np.zeros(len(seen[view]))
        unlike, like = (
            self._views.likeness(view, seen[view], each[view]).max(axis=1)
            for each in (self._unlike, self._given)
        )
        return np.asarray(np.maximum(unlike - np.maximum(like, 0.3), 0))

    def _evidence(self, whose: str, scores: Mapping[str, Floats]) -> dict[str, Floats]:
        """Where the news has few such events, even a typical hit is none. Then only the plain scores tell."""
        found = {f"{whose} {name}, of a hit's": each / self._typical[name] for name, each in scores.items()}
        return found | {f"{whose} {name}": each for name, each in scores.items() if name == SENTENCES}

    def _apart(self, centre: dict[str, Floats]) -> dict[str, Floats]:
        if not self._unlike:
            return centre
        usual, unlike = self._views.usual, centres(self._unlike)
        return {name: each - AWAY_FROM_UNLIKE * (unlike[name] - usual[name]) for name, each in centre.items()}

    def _direct(self, pool: Pool) -> Floats:
        """A centre blurs the query. This is for having one phrase's words, or being near two examples."""
        if not self._phrases:
            near = self._views.likeness(VECTORS, self._views.stories[VECTORS], self._given[VECTORS])
            return np.asarray(np.sort(near, axis=1)[:, -2:].mean(axis=1))
        found = self._of_phrases(pool.lead_words)
        return np.asarray(found.max(axis=0) + found.mean(axis=0))

    def _words_had(self, where: str, words: Bags) -> dict[str, Floats]:
        """Hits drift where the news has few such events: from prison escapes to prison sentences."""
        had = np.log(self._of_phrases(words).max(axis=0)) if self._phrases else np.zeros(words.shape[0])
        return {f"asked phrase in the {where}": had}

    def _of_phrases(self, words: Bags) -> Floats:
        """Phrases by texts: how nearly each text has all the words of each."""
        rarity = self._vocabulary.rarity
        return np.exp(
            [
                np.average(np.log(has(words) + 0.05), axis=1, weights=rarity[phrase])
                for phrase, has in zip(self._phrases, self._likeness, strict=True)
            ]
        )


def _subjects(pool: Pool, terms: Terms) -> list[Indices]:
    """Sets of names, one of which a story must have: for "floods in Peru", not for "Ebola and cholera"."""
    is_name = pool.vocabulary.is_name
    named = [each[is_name[each]] for each in terms.phrases if is_name[each].any()]
    if named and (len(named) == len(terms.phrases) or 0 < is_name[terms.phrases[-1]].mean() < 1):
        return named
    uses = pool.vocabulary.bags([each.lemmas for each in terms.examples]).sum(axis=0)
    is_shared: Flags = is_name & (uses >= max(SUBJECT_SHARE * len(terms.examples), 3))
    return [np.flatnonzero(is_shared)] if is_shared.any() else []


def _typical(scores: Floats, hits: Indices) -> float:
    return max(float(np.median(scores[hits])), 1.0)
