"""Whether a written line says only what the lines that it rests on do. In doubt it does not."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from chronicle.reader.protocol import Reader
from chronicle.records import Quote
from chronicle.subediting.amounts import AMOUNT, amounts
from chronicle.telling.lines import LONGEST
from chronicle.text.dates import MONTHS, WEEKDAYS, mentions
from chronicle.text.gazetteer import folded, gazetteer
from chronicle.text.places import countries
from chronicle.text.tokens import LemmasOf

MOST_SOURCES = 4
LEAST_SUPPORT = 0.5
"""The share of a line's words, other than stop words, that its sources must have."""
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W\d_]+")
_NO_PROSE = re.compile(r"[<>{}\[\]|\\@]|://|\bwww\.")
_RELATIVE_DAY = re.compile(
    r"(?i)\b(?:to(?:day|night|morrow)|yesterday|(?:last|this|next) (?:night|morning|week|month|year))\b"
)


@dataclass(frozen=True)
class Grounding:
    lemmas_of: LemmasOf
    is_common: Callable[[str], bool]
    """Whether the news uses a lemma, and not as a name."""
    reader: Reader
    is_english: bool = True

    def fault(self, text: str, sources: Sequence[Quote]) -> str | None:
        """Why the line cannot stand, if it cannot."""
        if not 0 < len(sources) <= MOST_SOURCES:
            return f"it must rest on 1 to {MOST_SOURCES} lines"
        if len(text.split()) > LONGEST or _NO_PROSE.search(text) or not self.lemmas_of(text):
            return "it is no plain line"
        if found := _RELATIVE_DAY.search(text):
            return f"it says “{found[0]}”"
        for unfounded in (self._dates, self._amounts, self._names):
            if missing := unfounded(text, sources):
                return f"its sources do not say “{missing[0]}” of it"
        own, theirs = self.lemmas_of(text), {lemma for each in sources for lemma in self.lemmas_of(each.text)}
        # In other languages, numbers in words are known only as words.
        least = LEAST_SUPPORT if self.is_english else 1
        is_supported = sum(lemma in theirs for lemma in own) >= least * len(own)
        return None if is_supported else "too few of its words are in its sources"

    def _dates(self, text: str, sources: Sequence[Quote]) -> list[str]:
        theirs = {found.period for each in sources for found in mentions(each.text, each.date)}
        own = mentions(text, sources[0].date)
        return [text[each.start : each.end] for each in own if each.period not in theirs]

    def _amounts(self, text: str, sources: Sequence[Quote]) -> list[str]:
        texts = [text, *(each.text for each in sources)]
        own, *others = (
            amounts(*each, self.lemmas_of) for each in zip(texts, self.reader.read(texts), strict=True)
        )
        theirs = [amount for each in others for amount in each]
        return [each.written for each in own if not any(map(each.follows_from, theirs))]

    def _names(self, text: str, sources: Sequence[Quote]) -> list[str]:
        """A country may stand for its people, and the reverse. Two names together must be so in a source."""
        text = AMOUNT.sub("some", text)
        written = [_words(each.text) for each in sources]
        capitalised = {word.lower() for words in written for word in words if not word.islower()}
        forms = {form for words in written for word in words for form in self._forms(word)}
        pairs = {(a.lower(), b.lower()) for words in written for a, b in pairwise(words)}
        known = {code for each in sources for code in countries(each.text).values()}
        excused = {word for name, code in countries(text).items() if code in known for word in _words(name)}

        def is_found(word: str, place: int) -> bool:
            if word in (*MONTHS, *WEEKDAYS) or (word.isupper() and len(word) > 1):  # "May" is not "may".
                return word.lower() in capitalised
            is_plain = (word.islower() or not place) and not self._is_name(word)
            return is_plain or not forms.isdisjoint(self._forms(word))

        missing = [
            word for at, word in enumerate(_words(text)) if not (word in excused or is_found(word, at))
        ]
        for a, b in pairwise(re.sub(r"[^\w\s]", " . ", _plain(text)).split()):
            are_names = all(e.istitle() and self._is_name(e) for e in (a, b))
            if are_names and excused.isdisjoint((a, b)) and (a.lower(), b.lower()) not in pairs:
                missing.append(f"{a} {b}")
        return missing

    def _is_name(self, word: str) -> bool:
        """A word that the news never used may be one."""
        is_place = word.istitle() and word in gazetteer() and bool(self.lemmas_of(word))
        return is_place or not all(map(self.is_common, self.lemmas_of(word)))

    def _forms(self, word: str) -> set[str]:
        return {word.lower(), *self.lemmas_of(word)}


def _plain(text: str) -> str:
    """Without accents, unless little else would be left."""
    return "".join(folded(letter) or letter for letter in text)


def _words(text: str) -> list[str]:
    return [word.replace(".", "") for word in _WORD.findall(re.sub(r"['’]s\b", "", _plain(text)))]
