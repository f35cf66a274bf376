"""Keep the facts and quotes of an entry in step with the articles that they cite."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from chronicle.records import Citation, Day, Entry, Facts, Figure, Place, Quote

Fact = TypeVar("Fact", Place, Figure, Day)
Successor = Callable[[Citation], Citation | None]
"""What an article has become. None if it is gone."""


def quotes_citing(quotes: Sequence[Quote], successor: Successor) -> tuple[Quote, ...]:
    return tuple(replace(each, article=now) for each in quotes if (now := successor(each.article)))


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


def _figure_citing(figure: Figure, successor: Successor) -> Figure | None:
    """Without its latest report, it is what the one before said."""
    course = tuple(filter(None, (_citing(each, successor) for each in figure.course)))
    return replace(course[-1], earlier=course[:-1] or None) if course else None


def _citing(fact: Fact, successor: Successor) -> Fact | None:
    if not fact.article:
        return fact
    return replace(fact, article=now) if (now := successor(fact.article)) else None
