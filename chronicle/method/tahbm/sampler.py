"""The model's one operation: resample some articles and hold the rest fixed.

Gibbs sampling polishes a clustering but does not find one, so it starts from one that TF-IDF finds.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import gammaln

from chronicle.core.compiling import kernel
from chronicle.core.method_settings import ModelSettings
from chronicle.core.text.bags import inverse_frequency, presence, unit_rows
from chronicle.core.text.neighbours import Neighbourhood, Rows
from chronicle.method.tahbm import NO_EVENT, Assignments, SharedCounts, gibbs, moves
from chronicle.method.tahbm.state import (
    Corpus,
    Floats,
    Ints,
    Latent,
    Priors,
    Topics,
    Uses,
    count_events,
    count_uses,
    empty_pairs,
    fit_gaussians,
    pair_of,
    place_of,
    renumber,
)

NEIGHBOURS, START_NEIGHBOURS = 4, 24
LEAST_LIKENESS = 0.1
ARTICLES_AT_ONCE = 20_000
WARM_UP_ROUNDS = 5
MERGE_SIMILARITY = 0.2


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


def make_priors(settings: ModelSettings, word_shares: Floats, days: int) -> Priors:
    event_mass = settings.beta_event * settings.vocabulary
    even = np.full(len(word_shares), settings.beta_event)
    return Priors(
        alpha=settings.alpha,
        gamma_relevance=settings.gamma_relevance,
        gamma_switch=settings.gamma_switch,
        epsilon=settings.epsilon,
        beta_topic=settings.beta_topic,
        topic_mass=settings.beta_topic * settings.vocabulary,
        beta_event=event_mass * word_shares if settings.weigh_words else even,
        event_mass=event_mass,
        slot_mass=settings.epsilon * settings.events_per_day * days,
        new_event_weight=settings.epsilon * settings.events_per_day,
        tau=settings.tau,
        max_sigma=settings.max_sigma,
        max_span=settings.max_span_days,
    )


class Sampler:
    """TaHBM over a window of articles, of which those marked `free` may change.

    `counts` are those of all articles, in the window or not. Articles with no event yet must be
    free. s is sampled for those marked `unlabelled`, and stays as given for the rest.
    """

    def __init__(
        self,
        articles: Assignments,
        free: NDArray[np.bool_],
        unlabelled: NDArray[np.bool_],
        counts: SharedCounts,
        settings: ModelSettings,
        random: np.random.Generator,
    ) -> None:
        self.articles, self.unlabelled, self.settings, self.random = articles, unlabelled, settings, random
        self.free = np.flatnonzero(free)
        vocabulary, words = np.unique(articles.words, return_inverse=True)
        rows = np.searchsorted(counts.words, vocabulary)
        self.frequency = counts.article_frequency[rows].astype(np.float64)
        self.new = articles.events == NO_EVENT
        totals, uses = counts.of_languages(rows, int(counts.relevance_topic_counts.sum() + self.new.sum()))
        # The nominal vocabulary stands in for words not yet seen, or a first day would have no rare ones.
        self.shares = self.frequency / (uses + settings.vocabulary)
        self.priors = make_priors(settings, self.shares, int(counts.days))
        self.corpus = Corpus(articles.offsets, words.astype(np.int32), articles.days)
        self.topics = Topics(
            counts.relevance_topic_counts.copy(), counts.word_counts(rows), counts.word_totals
        )
        slots = np.full(len(articles), NO_EVENT, np.int32)
        slots[~self.new] = np.unique(articles.events[~self.new], return_inverse=True)[1]
        self.latent = Latent(
            articles.relevant.copy(), articles.topics.copy(), slots, articles.is_event_word.copy()
        )
        self.vectors = unit_rows(
            presence(articles.offsets, words, len(vocabulary)), inverse_frequency(self.frequency, totals)
        )
        nearest = nearest_articles(self.corpus, self.vectors, self.free, settings.max_span_days)
        self.nearest, self._around_new = nearest[:, : 1 + NEIGHBOURS].copy(), nearest[self.new[self.free]]
        self._uses: Uses | None = None
        self._free_words = int(articles.lengths[free].sum())

    def run(self, track: Callable[[range], Iterable[int]] = iter) -> tuple[Assignments, list[float]]:
        """The articles with their new labels, in which events are private slots, and the likelihood trace."""
        self.start()
        trace = [self.log_likelihood()]
        for done in track(range(1, self.settings.sweeps + 1)):
            self.sweep()
            self.move_topics()
            if done % -(-self.settings.sweeps // 20) == 0:
                trace.append(self.log_likelihood())
        if self.settings.optimise:
            self.merge_and_split()
            self.sweep(greedy=True)
            trace.append(self.log_likelihood())
        latent = self.latent._replace(events=self.latent.events.astype(np.int64))
        return replace(self.articles, **latent._asdict()), trace

    def start(self) -> None:
        corpus, latent, settings = self.corpus, self.latent, self.settings
        vectors, span = Rows.of(self.vectors), settings.max_span_days
        start_events(corpus.days, vectors, self._around_new, latent.events, settings.start_similarity, span)
        # Topics form on whole articles. Only then are words handed over to the events.
        slots = self.random.permutation(np.unique(latent.events[self.new]))
        moves.start_topics(slots, self.new, corpus, latent, self.topics, self.priors, self.random)
        for _ in range(WARM_UP_ROUNDS):
            moves.move_topics(slots, corpus, latent, self.topics, self.priors, self.random)
        lengths = self.articles.lengths
        handed = np.repeat(self.new, lengths) & (start_switches(corpus, latent.events, self.shares) == 1)
        topics = np.repeat(latent.topics, lengths)[handed]
        np.subtract.at(self.topics.word_counts, (corpus.words[handed], topics), 1)
        np.subtract.at(self.topics.word_totals, topics, 1)
        latent.is_event_word[handed] = 1

    def sweep(self, greedy: bool = False) -> None:
        """One iteration of Algorithm 1."""
        corpus, latent = self.corpus, self.latent
        events = count_events(corpus, latent, self.settings.topics)
        fit_gaussians(corpus, latent, events, self.priors)
        if not (self._uses and self._uses.has_room(self._free_words)):
            self._uses = count_uses(corpus, latent)
        state = corpus, latent, self.topics, events, self._uses, self.priors
        scratch = gibbs.scratch_for(corpus, self.settings.topics, self.nearest.shape[1])
        gibbs.sweep(self.free, self.unlabelled, *state, self.nearest, greedy, scratch, self.random)

    def free_slots(self) -> Ints:
        return np.unique(self.latent.events[self.free])

    def move_topics(self) -> None:
        """The sweep has just drawn that of an event of one article."""
        slots, state = self.free_slots(), (self.corpus, self.latent, self.topics, self.priors)
        moves.move_topics(slots[np.bincount(self.latent.events)[slots] > 1], *state, self.random)

    def merge_and_split(self) -> None:
        self._uses = None
        renumber(self.latent.events)
        moves.split_events(self.free_slots(), self.corpus, self.latent, self.priors)
        moves.merge_events(self._similar_events(), self.corpus, self.latent, self.priors)

    def _similar_events(self) -> Ints:
        """Pairs of neighbours whose events are worth trying to merge, the most alike first."""
        slots, size = self.latent.events, len(self.articles)
        pairs = np.column_stack([np.repeat(self.free, self.nearest.shape[1]), self.nearest.ravel()])
        first, second = np.sort(slots[pairs].astype(np.int64), axis=1).T
        distinct = np.unique(first * size + second, return_index=True)[1]
        distinct = distinct[first[distinct] != second[distinct]]
        members = sparse.csr_array((np.ones(size, np.float32), (slots, np.arange(size))))
        centroids = unit_rows(members @ self.vectors)
        cosines = centroids[first[distinct]].multiply(centroids[second[distinct]]).sum(axis=1)
        best = np.argsort(-cosines, kind="stable")[: (cosines >= MERGE_SIMILARITY).sum()]
        chosen: Ints = pairs[distinct[best]].astype(np.int32)
        return chosen

    def log_likelihood(self) -> float:
        """The joint's factors for topic words and for events, per word of the window. It should rise."""
        priors, counts = self.priors, self.topics.word_counts
        total = (gammaln(counts[counts > 0] + priors.beta_topic) - gammaln(priors.beta_topic)).sum()
        total -= (gammaln(self.topics.word_totals + priors.topic_mass) - gammaln(priors.topic_mass)).sum()
        total += moves.total_log_evidence(self.corpus, self.latent, priors)
        return float(total / len(self.corpus.words))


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
