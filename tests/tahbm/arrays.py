"""The kernels' arrays, built from plain lists."""

import numpy as np

from chronicle.method.tahbm.state import Corpus, Latent, Priors


def priors_of(model, max_sigma=4.0, max_span=100):
    return Priors(
        alpha=model.alpha,
        gamma_relevance=model.gamma_s,
        gamma_switch=model.gamma_x,
        epsilon=model.epsilon,
        beta_topic=model.beta_z,
        topic_mass=model.topic_mass,
        beta_event=np.array(model.beta_w),
        event_mass=model.event_mass,
        slot_mass=model.slot_mass,
        new_event_weight=model.kappa,
        tau=model.tau,
        max_sigma=max_sigma,
        max_span=max_span,
    )


def corpus_of(days, texts):
    words = [word for text in texts for word in sorted(text)]
    return Corpus(np.cumsum([0, *map(len, texts)]), np.array(words, np.int32), np.array(days, np.int32))


def latent_of(corpus, events, relevant=0, topics=0, is_event_word=1):
    size = len(corpus.days)
    return Latent(
        np.full(size, relevant, np.int8),
        np.full(size, topics, np.int32),
        np.array(events, np.int32),
        np.full(len(corpus.words), is_event_word, np.int8),
    )


def groups(events):
    """A partition, whatever its events are called."""
    return {frozenset(np.flatnonzero(np.equal(events, event)).tolist()) for event in np.unique(events)}
