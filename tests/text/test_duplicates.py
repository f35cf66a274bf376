from random import Random

import pytest

from chronicle.core.text.bags import find_originals

STORY = [f"word{i}" for i in range(50)]


def originals(*texts, titles=None, days=None):
    return find_originals(titles or [""] * len(texts), texts, days or [0] * len(texts), 0.8, 3)


def test_copies_point_to_the_first_of_their_text():
    assert originals(STORY, STORY[::-1], STORY, STORY) == [None, None, 0, 0]


@pytest.mark.parametrize(("length", "original"), [(45, 0), (35, None)])
def test_a_cut_text_is_a_copy_while_enough_is_left(length, original):
    assert originals(STORY, STORY[:length]) == [None, original]


def test_an_original_is_looked_for_only_some_days_back():
    assert originals(STORY, STORY, STORY, days=[0, 3, 7]) == [None, 0, None]


def test_an_update_with_another_toll_is_news():
    titles = ["Quake kills 12", "Quake kills 40", "12 killed in quake"]
    assert originals(STORY, STORY, STORY, titles=titles) == [None, None, 0]


def test_short_texts_must_be_equal_and_empty_ones_copy_nothing():
    assert originals(["a", "b"], ["a"], ["a", "b"], [], []) == [None, None, 0, None, None]


def test_texts_with_one_word_changed_are_found_among_many():
    random = Random(0)
    texts = [random.choices(STORY, k=80) for _ in range(100)]
    copies = [[*text[: i % 80], "changed", *text[i % 80 + 1 :]] for i, text in enumerate(texts)]
    assert originals(*texts, *copies) == [None] * 100 + list(range(100))


@pytest.mark.parametrize(
    "titles",
    [
        ["Mayor found guilty of fraud", "Mayor found not guilty of fraud"],
        ["Senate votes for the treaty", "Senate votes against the treaty"],
        ["Strike will go ahead", "Strike won’t go ahead"],
        ["Exports up in May", "Exports down in May"],
    ],
)
def test_a_title_that_says_the_opposite_is_news(titles):
    assert originals(STORY, STORY, titles=titles) == [None, None]
