"""What is wanted, what is not, and where. References, words, examples and running stories all say it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from chronicle.core.records import Query
from chronicle.core.text import counted
from chronicle.core.text.languages import ENGLISH, language_among, language_of_lines
from chronicle.core.text.lexicon import locale
from chronicle.core.text.places import countries, countries_of, meanings
from chronicle.core.text.tokens import LemmasOf, Text, language_of, untagged
from chronicle.method.ranking.pool import Pool
from chronicle.method.stories.vocabulary import Vocabulary

SUBJECT_SHARE = 0.8
"""A name in this share of the examples is what they are about: a country, a company."""
ENGLISH_SHARE = 0.7
LONGEST_PLACE = 6
_BUT_NOT = re.compile(
    r"(?i)[,;(]?\s*\b(?:but not?|and not|not(?= in\b)|not counting"
    r"|except(?: for)?|excluding|other than|apart from)\b(?!-)|[,;(]\s*not?\b(?!-)"
)
_BETWEEN = re.compile(r"(?i)[,;/]|\s&\s|(?<!-)\b(?:and|or|nor)\b(?!-)")
_TAIL = re.compile(r"\s(?:(?i:of|by|on|at|against|between|over|from|involving)|in(?=\s[A-Z]))\s")
_STANDS_ALONE = re.compile(r"(?i).*[^su]s|drought|famine|flooding|piracy|terrorism|unrest|violence")
"""Plurals, and singulars that are events by themselves: "drought and heat waves" has no drought waves."""
_WHERE = frozenset(["in", "across", "throughout", "within", "around", "outside"])
_WHOM = frozenset(["on", "against", "with", "from", "to", "by", "between"])
_AND = frozenset(["and", "or", "nor", "&", ",", ";", "/"])
_PART = re.compile(r"the|of|central|(?:north|south)?-?(?:east|west)?(?:ern)?")
_ALSO_WORDS = frozenset(["us", "turkey", "polish", "jersey", "reunion", "guinea"])
_NAMED_AFTER = re.compile(r"(?i)ocean|sea|open|games|cup|championships?|airlines|airways|central|flu|swine")
"""The Indian Ocean is not in India, nor African swine fever in Africa."""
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
    language: str = ENGLISH
    """That of its words, or else of its examples."""

    @classmethod
    def of_examples(cls, lines: Sequence[str], pool: Pool) -> Self:
        vocabulary, language = pool.vocabulary, _language(lines, pool)
        examples = tuple(pool.text(each, language) for each in lines)
        uses = vocabulary.bags([each.lemmas for each in examples]).sum(axis=0)
        shared = np.flatnonzero(vocabulary.is_name & (uses >= max(SUBJECT_SHARE * len(examples), 3)))
        subjects = tuple(vocabulary.lemmas[at] for at in shared.tolist())
        return cls(examples=examples, subjects=subjects, language=language)

    @classmethod
    def of_query(cls, query: Query, pool: Pool) -> "Intent":
        """A running story's words are taken whole: its places and names are part of it."""
        language = _language(query.lines, pool)
        words = _Words(pool.vocabulary, pool.lemmas_of.of(language))
        if query.is_timeline:
            return cls((words.phrase(query.about),), unknown=words.unknown(query.about), language=language)
        inside, outside, unwanted = Where(), Where(), list[str]()
        for code in query.countries:
            inside = inside.plus(countries()[code].name, frozenset([code]))
        for found in filter(None, map(countries_of, query.regions)):
            inside = inside.plus(*found)
        wanted, *excepted = _BUT_NOT.split(query.about)
        wanted, inside, outside = _without_places(wanted, inside, outside, language)
        for each in excepted:
            rest, *_ = _without_places(each, Where(), Where(), language)
            for part in alternatives(each, language) if rest else [each]:
                # "Not floods in Peru" rules out neither all floods nor all of Peru.
                rest, widened, _ = _without_places(part, outside, Where(), language)
                unwanted, outside = ([*unwanted, part], outside) if rest else (unwanted, widened)
        return replace(
            cls.of_examples(query.like, pool),
            wanted=tuple(map(words.phrase, alternatives(wanted, language))),
            unwanted=tuple(map(words.phrase, unwanted)),
            inside=inside,
            outside=outside,
            unknown=words.unknown(wanted) if language in pool.lemmas_of.languages else (),
            language=language,
        )

    def __str__(self) -> str:
        def either(phrases: Sequence[Phrase]) -> list[str]:
            return [f"“{each.written}”" for each in phrases]

        like = [f"events like the {counted(len(self.examples), 'example')}"] * bool(self.examples)
        names = dict.fromkeys([*(" ".join(each.names) for each in self.wanted if each.names), *self.subjects])
        parts = {
            "": [*either(self.wanted), *like] or ["any event"],
            "naming ": [" ".join(map(untagged, each.split())).title() for each in names],
            "in ": self.inside.names,
            "not ": either(self.unwanted),
            "not in ": self.outside.names,
        }
        return "; ".join(start + " or ".join(own) for start, own in parts.items() if own)


def alternatives(words: str, language: str = ENGLISH) -> list[str]:
    """Each makes sense alone: "plane and train crashes" asks for no other news of planes."""
    between = _BETWEEN if language == ENGLISH else _between(language)
    parts = [each for part in between.split(words) if (each := part.strip(" .!?()"))]
    if language != ENGLISH:
        return parts
    found, head, is_of_a_name = [], "", False
    for part in parts:
        last = parts[-1]
        if tail := _TAIL.search(part):
            head, is_of_a_name = part[: tail.end()], part[tail.end()].isupper()
        elif head and (part[0].isupper() if is_of_a_name else not _is_event(part, head)):
            part = head + part
        elif " " not in part:
            kind, *_ = _TAIL.split(last)
            is_shared = " " in kind and kind.endswith("s") and not _STANDS_ALONE.fullmatch(part)
            part += last[kind.index(" ") if is_shared else len(kind) :]
        found.append(part)
    return found


