"""The other stories that bear on an entry: those of its storyline, and earlier ones of its kind."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from chronicle.core.arrays import Bags, Flags, Floats
from chronicle.core.fingerprints import format_id
from chronicle.core.records import Article, Citation, Entry, Period, Relative
from chronicle.core.text.bags import compact, unit_rows, without_light_words
from chronicle.core.text.sentences import is_sidebar, rubric
from chronicle.method.editing.drafts import Item
from chronicle.method.ranking import Candidate
from chronicle.method.ranking.pool import Pool
from chronicle.method.stories import Stories
from chronicle.method.telling import Report, is_kind_word

RELATED, PRECEDENTS = 3, 2
LEAST_RELATED, LEAST_MEANING, FURTHEST_DAYS = 0.24, 0.7, 75
OTHER_SUBJECT, SOME_NAMES, SAME_SUBJECT = 0.3, 0.35, 0.45
"""Similarities in names."""
SAME_WORDS, VERY_WORDS = 0.17, 0.45
"""Similarities in the words that say what kind of thing happened."""
LEAST_PRECEDENT = 0.77
REPORT, PLAIN_REPORT = -0.5, 0.5
"""How printable the title of a story of the storyline must be, and that of a precedent."""
REPEAT = 0.5
"""Of two relatives that are this alike, one is enough."""
NOTABLE_SHARE = 0.2
SHORTLIST, READ = 12, 5
ENTRIES_AT_ONCE = 32


class Relatives:
    """Looks among a pool's larger stories, and among the notable ones from before it."""

    def __init__(self, pool: Pool, earlier: Stories, has_reader: bool) -> None:
        self._has_reader = has_reader
        self.pool, vocabulary = pool, pool.vocabulary
        sizes = np.bincount(pool.members["story"])
        self.rows = np.flatnonzero(sizes >= np.quantile(sizes, 1 - NOTABLE_SHARE))
        earlier = earlier.take(~np.isin(earlier.table["lead"], pool.table["lead"]))
        self.table = np.append(pool.table[self.rows], earlier.table)
        words = vocabulary.adopted(earlier.words + earlier.lead_words, earlier.lemmas)
        self.vectors = sparse.vstack(
            [pool.vectors[self.rows], without_light_words(vocabulary.happenings(words))], "csr"
        )
        self._kind_words = 1.0 * is_kind_word(vocabulary)
        self._by_aspect = [each.T.tocsr() for each in self._in_aspects(self.vectors)]
        earlier_words = vocabulary.adopted(earlier.words, earlier.lemmas)
        self.meanings = vocabulary.meanings(sparse.vstack([pool.words[self.rows], earlier_words], "csr"))

    def added(
        self,
        items: Sequence[Item],
        candidates: Sequence[Candidate],
        period: Period,
        may_cite: Callable[[Article], bool],
    ) -> list[Item]:
        """Stories after the period are left out."""
        found: list[tuple[list[int], list[int]]] = []
        for start in range(0, len(candidates), ENTRIES_AT_ONCE):
            found += self._find(candidates[start : start + ENTRIES_AT_ONCE], period)
        read = self.pool.read({int(self.table["lead"][row]) for both in found for own in both for row in own})
        read = {key: report for key, report in read.items() if may_cite(report.article)}

        def cited(rows: list[int], fitness: Callable[[Report], float], most: int) -> tuple[Relative, ...]:
            stories = self.table[["event", "lead"]][rows].tolist()
            fits = [(fit, e, read[key]) for e, key in stories if key in read and (fit := fitness(read[key]))]
            fits.sort(key=lambda each: -each[0])
            return tuple(Relative(format_id(e), Citation.of(report.article)) for _, e, report in fits[:most])

        done = []
        for item, (related, precedents) in zip(items, found, strict=True):
            entry = replace(
                item.entry,
                related=cited(related, partial(self._continues, item.entry), RELATED),
                precedents=cited(precedents, partial(self._resemblance, item.entry), PRECEDENTS),
            )
            done.append(replace(item, entry=entry))
        return done

    def _reports(self, least: float, report: Report) -> bool:
        """Whether its title tells an event. The page shows nothing else of it."""
        title = report.article.title
        if is_sidebar(title) or rubric(title) in self.pool.vocabulary.rubrics:
            return False
        return not self._has_reader or bool(
            self.pool.reader.skim([report.lines[0].written]).printable[0] >= least
        )

    def _continues(self, entry: Entry, report: Report) -> bool:
        """Whether it speaks of the entry's people and of its matter. A toll of its own marks a stranger."""
        said = [lemma for line in report.lines for lemma in line.lemmas]
        names, words = self._likeness(self.pool.lemmas_of(entry.text, entry.language), said)
        is_stranger = "dead" in entry.facts.figures and report.lines[0].toll is not None
        return (
            names >= SOME_NAMES and words >= SAME_WORDS and not is_stranger and self._reports(REPORT, report)
        )

    def _resemblance(self, entry: Entry, report: Report) -> float:
        """Zero unless a reader would see from the two lines that they are of one kind, and as deadly."""
        texts, is_deadly = (
            [self.pool.text(entry.text, entry.language), report.lines[0]],
            "dead" in entry.facts.figures,
        )
        vocabulary = self.pool.vocabulary
        _, words = self._likeness(*(each.lemmas for each in texts))
        meaning = np.dot(*vocabulary.meanings(vocabulary.bags([each.lemmas for each in texts])))
        # Meanings tell a flood from a bombing, but not a swearing-in from an ousting.
        is_alike = words >= (SAME_WORDS if is_deadly else VERY_WORDS) and meaning >= LEAST_MEANING
        is_alike &= is_deadly == any(line.toll for line in report.lines)
        return float(words + meaning) if is_alike and self._reports(PLAIN_REPORT, report) else 0

    def _likeness(self, *texts: Sequence[str]) -> tuple[float, float]:
        """Of two texts: in their names, and in the words for their kind."""
        vocabulary = self.pool.vocabulary
        _, names, words = self._in_aspects(vocabulary.happenings(vocabulary.bags(texts)))
        return float(np.dot(*compact(names))), float(np.dot(*compact(words)))

    def _in_aspects(self, vectors: Bags) -> tuple[Bags, Bags, Bags]:
        """Whole, by their names, and by the words for their kind."""
        return (
            vectors,
            unit_rows(vectors, 1.0 * self.pool.vocabulary.is_name),
            unit_rows(vectors, self._kind_words),
        )

    def _find(self, candidates: Sequence[Candidate], period: Period) -> Iterator[tuple[list[int], list[int]]]:
        pool, leads, days = self.pool, [each.stories[0] for each in candidates], self.table["day"]
        aspects = zip(self._in_aspects(pool.vectors[leads]), self._by_aspect, strict=True)
        likenesses = [(own @ others).toarray() for own, others in aspects]
        for each, meaning, whole, subject, words in zip(
            candidates,
            pool.vocabulary.meanings(pool.words[leads]) @ self.meanings.T,
            *likenesses,
            strict=True,
        ):
            gaps = days - each.date.toordinal()
            is_other = ~np.isin(self.table["event"], pool.reports["event"][each.reports])
            is_other &= days <= period.last.toordinal()
            closeness = whole * (0.5 + 0.5 / (1 + np.abs(gaps) / 30))
            is_related = (closeness >= LEAST_RELATED) & (meaning >= LEAST_MEANING)
            is_related &= subject >= SAME_SUBJECT
            is_precedent = (meaning >= LEAST_PRECEDENT) & (words >= SAME_WORDS) & (subject < OTHER_SUBJECT)
            yield (
                self._best(closeness, is_other & is_related & (np.abs(gaps) <= FURTHEST_DAYS)),
                self._best(meaning + words / 2 - subject, is_other & is_precedent & (gaps < 0)),
            )

    def _best(self, scores: Floats, is_eligible: Flags) -> list[int]:
        rows = np.flatnonzero(is_eligible)
        rows = rows[np.argsort(-scores[rows], kind="stable")[:SHORTLIST]]
        if len(rows) < 2:
            return list(rows.tolist())
        vectors, events, chosen = self.vectors[rows], self.table["event"][rows], list[int]()
        dense = compact(vectors)
        repeats = (dense @ dense.T > REPEAT) | (events[:, None] == events)
        for place in range(len(rows)):
            if not repeats[place, chosen].any():
                chosen.append(place)
        return list(rows[chosen[:READ]].tolist())
