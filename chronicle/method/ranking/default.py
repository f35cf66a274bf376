"""The default ranker: whole stories, scored by a pairwise SVM that starts from a prior."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import islice
from math import ceil, exp
from typing import Self

import numpy as np

from chronicle.core.arrays import Floats, Indices
from chronicle.core.records import Example, Period
from chronicle.core.settings import Settings
from chronicle.core.text.numbers import counts
from chronicle.core.text.places import gazetteer
from chronicle.core.text.tokens import Text, lemmatizer, split_lead
from chronicle.method import fitted
from chronicle.method.embeddings.words import unit
from chronicle.method.fitted import Linear
from chronicle.method.labels import Labels
from chronicle.method.ranking import (
    LIKING,
    LIKING_WEIGHT,
    Candidate,
    Feedback,
    FilteredPool,
    Pool,
    add_liking,
    by_score,
    paper,
)
from chronicle.method.ranking.paper import fit_pairwise
from chronicle.method.ranking.profile import Kinds, Lesson, Profile, Scale
from chronicle.method.ranking.relatives import BACKGROUND_DAYS, ECHO_DAYS, Storylines
from chronicle.method.ranking.shortlist import GroupReports, Shortlist, read
from chronicle.method.stories import AFTERMATH_DAYS
from chronicle.method.telling import Line, Report, Told
from chronicle.method.telling.options import BestLine, apparent_toll

LINES = 4
FIRST_WEEK = 7
SERIES_DAYS, SAME_SERIES = 21, 0.1


def describe(shortlist: Shortlist, readings: Sequence[GroupReports], line_model: Linear) -> list[Candidate]:
    """They have no scores yet."""
    if not readings:
        return []
    pool, leads = shortlist.pool, np.array([each.group.stories[0] for each in readings])
    teller = BestLine(pool.vocabulary, pool.phrasing, shortlist.of_lines, line_model)
    told = teller.tell([each.read for each in readings])
    features = (
        {name: values[leads] for name, values in shortlist.features.items() if name != "relevance"}
        | _of_kind(shortlist, told, leads)
        | of_coverage(pool, readings, shortlist.capacity[leads])
        | _of_storylines(shortlist, leads)
        | _of_outcome(shortlist, readings, told, leads)
        | {
            "line": np.array([each.score for each in told]),
            "figure": np.array([_greatest_figure(shortlist, each.read) for each in readings]),
            "overlap": np.array([each.group.overlap for each in readings]),
        }
    )
    return [
        each.candidate(own, {name: float(values[number]) for name, values in features.items()})
        for number, (each, own) in enumerate(zip(readings, told, strict=True))
    ]


def _of_kind(shortlist: Shortlist, told: Sequence[Told], leads: Indices) -> dict[str, Floats]:
    pool, days = shortlist.pool, shortlist.pool.days[leads]
    kinds = Kinds(pool, shortlist.profile, shortlist.rows)
    lemmas = [[lemma for line in each.best_lines[:LINES] for lemma in line.lemmas] for each in told]
    return {
        "line's belonging": shortlist.of_lines([each.line for each in told], days)["belonging"],
        "kind": kinds.of(pool.words[leads], days),
        "lines' kind": kinds.of(pool.vocabulary.bags(lemmas), days),
    }


def of_coverage(pool: Pool, readings: Sequence[GroupReports], capacity: Floats) -> dict[str, Floats]:
    members = [pool.with_copies(each.rows.tolist()) for each in readings]
    return {
        "reports": np.log([len(each.rows) for each in readings] / capacity),
        "outlets": np.log([len(set(each["source"])) for each in members] / capacity),
        "days in the news": np.log([len(set(each["day"])) for each in members]),
        "days as an outlet's top story": np.log1p(
            [pool.days_led[e.group.stories].sum() for e in readings] / capacity
        ),
    }


def _of_storylines(shortlist: Shortlist, leads: Indices) -> dict[str, Floats]:
    pool, capacity = shortlist.pool, shortlist.capacity[leads]
    storylines, days = Storylines(pool, leads), pool.days[leads]
    # A quake and a battle both start with a toll. What follows tells them apart.
    following = storylines.articles(0, AFTERMATH_DAYS)
    meanings = unit(following @ pool.meanings + pool.meanings[leads])
    relevance = shortlist.profile.relevance(following @ pool.lead_words + pool.words[leads], meanings, days)
    # Recent stories have had less time to be recalled. What is missing counts as usual.
    seen = np.clip((pool.days[-1] - days - FIRST_WEEK) / (ECHO_DAYS - FIRST_WEEK), 0, 1)
    echoes = storylines.amount(FIRST_WEEK + 1, ECHO_DAYS) / capacity
    return {
        "storyline's belonging": shortlist.belonging(relevance),
        "storyline": np.log1p(following.sum(axis=1) / capacity),
        "background": np.log1p(storylines.amount(-BACKGROUND_DAYS, -1) / capacity),
        "echoes": np.log1p(echoes + (1 - seen) * np.median(echoes)),
    }


def _of_outcome(
    shortlist: Shortlist, readings: Sequence[GroupReports], told: Sequence[Told], leads: Indices
) -> dict[str, Floats]:
    """What English lines say of it: whether it decides something, and what it cost."""
    pool = shortlist.pool
    if not (phrased := pool.phrasing.of([each.line.written for each in told])):
        return {}
    best = [each.best_lines for each in told]
    momentous = np.array(
        [pool.phrasing.of([line.written for line in own])["momentous"].mean() for own in best]
    )
    # Of any series of steps, such as rounds or hearings, a later and weightier one tells how it ended.
    days = np.array([each.date.toordinal() for each in told])
    gaps, likeness = days - days[:, None], (pool.vectors[leads] @ pool.vectors[leads].T).toarray()
    is_later_step = (gaps > 0) & (gaps <= SERIES_DAYS) & (likeness > SAME_SERIES)
    outdone = (is_later_step * np.sqrt(likeness) * (momentous - momentous[:, None])).max(axis=1)
    dead = np.array(
        [apparent_toll(r.read, e.date - timedelta(1)) for r, e in zip(readings, told, strict=True)]
    )
    return {
        "momentous line": phrased["momentous"],
        "momentous reports": momentous,
        "outdone by a later step": outdone,
        "dead": np.log1p(np.minimum(dead, 300)),
        "ten dead": 1.0 * (dead >= 10),
        "names a country": np.array([np.mean([_names_a_country(line) for line in own]) for own in best]),
    }


def _names_a_country(line: Line) -> bool:
    """An outlet seldom names its own, so this tells world news from local."""
    meant = (named for each in line.places for named in gazetteer().get(each.name, ())[:1])
    return any(each.rank in ("country", "people") for each in meant)


def _greatest_figure(shortlist: Shortlist, reports: Sequence[Report]) -> float:
    """A first report gives a low toll or none, so those of the next days count for it.

    Only an article's title counts, or without one its first sentence. Later ones are full of other figures.
    """
    later = (
        each for each in reports if 0 <= (each.article.date - reports[0].article.date).days <= FIRST_WEEK
    )
    figures = (shortlist.profile.scale.of(each.lines[0].counts) for each in later)
    return max((figure for figure in figures if not math.isnan(figure)), default=0.0)


REPORTS = 2
REPORT_WORDS = 25
SAME_DAYS = 3
NEAREST = 3
TRAINING_STORIES = 600
MARGIN = 2.5
"""The difference in score that the SVM asks for between a story of the reference and another."""
REPEATING = -1.5
"""For being like a better story. The labels were of samples, in which few repeats could be seen."""
LEAST_BELONGING = 0.12
LEAST_SCORE, LEAST_LINE = -3.0, -2.5
"""In log odds, under the fitted weights."""
IN_REFERENCE = "in the reference"
FULL_DAYS = 120
"""A chronicle may reach its `top` once it has this many days of news."""


@dataclass(frozen=True)
class DefaultRanker:
    lessons: tuple[Lesson, ...]
    reported: dict[int, Period]
    """The keys of the articles that report the reference's own entries, with those entries' dates."""
    topic_relevance: tuple[float, ...]
    learned: dict[str, float] = field(default_factory=dict)
    """How far the reference's evidence has moved each weight from the prior."""

    @classmethod
    def train(
        cls, examples: Sequence[Example], labels: Labels, offers: Sequence[FilteredPool], settings: Settings
    ) -> Self:
        """Without any offer, the weights stay at the prior."""
        lemmas_of, keys = lemmatizer(settings.text), labels.best_keys(REPORTS)
        reported = {key: examples[number].period for number, own in keys.items() for key in own}
        openings = {}
        for pool in (offer.pool for offer in offers):
            for key, report in pool.read(reported.keys() & pool.reports["key"].tolist()).items():
                lead = split_lead(report.article)[0]
                openings[key] = Text(lead, lemmas_of(lead)[:REPORT_WORDS])
        lessons = tuple(
            Lesson(
                example,
                Text(example.text, lemmas_of(example.text)),
                counts(example.text, lemmas_of),
                tuple(openings[key] for key in keys.get(number, ()) if key in openings),
            )
            for number, example in enumerate(examples)
        )
        ranker = cls(lessons, reported, paper.topic_relevance(offers, labels, settings))
        return replace(ranker, learned=ranker._learn(offers, labels, settings))

    def _learn(self, offers: Sequence[FilteredPool], labels: Labels, settings: Settings) -> dict[str, float]:
        found = [
            (each, self._is_in_reference(each, offer.pool))
            for offer in offers
            for each in self._described(offer, TRAINING_STORIES, settings, cross_fitted=True)
        ]
        if not found:
            return {}
        prior = self.prior(offers[0].pool)
        rows, weights = (
            prior.centred([each.features for each, _ in found]),
            np.array([*prior.weights.values()]),
        )
        is_high = np.array([is_in for _, is_in in found])
        is_low = ~is_high & labels.covers(np.array([each.date.toordinal() for each, _ in found]))
        spread = rows.std(axis=0) + 0.05
        # It was worked out from the very reference, so it would seem to foretell it.
        rows[:, list(prior.weights).index("foreign wording")] = 0
        rows, start = rows / spread, weights * spread / MARGIN
        random = np.random.default_rng(settings.seed)
        moved = fit_pairwise(rows[is_high], rows[is_low], settings.ranking.svm_c, start, random) - start
        return dict(zip(prior.weights, (moved * MARGIN / spread).round(6).tolist(), strict=True))

    def prior(self, pool: Pool) -> Linear:
        """The paper's five features depend on the event model's settings, so only a reference weighs them."""
        share = Scale(pool.vocabulary, [lesson.counts for lesson in self.lessons]).share
        return (
            fitted.weights()
            .story.blended(share)
            .moved({LIKING: LIKING_WEIGHT, "overlap": REPEATING} | dict.fromkeys(paper.FEATURES, 0.0))
        )

    def model(self, pool: Pool) -> Linear:
        return self.prior(pool).moved(self.learned)

    def _described(
        self, offer: FilteredPool, most: int, settings: Settings, cross_fitted: bool = False
    ) -> list[Candidate]:
        if not offer.allowed.any():
            return []
        events = paper.PaperEvents(offer.pool.reports)
        five = events.features(self.topic_relevance, settings)
        five[:, 1:] = np.log(five[:, 1:])
        weights = fitted.weights()
        shortlist = Shortlist(offer, Profile(offer.pool, self.lessons, cross_fitted), weights.shortlist)
        readings = read(offer, list(islice(shortlist.groups(), most)))
        found = describe(shortlist, readings, weights.line)
        for each, reading in zip(found, readings, strict=True):
            each.features.update(
                zip(paper.FEATURES, five[events.of_report[reading.rows[0]]].tolist(), strict=True)
            )
        return found

    def candidates(
        self, offer: FilteredPool, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        pool, prior = offer.pool, self.prior(offer.pool)
        model = prior.moved(self.learned)
        found = by_score(self._described(offer, 200 + 2 * top, settings), model)
        add_liking(found, feedback, pool)
        best: dict[int, Candidate] = {}
        for each in by_score(found, model):  # A toll may tell two groups, which are then one story.
            best.setdefault(each.reports[0], each)
        return [replace(each, rejection=self._rejection(each, pool, prior)) for each in best.values()]

    def room(self, top: int, days: int) -> int:
        """A short period has fewer: its best are not a year's best."""
        return min(top, max(round(top * days / FULL_DAYS), ceil(days / 7)))

    def is_off_topic(self, story: int, offer: FilteredPool) -> bool:
        pool = offer.pool
        profile = Profile(pool, self.lessons)
        relevance = profile.relevance(pool.words[[story]], pool.meanings[[story]], pool.days[[story]])
        return bool(profile.belonging(relevance)[0] < LEAST_BELONGING)

    def nearest_examples(self, stories: Sequence[int], pool: Pool) -> list[tuple[Example, ...]]:
        likeness = (
            pool.meanings[list(stories)] @ pool.encoder.of_texts([each.text for each in self.lessons]).T
        )
        best = np.argsort(-likeness, axis=1, kind="stable")[:, :NEAREST].tolist()
        return [tuple(self.lessons[number].example for number in own) for own in best]

    def _is_in_reference(self, candidate: Candidate, pool: Pool) -> bool:
        periods = map(self.reported.get, pool.reports["key"][candidate.reports].tolist())
        return any(period and candidate.date in period.widened(SAME_DAYS, SAME_DAYS) for period in periods)

    def _rejection(self, candidate: Candidate, pool: Pool, prior: Linear) -> str | None:
        if self._is_in_reference(candidate, pool):
            return IN_REFERENCE
        if exp(candidate.features["belonging"]) < LEAST_BELONGING:
            return "off topic"
        if candidate.features["line"] < LEAST_LINE:
            return "no direct report"
        return "too slight" if prior.score(candidate.features) < LEAST_SCORE else None
