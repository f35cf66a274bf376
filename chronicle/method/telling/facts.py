"""A happening's scene, figures, day and developments, from the lines that tell of it.

What is in doubt is left out.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import date, timedelta
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from chronicle.core.arrays import Floats
from chronicle.core.records import CITATIONS, Article, Citation, Day, Facts, Period, Quote
from chronicle.core.text.dates import mentions
from chronicle.method.reader import SURE, Reader, values
from chronicle.method.telling import Line, Report
from chronicle.method.telling.figures import figures
from chronicle.method.telling.options import StoryLines
from chronicle.method.telling.witnesses import FAINT, POSSIBLE, Said, Witness, filed_in, scene, witnesses


def facts(witnesses: Sequence[Witness]) -> Facts:
    """The first witness is the entry's own line."""
    same = [each for each in witnesses if each is witnesses[0] or each.same >= POSSIBLE]
    day, places = _day(same), scene(witnesses)
    found = figures(same, day.value if day else first_reported(same), places[0].country if places else None)
    return Facts(places or (filed_in(same[0]) if found else ()), found, day)


def first_reported(witnesses: Sequence[Witness]) -> date:
    """The day of a happening whose reports do not name it: the first on which it was known."""
    reports = (e for e in witnesses if e.same * e.reading.genres.get("report", 0) >= SURE)
    return min(map(_known_on, (witnesses[0], *reports)))


def _known_on(witness: Witness) -> date:
    """An evening's report is often dated the next day. It may speak of the eve, or have it in its address."""
    article = witness.article
    eve = article.date - timedelta(1)
    is_named = any(
        each.period == Period(eve, eve) for each in mentions(witness.text, article.date, witness.language)
    )
    return eve if is_named or f"/{eve:%Y/%m/%d}/" in article.url else article.date


def _day(witnesses: Sequence[Witness]) -> Day | None:
    votes = defaultdict[date, list[tuple[float, Witness]]](list)
    for each in witnesses:
        for mark in each.reading.of("day"):
            day = values.day(each.text, mark, each.article.date, each.language)
            if day and day <= witnesses[0].article.date:
                votes[day].append((mark.probability * each.same, each))
    support = {day: sum(weight for weight, _ in own) for day, own in votes.items()}
    best = max(votes, key=lambda day: (support[day], day), default=None)
    if not best or support[best] < FAINT:
        return None
    _, surest = max(votes[best], key=lambda each: each[0])
    return Day(best, surest.text, Citation.of(surest.article))


FIRST_DAYS = 3
FIRST_REPORTS, WITH_FIGURES, LATER, LATER_A_DAY = 3, 8, 8, 2
"""How many of each sort the reader gets, for one story."""
LEAST_CLOSENESS, LEAST_OUTSIDE = 0.15, 0.3
"""For a line of the story's own articles, and for one of its storyline."""


class Sequel(NamedTuple):
    day: date
    facts: Facts
    developments: tuple[Quote, ...]
    cited: tuple[Article, ...]


def follow_up(
    told: Sequence[tuple[str, date]],
    stories: Sequence[Sequence[Report]],
    options: StoryLines,
    reader: Reader,
) -> Iterator[Sequel]:
    """Each story is told by a line of its first report, and has a first guess at its day."""
    spans = [range(*ends) for ends in pairwise(options.starts)]
    quoted = [_place_of(line, own, options) for (line, _), own in zip(told, spans, strict=True)]
    gaps = options.days - options.days[quoted][options.stories]
    closeness = _closeness(quoted, options, gaps)
    worth = 2 * closeness
    is_own = np.array([each.is_own for reports in stories for each in reports])[options.reports].tolist()
    closeness[closeness < np.where(is_own, LEAST_CLOSENESS, LEAST_OUTSIDE)] = 0
    is_near = np.isin(options.reports, options.reports[[*quoted, *np.flatnonzero(closeness)]])
    fit = [
        at
        for at in np.flatnonzero(is_near).tolist()
        if options.lines[at].position < 2 and not options.bars(at)
    ]
    printable = np.full(len(worth), -np.inf)
    printable[fit] = reader.skim([options.lines[at].written for at in fit]).printable
    worth += printable
    chosen = [
        {Said(options.articles[at], options.lines[at].written, is_own[at]): at for at in (first, *others)}
        for first, own, (_, day) in zip(quoted, spans, told, strict=True)
        for others in [_worth_reading(own, day, options, gaps, closeness, worth)]
    ]
    for reports, places, heard in zip(stories, chosen, witnesses([*map(list, chosen)], reader), strict=True):
        known = facts(heard)
        day = known.day.value if known.day else first_reported(heard)
        lines_of = [
            (each, options.lines[at], worth[at]) for each, at in zip(heard, places.values(), strict=True)
        ]
        members = {each.article for each in reports if each.is_own}
        yield Sequel(day, known, developments(lines_of, day), citations(heard, members, day))


def _place_of(text: str, own: range, options: StoryLines) -> int:
    """Of that line among its article's. An old line may no longer be one, and the title then stands in."""
    of_article = [at for at in own if options.reports[at] == options.reports[own.start]]
    return next((at for at in of_article if options.lines[at].written == text), own.start)


def _closeness(quoted: Sequence[int], options: StoryLines, gaps: Floats) -> Floats:
    """Of each line's words to those of the happening that is told. It only decides what is read."""
    weights = options.likeness.to_lines(np.array(quoted)[options.stories]) ** 2
    weights *= (gaps >= -1) & (gaps <= FIRST_DAYS)
    weights[list(quoted)] = 1
    # In another language, the first report that was joined to the story stands for the quoted one.
    firsts = np.unique(options.versions, return_index=True)[1]
    weights[firsts[options.versions[firsts] != options.versions[list(quoted)][options.stories[firsts]]]] = 1
    return np.asarray(options.likeness.centrality("whole", weights))


