"""The lines that the reader has read for a happening, and the scene that they agree on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from typing import NamedTuple

from chronicle.core.records import Article, Citation, Place
from chronicle.core.text.places import Named, country_named, gazetteer, mentioned
from chronicle.core.text.sentences import dateline, is_sidebar
from chronicle.method import fitted
from chronicle.method.reader import Pair, Reader, Reading, Relation, Role
from chronicle.method.reader.scenes import lies_in, scenes
from chronicle.method.telling import headline, in_context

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

    @property
    def language(self) -> str:
        return self.article.language or "en"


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


SURE_SCENE = 0.88
HEARD = 0.2
"""A line that is less likely to be of the same happening has no say."""


class Vote(NamedTuple):
    named: Named
    probability: float
    witness: Witness

    @property
    def weight(self) -> float:
        return self.probability * self.witness.same


class MarkedPlace(NamedTuple):
    """A town, a region, or the country of any place that is marked."""

    named: Named
    votes: list[Vote]
    evidence: dict[str, float]

    @property
    def probability(self) -> float:
        weights = fitted.facts()
        return (weights.country if self.named.rank == "country" else weights.town).probability(self.evidence)


def scene(witnesses: Sequence[Witness]) -> tuple[Place, ...]:
    """The town, the region and the country, as far as each is sure. The first witness is the entry's line."""
    sure = [each for each in candidates(witnesses) if each.probability >= SURE_SCENE]
    chosen: list[MarkedPlace] = []
    for rank in ("country", "region", "city"):
        alike = [e for e in sure if e.named.rank == rank and all(lies_in(e.named, c.named) for c in chosen)]
        own = sorted((each for each in alike if each.evidence["own"]), key=lambda each: -each.probability)
        # One of several is not the scene, unless it is a country of the entry's own line.
        if len(best := (own if chosen else own[:1]) or alike) == 1:
            chosen += best
        if not chosen:
            return ()
    country, *parts = chosen
    named = [each for each in country.votes if each.named.rank in ("country", "people")]
    found = [_quoted(each.named.place, each.votes) for each in parts]
    if named or not parts:
        found.insert(0, _quoted(country.named.place, named or country.votes))
    return tuple({each.name: each for each in found}.values())[::-1]


def candidates(witnesses: Sequence[Witness]) -> Iterator[MarkedPlace]:
    own = witnesses[0]
    heard = [each for each in witnesses if each is own or each.same >= HEARD]
    votes = _votes(heard)
    support = {named: 1e-3 + sum(each.weight for each in its) for named, its in votes.items()}
    in_line = {named: max(e.probability * (e.witness is own) for e in its) for named, its in votes.items()}
    named_in_line = {gazetteer()[each.name][0] for each in mentioned(own.text, own.language)}
    countries_in_line = {each.place.country for each in named_in_line}
    harm = max((m.probability * e.same for e in heard for m in e.reading.marks if m.role in HARM), default=0)

    def share(named: Named) -> float:
        return support[named] / sum(its for each, its in support.items() if each.rank == named.rank)

    for named, its in votes.items():
        code, rivals = named.place.country, [e for e in votes if e.rank == named.rank and e != named]
        evidence = {
            "own": in_line[named],
            "own_odds": log_odds(in_line[named]) if in_line[named] else 0,
            "best": log_odds(max(each.weight for each in its)),
            "mark": log_odds(max(each.probability for each in its)),
            "share": share(named),
            "own_rival": max((in_line[each] for each in rivals), default=0),
            "other_country": float(bool(countries_in_line - {code})),
            "harm": harm,
        }
        if named.rank == "country":
            evidence["passed_over"] = float(code in countries_in_line and not in_line[named])
            evidence["names"] = log(len({each.named for each in its}))
            evidence["adjective"] = float(all(each.named.rank == "people" for each in its))
        else:
            evidence["country"] = share(country_named(code))
            evidence["size"] = log(named.population + 1000)
        yield MarkedPlace(named, its, evidence)


def filed_in(own: Witness) -> tuple[Place, ...]:
    """The country in the dateline of a report that names no place at all."""
    filed = dateline(own.article)
    there = [
        each.place
        for each in _countries_and_regions({(filed.title(), own.language)})
        if each.rank == "country"
    ]
    if (
        len(there) != 1
        or mentioned(f"{own.article.title} {own.text}", own.language)
        or own.reading.of("scene")
    ):
        return ()
    return (replace(there[0], quote=f"{filed} — {own.text}", article=Citation.of(own.article)),)


def _votes(witnesses: Sequence[Witness]) -> dict[Named, list[Vote]]:
    same = [each for each in witnesses if each.same >= POSSIBLE]
    context = _countries_and_regions(
        {(text, e.language) for e in same for text in (e.text, dateline(e.article).title())}
    )
    votes = defaultdict[Named, list[Vote]](list)
    for each in witnesses:
        for named, probability in scenes(each.text, each.reading.of("scene"), context, each.language):
            votes[country_named(named.place.country)].append(vote := Vote(named, probability, each))
            if named.rank in ("region", "city"):
                votes[named].append(vote)
    return votes


def _countries_and_regions(texts: set[tuple[str, str]]) -> set[Named]:
    """Each text comes with its language."""
    meanings = (gazetteer()[mention.name][0] for each in texts for mention in mentioned(*each))
    return {each for each in meanings if each.rank != "city"}


def _quoted(place: Place, votes: Sequence[Vote]) -> Place:
    surest = max(votes, key=lambda each: each.weight).witness
    return replace(place, quote=surest.text, article=Citation.of(surest.article))
