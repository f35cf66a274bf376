"""The turns of one story, each in a whole line of its own day."""

from collections.abc import Sequence
from datetime import date

from chronicle.reader.protocol import SURE
from chronicle.records import Citation, Quote
from chronicle.telling.lines import Line
from chronicle.telling.witnesses import Witness

MOST = 5
MOST_DOUBT = 0.05
"""That the line is of another happening."""
SAME_WORDS = 0.5


def developments(heard: Sequence[tuple[Witness, Line, float]], day: date) -> tuple[Quote, ...]:
    """Each line comes with its worth as a line. A story of one turn has none."""
    open_lines = [
        (worth + 2 * each.relation.turn + MOST * (each.article.date <= heard[0][0].article.date), each, line)
        for each, line, worth in heard
        if line.is_whole and line.position < 2 and each.article.date >= day and worth > -float("inf")
        if _is_news_of_it(each)
    ]
    chosen: list[tuple[Witness, Line]] = []
    for _, each, line in sorted(open_lines, key=lambda found: -found[0]):
        if not any(each.article.date == other.article.date or _repeats(line, said) for other, said in chosen):
            chosen.append((each, line))
    quotes = [Quote(e.article.date, e.text, Citation.of(e.article)) for e, _ in chosen[:MOST]]
    return tuple(sorted(quotes, key=lambda each: each.date)) if len(quotes) > 1 else ()


def _is_news_of_it(witness: Witness) -> bool:
    same, turn, _, other = witness.relation
    is_report = witness.reading.genres.get("report", 0) >= 0.5 and not witness.is_roundup
    return is_report and same + turn >= SURE - 0.2 and other <= MOST_DOUBT


def _repeats(line: Line, other: Line) -> bool:
    """A toll that has moved by a quarter is a turn, in whatever words."""
    if line.toll and other.toll:
        return 0.8 <= line.toll.value / other.toll.value <= 1.25
    own, theirs = set(line.lemmas), set(other.lemmas)
    return len(own & theirs) > SAME_WORDS * min(len(own), len(theirs))
