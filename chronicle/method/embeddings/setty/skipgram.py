"""Skip-gram with negative sampling (Mikolov et al. 2013), on one thread so that it repeats."""

from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from chronicle.core.compiling import kernel

Matrix = NDArray[np.float32]
Tokens = NDArray[np.int32]
DIMENSIONS, WINDOW, NEGATIVES = 128, 5, 5
FIRST_RATE, LAST_RATE = 0.025, 0.0001
COMMON = 1e-3
"""A token with a greater share of the text is often skipped."""
NOISE_TABLE = 1 << 20


def skipgram(text: Tokens, size: int, epochs: int, min_count: int, seed: int) -> Matrix:
    """A vector of length 1 for each of `size` tokens, or zeros for a rare one. A -1 ends each sentence."""
    counts = np.bincount(text[text >= 0], minlength=size).astype(float)
    counts[counts < min_count] = 0
    random = np.random.default_rng(seed)
    vectors = (random.uniform(-1, 1, (size, DIMENSIONS)) / DIMENSIONS).astype(np.float32)
    if counts.any():
        ratio = COMMON * counts.sum() / np.maximum(counts, 1)
        kept = np.append((np.sqrt(ratio) + ratio) * (counts > 0), 1)
        noise = random.choice(size, NOISE_TABLE, p=counts**0.75 / (counts**0.75).sum()).astype(np.int32)
        contexts, rates = np.zeros_like(vectors), np.linspace(FIRST_RATE, LAST_RATE, epochs + 1)
        for epoch in range(epochs):
            sample = text[random.random(len(text), np.float32) < kept[text]]
            _train(sample, vectors, contexts, noise, rates[epoch], rates[epoch + 1], random)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True) * (counts > 0)[:, None])


@partial(kernel, fastmath=True)
def _train(
    text: Tokens,
    vectors: Matrix,
    contexts: Matrix,
    noise: Tokens,
    first: float,
    last: float,
    random: Generator,
) -> None:
    change, drawn = np.empty(DIMENSIONS, np.float32), 0
    for at in range(len(text)):
        rate, reach = first + (last - first) * at / len(text), 1 + int(random.random() * WINDOW)
        for way in (-1, 1):
            for near in range(at + way, at + way * (reach + 1), way):
                if text[at] < 0 or not 0 <= near < len(text) or text[near] < 0:
                    break
                own = vectors[text[near]]
                change[:] = 0
                for draw in range(NEGATIVES + 1):
                    drawn = (drawn + 1) % NOISE_TABLE
                    if draw and noise[drawn] == text[at]:
                        continue
                    other, product = contexts[noise[drawn] if draw else text[at]], np.float32(0)
                    for i in range(DIMENSIONS):
                        product += own[i] * other[i]
                    pull = np.float32(rate * ((draw == 0) - 1 / (1 + np.exp(min(-float(product), 20.0)))))
                    for i in range(DIMENSIONS):
                        change[i] += pull * other[i]
                        other[i] += pull * own[i]
                own += change
