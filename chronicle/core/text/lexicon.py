"""What is known of a language's words: CLDR's, and in lexicon.toml the few that CLDR does not have."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from babel import Locale, localedata

UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
"""A letter of a script in which no space need follow a word. Korean joins its particles."""
LETTER = rf"(?:(?!{UNSPACED})[\w\u0900-\u0963\u0970-\u0dff])"
"""Of any other script. To `re`, India's vowel signs are none."""
START, END = rf"(?:(?<!{LETTER})|(?={UNSPACED}))", rf"(?:(?!{LETTER})|(?<={UNSPACED}))"
NOTHING = "(?!)"


@dataclass(frozen=True)
class Lexicon:
    """A string is a regular expression. Case is ignored."""

    dead: str = NOTHING
    """How the words of death begin."""
    harmed: str = NOTHING
    """How those of the injured, the missing and the displaced begin."""
    total: str = NOTHING
    """What makes a count the toll so far."""
    to: str = NOTHING
    """What stands between the ends of a range."""
    counters: str = NOTHING
    """What the reader may mark together with a number."""
    units: str = NOTHING
    numbers: dict[str, int] = field(default_factory=dict)
    multiples: dict[str, int] = field(default_factory=dict)
    vague: dict[str, int] = field(default_factory=dict)
    """With the least that each may mean."""
    days: dict[str, int] = field(default_factory=dict)
    """With how many days from now each is."""
    no_day: str = NOTHING
    """Where "tomorrow" is the morning."""
    where: str = NOTHING
    """What comes before a scene."""
    region: str = NOTHING
    """How the words for a province begin."""
    endings: str = ""
    """The letters that a name may end with in any of its cases, if names are inflected."""
    cases: dict[str, str] = field(default_factory=dict)
    """What is left of a case's ending without those, and what the plain name has in its place."""
    places: dict[str, str] = field(default_factory=dict)
    """With their English names."""


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(**tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).get(language, {}))


@cache
def locale(language: str) -> Locale:
    return Locale.parse(language if localedata.exists(language) else "root")


def any_of(words: Iterable[str]) -> str:
    """A regular expression that takes the longest."""
    return f"(?:{'|'.join(map(re.escape, sorted(set(words), key=lambda e: (-len(e), e)))) or NOTHING})"
