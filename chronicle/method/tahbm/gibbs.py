"""The collapsed Gibbs conditionals of s, z, e and x, each derived from the joint in fitting/README.md."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from chronicle.core.compiling import step
from chronicle.method.tahbm import NO_EVENT
from chronicle.method.tahbm.state import (
    Corpus,
    Events,
    Floats,
    Ints,
    Latent,
    Priors,
    Topics,
    Uses,
    count_own,
    find_pairs,
    may_use,
    occupy,
    uses_of,
    vacate,
)

LARGE = 1e200
"""Products are faster than logs, but must be kept within bounds."""


class Scratch(NamedTuple):
    """Room for the work on one article."""

    weights: Floats
    """By topic."""
    candidates: Ints
    scores: Floats
    words: Ints
    """Its event words."""
    bases: Floats
    """For each of those: its prior, plus the times that it stood before."""
    own_counts: Ints
    """And its uses in the rest of the article's event."""
    shared: Ints
    """The places of those that a candidate may have."""


@step
def draw(weights: Floats, random: Generator) -> int:
    remaining = 0.0
    for choice in range(len(weights)):
        remaining += weights[choice]
    remaining *= random.random()
    for choice in range(len(weights) - 1):
        remaining -= weights[choice]
        if remaining < 0:
            return choice
    return len(weights) - 1


@step
def log_day_probability(day: int, mean: float, sigma: float) -> float:
    """The Gaussian's mass on [day, day + 1), taken on the side where erfc keeps its precision."""
    distance = abs(day + 0.5 - mean)
    edge = (distance - 0.5) / sigma
    if edge > 30:  # erfc would underflow: take its asymptote.
        beyond = -0.5 * edge**2 - math.log(edge * math.sqrt(2 * math.pi))
        return beyond + math.log1p(-math.exp(-distance / sigma**2))
    scale = sigma * math.sqrt(2)
    return math.log(0.5 * (math.erfc((distance - 0.5) / scale) - math.erfc((distance + 0.5) / scale)))


@step
def sample_relevance(article: int, latent: Latent, topics: Topics, priors: Priors, random: Generator) -> None:
    """s, by Eq 2."""
    counts, topic = topics.relevance_counts, latent.topics[article]

    def weight(s: int) -> float:
        total = counts[s].sum()
        share = (counts[s, topic] + priors.alpha) / (total + counts.shape[1] * priors.alpha)
        return float((total + priors.gamma_relevance) * share)

    counts[latent.relevant[article], topic] -= 1
    latent.relevant[article] = random.random() * (weight(0) + weight(1)) < weight(1)
    counts[latent.relevant[article], topic] += 1


@step
def rescale(weights: Floats) -> None:
    total = 0.0
    for topic in range(len(weights)):
        total += weights[topic]
    for topic in range(len(weights)):
        weights[topic] /= total


@step
def count_topic(article: int, change: int, corpus: Corpus, latent: Latent, topics: Topics) -> None:
    """Add an article to its topic's counts, or take it out."""
    topic = latent.topics[article]
    topics.relevance_counts[latent.relevant[article], topic] += change
    total = 0
    for i in range(corpus.offsets[article], corpus.offsets[article + 1]):
        counted = change * (1 - latent.is_event_word[i])
        topics.word_counts[corpus.words[i], topic] += counted
        total += counted
    topics.word_totals[topic] += total


@step
def weigh_topic_word(
    weights: Floats, word: int, repeats: int, position: int, topics: Topics, priors: Priors
) -> None:
    """Multiply in one factor of Eq 3's product. `repeats` and `position` count topic words only."""
    above, below = repeats + priors.beta_topic, position + priors.topic_mass
    for topic in range(len(weights)):
        weights[topic] *= (topics.word_counts[word, topic] + above) / (topics.word_totals[topic] + below)
    if position % 8 == 7:
        rescale(weights)


