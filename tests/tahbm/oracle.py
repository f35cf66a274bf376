"""The joint of fitting/README.md in plain Python, for a corpus small enough to enumerate.

Nothing here comes from the package, so that a mistake in the kernels cannot be repeated in the check.
"""

import math
from collections import Counter, namedtuple
from functools import cache
from itertools import product

Model = namedtuple(
    "Model", "topics alpha gamma_s gamma_x epsilon beta_z topic_mass beta_w event_mass kappa slot_mass tau"
)
Story = namedtuple("Story", "day words label")
Settled = namedtuple("Settled", "s z topic_words")
"""An article of another time: it shares no event with the corpus, but it counts in the topics."""


@cache
def rising(base, steps):
    return math.prod(base + step for step in range(steps))


def partitions(size):
    """Each as the articles' event numbers, with events numbered in order of appearance."""
    found = [()]
    for _ in range(size):
        found = [(*head, event) for head in found for event in range(max(head, default=-1) + 2)]
    return found


def relevance_and_topics(model, s, z):
    value = 1.0
    for label in (0, 1):
        value *= rising(model.gamma_s, s.count(label)) / rising(model.topics * model.alpha, s.count(label))
    for count in Counter(zip(s, z, strict=True)).values():
        value *= rising(model.alpha, count)
    return value


def topic_words(model, z, words_by_article):
    value = 1.0
    for topic in range(model.topics):
        words = [word for own, each in zip(z, words_by_article, strict=True) if own == topic for word in each]
        value /= rising(model.slot_mass, z.count(topic)) * rising(model.topic_mass, len(words))
        value *= math.prod(rising(model.beta_z, count) for count in Counter(words).values())
    return value


def switches(model, x):
    return (
        rising(model.gamma_x, x.count(0))
        * rising(model.gamma_x, x.count(1))
        / rising(2 * model.gamma_x, len(x))
    )


def event_topics(model, z):
    return model.kappa / model.epsilon * math.prod(rising(model.epsilon, n) for n in Counter(z).values())


def event_words(model, words):
    value = math.prod(rising(model.beta_w[word], count) for word, count in Counter(words).items())
    return value / rising(model.event_mass, len(words))


@cache
def event_days(days, sigma):
    """The time factor, summed over a fine grid of means."""

    def below(time, mean):
        return 0.5 * (1 + math.erf((time - mean) / (sigma * math.sqrt(2))))

    step, start = sigma / 20, min(days) - 8 * sigma
    means = (start + step * i for i in range(round((max(days) + 1 + 8 * sigma - start) / step)))
    return step * sum(math.prod(below(day + 1, mean) - below(day, mean) for day in days) for mean in means)


def posterior(model, stories, settled):
    """The probability of every (s, z, partition, x), in the order of the four lists that come with it."""
    all_s = list(product(*((0, 1) if story.label is None else (story.label,) for story in stories)))
    all_z = list(product(range(model.topics), repeat=len(stories)))
    all_e = partitions(len(stories))
    all_x = list(product(*(product((0, 1), repeat=len(story.words)) for story in stories)))
    more_s, more_z, more_words = zip(*settled, strict=True)

    def words(x, switch):
        pairs = zip(stories, x, strict=True)
        return tuple([w for w, on in zip(a.words, own, strict=True) if on == switch] for a, own in pairs)

    def by_event(e, values):
        return [[v for own, v in zip(e, values, strict=True) if own == event] for event in set(e)]

    days = [story.day for story in stories]
    of_sz = [[relevance_and_topics(model, s + more_s, z + more_z) for z in all_z] for s in all_s]
    of_zx = [[topic_words(model, z + more_z, words(x, 0) + more_words) for x in all_x] for z in all_z]
    of_x = [math.prod(switches(model, own) for own in x) for x in all_x]
    of_ze = [[math.prod(event_topics(model, own) for own in by_event(e, z)) for e in all_e] for z in all_z]
    of_ex = [
        [
            math.prod(event_words(model, [w for a in own for w in a]) for own in by_event(e, words(x, 1)))
            for x in all_x
        ]
        for e in all_e
    ]
    of_e = [math.prod(event_days(tuple(own), model.tau) for own in by_event(e, days)) for e in all_e]
    weights = [
        of_sz[s][z] * of_zx[z][x] * of_x[x] * of_ze[z][e] * of_ex[e][x] * of_e[e]
        for s, z, e, x in product(*(range(len(each)) for each in (all_s, all_z, all_e, all_x)))
    ]
    total = sum(weights)
    return [weight / total for weight in weights], (all_s, all_z, all_e, all_x)
