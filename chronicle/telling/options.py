"""The lines that could tell some stories, and what is known of each."""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from scipy.special import expit, log_expit

from chronicle.arrays import Flags, Floats, Indices
from chronicle.stories.vocabulary import Vocabulary
from chronicle.telling.likeness import Likeness
from chronicle.telling.lines import COMFORTABLE, Line
from chronicle.telling.protocol import Report
from chronicle.text.phrasing import Phrasing
from chronicle.text.sentences import is_sidebar, rubric

SAME_EVENT, SAME_EVENT_TOTAL = 0.35, 0.2
"""How close to the story a report must be. One that says "the toll rose" has fewer words in common."""
FIRST_DAYS = 3
AGREEMENT = 0.15
GREATEST_FALL = 0.3
"""A far lower toll is that of one town, or of one nation's victims."""


def apparent_toll(reports: Sequence[Report], since: date) -> int:
    """After the first days it moves only if it is given as the total, or by two reports."""
    said = [
        (each.article, toll)
        for each in reports
        if each.article.date >= since
        for toll in filter(None, (line.toll for line in each.lines))
        if each.closeness >= (SAME_EVENT_TOTAL if toll.is_running_total else SAME_EVENT)
    ]
    standing, as_of = 0, date.min
    for article, toll in sorted(said, key=lambda each: (each[0].date, -each[1].value)):
        agreeing = {e for e, own in said if e.date > as_of and abs(own.value / toll.value - 1) <= AGREEMENT}
        is_sound = toll.is_running_total or len(agreeing) > 1
        if toll.value > standing:
            replaces = is_sound or (article.date - since).days <= FIRST_DAYS
        else:  # "More than 150" does not lower 156.
            is_rounded = not toll.value % 10 and not toll.is_running_total
            replaces = is_sound and toll.value >= GREATEST_FALL * standing and not is_rounded
        if replaces and article.date > as_of:
            standing, as_of = toll.value, article.date
    return standing


Topical = Callable[[Sequence[Line], Indices], dict[str, Floats]]
"""What a chronicle makes of some lines, given the days of their stories."""
_RELATIVE_DAY = re.compile(
    r"(?i)\b(?:yesterday|today|tomorrow|tonight|last night|this (?:morning|afternoon|evening))\b"
)


