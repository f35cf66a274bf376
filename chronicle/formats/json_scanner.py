"""Cuts a stream of JSON into the texts of its values, so that each can be decoded, or fail, alone.

Streaming parsers such as ijson give up on the whole file at the first NaN or raw tab. Real exports have both.
"""

import re
from contextlib import suppress
from typing import TextIO

from chronicle.errors import InputError
from chronicle.formats.json_objects import DECODER
from chronicle.formats.records import MAX_RECORD_CHARS, MAX_SKIPPED_CHARS

MAX_DEPTH = 100_000

_BETWEEN = re.compile(r"[\s,:\ufeff]*")
_STRUCTURE = re.compile(r'\\.?|["\[\]{}]', re.DOTALL)
_BARE_WORD = re.compile(r'.[^\s,:"\[\]{}]*')


class Scanner:
    def __init__(self, origin: object, file: TextIO) -> None:
        self._origin, self._file = origin, file
        self._text, self._at, self._is_all_read = "", 0, False

    def peek(self) -> str:
        """The character that the next value or bracket starts with, or nothing at the end."""
        while True:
            self._fill()
            start, self._at = self._at, _BETWEEN.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at == start:
                return self._text[start : start + 1]

    def enter(self) -> None:
        self._at += 1

    def has_more(self) -> bool:
        """Whether the array or object that was entered last has more in it. If not, it is left."""
        if not (following := self.peek()):
            raise self._cut_short()
        self._at += following in "]}"
        return following not in "]}"

    def take(self) -> str:
        """The next value's text. One over `MAX_RECORD_CHARS` is cut, but stays over the limit."""
        if not (first := self.peek()):
            raise self._cut_short()
        text, start = self._text, self._at
        if first not in '"[{':
            self._at = _BARE_WORD.match(text, start).end()  # type: ignore[union-attr]
            return text[start : self._at]
        with suppress(ValueError, RecursionError):
            _, self._at = DECODER.raw_decode(text, start)
            return text[start : self._at]
        return text[start : start + min(self._skip(), MAX_RECORD_CHARS + 1)]

    def _skip(self) -> int:
        """Pass a value that is broken or too large, by its brackets alone. Returns its length."""
        depth, is_in_string, length = 0, False, 0
        while self._at < len(self._text):
            start, self._at = self._at, len(self._text)
            for found in _STRUCTURE.finditer(self._text, start):
                if found[0] == "\\" and not self._is_all_read:  # What it escapes is in the next piece.
                    self._at -= 1
                elif found[0] == '"':
                    is_in_string = not is_in_string
                elif not is_in_string:
                    depth += (found[0] in "[{") - (found[0] in "]}")
                if depth > MAX_DEPTH:
                    raise InputError(
                        f"{self._origin} is nested more than {MAX_DEPTH:,} deep. Export it again."
                    )
                if not depth and not is_in_string:
                    self._at = found.end()
                    return length + self._at - start
            if (length := length + self._at - start) > MAX_SKIPPED_CHARS:
                raise InputError(
                    f"{self._origin} has a value that runs past {MAX_SKIPPED_CHARS:,} characters. "
                    'Write the records as one array, alone or under "articles".'
                )
            self._fill()
        raise self._cut_short()

    def _fill(self) -> None:
        """Keep more than the largest record ahead."""
        if not self._is_all_read and len(self._text) - self._at <= MAX_RECORD_CHARS:
            piece = self._file.read(2 * MAX_RECORD_CHARS)
            self._text, self._at = self._text[self._at :] + piece, 0
            self._is_all_read = len(piece) < 2 * MAX_RECORD_CHARS

    def _cut_short(self) -> InputError:
        return InputError(
            f"{self._origin} is not valid JSON: it is cut short, or a quote or bracket is never closed. "
            "Correct it, or export it again."
        )
