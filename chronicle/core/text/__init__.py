"""Text that is safe to store and to show. The modules here find its words, sentences, dates and places."""

import re
import unicodedata
from collections.abc import Iterable

EXCERPT_CHARS, MAX_NAMES_SHOWN = 120, 40

# Terminal colours, control characters other than whitespace, lone surrogates and byte-order marks.
_JUNK = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff]")


def without_junk(text: str) -> str:
    return text if text.isprintable() else _JUNK.sub("", text)


def one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(without_junk(text).split()))


def paragraphs(text: str) -> str:
    """The lines that say something, separated by one newline."""
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def excerpt(text: str) -> str:
    """How `text` begins, for a message."""
    return one_line(text.lstrip()[:EXCERPT_CHARS])


def listed(names: Iterable[str]) -> str:
    return ", ".join(list(filter(None, map(excerpt, names)))[:MAX_NAMES_SHOWN])


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
