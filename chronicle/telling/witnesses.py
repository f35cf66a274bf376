"""The lines that the reader has read for a happening, and whether each tells of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chronicle.reader.protocol import Pair, Reader, Reading, Relation
from chronicle.records import Article
from chronicle.telling.lines import headline, in_context
from chronicle.text.sentences import is_sidebar

OWN = Relation(1.0, 0.0, 0.0, 0.0)
UNREAD = Reading({})
WORTH_READING = 0.3
MEMBER, OUTSIDER = 0.6, 3.0
"""What the odds of another happening are multiplied by. The reader sees two lines, not the story."""


class Said(NamedTuple):
    article: Article
    text: str
    is_member: bool = True
    """Whether the event model has its article in the entry's story, and not only in its storyline."""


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
    """Each story's first line is the entry's. A line that is plainly of something else is not read."""
    pairs = {
        (own, each): Pair(
            own.text, in_context(each.text, each.article), (each.article.date - own.article.date).days
        )
        for own, *others in stories
        for each in others
    }
    relations = zip(pairs, reader.relate(list(pairs.values())), strict=True)
    related = {(own, each): _weighed(found, each.is_member) for (own, each), found in relations}
    related |= {(own, own): OWN for own, *_ in stories}
    wanted = [each for (_, each), found in related.items() if found.same + found.turn >= WORTH_READING]
    texts = list(dict.fromkeys(text for e in wanted for text in (e.text, headline(e.article.title)) if text))
    readings = dict(zip(texts, reader.read(texts), strict=True))

    def witness(each: Said, relation: Relation) -> Witness:
        is_read = relation.same + relation.turn >= WORTH_READING
        reading, title = (
            readings.get(text, UNREAD) if is_read else UNREAD
            for text in (each.text, headline(each.article.title))
        )
        is_briefing = max(e.genres.get("briefing", 0) for e in (reading, title)) >= 0.5
        return Witness(
            each.article, each.text, relation, reading, is_briefing or is_sidebar(each.article.title)
        )

    return [[witness(each, related[story[0], each]) for each in story] for story in stories]


def _weighed(relation: Relation, is_member: bool) -> Relation:
    shares = relation._replace(other=relation.other * (MEMBER if is_member else OUTSIDER))
    return Relation(*(each / sum(shares) for each in shares))
