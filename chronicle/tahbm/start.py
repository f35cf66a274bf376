"""Where sampling starts. Gibbs polishes a clustering but does not find one, so TF-IDF finds it."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from chronicle.compiling import kernel
from chronicle.tahbm.assignments import NO_EVENT
from chronicle.tahbm.state import Corpus, Floats, Ints
from chronicle.tahbm.uses import empty_pairs, pair_of, place_of
from chronicle.text.neighbours import Neighbourhood, Rows

NEIGHBOURS, START_NEIGHBOURS = 4, 24
LEAST_LIKENESS = 0.1
ARTICLES_AT_ONCE = 20_000


def nearest_articles(
    corpus: Corpus, vectors: sparse.csr_array, articles: NDArray[np.int64], span: int
) -> Ints:
    """A row for each: itself, then the likest within `span` days. Where those run out, itself again."""
    among, rows = Neighbourhood(vectors, corpus.days), []
    for some in np.array_split(articles, -(-len(articles) // ARTICLES_AT_ONCE)):
        days = corpus.days[some]
        cosines = among.near(vectors[some], days - span, days + span, LEAST_LIKENESS)
        rows.append(_likest(Rows.of(cosines), some, corpus.days, span))
    return np.concatenate(rows)


@kernel
def _likest(cosines: Rows, articles: NDArray[np.int64], days: Ints, span: int) -> Ints:
    found, likeness = (
        np.empty((len(articles), 1 + START_NEIGHBOURS), np.int32),
        np.empty(1 + START_NEIGHBOURS),
    )
    for row, article in enumerate(articles):
        found[row], likeness[0], likeness[1:] = article, np.inf, LEAST_LIKENESS
        for i in range(cosines.starts[row], cosines.starts[row + 1]):
            other, place = cosines.columns[i], START_NEIGHBOURS
            fit = cosines.weights[i] / (1 + 2 * ((days[other] - days[article]) / span) ** 2)
            if other != article and fit > likeness[place]:
                while fit > likeness[place - 1]:
                    found[row, place], likeness[place] = found[row, place - 1], likeness[place - 1]
                    place -= 1
                found[row, place], likeness[place] = other, fit
    return found


@kernel
def start_events(
    days: Ints, vectors: Rows, nearest: Ints, events: Ints, similarity: float, span: int
) -> None:
    """In time order, put each article without an event into the likest of its neighbours', or a new one.

    `nearest` has the rows of those articles.
    """
    slots, pairs = len(days) + 1, empty_pairs(len(vectors.columns))
    sizes, day_sums, squares = np.zeros((3, slots))
    first, last, tried = np.full(slots, days[-1]), np.full(slots, days[0]), np.full(slots, -1)
    sums, unused = np.zeros(len(pairs), np.float32), events.max() + 1
    placed = np.flatnonzero(events != NO_EVENT)
    for turn in range(len(placed) + len(nearest)):
        article = int(placed[turn] if turn < len(placed) else nearest[turn - len(placed), 0])
        day, start, end = days[article], vectors.starts[article], vectors.starts[article + 1]
        if turn >= len(placed):
            best, best_fit = unused, similarity
            for neighbour in nearest[turn - len(placed)]:
                event, overlap = events[neighbour], 0.0
                if event == NO_EVENT or tried[event] == article:
                    continue
                tried[event] = article
                for i in range(start, end):
                    overlap += vectors.weights[i] * sums[place_of(pairs, pair_of(event, vectors.columns[i]))]
                distance = (day - day_sums[event] / sizes[event]) / span
                fit = overlap / np.sqrt(squares[event]) / (1 + 2 * distance**2)
                if fit > best_fit and max(last[event], day) - min(first[event], day) <= span:
                    best, best_fit = event, fit
            events[article], unused = best, unused + int(best == unused)
        event = events[article]
        sizes[event] += 1
        day_sums[event] += day
        first[event], last[event] = min(first[event], day), max(last[event], day)
        for i in range(start, end):
            pair, weight = pair_of(event, vectors.columns[i]), vectors.weights[i]
            place = place_of(pairs, pair)
            squares[event] += weight * (2 * sums[place] + weight)
            pairs[place], sums[place] = pair, sums[place] + weight


def start_switches(corpus: Corpus, events: Ints, frequency: Floats) -> NDArray[np.int8]:
    """A word starts as an event word if it is rare, or if another article of its event has it too."""
    articles = np.repeat(np.arange(len(events)), np.diff(corpus.offsets))
    is_first = np.ones(len(articles), bool)
    is_first[1:] = (np.diff(corpus.words) != 0) | (np.diff(articles) != 0)
    _, pairs = np.unique(
        events[articles].astype(np.int64) * len(frequency) + corpus.words, return_inverse=True
    )
    is_shared = np.bincount(pairs, is_first)[pairs] > 1
    is_rare = frequency[corpus.words] <= np.quantile(frequency[corpus.words], 0.3)
    switches: NDArray[np.int8] = (is_shared | is_rare).astype(np.int8)
    return switches
