"""The flat arrays that the kernels work on, and the bookkeeping that keeps their counts right."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chronicle.core.compiling import kernel, step

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
SCATTER = 0x1E3779B97F4A7C15
MARK_BYTES = 64
Pairs = NDArray[np.int64]
"""An event and a word in one number, or 0 in a free place."""


class Corpus(NamedTuple):
    offsets: NDArray[np.int64]
    words: Ints
    """Sorted within each article, so that a word's repeats stand together."""
    days: Ints
    """Ascending."""


class Priors(NamedTuple):
    alpha: float
    gamma_relevance: float
    gamma_switch: float
    epsilon: float
    beta_topic: float
    topic_mass: float
    """beta_topic summed over the vocabulary."""
    beta_event: Floats
    """For each word."""
    event_mass: float
    slot_mass: float
    """epsilon summed over the event slots of all time."""
    new_event_weight: float
    """slot_mass times a new event's time density."""
    tau: float
    max_sigma: float
    max_span: int


class Latent(NamedTuple):
    relevant: NDArray[np.int8]
    topics: Ints
    events: Ints
    is_event_word: NDArray[np.int8]


class Topics(NamedTuple):
    relevance_counts: NDArray[np.int64]
    """Articles, 2 by K."""
    word_counts: Ints
    """Topic words, V by K."""
    word_totals: NDArray[np.int64]


class Events(NamedTuple):
    """One slot more than there are articles, so that a new event always finds one."""

    sizes: Ints
    topic_counts: Ints
    word_totals: Ints
    means: Floats
    sigmas: Floats
    """With tau added."""
    first_days: Ints
    last_days: Ints
    vacant: Ints
    """A stack of empty slots, whose height stands in the last place."""


@kernel
def count_events(corpus: Corpus, latent: Latent, topics: int) -> Events:
    """The events of some articles, without their times."""
    slots = len(corpus.days) + 1
    sizes, totals, first, last = np.zeros((4, slots), np.int32)
    counts, vacant = np.zeros((slots, topics), np.int32), np.zeros(slots + 1, np.int32)
    events = Events(sizes, counts, totals, np.zeros(slots), np.ones(slots), first, last, vacant)
    for article, event in enumerate(latent.events):
        sizes[event] += 1
        counts[event, latent.topics[article]] += 1
        totals[event] += latent.is_event_word[corpus.offsets[article] : corpus.offsets[article + 1]].sum()
    for event in range(slots - 1, -1, -1):
        if not sizes[event]:
            vacate(events, event)
    return events


@step
def vacate(events: Events, event: int) -> None:
    events.vacant[events.vacant[-1]] = event
    events.vacant[-1] += 1


@step
def occupy(events: Events) -> int:
    events.vacant[-1] -= 1
    return int(events.vacant[events.vacant[-1]])


@kernel
def fit_gaussians(corpus: Corpus, latent: Latent, events: Events, priors: Priors) -> None:
    """The M step (Eq 6). Times are mid-day."""
    seen, sums, squares = np.zeros((3, len(events.sizes)))
    for article, event in enumerate(latent.events):
        if not seen[event]:
            events.first_days[event] = corpus.days[article]
        events.last_days[event] = corpus.days[article]
        since = float(corpus.days[article] - events.first_days[event])
        seen[event] += 1
        sums[event] += since
        squares[event] += since**2
    for event in np.flatnonzero(seen):
        mean = sums[event] / seen[event]
        sigma = np.sqrt(max(squares[event] / seen[event] - mean**2, 0.0))
        events.means[event] = events.first_days[event] + mean + 0.5
        events.sigmas[event] = min(sigma, priors.max_sigma) + priors.tau


@kernel
def renumber(events: Ints) -> Ints:
    """Number the events from 0, in order of their first articles. Returns the numbers that they had."""
    numbers, former, count = np.full(events.max() + 1, -1, np.int32), np.empty_like(events), 0
    for article, event in enumerate(events):
        if numbers[event] < 0:
            numbers[event], former[count] = count, event
            count += 1
        events[article] = numbers[event]
    return former[:count]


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
