"""The ranker of `chronicle timeline`: the turns of one running story."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from chronicle.core.arrays import Bags, Floats, Indices
from chronicle.core.records import Example, Period, Query
from chronicle.core.settings import Settings
from chronicle.core.text.bags import inverse_frequency, unit_rows, without_light_words
from chronicle.core.text.sentences import clean_title
from chronicle.method import fitted
from chronicle.method.fitted import Linear
from chronicle.method.ranking import (
    BELONGING,
    LIKING,
    LIKING_WEIGHT,
    Candidate,
    Feedback,
    FilteredPool,
    Pool,
    add_liking,
    judged,
    rejection,
)
from chronicle.method.ranking.terms import Terms
from chronicle.method.ranking.thread import Thread
from chronicle.method.stories import within
from chronicle.method.telling.options import BestLine

LINKED, SAME_TURN, THE_SAME = 0.1, 0.3, 0.4
WEEK = 7
LIKELY = {
    "support": 1,
    "said the week before": -0.4,
    "echoes": 0.2,
    "relevance": 1.2,
    "printable": 0.5,
    "momentous": 0.3,
}
"""What makes a report worth reading. The fitted weights decide among those that are read."""
SAME_DAY = 0.3


class Turn(NamedTuple):
    reports: Indices
    """Places in the thread, the leading one first."""
    likeness: Floats


class Turns:
    """`vectors` and `features` are for each report of the thread."""

    def __init__(self, thread: Thread, pool: Pool) -> None:
        self._reports = reports = pool.reports[thread.rows]
        # All its reports have the story's names, so these tell no turn from another.
        own_rarity = inverse_frequency(thread.words.sum(axis=0), len(reports))
        self.vectors = without_light_words(
            unit_rows(thread.words, np.sqrt(pool.vocabulary.rarity) * own_rarity)
        )
        self._links = self.vectors @ self.vectors.T
        self._links.data *= self._links.data > LINKED
        self._links.eliminate_zeros()
        self.features = (
            self._of_links(thread)
            | self._of_days(thread)
            | pool.phrasing.of([clean_title(each) for each in thread.titles])
            | {
                "relevance": np.log(thread.relevance),
                "the query's words": thread.match,
                "its story's relevance": thread.of_story,
                "prominence": reports["prominence"],
            }
        )

    def likeliest(self, period: Period) -> Iterator[Turn]:
        days, known = self._reports["day"], (name for name in LIKELY if name in self.features)
        scores = np.sum([LIKELY[name] * self.features[name] for name in known], axis=0)
        may_lead, is_free = within(self._reports, period), np.ones(len(days), bool)
        while (may_lead & is_free).any():
            lead = int(np.argmax(np.where(may_lead & is_free, scores, -np.inf)))
            likeness, gaps = self._links[[lead]].toarray()[0], days - days[lead]
            likeness[lead] = 1.001
            own = np.flatnonzero(is_free & (likeness > SAME_TURN) & (gaps >= -1) & (gaps <= 2))
            own = own[np.argsort(-likeness[own], kind="stable")]
            yield Turn(own, np.minimum(likeness[own], 1))
            is_free[own] = False
            scores -= SAME_DAY * (gaps == 0)

    def gists(self, turns: list[Turn]) -> Bags:
        return unit_rows(
            sparse.vstack([sparse.csr_array([e.likeness]) @ self.vectors[e.reports] for e in turns], "csr")
        )

    def _of_links(self, thread: Thread) -> dict[str, Floats]:
        links, days = self._links.tocoo(), self._reports["day"]
        gaps = days[links.col] - days[links.row]
        sameness = np.minimum(links.data / THE_SAME, 1) ** 2 * thread.relevance[links.col]

        def total(weights: Floats, first: float, last: float) -> Floats:
            return np.asarray(np.bincount(links.row, weights * (first <= gaps) * (gaps <= last), len(days)))

        nearness = links.data**2
        return {
            "support": np.log(total(sameness, 0, 1) + 0.5),
            "said the week before": np.log1p(total(sameness, -WEEK, -1)),
            "said earlier": np.log1p(total(sameness, -np.inf, -WEEK - 1)),
            "echoes": np.log1p(total(sameness, 2, 60)),
            "its neighbours have the query's words": total(nearness * thread.match[links.col], -10, 10)
            / (total(nearness, -10, 10) + 1e-9),
        }

    def _of_days(self, thread: Thread) -> dict[str, Floats]:
        days = self._reports["day"] - self._reports["day"][0] + WEEK
        sums = np.bincount(days, thread.relevance, days[-1] + WEEK + 2).cumsum()
        return {
            "reports that day": np.log1p(sums[days + 1] - sums[days - 1]),
            "reports the week before": np.log1p((sums[days - 1] - sums[days - WEEK]) / 3),
            "reports the week after": np.log1p((sums[days + WEEK + 1] - sums[days + 1]) / 3),
            "reports in all": np.full(len(days), np.log1p(sums[-1])),
        }


READ = 15
LINE_BELONGING = 3
REPEATING, SAME_DAY_COST, SAME_PHASE = (
    "like a better turn",
    "on a better turn's day",
    "in a better turn's phase",
)
BY_HAND = {BELONGING: 1.0, REPEATING: -2.0, SAME_DAY_COST: -1.0, SAME_PHASE: -0.2, LIKING: LIKING_WEIGHT}
"""The weights that no label of a single turn can show."""
FORGOTTEN_DAYS, A_REPEAT = 30, 0.5


@dataclass(frozen=True)
class TimelineRanker:
    query: Query

    def candidates(
        self, offer: FilteredPool, period: Period, top: int, feedback: Feedback, settings: Settings
    ) -> list[Candidate]:
        found, likeness = self.described(offer, period, 4 * top + 40)
        add_liking(judged(found, fitted.queries().timeline), feedback, offer.pool)
        return list(_spread(found, likeness, self.model(offer.pool), top, self.query.days))

    def described(self, offer: FilteredPool, period: Period, most: int) -> tuple[list[Candidate], Floats]:
        """The likeliest turns, with their lines and features, and how alike each two are."""
        pool, nothing = offer.pool, (list[Candidate](), np.zeros((0, 0)))
        if not period.overlaps(self.query.days) or not (thread := self._thread(offer)):
            return nothing
        turns, keys = Turns(thread, pool), pool.reports["key"][thread.rows].tolist()
        found = list(islice(turns.likeliest(period.within(self.query.days).widened(0, 1)), most))
        read = pool.read({keys[at] for each in found for at in each.reports[:READ]})
        # A takedown may have come since the stories were made.
        if not (found := [each for each in found if all(keys[at] in read for at in each.reports[:READ])]):
            return nothing
        prominence = turns.features["prominence"].tolist()
        teller = BestLine(
            pool.vocabulary,
            pool.phrasing,
            lambda lines, _: {"belonging": LINE_BELONGING * np.log(np.clip(thread.of_lines(lines), 0.1, 1))},
            fitted.weights().line,
        )
        told = teller.tell(
            [
                [
                    replace(read[keys[at]], closeness=close, prominence=prominence[at])
                    for at, close in zip(each.reports[:READ], each.likeness.tolist(), strict=False)
                ]
                for each in found
            ]
        )
        lines, leads = [each.line for each in told], [each.reports[0] for each in found]
        features = {name: values[leads] for name, values in turns.features.items()}
        features |= {
            f"{name} line": each for name, each in pool.phrasing.of([e.written for e in lines]).items()
        }
        features["line's relevance"] = np.minimum(thread.of_lines(lines), 1.2)
        features["line"] = np.array([each.score for each in told])
        candidates = []
        for number, (each, own) in enumerate(zip(found, told, strict=True)):
            reports = list(dict.fromkeys(thread.rows[[each.reports[own.quoted], *each.reports]].tolist()))
            story, values = (
                int(pool.reports["story"][reports[0]]),
                {k: float(v[number]) for k, v in features.items()},
            )
            day = self._dated(own.date, read[keys[each.reports[own.quoted]]].article.date)
            candidates.append(Candidate(own.line.written, day, 0.0, [story], reports, values, told=own))
        gists = turns.gists(found)
        return candidates, (gists @ gists.T).toarray()

    def model(self, pool: Pool) -> Linear:
        return fitted.queries().timeline.worth.moved(BY_HAND)

    def room(self, top: int, days: int) -> int:
        return top

    def is_off_topic(self, story: int, offer: FilteredPool) -> bool:
        return not (thread := self._thread(offer)) or story not in offer.pool.reports["story"][thread.rows]

    def nearest_examples(self, stories: Sequence[int], pool: Pool) -> list[tuple[Example, ...]]:
        return [()] * len(stories)

    def _thread(self, offer: FilteredPool) -> Thread | None:
        phrases = Terms.of(self.query, offer.pool).phrases
        return (
            thread if phrases and len((thread := Thread(offer, phrases[0], self.query.days)).rows) else None
        )

    def _dated(self, day: date, reported: date) -> date:
        """The opening event must not be lost because another time zone had it on the eve of the first day."""
        first = self.query.days.first
        return first if (first - day).days == 1 and reported >= first else day


def _spread(
    found: Sequence[Candidate], likeness: Floats, model: Linear, top: int, span: Period
) -> Iterator[Candidate]:
    """Each turn that is taken makes those near it, in words or in time, count for less."""
    if not found:
        return
    days, is_free = np.array([each.date.toordinal() for each in found]), np.ones(len(found), bool)
    alone, phase = np.array([model.score(each.features) for each in found]), max(np.ptp(days) / top, 1)
    crowding = {name: np.zeros(len(found)) for name in (REPEATING, SAME_DAY_COST, SAME_PHASE)}
    lines = set[str]()
    while is_free.any():
        scores = alone + sum(model.contributions(crowding).values())
        at = int(np.argmax(np.where(is_free, scores, -np.inf)))
        is_free[at], gaps = False, np.abs(days - days[at])
        features = found[at].features | {name: float(values[at]) for name, values in crowding.items()}
        taken = replace(found[at], score=float(scores[at]), features=features)
        is_repeat = features[REPEATING] > A_REPEAT or taken.text in lines
        fault = "another year" if taken.date not in span else "a repeat" if is_repeat else rejection(taken)
        yield replace(taken, rejection=fault)
        if not fault:
            lines.add(taken.text)
            crowding[REPEATING] = np.maximum(
                crowding[REPEATING], likeness[at] * np.exp(-gaps / FORGOTTEN_DAYS)
            )
            crowding[SAME_DAY_COST] += (gaps == 0) + 0.5 * (gaps == 1)
            crowding[SAME_PHASE] += np.exp(-gaps / phase)
