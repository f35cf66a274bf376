"""What is wanted, what is not, and where. References, words, examples and running stories all say it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from chronicle.core.records import Query
from chronicle.core.text import counted
from chronicle.core.text.places import countries, countries_of, meanings
from chronicle.core.text.tokens import Text
from chronicle.method.ranking.pool import Pool

SUBJECT_SHARE = 0.8
"""A name in this share of the examples is what they are about: a country, a company."""
LONGEST_PLACE = 6
_BUT_NOT = re.compile(
    r"(?i)[,;(]?\s*\b(?:but not?|and not|not(?= in\b)|not counting"
    r"|except(?: for)?|excluding|other than|apart from)\b|[,;(]\s*not?\b"
)
_BETWEEN = re.compile(r"(?i)[,;/]|\s&\s|\b(?:and|or|nor)\b")
_TAIL = re.compile(r"(?i)\s(?:of|by|on|at|against|between|over|from|involving)\s")
_WHERE = ("in", "across", "throughout", "within", "around", "outside")
_NO_NAMES = frozenset(
    ["ai", "ceo", "cfo", "ipo", "mp", "tv", "pm", "gdp", "lgbt", "ev", "ngo", "ufo", "covid", "world", "cup"]
)
"""Written as names are, but the news has other words for them."""


class Phrase(NamedTuple):
    """One of the alternatives of "floods, storms or heat waves"."""

    written: str
    kind: str
    """Without its names. If nothing is left, any event with those will do."""
    names: tuple[str, ...]
    """A story must have them all. These, and `words`, are lemmas as the news has them."""
    words: tuple[str, ...]


class Where(NamedTuple):
    names: tuple[str, ...] = ()
    countries: frozenset[str] = frozenset()

    def plus(self, name: str, countries: frozenset[str]) -> "Where":
        return Where((*self.names, name), self.countries | countries)


@dataclass(frozen=True)
class Intent:
    wanted: tuple[Phrase, ...] = ()
    unwanted: tuple[Phrase, ...] = ()
    examples: tuple[Text, ...] = ()
    subjects: tuple[str, ...] = ()
    """The names that nearly all the examples have. A story must have one."""
    inside: Where = field(default_factory=Where)
    outside: Where = field(default_factory=Where)
    unknown: tuple[str, ...] = ()
    """The words that the news lacks, as they were written."""

    @classmethod
    def of_examples(cls, examples: Sequence[Text], pool: Pool) -> Self:
        vocabulary = pool.vocabulary
        uses = vocabulary.bags([each.lemmas for each in examples]).sum(axis=0)
        shared = np.flatnonzero(vocabulary.is_name & (uses >= max(SUBJECT_SHARE * len(examples), 3)))
        return cls(examples=tuple(examples), subjects=tuple(vocabulary.lemmas[at] for at in shared.tolist()))

    @classmethod
    def of_query(cls, query: Query, pool: Pool) -> "Intent":
        """A running story's words are taken whole: its places and names are part of it."""
        if query.is_timeline:
            return cls((_phrase(query.about, pool),), unknown=_unknown(query.about, pool))
        inside, outside, unwanted = Where(), Where(), list[str]()
        for code in query.countries:
            inside = inside.plus(countries()[code].name, frozenset([code]))
        for found in filter(None, map(countries_of, query.regions)):
            inside = inside.plus(*found)
        wanted, *excepted = _BUT_NOT.split(query.about)
        wanted, inside, outside = _without_places(wanted, inside, outside)
        for each in excepted:
            rest, named, _ = _without_places(each, Where(), Where())
            # "Not floods in Peru" rules out neither all floods nor all of Peru.
            unwanted += alternatives(each if rest and named.names else rest)
            outside = (
                outside if rest else Where(outside.names + named.names, outside.countries | named.countries)
            )
        return replace(
            cls.of_examples([*map(pool.text, query.like)], pool),
            wanted=tuple(_phrase(each, pool) for each in alternatives(wanted)),
            unwanted=tuple(_phrase(each, pool) for each in unwanted),
            inside=inside,
            outside=outside,
            unknown=_unknown(wanted, pool),
        )

    def __str__(self) -> str:
        def either(phrases: Sequence[Phrase]) -> list[str]:
            return [f"“{each.written}”" for each in phrases]

        like = [f"events like the {counted(len(self.examples), 'example')}"] * bool(self.examples)
        names = dict.fromkeys([*(" ".join(each.names) for each in self.wanted if each.names), *self.subjects])
        parts = {
            "": [*either(self.wanted), *like] or ["any event"],
            "naming ": [each.title() for each in names],
            "in ": self.inside.names,
            "not ": either(self.unwanted),
            "not in ": self.outside.names,
        }
        return "; ".join(start + " or ".join(own) for start, own in parts.items() if own)