@step
def sample_topic(
    article: int,
    corpus: Corpus,
    latent: Latent,
    topics: Topics,
    events: Events,
    priors: Priors,
    weights: Floats,
    random: Generator,
) -> None:
    """z, by Eq 3."""
    event, counts = latent.events[article], topics.relevance_counts
    count_topic(article, -1, corpus, latent, topics)
    events.topic_counts[event, latent.topics[article]] -= 1
    for topic in range(len(weights)):
        weights[topic] = (
            (counts[latent.relevant[article], topic] + priors.alpha)
            * (events.topic_counts[event, topic] + priors.epsilon)
            / (counts[0, topic] + counts[1, topic] + priors.slot_mass)
        )
    previous, repeats, position = -1, 0, 0
    for i in range(corpus.offsets[article], corpus.offsets[article + 1]):
        if not latent.is_event_word[i]:
            repeats = repeats + 1 if corpus.words[i] == previous else 0
            previous = corpus.words[i]
            weigh_topic_word(weights, previous, repeats, position, topics, priors)
            position += 1
    latent.topics[article] = draw(weights, random)
    count_topic(article, 1, corpus, latent, topics)
    events.topic_counts[event, latent.topics[article]] += 1


@step
def gather_event_words(
    article: int, corpus: Corpus, latent: Latent, uses: Uses, priors: Priors, scratch: Scratch
) -> int:
    """Returns their number. The article is out of its event's counts."""
    previous, repeats, length = -1, 0, 0
    for i in range(corpus.offsets[article], corpus.offsets[article + 1]):
        word, x = corpus.words[i], latent.is_event_word[i]
        repeats, previous = repeats * (word == previous), word
        # Written without a branch on the switch, which a processor cannot foresee.
        scratch.words[length], scratch.own_counts[length] = word, uses.counts[uses.own[i]]
        scratch.bases[length] = priors.beta_event[word] + repeats
        repeats, length = repeats + x, length + x
    return length


@step
def log_odds(
    event: int,
    is_own: bool,
    topic: int,
    length: int,
    events: Events,
    uses: Uses,
    priors: Priors,
    scratch: Scratch,
) -> float:
    """The article's topic and event words in an event, against the same words as the first of a new one."""
    odds, above, below, shared = 0.0, events.topic_counts[event, topic] + priors.epsilon, 1.0, 0
    for position in range(length):
        above *= priors.event_mass + position
        below *= priors.event_mass + position + events.word_totals[event]
        scratch.shared[shared] = position
        shared += (
            scratch.own_counts[position] > 0 if is_own else may_use(uses, event, scratch.words[position]) > 0
        )
        if below > LARGE:
            odds, above, below = odds + math.log(above / below), 1.0, 1.0
    ratio = above / below
    for place in range(shared):
        position = scratch.shared[place]
        count = scratch.own_counts[position] if is_own else uses_of(uses, event, scratch.words[position])
        ratio *= 1 + count / scratch.bases[position]
        if ratio > LARGE:
            odds, ratio = odds + math.log(ratio), 1.0
    return odds + math.log(ratio)


@step
def sample_event(
    article: int,
    corpus: Corpus,
    latent: Latent,
    events: Events,
    uses: Uses,
    priors: Priors,
    neighbours: Ints,
    greedy: bool,
    scratch: Scratch,
    random: Generator,
) -> None:
    """e, by Eq 5, as odds against starting a new event.

    The candidates are the events of `neighbours`, which include the article itself. If every article
    is among them, the draw is exact.
    """
    candidates, scores = scratch.candidates, scratch.scores
    day, topic, old = corpus.days[article], latent.topics[article], latent.events[article]
    count_own(article, -1, corpus, latent, uses)
    length = gather_event_words(article, corpus, latent, uses, priors, scratch)
    events.sizes[old] -= 1
    events.topic_counts[old, topic] -= 1
    events.word_totals[old] -= length

    candidates[0], scores[0] = NO_EVENT, math.log(priors.new_event_weight)
    found, best = 1, 0
    for neighbour in neighbours:
        event = latent.events[neighbour]
        span = max(events.last_days[event], day) - min(events.first_days[event], day)
        if events.sizes[event] and span <= priors.max_span and event not in candidates[:found]:
            candidates[found] = event
            scores[found] = log_odds(
                event, event == old, topic, length, events, uses, priors, scratch
            ) + log_day_probability(day, events.means[event], events.sigmas[event])
            best = found if scores[found] > scores[best] else best
            found += 1
    highest = scores[best]
    for place in range(found):
        scores[place] = math.exp(scores[place] - highest)
    choice = best if greedy else draw(scores[:found], random)

    if not events.sizes[old]:
        vacate(events, old)
    if choice:
        new = candidates[choice]
        events.first_days[new] = min(events.first_days[new], day)
        events.last_days[new] = max(events.last_days[new], day)
    else:
        new = occupy(events)
        events.means[new] = day + random.random() + priors.tau * random.standard_normal()
        events.sigmas[new] = priors.tau
        events.first_days[new] = events.last_days[new] = day
    latent.events[article] = new
    events.sizes[new] += 1
    events.topic_counts[new, topic] += 1
    events.word_totals[new] += length
    if new != old:
        find_pairs(article, corpus, latent, uses)
    count_own(article, 1, corpus, latent, uses)


