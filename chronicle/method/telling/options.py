"""Choose the line that tells a story: the one that an editor is likeliest to print, or the paper's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

import numpy as np
from scipy.special import expit, log_expit

from chronicle.core.arrays import Flags, Floats, Indices, earlier_alike
from chronicle.core.text.dates import day_reported, has_relative_day
from chronicle.core.text.sentences import is_sidebar, rubric
from chronicle.core.text.tokens import LEAD_WORDS, length
from chronicle.method.fitted import Weights
from chronicle.method.reader import Judgements, Reader
from chronicle.method.stories.vocabulary import Vocabulary
from chronicle.method.telling import COMFORTABLE, Likeness, Line, Report, Told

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


class StoryLines:
    """Arrays have an item for each line, story by story. Each story's first report is its lead."""

    def __init__(self, stories: Sequence[Sequence[Report]], vocabulary: Vocabulary) -> None:
        reports = [report for each in stories for report in each]
        self.lines = [line for report in reports for line in report.lines]
        self.articles = [report.article for report in reports for _ in report.lines]
        self.reports = np.repeat(np.arange(len(reports)), [len(each.lines) for each in reports])
        self.stories = np.repeat(np.arange(len(stories)), [*map(len, stories)])[self.reports]
        self.starts = np.searchsorted(self.stories, np.arange(len(stories) + 1))
        self.days = np.array([each.article.date.toordinal() for each in reports])[self.reports]
        words = vocabulary.bags([line.lemmas for line in self.lines])
        self.languages = np.array([line.language for line in self.lines])
        codes, numbers = np.unique(self.languages, return_inverse=True)
        self.versions = self.stories * len(codes) + numbers
        """The same for a story's lines in one language. Only those can share words."""
        self.likeness, self.names = (
            Likeness(words, self.versions, vocabulary),
            words @ (1.0 * vocabulary.is_name),
        )

    def bars(self, at: int) -> bool:
        """In a chronicle "yesterday" is never true. A title that is cut, or an explainer's, is no report."""
        line = self.lines[at]
        is_unfit = not line.position and (
            is_sidebar(self.articles[at].title) or line.written.endswith(("...", "…"))
        )
        return is_unfit or has_relative_day(line.written, line.language)


class LineOptions(StoryLines):
    """With what speaks for printing each."""

    def __init__(self, stories: Sequence[Sequence[Report]], vocabulary: Vocabulary, reader: Reader) -> None:
        super().__init__(stories, vocabulary)
        reports, names = [report for each in stories for report in each], self.names
        self.is_barred = np.array([*map(self.bars, range(len(self.lines)))])
        self.skimmed = reader.skim([line.written for line in self.lines])
        self.features = self._of_form() | {"a name": 1.0 * (names > 0), "names": np.log1p(names)}
        self.features |= {"printable": self.skimmed.printable, "direct": log_expit(self.skimmed.direct)}
        self.features |= self._of_reports(reports, vocabulary)
        self.features |= self._of_days() | self._of_agreement()
        tolls = [apparent_toll(each, each[0].article.date - timedelta(1)) for each in stories]
        self.tolls = np.array(tolls)[self.stories]
        self.features |= self._of_directness() | self._of_facts()

    def greatest(self, values: Floats | Indices) -> Floats:
        """For each line, the greatest of its story."""
        return np.asarray(np.maximum.reduceat(values, self.starts[:-1])[self.stories])

    def _of_form(self) -> dict[str, Floats]:
        positions, lengths = np.array([[line.position, length(line.written)] for line in self.lines]).T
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
        weights = features["closeness"] * features["title"] * expit(self.skimmed.direct)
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
        agreement = self.likeness.to_happening(self._weights * expit(self.skimmed.direct))
        lesser = self.greatest(self.skimmed.matters) - self.skimmed.matters
        return {"agrees with the direct reports": agreement, "tells a lesser step": lesser}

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


JUDGED, OTHERS = 3, 24
BARRED = 20
"""Enough to put a line behind all others, and its story out of the chronicle if it has no other."""
SAME_HAPPENING = 0.4
NEARLY_AS_DIRECT = 1.5
LONGEST_DELAY = 1
MANY_DEAD, NEARLY_AS_GOOD, SAME_TOLL = 10, 1.0, 0.2
_OF_ITS_TIME = (
    "early",
    "late",
    "before the peak",
    "after the peak",
    "overtaken toll",
    "toll under half",
    "no toll, though many died",
)
"""What counts against a first report as a line, and not as a witness of the day."""


