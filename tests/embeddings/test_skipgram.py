import numpy as np

from chronicle.method.embeddings.setty.skipgram import skipgram


def test_tokens_that_share_sentences_end_up_close_and_a_rare_one_has_no_vector():
    random = np.random.default_rng(0)
    sentences = random.integers(0, 50, (4000, 6)) + 50 * random.integers(0, 4, (4000, 1))
    text = np.append(np.pad(sentences, ((0, 0), (0, 1)), constant_values=-1), 200).astype(np.int32)

    vectors = skipgram(text, 201, 5, 2, seed=0)

    nearest = (vectors[:200] @ vectors[:200].T - np.eye(200)).argmax(axis=1)
    assert (nearest // 50 == np.arange(200) // 50).all()
    assert not vectors[200].any()
    assert (vectors == skipgram(text, 201, 5, 2, seed=0)).all()
