import random

import numpy as np

from chronicle.method.embeddings.words import WordVectors

THEMES = [[f"{theme}{number}" for number in range(12)] for theme in ("storm", "vote", "match")]


def texts():
    stream = random.Random(0)
    return [stream.sample(stream.choice(THEMES), 5) for _ in range(600)]


def test_words_of_one_theme_are_closer_than_those_of_two():
    vectors = WordVectors.train(texts(), seed=0)
    storms, votes = vectors.of(THEMES[0]), vectors.of(THEMES[1])
    assert (storms @ storms.T).min() > (storms @ votes.T).max()


def test_training_repeats_and_survives_storage():
    first, second = WordVectors.train(texts(), seed=0), WordVectors.train(texts(), seed=0)
    restored = WordVectors.from_arrays(second.to_arrays())
    assert restored.words == first.words
    np.testing.assert_array_equal(restored.vectors, first.vectors)


def test_unknown_words_are_zero_even_with_nothing_to_learn_from():
    for vectors in (WordVectors.train(texts(), seed=0), WordVectors.train([["alone"]], seed=0)):
        assert not vectors.of(["unheard"]).any()