def _between(language: str) -> re.Pattern[str]:
    """Commas, and the language's words for "and" and "or"."""
    lists = (locale(language).list_patterns[style]["end"] for style in ("standard", "or"))
    return re.compile("|".join([r"[,;/、，،]", *(re.escape(each.format("", "")) for each in lists)]))


def _is_event(part: str, head: str) -> bool:
    """After "attacks on schools", "hospitals" are attacked too. "Court rulings" are another kind of event."""
    return " " in part and part.endswith("s") and not head.endswith(" of ")


def _without_places(words: str, inside: Where, outside: Where, language: str) -> tuple[str, Where, Where]:
    """Countries, peoples and regions are taken out. A town or a province stays, as a name."""
    tokens, rest, at = re.findall(r"[^\s,;/()?!]+|[,;/]", words), list[str](), 0
    leading, after_a_place = set[str](), -1
    while at < len(tokens):
        length, found = _name_at(tokens, at, language)
        start = len(rest)
        while start and (
            rest[start - 1].lower() in _WHERE | _WHOM or _PART.fullmatch(rest[start - 1].lower())
        ):
            start -= 1
        own = {each.lower() for each in rest[start:]}
        goes_on = 0 <= after_a_place <= start and {each.lower() for each in rest[after_a_place:start]} <= _AND
        if goes_on and not own & (_WHERE | _WHOM):
            own = leading  # The second of "outside Asia and Africa" is outside too.
        if found and (tokens[at] not in _ALSO_WORDS or own & _WHERE or len(tokens) == 1):
            if own & _WHOM:  # Sanctions on Iran are imposed elsewhere.
                rest += tokens[at : at + length]
            else:
                del rest[after_a_place if goes_on and not leading & _WHOM else start :]
                is_outside = "outside" in own
                inside, outside = (
                    (inside, outside.plus(*found)) if is_outside else (inside.plus(*found), outside)
                )
                length += " ".join(tokens[at + length :][:1]) in ("countries", "nations", "states")
            leading, after_a_place = own, len(rest)
        else:
            rest += tokens[at : at + length]
        at += length
    return " ".join(rest).replace(" ,", ",").strip(" ,;."), inside, outside


def _name_at(tokens: Sequence[str], at: int, language: str) -> tuple[int, tuple[str, frozenset[str]] | None]:
    """The number of tokens in the longest name that begins there, and its countries if it stands for any."""
    if tokens[at].lower() == "the":
        return 1, None
    before = " ".join(tokens[max(at - 2, 0) : at])
    for length in range(min(LONGEST_PLACE, len(tokens) - at), 0, -1):
        name = re.sub(r"['’]s$|(?<=\w\w)\.$", "", " ".join(tokens[at : at + length]))
        if found := countries_of(name, language):
            after = " ".join(tokens[at + length :][:1])
            is_part = _NAMED_AFTER.fullmatch(after) or re.search(r"\b(?:(?:Gulf|Bank|Sea) of|Air)$", before)
            return length, None if is_part else found
        if length > 1 and meanings(name):  # New Mexico is not in Mexico.
            return length, None
    return 1, None


def _language(lines: Sequence[str], pool: Pool) -> str:
    """Words that the English news uses are English, whatever they look like, as "coups" does."""
    news = pool.lemmas_of.languages
    words = [word for line in lines for word in pool.lemmas_of(line, ENGLISH)] if ENGLISH in news else []
    uses = pool.vocabulary.uses[[pool.vocabulary.columns[e] for e in words if e in pool.vocabulary.columns]]
    if np.count_nonzero(uses > 1) > ENGLISH_SHARE * len(words):
        return ENGLISH
    if not lines:
        return max(news, key=news.__getitem__)
    return language_of_lines(lines, language_among(" ".join(lines), {ENGLISH: sum(news.values()), **news}))


class _Words(NamedTuple):
    """A question's, as the news of its language has them."""

    vocabulary: Vocabulary
    lemmas_of: LemmasOf

    def phrase(self, written: str) -> Phrase:
        vocabulary, kind, names, words = self.vocabulary, list[str](), list[str](), list[str]()
        for at, word in enumerate(written.split()):
            known, lemmas = self.known(word), self.lemmas_of(word)
            is_name = any(vocabulary.is_name[vocabulary.columns[each]] for each in known)
            # German gives every noun a capital.
            if not known and at and word[0].isupper() and lemmas and language_of(lemmas[0]) != "de":
                known, is_name = lemmas, True
            if is_name and word.lower().removesuffix("s") not in _NO_NAMES:
                names += known
            else:
                kind.append(word)
            words += known
        is_bare = not any(map(self.lemmas_of, kind)) and bool(names)
        return Phrase(written, "" if is_bare else " ".join(kind), tuple(names), tuple(words))

    def known(self, word: str) -> list[str]:
        """The table of lemmas lacks the plurals of new words, and nouns such as "sinkings"."""
        forms = ((e, e.removesuffix("s"), f"{e}s", re.sub("ings?$", "", e)) for e in self.lemmas_of(word))
        return [
            known for own in forms if (known := next(filter(self.vocabulary.columns.__contains__, own), ""))
        ]

    def unknown(self, words: str) -> tuple[str, ...]:
        meant = [*filter(self.lemmas_of, words.split())] or words.split()
        return tuple(dict.fromkeys(word.strip("'’\".,!?:()") for word in meant if not self.known(word)))
