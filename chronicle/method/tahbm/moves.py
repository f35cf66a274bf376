"""Moves of whole events. An article alone hardly ever leaves its event, nor changes its topic.

The topic move is a Gibbs step. Merges and splits are optimisation: each is taken if it raises the joint.
"""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from chronicle.core.compiling import kernel
from chronicle.method.tahbm.gibbs import count_topic, draw, rescale, weigh_topic_word
from chronicle.method.tahbm.state import Corpus, Ints, Latent, Priors, Topics

Members = NDArray[np.int64]
SPLIT_WORDS = 4


@kernel
def members_of(latent: Latent) -> list[Members]:
    """The articles in each event slot, in time order."""
    order = np.argsort(latent.events, kind="mergesort")
    bounds = np.searchsorted(latent.events[order], np.arange(len(order) + 2))
    return [order[bounds[slot] : bounds[slot + 1]] for slot in range(len(order) + 1)]


@kernel
def words_of(members: Members, switch: int, corpus: Corpus, latent: Latent) -> Ints:
    """The sorted topic words (`switch` 0) or event words (1) of some articles."""
    words, count = np.empty((corpus.offsets[members + 1] - corpus.offsets[members]).sum(), np.int32), 0
    for article in members:
        for i in range(corpus.offsets[article], corpus.offsets[article + 1]):
            words[count] = corpus.words[i]
            count += int(latent.is_event_word[i] == switch)
    return np.sort(words[:count]) if len(members) > 1 else words[:count]


@kernel
def draw_common_topic(
    members: Members, corpus: Corpus, latent: Latent, topics: Topics, priors: Priors, random: Generator
) -> None:
    """Give one topic to articles that are out of the topics' counts, and count them in."""
    counts, added = topics.relevance_counts, np.zeros(2)
    weights = np.ones(counts.shape[1])
    for article in members:
        s = latent.relevant[article]
        for topic in range(len(weights)):
            weights[topic] *= (counts[s, topic] + added[s] + priors.alpha) / (
                counts[0, topic] + counts[1, topic] + added[0] + added[1] + priors.slot_mass
            )
        rescale(weights)
        added[s] += 1
    words, repeats = words_of(members, 0, corpus, latent), 0
    for position, word in enumerate(words):
        repeats = repeats + 1 if position and word == words[position - 1] else 0
        weigh_topic_word(weights, word, repeats, position, topics, priors)
    topic = draw(weights, random)
    for article in members:
        latent.topics[article] = topic
        count_topic(article, 1, corpus, latent, topics)


@kernel
def start_topics(
    slots: Ints, new: NDArray[np.bool_], corpus: Corpus, latent: Latent, topics: Topics, priors: Priors,
    random: Generator,
) -> None:  # fmt: skip
    """New articles take their event's topic. A new event draws one, given the events before it."""
    members = members_of(latent)
    for slot in slots:
        known, joining = members[slot][~new[members[slot]]], members[slot][new[members[slot]]]
        if len(known):
            for article in joining:
                latent.topics[article] = latent.topics[known[0]]
                count_topic(article, 1, corpus, latent, topics)
        else:
            draw_common_topic(joining, corpus, latent, topics, priors, random)


@kernel
def move_topics(
    slots: Ints, corpus: Corpus, latent: Latent, topics: Topics, priors: Priors, random: Generator
) -> None:
    """Draw z anew for each event whose articles agree on it."""
    members = members_of(latent)
    for slot in slots:
        articles = members[slot]
        if len(articles) and (latent.topics[articles] == latent.topics[articles[0]]).all():
            for article in articles:
                count_topic(article, -1, corpus, latent, topics)
            draw_common_topic(articles, corpus, latent, topics, priors, random)


@kernel
def log_rising(base: float, steps: int) -> float:
    """log of base (base + 1) ... (base + steps - 1)."""
    if steps <= 1:
        return math.log(base) if steps else 0.0
    return math.lgamma(base + steps) - math.lgamma(base)


@kernel
def log_evidence(members: Members, corpus: Corpus, latent: Latent, priors: Priors) -> float:
    """One event's factor of the joint, with its mean integrated out and its sigma fitted."""
    total = math.log(priors.new_event_weight / priors.epsilon)
    for count in np.bincount(latent.topics[members]):
        total += log_rising(priors.epsilon, count)
    words, repeats = words_of(members, 1, corpus, latent), 0
    for position, word in enumerate(words):
        repeats = repeats + 1 if position and word == words[position - 1] else 0
        total += math.log(priors.beta_event[word] + repeats)
    total -= log_rising(priors.event_mass, len(words))
    size, spread = len(members), corpus.days[members].astype(np.float64).std()
    sigma = min(spread, priors.max_sigma) + priors.tau
    total -= (size - 1) * math.log(sigma * math.sqrt(2 * math.pi)) + 0.5 * math.log(size)
    return float(total - 0.5 * size * (spread / sigma) ** 2)


@kernel
def total_log_evidence(corpus: Corpus, latent: Latent, priors: Priors) -> float:
    total = 0.0
    for members in members_of(latent):
        if len(members):
            total += log_evidence(members, corpus, latent, priors)
    return total


@kernel
def merge_events(pairs: Ints, corpus: Corpus, latent: Latent, priors: Priors) -> None:
    """Try to merge the events of each pair of articles."""
    members = members_of(latent)
    evidence = np.array([log_evidence(each, corpus, latent, priors) if len(each) else 0 for each in members])
    for pair in range(len(pairs)):
        kept, other = latent.events[pairs[pair, 0]], latent.events[pairs[pair, 1]]
        if kept == other:
            continue
        both = np.sort(np.concatenate((members[kept], members[other])))
        if corpus.days[both[-1]] - corpus.days[both[0]] > priors.max_span:
            continue
        together = log_evidence(both, corpus, latent, priors)
        if together > evidence[kept] + evidence[other]:
            members[kept], evidence[kept] = both, together
            for article in both:
                latent.events[article] = kept


@kernel
def propose_splits(members: Members, corpus: Corpus, latent: Latent) -> list[NDArray[np.bool_]]:
    """Cut at the longest silence, or by who uses each of the commonest event words."""
    days = corpus.days[members]
    proposals = [days > days[np.argmax(days[1:] - days[:-1])]]
    words = words_of(members, 1, corpus, latent)
    distinct = np.unique(words)
    counts = np.searchsorted(words, distinct, side="right") - np.searchsorted(words, distinct)
    for word in distinct[np.argsort(-counts, kind="mergesort")[:SPLIT_WORDS]]:
        uses = [(corpus.words[corpus.offsets[a] : corpus.offsets[a + 1]] == word).any() for a in members]
        proposals.append(np.array(uses))
    return proposals


@kernel
def split_events(slots: Ints, corpus: Corpus, latent: Latent, priors: Priors) -> None:
    """Split each event in two if that is likelier. The events must be numbered without gaps."""
    members, unused = members_of(latent), latent.events.max() + 1
    for slot in slots:
        articles = members[slot]
        if len(articles) < 4:
            continue
        best, leaving = log_evidence(articles, corpus, latent, priors), articles[:0]
        for side in propose_splits(articles, corpus, latent):
            if 0 < side.sum() < len(side):
                apart = log_evidence(articles[side], corpus, latent, priors)
                apart += log_evidence(articles[~side], corpus, latent, priors)
                if apart > best:
                    best, leaving = apart, articles[side]
        if len(leaving):
            latent.events[leaving] = unused
            unused += 1
