"""The ranker: retrieve, group, read, score and select. Only grouping and selection differ for a timeline."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import ceil, log
from typing import Self

import numpy as np
from scipy.special import expit, log_expit

from chronicle.core.arrays import Bags, Floats
from chronicle.core.records import Example, Period, Query
from chronicle.core.settings import Settings
from chronicle.method.embeddings.words import Matrix, unit
from chronicle.method.fitted import Linear, Weights
from chronicle.method.labels import Labels
from chronicle.method.ranking import IN_REFERENCE, Candidate, Feedback, repeats, selection, shortlist, worth
from chronicle.method.ranking.belonging import Belonging, Features, marks_nearby
from chronicle.method.ranking.intent import Intent
from chronicle.method.ranking.paper import PaperEvents, PaperRanker
from chronicle.method.ranking.pool import FilteredPool, Pool
from chronicle.method.ranking.shortlist import Retrieved, Shortlist
from chronicle.method.ranking.thread import Thread
from chronicle.method.ranking.turns import Turns
from chronicle.method.ranking.twins import Twins
from chronicle.method.reader import SKIM_AXES, Judgements, from_bytes
from chronicle.method.reader.bundle import weights
from chronicle.method.stories import RUN_UP_DAYS, within
from chronicle.method.telling import Line, Told
from chronicle.method.telling.options import BestLine

FACTORS = BELONGS, LINE, MARKS = "belonging", "line", "editors' pins and hides"
"""Logarithms of chances. With that of its worth, they add up to a score."""
REPORTS = 2
"""So many of an example's s-labels are taken for its own reports."""
SAME_DAYS = 3
NEAREST = 3
WHOLE_REFERENCE = 12
FULL_DAYS = 120
"""A chronicle may reach its `top` once it has this many days of news."""
AT_ONCE, MOST_GROUPS, EXHAUSTED = 200, 3000, 0.03
"""For all events of a kind, stories are read until so small a share of the last ones belongs."""


@dataclass(frozen=True)
class Lessons:
    """What a reference and its s-labels teach."""

    examples: tuple[Example, ...]
    reported: dict[int, Period]
    """The keys of the articles that report its own entries, with those entries' dates."""
    paper: PaperRanker

    @classmethod
    def train(
        cls, examples: Sequence[Example], labels: Labels, pools: Sequence[FilteredPool], settings: Settings
    ) -> Self:
        keys = labels.best_keys(REPORTS)
        return cls(
            tuple(examples),
            {key: examples[number].period for number, own in keys.items() for key in own},
            PaperRanker.train(examples, labels, pools, settings),
        )


@dataclass(frozen=True)
class Read:
    """Some candidates before they are scored. The fitting learns from these."""

    found: list[Retrieved] = field(default_factory=list)
    told: list[Told] = field(default_factory=list)
    evidence: dict[str, Features] = field(default_factory=dict)
    """For whether each belongs, by the way in which it was asked."""
    odds: Floats = field(default_factory=lambda: np.zeros(0))
    features: Features = field(default_factory=dict)
    """For whether an editor wants it."""
    likeness: Floats | None = None
    """Of each two turns."""


