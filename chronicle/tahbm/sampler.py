"""The model's one operation: resample some articles and hold the rest fixed."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import gammaln

from chronicle.config.method import ModelSettings
from chronicle.tahbm import gibbs, moves
from chronicle.tahbm.assignments import NO_EVENT, Assignments, SharedCounts
from chronicle.tahbm.start import NEIGHBOURS, nearest_articles, start_events, start_switches
from chronicle.tahbm.state import (
    Corpus,
    Floats,
    Ints,
    Latent,
    Priors,
    Topics,
    count_events,
    fit_gaussians,
    renumber,
)
from chronicle.tahbm.uses import Uses, count_uses
from chronicle.text.bags import inverse_frequency, presence, unit_rows
from chronicle.text.neighbours import Rows

WARM_UP_ROUNDS = 5
MERGE_SIMILARITY = 0.2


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
        # The nominal vocabulary stands in for words not yet seen, or a first day would have no rare ones.
        shares = self.frequency / (counts.article_frequency.sum() + settings.vocabulary)
        self.priors = make_priors(settings, shares, int(counts.days))
        self.corpus = Corpus(articles.offsets, words.astype(np.int32), articles.days)
        self.topics = Topics(
            counts.relevance_topic_counts.copy(), counts.word_counts(rows), counts.word_totals
        )
        self.new = articles.events == NO_EVENT
        slots = np.full(len(articles), NO_EVENT, np.int32)
        slots[~self.new] = np.unique(articles.events[~self.new], return_inverse=True)[1]
        self.latent = Latent(
            articles.relevant.copy(), articles.topics.copy(), slots, articles.is_event_word.copy()
        )
        total = int(counts.relevance_topic_counts.sum() + self.new.sum())
        self.vectors = unit_rows(
            presence(articles.offsets, words, len(vocabulary)), inverse_frequency(self.frequency, total)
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
        handed = np.repeat(self.new, lengths) & (start_switches(corpus, latent.events, self.frequency) == 1)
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