def alternatives(words: str) -> list[str]:
    """Each makes sense alone: "plane and train crashes" asks for no other news of planes."""
    parts = [each for part in _BETWEEN.split(words) if (each := part.strip(" .!?()"))]
    found, head = [], ""
    for at, part in enumerate(parts):
        later = parts[at + 1 :]
        if tail := _TAIL.search(part):
            head = part[: tail.end()]
        elif head and not _is_event(part, head):
            part = head + part
        elif not part.endswith("s") and " " not in part and later and len(last := later[-1].split()) > 1:
            part = f"{part} {' '.join(last[1:])}"
        elif later and " " not in part and (tail := _TAIL.search(later[-1])):
            part += later[-1][tail.start() :]
        found.append(part)
    return found


def _is_event(part: str, head: str) -> bool:
    """After "arrests of mayors", "judges" are arrested too. "Court rulings" are another kind of event."""
    return " " in part and part.endswith("s") and not head.endswith(" of ")


def _without_places(words: str, inside: Where, outside: Where) -> tuple[str, Where, Where]:
    """Countries, peoples and regions are taken out. A town or a province stays, as a name."""
    tokens, rest, is_outside, at = re.findall(r"[^\s,()]+|,", words), list[str](), False, 0
    while at < len(tokens):
        length, found = next(_places_at(tokens, at), (1, None))
        if found is None:
            rest.append(tokens[at])
        else:
            while rest and rest[-1].lower() in (*_WHERE, "the", "of", "and", "or", "nor", ","):
                is_outside |= rest.pop().lower() == "outside"
            inside, outside = (inside, outside.plus(*found)) if is_outside else (inside.plus(*found), outside)
        at += length
    return " ".join(rest).replace(" ,", ",").strip(" ,."), inside, outside


def _places_at(tokens: Sequence[str], at: int) -> Iterator[tuple[int, tuple[str, frozenset[str]] | None]]:
    """The longest first. In lower case a name needs an "in", or "turkey recalls" would be Turkey's."""
    is_led = bool({each.lower() for each in tokens[max(at - 2, 0) : at]} & {*_WHERE}) or len(tokens) == at + 1
    if at and tokens[at - 1].lower() in ("on", "against", "with", "from", "to", "by", "between"):
        return  # Sanctions on Iran are imposed elsewhere.
    for length in range(min(LONGEST_PLACE, len(tokens) - at), 0, -1):
        name = re.sub(r"['’]s$|(?<=\w\w)\.$", "", " ".join(tokens[at : at + length]))
        if (found := countries_of(name)) and (
            is_led or not name.islower() or name not in ("us", "turkey", "polish")
        ):
            yield length, found
        elif length > 1 and meanings(name):  # New Mexico, or South Georgia.
            return


def _phrase(written: str, pool: Pool) -> Phrase:
    vocabulary, kind, names, words = pool.vocabulary, list[str](), list[str](), list[str]()
    for at, word in enumerate(written.split()):
        known = _known(word, pool)
        is_name = any(vocabulary.is_name[vocabulary.columns[each]] for each in known)
        if not known and at and word[0].isupper() and pool.lemmas_of(word):
            known, is_name = pool.lemmas_of(word), True
        if is_name and word.lower().removesuffix("s") not in _NO_NAMES:
            names += known
        else:
            kind.append(word)
        words += known
    is_bare = not any(map(pool.lemmas_of, kind)) and bool(names)
    return Phrase(written, "" if is_bare else " ".join(kind), tuple(names), tuple(words))


def _known(word: str, pool: Pool) -> list[str]:
    """The table of lemmas lacks the plurals of new words, and nouns such as "sinkings"."""
    forms = ((e, e.removesuffix("s"), f"{e}s", re.sub("ings?$", "", e)) for e in pool.lemmas_of(word))
    return [known for own in forms if (known := next(filter(pool.vocabulary.columns.__contains__, own), ""))]


def _unknown(words: str, pool: Pool) -> tuple[str, ...]:
    lacking = (word for word in words.split() if pool.lemmas_of(word) and not _known(word, pool))
    return tuple(dict.fromkeys(word.strip("'’\".,!?:()") for word in lacking))