@step
def sample_switches(
    article: int,
    corpus: Corpus,
    latent: Latent,
    topics: Topics,
    events: Events,
    uses: Uses,
    priors: Priors,
    random: Generator,
) -> None:
    """x for each of an article's words, by Eq 4."""
    topic, event = latent.topics[article], latent.events[article]
    start, end = corpus.offsets[article], corpus.offsets[article + 1]
    event_words = int(latent.is_event_word[start:end].sum())
    # The totals without this article.
    event_rest = events.word_totals[event] - event_words
    topic_rest = topics.word_totals[topic] - (end - start - event_words)
    for i in range(start, end):
        word, place, was = corpus.words[i], uses.own[i], int(latent.is_event_word[i])
        in_event, in_topic = uses.counts[place] - was, topics.word_counts[word, topic] - (1 - was)
        event_words -= was
        topic_words = end - start - 1 - event_words
        # Each side is multiplied by the other's denominator.
        as_event_word = (event_words + priors.gamma_switch) * (in_event + priors.beta_event[word])
        as_topic_word = (topic_words + priors.gamma_switch) * (in_topic + priors.beta_topic)
        as_event_word *= topic_rest + topic_words + priors.topic_mass
        as_topic_word *= event_rest + event_words + priors.event_mass
        now = int(random.random() * (as_event_word + as_topic_word) < as_event_word)
        latent.is_event_word[i], event_words = now, event_words + now
        uses.counts[place], topics.word_counts[word, topic] = in_event + now, in_topic + 1 - now
    events.word_totals[event] = event_rest + event_words
    topics.word_totals[topic] = topic_rest + end - start - event_words


def scratch_for(corpus: Corpus, topics: int, neighbours: int) -> Scratch:
    longest = np.diff(corpus.offsets).max() + 1
    words, counts, shared = np.empty((3, longest), np.int32)
    candidates, scores = np.empty(neighbours + 1, np.int32), np.empty(neighbours + 1)
    return Scratch(np.empty(topics), candidates, scores, words, np.empty(longest), counts, shared)


@step
def sweep(
    articles: NDArray[np.int64],
    unlabelled: NDArray[np.bool_],
    corpus: Corpus,
    latent: Latent,
    topics: Topics,
    events: Events,
    uses: Uses,
    priors: Priors,
    neighbours: Ints,
    greedy: bool,
    scratch: Scratch,
    random: Generator,
) -> None:
    """Lines 3 to 10 of Algorithm 1. `neighbours` has a row for each of `articles`.

    If `greedy`, each article takes its likeliest event.
    """
    for row in range(len(articles)):
        article = articles[row]
        if unlabelled[article]:
            sample_relevance(article, latent, topics, priors, random)
        sample_topic(article, corpus, latent, topics, events, priors, scratch.weights, random)
        sample_event(article, corpus, latent, events, uses, priors, neighbours[row], greedy, scratch, random)
        sample_switches(article, corpus, latent, topics, events, uses, priors, random)
