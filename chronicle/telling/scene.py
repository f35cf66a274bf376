"""Where a happening took place, by the weight of all its reports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

from chronicle import fitted
from chronicle.reader.scenes import lies_in, scenes
from chronicle.records import Citation, Place
from chronicle.telling.witnesses import HARM, POSSIBLE, Witness, log_odds
from chronicle.text.countries import countries
from chronicle.text.gazetteer import Named, gazetteer, mentioned
from chronicle.text.sentences import dateline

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


class Candidate(NamedTuple):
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
    chosen: list[Candidate] = []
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


def candidates(witnesses: Sequence[Witness]) -> Iterator[Candidate]:
    own = witnesses[0]
    heard = [each for each in witnesses if each is own or each.same >= HEARD]
    votes = _votes(heard)
    support = {named: 1e-3 + sum(each.weight for each in its) for named, its in votes.items()}
    in_line = {named: max(e.probability * (e.witness is own) for e in its) for named, its in votes.items()}
    named_in_line = {gazetteer()[each.name][0] for each in mentioned(own.text)}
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
            evidence["country"] = share(_country(code))
            evidence["size"] = log(named.population + 1000)
        yield Candidate(named, its, evidence)


def filed_in(own: Witness) -> tuple[Place, ...]:
    """The country in the dateline of a report that names no place at all."""
    filed = dateline(own.article)
    there = [each.place for each in _countries_and_regions({filed.title()}) if each.rank == "country"]
    if len(there) != 1 or mentioned(f"{own.article.title} {own.text}") or own.reading.of("scene"):
        return ()
    return (replace(there[0], quote=f"{filed} — {own.text}", article=Citation.of(own.article)),)


def _votes(witnesses: Sequence[Witness]) -> dict[Named, list[Vote]]:
    same = [each for each in witnesses if each.same >= POSSIBLE]
    context = _countries_and_regions({text for e in same for text in (e.text, dateline(e.article).title())})
    votes = defaultdict[Named, list[Vote]](list)
    for each in witnesses:
        for named, probability in scenes(each.text, each.reading.of("scene"), context):
            votes[_country(named.place.country)].append(vote := Vote(named, probability, each))
            if named.rank in ("region", "city"):
                votes[named].append(vote)
    return votes


def _country(code: str) -> Named:
    return Named(Place(countries()[code].name, code), "country", 0)


def _countries_and_regions(texts: set[str]) -> set[Named]:
    meanings = (gazetteer()[mention.name][0] for text in texts for mention in mentioned(text))
    return {each for each in meanings if each.rank != "city"}


def _quoted(place: Place, votes: Sequence[Vote]) -> Place:
    surest = max(votes, key=lambda each: each.weight).witness
    return replace(place, quote=surest.text, article=Citation.of(surest.article))
