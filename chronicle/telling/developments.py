"""The turns of one story, each in a whole line of its own day."""

from collections.abc import Sequence
from datetime import date

from chronicle.records import Citation, Quote
from chronicle.telling.lines import Line
from chronicle.telling.witnesses import Witness

MOST = 5
LIKELY, FIRST_WEEKS = 0.6, 14
MOST_DOUBT = 0.08
"""That the line is of another happening."""
SAME_TOLL, TURN, NEW_WORDS = 0.1, 0.25, 2


def developments(heard: Sequence[tuple[Witness, Line, float]], day: date) -> tuple[Quote, ...]:
    """Each line comes with its worth as a line. A story of one turn has none."""
    open_lines = [
        (worth + 2 * each.relation.turn + MOST * (each.article.date <= heard[0][0].article.date), each, line)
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
    quotes = [Quote(e.article.date, e.text, Citation.of(e.article)) for e, _ in chosen[:MOST]]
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
