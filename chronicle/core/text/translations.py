"""The names that a language has for places, and the stems by which they are known in any of their cases."""

import gettext
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from chronicle.core.text.lexicon import UNSPACED, lexicon, locale

GENERIC = 8
"""A word in lower case that so many regions have in their names is one like "province"."""


def territories(language: str) -> Iterator[tuple[str, str]]:
    """Each name with its country's code, or with the English name of a continent or the like."""
    import pycountry

    own, english = locale(language).territories, locale("en").territories
    for code, name in own.items():
        yield name, english[code] if code.isdigit() else code
        if (short := re.sub(r" ?[(（].*", "", name)) != name:  # "Mjanma (Birma)"
            yield short, code
    with suppress(OSError):
        translation = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language])
        for each in pycountry.countries:
            if (name := translation.gettext(each.name)) != each.name:
                yield name, each.alpha_2


def regions(language: str) -> Iterator[tuple[str, str]]:
    """Each name, whole and without its "province", with its code of ISO 3166-2."""
    import pycountry

    with suppress(OSError):
        translation = gettext.translation("iso3166-2", pycountry.LOCALES_DIR, [language])
        names = {each.code: translation.gettext(each.name) for each in pycountry.subdivisions}
        uses = Counter(word for name in names.values() for word in name.split() if word.islower())
        generic = re.compile(rf"(?<={UNSPACED}{{2}})(?:{lexicon(language).region})$")
        for code, name in names.items():
            first, *others = words = name.split()
            if others and uses[first] >= GENERIC:
                words = others
            elif others and uses[others[-1]] >= GENERIC:
                words = words[:-1]
            yield from ((each, code) for each in {name, generic.sub("", " ".join(words))})


def cities(language: str) -> Iterator[tuple[str, str]]:
    """Those that time zones are named after, each with its English name."""
    for zone, names in locale(language).time_zones.items():
        if "city" in names and zone.count("/") == 1:
            yield names["city"], zone.partition("/")[2].replace("_", " ")


SHORTEST_STEM = 3


def stem(name: str, endings: str) -> str:
    """Of a name in its plain form, in lower case and without accents."""
    return " ".join(word.rstrip(endings) for word in name.split())


def stems(written: str, language: str) -> set[str]:
    """Those that it may have, in whichever case it stands: "kijowie" may be of "kijow"."""
    own = lexicon(language)

    def of_word(word: str) -> set[str]:
        bare = word.rstrip(own.endings)
        found = {bare} | {bare.removesuffix(e) + plain for e, plain in own.cases.items() if bare.endswith(e)}
        return {
            each for e in found if len(each := e.rstrip(own.endings)) >= min(SHORTEST_STEM, len(word) - 1)
        }

    return {" ".join(each) for each in product(*map(of_word, written.split()))} if own.endings else set()
