import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chronicle.core.text.bags import bag, encode, inverse_frequency, unit_rows

texts = st.lists(st.lists(st.sampled_from(["b", "a", "nan", "é", "10"]), max_size=6), max_size=5)


@given(texts)
def test_encoded_texts_can_be_read_back(texts):
    offsets, words, vocabulary = encode(texts)
    assert vocabulary == sorted(set().union(*texts))
    assert [[vocabulary[w] for w in words[offsets[i] : offsets[i + 1]]] for i in range(len(texts))] == texts


@given(texts)
def test_a_bag_marks_each_word_once(texts):
    matrix, vocabulary = bag(texts)
    assert matrix.toarray().tolist() == [[word in text for word in vocabulary] for text in texts]


def test_rarer_words_weigh_more_and_every_word_weighs_something():
    weights = inverse_frequency(np.array([0, 1, 50, 100]), 100)
    assert (np.diff(weights) < 0).all()
    assert weights[-1] > 0


def test_rows_are_weighed_and_scaled_in_a_copy():
    matrix, _ = bag([["a", "b"], [], ["c"]])
    scaled = unit_rows(matrix, np.array([3.0, 4.0, 0.0]))
    assert scaled.toarray() == pytest.approx(np.array([[0.6, 0.8, 0], [0, 0, 0], [0, 0, 0]]))
    assert matrix.data.tolist() == [1, 1, 1]