@dataclass(frozen=True)
class BestLine:
    """All of a story's lines are skimmed, and the judge reads the best few."""

    vocabulary: Vocabulary
    reader: Reader
    belongs: Callable[[Sequence[Line], Judgements], Floats]
    """The logarithm of the chance that each line is of what the chronicle lists."""
    weights: Weights
    language: str
    """Another is quoted only if no line in this one will do."""

    def options(self, stories: Sequence[Sequence[Report]]) -> LineOptions:
        options = LineOptions(stories, self.vocabulary, self.reader)
        belongs = self.belongs(options.lines, options.skimmed)
        options.features["off the topic"] = options.greatest(belongs) - belongs
        return options

    def judge(self, options: LineOptions) -> tuple[Indices, Judgements, dict[str, Floats]]:
        """The places of each story's best few lines, their judgements, and their features."""
        scores = self.weights.line.score(options.features) - BARRED * options.is_barred
        order = _best_first(options, scores - self._avoided(options))
        # Outlets share titles, and the judge would read one line three times.
        firsts = {(options.stories[at], options.lines[at].written): at for at in order[::-1].tolist()}
        order = order[np.isin(order, list(firsts.values()))]
        rows = order[earlier_alike(options.stories[order]) < JUDGED]
        lines = [options.lines[at] for at in rows]
        judged, stories = self.reader.judge([each.written for each in lines]), options.stories[rows]

        def below_the_best(values: Floats) -> Floats:
            return np.asarray(
                np.maximum.reduceat(values, np.unique(stories, return_index=True)[1])[stories] - values
            )

        return (
            rows,
            judged,
            {name: values[rows] for name, values in options.features.items()}
            | {
                "printable": judged.printable,
                "direct": log_expit(judged.direct),
                "tells a lesser step": below_the_best(judged.matters),
                "off the topic": below_the_best(self.belongs(lines, judged)),
            },
        )

    def tell(self, stories: Sequence[Sequence[Report]]) -> list[Told]:
        if not stories:
            return []
        options, model = self.options(stories), self.weights.judged_line
        rows, judged, features = self.judge(options)
        skimmed = self.weights.line.score(options.features)
        scores, starts = skimmed - BARRED / 2, options.starts  # Those that it has not read stay behind.
        scores[rows] = model.score(features)
        scores -= BARRED * options.is_barred
        order, places = _best_first(options, scores - self._avoided(options)), np.full(len(scores), -1)
        places[rows] = np.arange(len(rows))
        order = order[np.lexsort((places[order] < 0, options.stories))]
        best, parts = order[starts[:-1]], model.contributions(features)
        timeless = skimmed - sum(
            self.weights.line.contributions(options.features).get(e, 0) for e in _OF_ITS_TIME
        )
        found = []
        for at, day, (start, stop) in zip(
            best, _days(options, best, timeless), pairwise(starts), strict=True
        ):
            read = places[order[start:stop][:JUDGED]]
            read = read[read >= 0]
            others = (e for e in order[start + 1 : stop][:OTHERS].tolist() if not options.is_barred[e])
            found.append(
                Told(
                    options.lines[at],
                    day,
                    int(options.reports[at] - options.reports[start]),
                    float(scores[start:stop].max()),
                    {name: float(values[read[0]] - values[read].mean()) for name, values in parts.items()},
                    tuple((options.articles[e], options.lines[e]) for e in others),
                    judged.take(read),
                )
            )
        return found

    def _avoided(self, options: LineOptions) -> Floats:
        """What the lines in other languages lose."""
        is_preferred = options.languages == self.language
        will_do = (
            self.weights.line.score(options.features) >= self.weights.least["line"]
        ) & ~options.is_barred
        return np.asarray(BARRED / 4 * ~is_preferred * options.greatest(1.0 * (is_preferred & will_do)))


def _best_first(options: LineOptions, scores: Floats) -> Indices:
    """Story by story."""
    return np.lexsort((-scores, ~_gives_the_outcome(options, scores), options.stories))


def _gives_the_outcome(options: LineOptions, scores: Floats) -> Flags:
    """Of the good lines of a deadly event, those with the settled toll, or else with one near it.

    The labels pass any toll above half of that, so the weights alone would often print an early one.
    """
    features, best = options.features, options.greatest(scores)
    is_early = options.greatest(np.where(scores == best, features["overtaken toll"], 0)) > SAME_TOLL
    is_good = (features["a toll"] > 0) & (scores >= best - NEARLY_AS_GOOD * (1 + is_early))
    is_good &= (options.tolls >= MANY_DEAD) & (features["overtaken toll"] <= np.log(2))
    nearness = np.where(is_good, -features["overtaken toll"], -np.inf)
    return np.asarray(is_good & (nearness >= options.greatest(nearness) - SAME_TOLL))


def _days(options: LineOptions, best: Indices, directness: Floats) -> list[date]:
    """A first guess, for ranking: that of the first direct report, or an earlier one that it names."""
    own, days = best[options.stories], options.days
    is_witness = options.likeness.to_happening(options.likeness.to_lines(own) ** 3) >= SAME_HAPPENING
    is_witness &= directness >= directness[own] - NEARLY_AS_DIRECT
    is_witness &= options.skimmed.direct > 0  # A preview would date it before it happened.
    # Only a toll is still news days later. Otherwise, earlier reports are of other steps.
    has_figures = np.array([bool(options.lines[at].toll) for at in best])[options.stories]
    is_witness &= has_figures | (days >= days[own] - LONGEST_DELAY)
    is_witness[best] = True
    found = [date.max] * len(best)
    for at in np.flatnonzero(is_witness & (days == -options.greatest(np.where(is_witness, -days, -np.inf)))):
        article, story = options.articles[at], options.stories[at]
        opening = f"{article.title} {article.text[:300]}"
        found[story] = min(found[story], day_reported(opening, article.date, options.languages[at]))
    return found


class FirstParagraph:
    def tell(self, stories: Sequence[Sequence[Report]]) -> list[Told]:
        return [_tell(reports) for reports in stories]


def _tell(reports: Sequence[Report]) -> Told:
    place = min(range(len(reports)), key=lambda at: reports[at].article.date)
    article = reports[place].article
    paragraph = " ".join(article.text.partition("\n")[0].split()[:LEAD_WORDS])
    return Told(Line(paragraph or article.title, (), int(bool(paragraph))), article.date, place)