def _worth_reading(
    own: range, day: date, options: StoryLines, gaps: Floats, closeness: Floats, worth: Floats
) -> list[int]:
    """The quoted article, the first reports, the lines with figures, and the best lines of later days."""
    lines, reports, quoted = options.lines, options.reports, options.reports[own.start]
    whole = [at for at in own if lines[at].is_whole or lines[at].position != lines[at - 1].position]
    close = sorted((at for at in whole if closeness[at] > 0), key=lambda at: -closeness[at])
    early = [at for at in close if -FIRST_DAYS <= gaps[at] <= 1]
    first = {quoted, *islice(dict.fromkeys(reports[early]), FIRST_REPORTS)}
    first |= set(reports[[at for at in early if gaps[at] < 0][:2]])
    first |= set(reports[[at for at in close if options.articles[at].date == day][:2]])
    with_figures = [at for at in close if lines[at].counts and gaps[at] >= -FIRST_DAYS]
    with_figures.sort(key=lambda at: not lines[at].toll)
    figures = _a_few_of_each(
        with_figures, [tuple(e.value for e in lines[at].counts) for at in with_figures], 2
    )
    later = sorted((at for at in close if gaps[at] > 0 and lines[at].position < 2), key=lambda at: -worth[at])
    later = _a_few_of_each(later, reports[later].tolist(), 1)
    turns = _a_few_of_each(later, gaps[later].tolist(), LATER_A_DAY)
    opening = (
        at for at in whole if reports[at] in first and (lines[at].position < 2 or reports[at] == quoted)
    )
    return [*opening, *figures[:WITH_FIGURES], *turns[:LATER]]


def _a_few_of_each(places: Sequence[int], sorts: Sequence[object], most: int) -> list[int]:
    seen, kept = Counter[object](), []
    for at, sort in zip(places, sorts, strict=True):
        seen[sort] += 1
        kept += [at] * (seen[sort] <= most)
    return kept


MOST_TURNS = 5
LIKELY, FIRST_WEEKS = 0.6, 14
MOST_DOUBT = 0.08
"""That the line is of another happening."""
SAME_TOLL, TURN, NEW_WORDS = 0.1, 0.25, 2


def developments(heard: Sequence[tuple[Witness, Line, float]], day: date) -> tuple[Quote, ...]:
    """Each line comes with its worth as a line. A story of one turn has none."""
    open_lines = [
        (
            worth + 2 * each.relation.turn + MOST_TURNS * (each.article.date <= heard[0][0].article.date),
            each,
            line,
        )
        for each, line, worth in heard
        if line.is_whole and line.position < 2 and each.article.date >= day and worth > -float("inf")
        if _is_news_of_it(each, (each.article.date - day).days)
    ]
    chosen: list[tuple[Witness, Line]] = []
    for _, each, line in sorted(open_lines, key=lambda found: -found[0]):
        if not any(
            each.article.date == other.article.date or _repeats(each, line, said, heard[0][1])
            for other, said in chosen
        ):
            chosen.append((each, line))
    quotes = [Quote(e.article.date, e.text, Citation.of(e.article)) for e, _ in chosen[:MOST_TURNS]]
    return tuple(sorted(quotes, key=lambda each: each.date)) if len(quotes) > 1 else ()


def _is_news_of_it(witness: Witness, days: int) -> bool:
    """Weeks later, what reads like the same happening is more often the next of its kind."""
    same, turn, _, other = witness.relation
    is_report = witness.reading.genres.get("report", 0) >= 0.5 and not witness.is_roundup
    return is_report and same + turn >= LIKELY and other <= MOST_DOUBT / (1 if days <= FIRST_WEEKS else 3)


def _repeats(witness: Witness, line: Line, other: Line, told: Line) -> bool:
    """Every line has the words of the entry's own, so those say nothing new. A toll that has moved does."""
    if line.toll and other.toll and witness.relation.turn < TURN:
        return abs(line.toll.value / other.toll.value - 1) <= SAME_TOLL
    own, theirs = ({word for word in e.lemmas if word.isalpha()} - set(told.lemmas) for e in (line, other))
    return len(own - theirs) < max(NEW_WORDS, len(own) / 2)


MOST_DOUBT_OF_CITED = 0.5
"""That an article is of another happening."""
ASIDE = 5
"""What a preview, a column or a briefing loses: more than the spread of days and outlets gains."""
SAME_DAY, SAME_OUTLET = 1.2, 0.6
"""What an article loses for each one that is cited already."""


def citations(witnesses: Sequence[Witness], members: Container[Article], day: date) -> tuple[Article, ...]:
    """The quoted article, which is the first, then the reports in date order, and then any others."""
    quoted, worth = witnesses[0].article, dict[Article, float]()
    for each in witnesses:
        if each.article in members and each.article != quoted and each.relation.other < MOST_DOUBT_OF_CITED:
            is_aside = each.is_roundup or each.relation.aside >= 0.5 or each.article.date < day
            own = 4 * each.relation.same + 2 * each.relation.turn if not is_aside else -ASIDE
            worth[each.article] = max(own, worth.get(each.article, own))
    chosen, left = [quoted], dict(worth)
    while left and len(chosen) < CITATIONS:
        days, outlets = Counter(each.date for each in chosen), Counter(each.source for each in chosen)
        now = {e: own - SAME_DAY * days[e.date] - SAME_OUTLET * outlets[e.source] for e, own in left.items()}
        languages = {each.language for each in chosen}
        chosen.append(best := max(now, key=lambda e: (left[e] > 0 and e.language not in languages, now[e])))
        del left[best]
    return quoted, *sorted(chosen[1:], key=lambda each: (worth[each] < 0, each.date))