class Options:
    """Arrays have an item for each line, story by story. Each story's first report is its lead."""

    def __init__(
        self,
        stories: Sequence[Sequence[Report]],
        vocabulary: Vocabulary,
        phrasing: Phrasing,
        topical: Topical,
    ) -> None:
        reports = [report for each in stories for report in each]
        self.lines = [line for report in reports for line in report.lines]
        self.articles = [report.article for report in reports for _ in report.lines]
        self.reports = np.repeat(np.arange(len(reports)), [len(each.lines) for each in reports])
        self.stories = np.repeat(np.arange(len(stories)), [*map(len, stories)])[self.reports]
        self.starts = np.searchsorted(self.stories, np.arange(len(stories) + 1))
        self.days = np.array([each.article.date.toordinal() for each in reports])[self.reports]
        words = vocabulary.bags([line.lemmas for line in self.lines])
        self.likeness, names = Likeness(words, self.stories, vocabulary), words @ (1.0 * vocabulary.is_name)

        self.features = topical(self.lines, self.days[self.starts[self.stories]])
        self.features |= self._of_form() | {"a name": 1.0 * (names > 0), "names": np.log1p(names)}
        self.features |= (english := phrasing.of([line.written for line in self.lines]))
        self.features |= self._of_reports(reports, vocabulary)
        self.features |= self._of_days() | self._of_agreement()
        tolls = [apparent_toll(each, each[0].article.date - timedelta(1)) for each in stories]
        self.tolls = np.array(tolls)[self.stories]
        if english:
            self.features |= self._of_directness() | self._of_facts()

    @cached_property
    def is_barred(self) -> Flags:
        """In a chronicle "yesterday" is never true, and an explainer's title is no report."""
        is_relative = np.array([bool(_RELATIVE_DAY.search(line.written)) for line in self.lines])
        return np.asarray(is_relative | (self.features["sidebar"] * self.features["title"] > 0))

    def greatest(self, values: Floats | Indices) -> Floats:
        """For each line, the greatest of its story."""
        return np.asarray(np.maximum.reduceat(values, self.starts[:-1])[self.stories])

    def _of_form(self) -> dict[str, Floats]:
        positions, lengths = np.array([[line.position, len(line.written.split())] for line in self.lines]).T
        return {
            "title": 1.0 * (positions == 0),
            "later sentence": 1.0 * (positions > 1),
            "long": np.maximum(lengths - COMFORTABLE, 0) / 10,
        }

    def _of_reports(self, reports: Sequence[Report], vocabulary: Vocabulary) -> dict[str, Floats]:
        closeness, prominence, sidebar, column = np.array(
            [
                (
                    e.closeness,
                    e.prominence,
                    is_sidebar(e.article.title),
                    rubric(e.article.title) in vocabulary.rubrics,
                )
                for e in reports
            ]
        )[self.reports].T
        prominence -= self.greatest(prominence)
        return {"closeness": closeness, "prominence": prominence, "sidebar": sidebar, "column": column}

    def _of_days(self) -> dict[str, Floats]:
        """A story may begin with its warnings. The landfall is on its peak, with most direct reports."""
        features, gaps = self.features, self.days - self.days[self.starts[self.stories]]
        weights = features["closeness"] * features["title"] * expit(features.get("printable", 0))
        by_day = np.zeros((len(self.starts), np.ptp(gaps) + 1))
        np.add.at(by_day, (self.stories, gaps - gaps.min()), weights)
        from_peak = gaps - gaps.min() - by_day.argmax(axis=1)[self.stories]
        return {
            "early": np.log1p(np.maximum(-gaps, 0)),
            "late": np.log1p(np.maximum(gaps - 1, 0)),
            "before the peak": np.log1p(np.maximum(-from_peak, 0)),
            "after the peak": np.log1p(np.maximum(from_peak, 0)),
        }

    @property
    def _weights(self) -> Floats:
        return self.features["closeness"] * np.where(self.features["title"], 1, 0.3)

    def _of_agreement(self) -> dict[str, Floats]:
        """How far a line says what the story's other reports say, and what its own title says."""
        likeness, weights = self.likeness, self._weights
        happening, titles = likeness.to_happening(weights), np.searchsorted(self.reports, self.reports)
        return {
            "centrality": likeness.centrality("whole", weights),
            "the story's names": likeness.centrality("who", weights),
            "the story's words": likeness.centrality("what", weights),
            "below the most central": self.greatest(happening) - happening,
            "restates its title": likeness.to_lines(titles) * (1 - self.features["title"]),
        }

    def _of_directness(self) -> dict[str, Floats]:
        """Previews and side stories may outnumber the reports of the event itself."""
        printable = self.features["printable"]
        agreement = self.likeness.to_happening(self._weights * expit(printable))
        return {"direct": log_expit(printable), "agrees with the direct reports": agreement}

    def _of_facts(self) -> dict[str, Floats]:
        tolls = self.tolls
        dead = np.array([toll.value if (toll := line.toll) else 0 for line in self.lines], float)
        shortfall = np.log(np.maximum(tolls, 1) / np.maximum(dead, 1)) * (dead > 0) * (tolls > 0)
        return {
            "a toll": 1.0 * (dead > 0),
            "overtaken toll": np.minimum(np.abs(shortfall), 1.2),
            "toll under half": 1.0 * (shortfall > np.log(2)),
            "no toll, though many died": (dead == 0) * np.minimum(np.log1p(tolls) / 3, 1),
            "a place": np.array([bool(line.places) for line in self.lines], float),
            "says where": np.array([any(e.says_where for e in line.places) for line in self.lines], float),
        }
