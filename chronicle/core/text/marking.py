"""Mark the language and direction of the news's words, among the English of a page, a feed or a digest."""

import unicodedata
from functools import cache

from babel import Locale, UnknownLocaleError
from markupsafe import Markup


@cache
def direction(language: str) -> str:
    """An Arabic line may begin with "BBC", which would mislead "auto"."""
    try:
        return "rtl" if Locale.parse(language).text_direction == "rtl" else "auto"
    except (ValueError, UnknownLocaleError):
        return "auto"


def attributes(language: str) -> Markup:
    """For an element of HTML. A browser isolates one that has a `dir`."""
    return Markup('lang="{0}" dir="{1}"' if language else 'dir="{1}"').format(language, direction(language))


def isolated(text: str, language: str = "") -> str:
    """For plain text, where words that run from the right would take the date beside them along."""
    if text.isascii() or {"R", "AL"}.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    opening = "\N{RIGHT-TO-LEFT ISOLATE}" if direction(language) == "rtl" else "\N{FIRST STRONG ISOLATE}"
    return f"{opening}{text}\N{POP DIRECTIONAL ISOLATE}"
