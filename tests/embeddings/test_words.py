import random

import numpy as np

from chronicle.method.embeddings.words import WordVectors, unit

THEMES = [[f"{theme}{number}" for number in range(12)] for theme in ("storm", "vote", "match")]


def texts():
    stream = random.Random(0)
    return [stream.sample(stream.choice(THEMES), 5) for _ in range(600)]


def test_words_of_one_theme_are_closer_than_those_of_two():
    vectors = WordVectors.train(texts(), seed=0)
    storms, votes = (vectors.vectors[list(map(vectors.words.index, theme))] for theme in THEMES[:2])
    assert (storms @ storms.T).min() > (storms @ votes.T).max()


def test_training_repeats_and_survives_storage():
    first, second = WordVectors.train(texts(), seed=0), WordVectors.train(texts(), seed=0)
    restored = WordVectors.from_arrays(second.to_arrays())
    assert restored.words == first.words
    np.testing.assert_array_equal(restored.vectors, first.vectors)


def test_an_unknown_word_resembles_only_itself_even_with_nothing_to_learn_from():
    for vectors in (WordVectors.train(texts(), seed=0), WordVectors.train([["alone"]], seed=0)):
        unheard, again, other = unit(vectors.with_identity(["unheard", "unheard", "storm1"]))
        assert unheard @ again > 0.99 and abs(unheard @ other) < 0.3
