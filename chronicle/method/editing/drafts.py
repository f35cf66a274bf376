"""A ranked year before any edit, with enough about each entry to know it again in another ranking."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from heapq import merge
from typing import Self, TypeVar

from chronicle.core.codecs import stored
from chronicle.core.fingerprints import article_key
from chronicle.core.records import (
    CITATIONS,
    KINDS,
    Citation,
    Day,
    Edition,
    Entry,
    Facts,
    Figure,
    Period,
    Place,
    Quote,
)

Fact = TypeVar("Fact", Place, Figure, Day)
Successor = Callable[[Citation], Citation | None]
"""What an article has become. None if it is gone."""
Articles = Mapping[int, tuple[date, str]]
"""The day and source of each, by key."""


@stored("entry articles other_lines")
@dataclass(frozen=True)
class Item:
    """An entry, and every article behind it."""

    entry: Entry
    articles: Articles
    other_lines: tuple[Quote, ...] = ()
    """Those that an editor may choose instead, the best first."""

    @classmethod
    def of(cls, entry: Entry, articles: Sequence[Citation]) -> Self:
        """The first of `articles` are cited."""
        cited = replace(entry, articles=tuple(articles[:CITATIONS]))
        return cls(cited, {}).counted({article_key(each): (each.date, each.source) for each in articles})

    def counted(self, articles: Articles, entry: Entry | None = None) -> Self:
        days, sources = (sorted(each[part] for each in articles.values()) for part in (0, 1))
        coverage, outlets = Counter(map(str, days)), Counter(str(source) for source in sources if source)
        counts = replace(
            entry or self.entry,
            article_count=len(articles),
            coverage=dict(coverage),
            outlets=dict(outlets.most_common()),
        )
        return replace(self, entry=counts, articles=articles)

    @property
    def quoted(self) -> int | None:
        return article_key(self.entry.articles[0]) if self.entry.articles else None

    @property
    def keys(self) -> set[int]:
        """Of its articles, and of the later ones that its facts and quotes cite."""
        citing: list[Place | Figure | Day | Quote] = [
            *self.entry.facts.each,
            *self.entry.developments,
            *self.entry.rests_on,
            *self.other_lines,
        ]
        return self.articles.keys() | {article_key(each.article) for each in citing if each.article}

    def without(self, keys: Collection[int]) -> "Item":
        """The article that it quotes stays in any case."""
        if not (keys := (self.articles.keys() & keys) - {self.quoted}):
            return self
        left = {key: each for key, each in self.articles.items() if key not in keys}
        return self.citing(lambda each: None if article_key(each) in keys else each).counted(left)

    def following(self, moved: Mapping[int, Citation]) -> "Item":
        """`moved` has the articles that corrections gave another key, by the key that they had."""
        if not moved or moved.keys().isdisjoint(self.keys):
            return self
        stayed = {key: each for key, each in self.articles.items() if key not in moved}
        now = (moved[key] for key in self.articles if key in moved)
        articles = stayed | {article_key(each): (each.date, each.source) for each in now}
        return self.citing(lambda each: moved.get(article_key(each), each)).counted(articles)

    def citing(self, successor: Successor) -> "Item":
        entry, lines = entry_citing(self.entry, successor), quotes_citing(self.other_lines, successor)
        return replace(self, entry=entry, other_lines=lines)

    def joined(self, other: "Item") -> "Item":
        """It keeps its own line, and stands as high as the better of the two."""
        mine, theirs = self.entry, other.entry
        cited = dict.fromkeys([*mine.articles[: CITATIONS // 2], *theirs.articles[:2], *mine.articles])
        entry = replace(
            mine,
            score=max(mine.score, theirs.score),
            articles=tuple(cited | dict.fromkeys(theirs.articles))[:CITATIONS],
            events=tuple(dict.fromkeys([*mine.events, *theirs.events])),
            edits=tuple(
                dict.fromkeys([*mine.edits, *(mark for mark in theirs.edits if mark == "corrected")])
            ),
            facts=_joined(mine.facts, theirs.facts, "corrected" in theirs.edits),
            developments=mine.developments or theirs.developments,
        )
        return self.counted({**self.articles, **other.articles}, entry)


@stored("frame top chosen runners_up outsiders version reader")
@dataclass(frozen=True)
class Draft:
    frame: Edition
    """Without entries."""
    top: int
    chosen: tuple[Item, ...] = ()
    """The best first."""
    runners_up: tuple[Item, ...] = ()
    outsiders: tuple[Item, ...] = ()
    """Stories that are further down, or do not qualify, but that an editor has worked on."""
    version: int = 1
    """Of the code that ranked it."""
    reader: str = ""
    """The version of the reader that its facts are from."""

    @property
    def items(self) -> tuple[Item, ...]:
        return (*self.chosen, *self.runners_up, *self.outsiders)

    def following(self, moved: Mapping[int, Citation]) -> "Draft":
        return self.mapped(lambda item: item.following(moved))

    def mapped(self, change: Callable[[Item], Item]) -> "Draft":
        chosen, runners_up, outsiders = (
            tuple(map(change, tier)) for tier in (self.chosen, self.runners_up, self.outsiders)
        )
        return replace(self, chosen=chosen, runners_up=runners_up, outsiders=outsiders)

    @property
    def edition(self) -> Edition:
        return with_entries(self.frame, [item.entry for item in self.chosen])


def with_entries(frame: Edition, ranked: Sequence[Entry]) -> Edition:
    entries = (replace(entry, rank=rank) for rank, entry in enumerate(ranked, 1))
    return replace(frame, entries=tuple(sorted(entries, key=lambda entry: (entry.date, entry.rank))))


def excerpt(editions: Sequence[Edition], days: Period) -> Edition:
    """The entries of some days, ranked anew. The editions are of one chronicle, in year order."""
    ranked = (sorted((e for e in each.entries if e.date in days), key=lambda e: e.rank) for each in editions)
    notes = tuple(dict.fromkeys(note for each in editions for note in each.notes))
    frame = Edition(
        editions[-1].name, days, editions[-1].as_of, (), any(e.provisional for e in editions), notes
    )
    return with_entries(frame, list(merge(*ranked, key=lambda entry: -entry.score)))


def quoting(entry: Entry, line: Quote) -> Entry:
    """With another line from the news, whose article it cites first."""
    cited = tuple(dict.fromkeys([line.article, *entry.articles]))[:CITATIONS]
    return replace(worded(entry, line.text, line.article.language), articles=cited)


def worded(entry: Entry, text: str, language: str = "") -> Entry:
    """Nothing that was known of its former line holds for this one."""
    return replace(entry, text=text, language=language, written_by=None, rests_on=())


def entry_citing(entry: Entry, successor: Successor) -> Entry:
    """A fact or a development goes with its article. A written line keeps all that it rests on."""
    facts = Facts(
        tuple(filter(None, (_citing(each, successor) for each in entry.facts.places))),
        {kind: now for kind, each in entry.facts.figures.items() if (now := _figure_citing(each, successor))},
        entry.facts.day and _citing(entry.facts.day, successor),
    )
    return replace(
        entry,
        articles=tuple(filter(None, map(successor, entry.articles))),
        facts=facts,
        developments=quotes_citing(entry.developments, successor),
        rests_on=quotes_citing(entry.rests_on, lambda each: successor(each) or each),
    )


def quotes_citing(quotes: Sequence[Quote], successor: Successor) -> tuple[Quote, ...]:
    return tuple(replace(each, article=now) for each in quotes if (now := successor(each.article)))


def _figure_citing(figure: Figure, successor: Successor) -> Figure | None:
    """Without its latest report, it is what the one before said."""
    course = tuple(filter(None, (_citing(each, successor) for each in figure.course)))
    return replace(course[-1], earlier=course[:-1] or None) if course else None


def _citing(fact: Fact, successor: Successor) -> Fact | None:
    if not fact.article:
        return fact
    return replace(fact, article=now) if (now := successor(fact.article)) else None


def _joined(mine: Facts, theirs: Facts, is_corrected: bool) -> Facts:
    """What either knows. An editor's word comes first, and then the later figure of the same scene."""
    names = [[place.name for place in each.places] for each in (mine, theirs)]
    is_same_scene = not all(names) or names[0][0] in names[1] or names[1][0] in names[0]
    figures = dict(mine.figures)
    for kind, new in theirs.figures.items():
        old = figures.get(kind)
        if not old or not new.article or (old.article and is_same_scene and new.as_of > old.as_of):
            figures[kind] = new
    is_placed = is_corrected and len(theirs.places) == 1 and not theirs.places[0].article
    places = theirs.places if is_placed else mine.places or theirs.places
    return Facts(places, {kind: figures[kind] for kind in KINDS if kind in figures}, mine.day or theirs.day)