@dataclass(frozen=True)
class DefaultRanker:
    """It is asked a `query`, or has the `lessons` of a reference."""

    query: Query = field(default_factory=Query)
    lessons: Lessons | None = None
    weights: Weights = field(default_factory=weights)

    def intent(self, pool: Pool) -> Intent:
        return (
            Intent.of_examples([each.text for each in self.lessons.examples], pool)
            if self.lessons
            else Intent.of_query(self.query, pool)
        )

    def model(self) -> Linear:
        """The log odds that an editor wants a candidate, if it belongs and has a line to print."""
        return self.weights.turn if self.query.is_timeline else self.weights.story

    def room(self, top: int, days: int) -> int:
        """A reference's short period has fewer: its best are not a year's best."""
        return min(top, max(round(top * days / FULL_DAYS), ceil(days / 7))) if self.lessons else top

    def candidates(
        self, filtered: FilteredPool, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        intent = self.intent(filtered.pool)
        if self.query.is_timeline:
            read = self.turns(filtered, intent, period, 3 * top + 40)
            found = self.scored(read, intent, filtered.pool, feedback)
            return selection.of_turns(found, read.likeness, filtered.pool, top, self.query.days)
        read = self.stories(filtered, intent, period, 150 + 2 * top, settings)
        found = sorted(self.scored(read, intent, filtered.pool, feedback), key=lambda each: -each.score)
        happenings = repeats.by_happening(found, filtered.pool, self.weights.repeat, top + selection.SPARE)
        return selection.of_stories(self._retold(happenings, read, intent, filtered), intent, filtered, top)

    def stories(
        self, filtered: FilteredPool, intent: Intent, period: Period, most: int, settings: Settings
    ) -> Read:
        pool, belonging = filtered.pool, Belonging(intent, filtered.pool, self.weights)
        is_there = selection.may_be_there(intent, pool) & within(
            pool.table, period.widened(RUN_UP_DAYS, RUN_UP_DAYS)
        )
        listed = Shortlist(filtered, belonging, is_there)
        days = [each.date for each in self.lessons.examples] if self.lessons else []
        slope = shortlist.slope_of(intent.examples, days, pool)
        most, step, model = (
            (MOST_GROUPS, AT_ONCE, None) if self.query.is_all else (most, most, self.weights.shortlist)
        )
        groups, teller = listed.best(most, slope, model), self.teller(filtered, belonging)
        twins = Twins(filtered, self.weights.twin, teller.language)
        found, told = list[Retrieved](), list[Told]()
        while more := shortlist.read(filtered, twins.joined(list(islice(groups, step)))):
            found += more
            told += teller.tell([each.read for each in more])
            kinds, words, whole = _as_read(told, pool)
            odds = belonging.judged(evidence := belonging.evidence(kinds, words, whole), words)
            if np.mean(odds[-len(more) :] > 0) < EXHAUSTED:
                break
        if not found:
            return Read()
        told = [self._as_marked(*each) for each in zip(told, found, strict=True)]
        features = worth.of_stories(pool, listed, found, told, expit(odds)) | self._by_paper(
            pool, found, settings
        )
        features |= {"overlap": np.array([each.features["overlap"] for each in found])}
        return Read(found, told, evidence, odds, features | worth.of_lines(told))

    def turns(self, filtered: FilteredPool, intent: Intent, period: Period, most: int) -> Read:
        pool = filtered.pool
        if not period.overlaps(self.query.days) or not (thread := self._thread(filtered, intent)):
            return Read()
        turns = Turns(thread, pool)
        found, likeness = turns.read(
            list(islice(turns.likeliest(period.within(self.query.days).widened(0, 1)), most))
        )
        if not found:
            return Read()

        def belongs(lines: Sequence[Line], _: Judgements) -> Floats:
            return np.log(np.clip(thread.of_lines(lines), 0.1, 1)) * 3

        told = BestLine(pool.vocabulary, pool.reader, belongs, self.weights, intent.language).tell(
            [each.read for each in found]
        )
        features = {name: np.array([each.features[name] for each in found]) for name in found[0].features}
        features["line's relevance"] = np.minimum(thread.of_lines([each.line for each in told]), 1.2)
        odds = self.weights.judged["story"].score(features)
        return Read(found, told, {"story": features}, odds, features | worth.of_lines(told), likeness)

    def teller(self, filtered: FilteredPool, belonging: Belonging) -> BestLine:
        pool = filtered.pool

        def belongs(lines: Sequence[Line], judged: Judgements) -> Floats:
            words = pool.vocabulary.bags([each.lemmas for each in lines])
            return np.asarray(
                np.maximum(log_expit(belonging.skimmed(judged.kinds[:, :SKIM_AXES], words)), -5)
            )

        language = filtered.rules.language or belonging.intent.language
        return BestLine(pool.vocabulary, pool.reader, belongs, self.weights, language)

    def is_off_topic(self, story: int, filtered: FilteredPool) -> bool:
        """For one that was not even read."""
        pool, intent = filtered.pool, self.intent(filtered.pool)
        if self.query.is_timeline:
            thread = self._thread(filtered, intent)
            return not thread or story not in pool.reports["story"][thread.rows]
        kinds, words = from_bytes(pool.table["kind"][[story]]), pool.all_words[[story]]
        return bool(Belonging(intent, pool, self.weights).skimmed(kinds, words)[0] < self._least_odds)

    def nearest_examples(self, stories: Sequence[int], pool: Pool) -> list[tuple[Example, ...]]:
        """For each story, the entries of the reference that are most like it."""
        if not self.lessons:
            return [()] * len(stories)
        examples = pool.reader.judge([each.text for each in self.lessons.examples]).kinds[:, :SKIM_AXES]
        likeness = from_bytes(pool.table["kind"][list(stories)]) @ unit(examples).T
        best = np.argsort(-likeness, axis=1, kind="stable")[:, :NEAREST].tolist()
        return [tuple(self.lessons.examples[number] for number in own) for own in best]

    @property
    def _least_odds(self) -> float:
        """A short reference has shown only some of its kinds, so less is asked of a story."""
        if self.lessons:
            return self.weights.least["reference"] + min(log(len(self.lessons.examples) / WHOLE_REFERENCE), 0)
        return self.weights.least["story" if self.query.is_timeline else "kind"]

    def _thread(self, filtered: FilteredPool, intent: Intent) -> Thread | None:
        """A story that loses a name, or half its words, would be another."""
        [phrase], lacking = intent.wanted, intent.unknown
        if 2 * len(lacking) >= len(phrase.words) + len(lacking) or not all(map(str.islower, lacking)):
            return None
        thread = Thread(filtered, filtered.pool.vocabulary.bags([phrase.words]).indices, self.query.days)
        return thread if len(thread.rows) else None

    def _by_paper(self, pool: Pool, found: Sequence[Retrieved], settings: Settings) -> Features:
        """What TaHBM and the s-labels say: the paper's own score, and its P(s=1|e)."""
        if not self.lessons:
            return {}
        events, paper = PaperEvents(pool.reports), self.lessons.paper
        five = events.features(paper.relevance, settings)[events.of_report[[each.rows[0] for each in found]]]
        places = (np.argsort(np.argsort(each, kind="stable")) for each in (five @ paper.weights, five[:, 0]))
        return {
            name: own / len(found)
            for name, own in zip(("the paper's score", "P(s=1|e)"), places, strict=True)
        }

    def _retold(
        self, happenings: Sequence[Sequence[Candidate]], read: Read, intent: Intent, filtered: FilteredPool
    ) -> list[Candidate]:
        """The candidates of one happening become one. The first has its day, and a later one its toll."""
        retrieved = {each.stories[0]: each for each in read.found}
        joined = {
            at: shortlist.together([retrieved[each.stories[0]] for each in own])
            for at, own in enumerate(happenings)
            if len(own) > 1
        }
        teller, found = (
            self.teller(filtered, Belonging(intent, filtered.pool, self.weights)),
            [e[0] for e in happenings],
        )
        for (at, each), new in zip(
            joined.items(), teller.tell([e.read for e in joined.values()]), strict=True
        ):
            told = self._as_marked(new, each)
            reports, text = each.reports(told), told.line.written
            found[at] = replace(
                found[at], text=text, date=told.date, stories=each.stories, reports=reports, told=told
            )
        return found

    def _as_marked(self, told: Told, found: Retrieved) -> Told:
        """A mark changes the query, and so the best line. The story keeps the line by which it was marked."""
        quotes, marked = (
            ((found.read[told.quoted].article, told.line), *told.others),
            self.query.like + self.query.unlike,
        )
        article, line = chosen = next((each for each in quotes if each[1].written in marked), quotes[0])
        quoted = next(at for at, each in enumerate(found.read) if each.article is article)
        return replace(told, line=line, quoted=quoted, others=tuple(e for e in quotes if e is not chosen))

    def scored(self, read: Read, intent: Intent, pool: Pool, feedback: Feedback) -> list[Candidate]:
        if not read.found:
            return []
        (kinds, words, whole), query = _as_read(read.told, pool), self.query
        liked = [*(each.text for each in feedback.pinned), *(query.like if intent.wanted else ())]
        disliked = [*(each.text for each in feedback.hidden), *query.unlike]
        is_marked = np.array([each.line.written in (*liked, *disliked) for each in read.told])
        marked = (pool.reader.judge(each).kinds for each in (liked, disliked))
        pinned, hidden = marks_nearby(kinds, expit(read.odds) * ~is_marked, *marked)
        marks = np.log1p(-hidden) - np.log1p(-pinned)
        odds = np.where([e.line.written in query.like for e in read.told], np.inf, read.odds)
        lines = log_expit([each.score for each in read.told])
        features = read.features | {BELONGS: log_expit(odds), LINE: lines, MARKS: marks}
        is_off = (odds + marks < self._least_odds) | Belonging(intent, pool, self.weights).is_unwanted(
            kinds, words, whole
        )
        scores, found = worth.value(self.model().score(features)) + sum(features[e] for e in FACTORS), []
        for at, (each, told) in enumerate(zip(read.found, read.told, strict=True)):
            own = {name: float(values[at]) for name, values in features.items()}
            candidate = Candidate(
                told.line.written,
                told.date,
                float(scores[at]),
                each.stories,
                each.reports(told),
                own,
                told=told,
            )
            found.append(replace(candidate, rejection=self._rejection(candidate, is_off[at], pool)))
        return found

    def _rejection(self, candidate: Candidate, is_off_topic: bool, pool: Pool) -> str | None:
        least, keys = self.weights.least, pool.reports["key"][candidate.reports].tolist()
        periods = map(self.lessons.reported.get, keys) if self.lessons else ()
        if any(each and candidate.date in each.widened(SAME_DAYS, SAME_DAYS) for each in periods):
            return IN_REFERENCE
        if candidate.text in self.query.like:
            return None
        if is_off_topic or candidate.text in self.query.unlike:
            return "off topic"
        if candidate.features[LINE] < log_expit(least["line"]):
            return "no direct report"
        # Importance orders the answer to a question. It shortens only a reference's chronicle.
        return "too slight" if self.lessons and candidate.score < least["worth"] else None


def _as_read(told: Sequence[Told], pool: Pool) -> tuple[Matrix, Bags, Matrix]:
    """The kind of each one's line, and the words and the kind of its best few."""
    lemmas = [[word for line in e.best_lines[: len(e.judged.kinds)] for word in line.lemmas] for e in told]
    kinds = np.array([(each.judged.kinds[0], each.judged.kinds.mean(axis=0)) for each in told])
    return kinds[:, 0], pool.vocabulary.bags(lemmas), kinds[:, 1]
