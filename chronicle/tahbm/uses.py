"""How often each event uses each word as an event word: a hash table with linear probing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronicle.compiling import kernel, step
from chronicle.tahbm.state import Corpus, Ints, Latent

SCATTER = 0x1E3779B97F4A7C15
MARK_BYTES = 64
Pairs = NDArray[np.int64]
"""An event and a word in one number, or 0 in a free place."""


class Uses(NamedTuple):
    pairs: Pairs
    numbers: Ints
    """Of the pair in each place. They are given in turn, so that an article's counts lie together."""
    counts: Ints
    """By number."""
    own: Ints
    """For each of the corpus's words, the number of its pair. Most lookups are of these."""
    marks: NDArray[np.uint8]
    """For each event, a bit for every word that it has had. Words share bits. It spares most lookups."""
    taken: Ints
    """One number: how many pairs there are."""

    def has_room(self, words: int) -> bool:
        """For so many to come to another event, as each may in a sweep."""
        return bool(self.taken[0] + words < len(self.pairs))


@kernel
def empty_pairs(words: int) -> Pairs:
    size = 64
    while size <= 2 * words:
        size *= 2
    return np.zeros(size, np.int64)


@kernel
def count_uses(corpus: Corpus, latent: Latent) -> Uses:
    pairs = empty_pairs(len(corpus.words))
    numbers, counts = np.zeros(len(pairs), np.int32), np.zeros(len(pairs), np.int32)
    own, marks = np.empty(len(corpus.words), np.int32), np.zeros((len(corpus.days) + 1, MARK_BYTES), np.uint8)
    uses = Uses(pairs, numbers, counts, own, marks, np.zeros(1, np.int32))
    for article in range(len(corpus.days)):
        find_pairs(article, corpus, latent, uses)
        count_own(article, 1, corpus, latent, uses)
    return uses


@step
def find_pairs(article: int, corpus: Corpus, latent: Latent, uses: Uses) -> None:
    for i in range(corpus.offsets[article], corpus.offsets[article + 1]):
        event, word = latent.events[article], corpus.words[i]
        uses.marks[event, word >> 3 & MARK_BYTES - 1] |= 1 << (word & 7)
        pair = pair_of(event, word)
        place = place_of(uses.pairs, pair)
        if not uses.pairs[place]:
            uses.taken[0] += 1
            uses.pairs[place], uses.numbers[place] = pair, uses.taken[0]
        uses.own[i] = uses.numbers[place]


@step
def count_own(article: int, change: int, corpus: Corpus, latent: Latent, uses: Uses) -> None:
    """Add an article to its event's counts, or take it out."""
    for i in range(corpus.offsets[article], corpus.offsets[article + 1]):
        uses.counts[uses.own[i]] += change * latent.is_event_word[i]


@step
def may_use(uses: Uses, event: int, word: int) -> int:
    return int(uses.marks[event, word >> 3 & MARK_BYTES - 1] >> (word & 7) & 1)


@step
def uses_of(uses: Uses, event: int, word: int) -> int:
    place = place_of(uses.pairs, pair_of(event, word))
    return int(uses.counts[uses.numbers[place]]) if uses.pairs[place] else 0


@step
def pair_of(event: int, word: int) -> int:
    return (event + 1 << 32) + word


@step
def place_of(pairs: Pairs, pair: int) -> int:
    last = len(pairs) - 1
    place = (pair * SCATTER >> 32) & last
    while (pairs[place] != pair) & (pairs[place] != 0):
        place = (place + 1) & last
    return place
