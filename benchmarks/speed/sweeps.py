"""The sampler's sweep against tomotopy's LDA: one thread, and the tokens of one part of a backfill."""

import time

import numpy as np

from benchmarks.sampling import fresh_sampler, words_of
from benchmarks.speed.corpora import day_of
from chronicle.core.records import Article
from chronicle.core.settings import Settings
from chronicle.pipeline.scope import LEAST_ARTICLES

SETTINGS = Settings()
ROUNDS = 15


def best_seconds(*works):
    """They take turns, so that a slow spell of the machine falls on all."""

    def seconds(work):
        begun = time.perf_counter()
        work()
        return time.perf_counter() - begun

    return np.min([[seconds(work) for work in works] for _ in range(ROUNDS)], axis=0)


def measure(name, records):
    import tomotopy

    month = records[:LEAST_ARTICLES][-1]["date"][:7]
    articles = [
        Article("", day_of(each), each.get("title", ""), each.get("text", ""))
        for each in records
        if each["date"][:7] <= month
    ]
    texts = words_of(articles, SETTINGS)
    peer = tomotopy.LDAModel(k=SETTINGS.model.topics, seed=0)
    peer.optim_interval = 0
    for text in filter(None, texts):
        peer.add_doc(text)
    peer.train(1, workers=1)
    sampler = fresh_sampler(articles, texts, SETTINGS)
    sampler.start()
    theirs, ours = best_seconds(lambda: peer.train(1, workers=1), sampler.sweep)
    size = len(sampler.corpus.words)
    rates = f"{size / ours / 1e6:.1f} and {size / theirs / 1e6:.1f} million tokens a second"
    yield f"{name}: a sweep's speed against LDA", f"{theirs / ours:.2f}× ({rates})"
