"""The lines that the reader has read for a happening, and whether each tells of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from chronicle.reader.protocol import Pair, Reader, Reading, Relation, Role
from chronicle.records import Article
from chronicle.telling.lines import headline, in_context
from chronicle.text.sentences import is_sidebar

OWN, UNASKED = Relation(1.0, 0.0, 0.0, 0.0), Relation(0.0, 0.0, 0.0, 1.0)
FAINT = 0.3
"""A less likely mark counts for nothing."""
POSSIBLE = 0.45
HARM = ("dead", "injured", "missing", "displaced", "magnitude")
MEMBER, OUTSIDER = 0.6, 3.0
"""What the odds of another happening are multiplied by. The reader sees two lines, not the story."""


class Said(NamedTuple):
    article: Article
    text: str
    is_member: bool = True
    """Whether the event model has its article in the entry's story, and not only in its storyline."""

    @property
    def is_title(self) -> bool:
        return self.text == headline(self.article.title)


@dataclass(frozen=True)
class Witness:
    article: Article
    text: str
    relation: Relation
    """To the entry's line."""
    reading: Reading
    is_roundup: bool = False
    """Its article is a briefing or a live blog, whose lines are of many happenings."""

    @property
    def same(self) -> float:
        return 0.0 if self.is_roundup else self.relation.same


def witnesses(stories: Sequence[Sequence[Said]], reader: Reader) -> list[list[Witness]]:
    """Each story's first line is the entry's. A pair costs twice a line, so only useful lines are paired."""
    readings = _read((each.text for story in stories for each in story), reader)
    asked = {
        (own, each): stand_in for own, *others in stories for each, stand_in in _asked(own, others, readings)
    }
    pairs = {
        (own, each): Pair(own.text, in_context(each.text, each.article), _days(own, each))
        for (own, _), each in asked.items()
    }
    relations = dict(zip(pairs, reader.relate(list(pairs.values())), strict=True))
    related = {
        (own, e): _weighed(relations[own, stand_in], e.is_member) for (own, e), stand_in in asked.items()
    }
    related |= {(own, own): OWN for own, *_ in stories}
    titles = (headline(each.article.title) for (_, each), found in related.items() if found.other < 0.5)
    readings |= _read((title for title in titles if title and title not in readings), reader)

    def witness(each: Said, relation: Relation) -> Witness:
        own = [readings[text] for text in (each.text, headline(each.article.title)) if text in readings]
        is_briefing = max(e.genres.get("briefing", 0) for e in own[: 1 + (relation.other < 0.5)]) >= 0.5
        return Witness(
            each.article, each.text, relation, own[0], is_briefing or is_sidebar(each.article.title)
        )

    return [[witness(each, related.get((story[0], each), UNASKED)) for each in story] for story in stories]


def log_odds(probability: float) -> float:
    """Within bounds, since the reader is never as sure as it may say."""
    return log((probability + 0.02) / (1.02 - probability))


def _read(texts: Iterable[str], reader: Reader) -> dict[str, Reading]:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, reader.read(distinct), strict=True))


def _asked(own: Said, others: Sequence[Said], readings: Mapping[str, Reading]) -> Iterator[tuple[Said, Said]]:
    """Each useful line, with the one that is paired for it. A sentence is paired with its headline anyway."""
    useful = [each for each in others if _is_of_use(each, readings[each.text], _days(own, each))]
    sentences = {each.article: each for each in reversed(useful) if not each.is_title}
    for each in useful:
        is_covered = each.is_title and _days(own, each) <= 1 and _roles(readings[each.text]) <= {"scene"}
        yield each, sentences.get(each.article, each) if is_covered else each


def _is_of_use(said: Said, reading: Reading, days: int) -> bool:
    """It may give a figure or the day. Or it is a later turn, or early and may be cited or give the scene."""
    roles, is_report = _roles(reading), reading.genres.get("report", 0) >= 0.5
    if roles - {"scene", "of", "by"}:
        return True
    return is_report if days > 1 else said.is_title or "scene" in roles or (is_report and days > 0)


def _roles(reading: Reading) -> set[Role]:
    return {each.role for each in reading.marks if each.probability >= FAINT}


def _days(own: Said, other: Said) -> int:
    return (other.article.date - own.article.date).days


def _weighed(relation: Relation, is_member: bool) -> Relation:
    shares = relation._replace(other=relation.other * (MEMBER if is_member else OUTSIDER))
    return Relation(*(each / sum(shares) for each in shares))
