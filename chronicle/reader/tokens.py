"""Lines and pairs as the network takes them, both when it is fitted and when it reads."""

from bisect import bisect
from pathlib import Path
from typing import NamedTuple

from chronicle.reader.protocol import Pair

MOST_TOKENS = 128
DAY_STEPS = (-1, 0, 1, 2, 4, 8, 22)
ALONE, FIRST, SECOND = 0, 1, 2
PARTS = SECOND + len(DAY_STEPS) + 1


class Tokens(NamedTuple):
    ids: list[int]
    parts: list[int]
    """Which line each belongs to. A pair's second line also says how many days later it came."""
    shared: list[int]
    """Whether the pair's other line has it too. A small network is slow to learn that by itself."""
    offsets: list[tuple[int, int]]


class Tokenizer:
    def __init__(self, path: Path) -> None:
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)

    def of_line(self, line: str) -> Tokens:
        found = self._tokenizer.encode(line)
        return Tokens(found.ids, [ALONE] * len(found), [0] * len(found), found.offsets)

    def of_pair(self, pair: Pair) -> Tokens:
        found = self._tokenizer.encode(pair.line, pair.other)
        words, sides = [each.strip("▁").lower() for each in found.tokens], found.sequence_ids
        first, second = ({w for w, at in zip(words, sides, strict=True) if at == side} for side in (0, 1))
        later, both = SECOND + bisect(DAY_STEPS, pair.days), first & second
        parts = [later if side == 1 else FIRST for side in sides]
        return Tokens(found.ids, parts, [int(word in both) for word in words], found.offsets)
