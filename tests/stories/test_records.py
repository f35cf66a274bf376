import numpy as np
import pytest
from scipy import sparse

from chronicle.core.records import Article
from chronicle.method.embeddings.words import WordVectors
from chronicle.method.stories import MEMBER, STORY, Stories
from chronicle.method.stories.attention import News
from chronicle.method.stories.vocabulary import Tally, Vocabulary


def story(day, word, source):
    table, members = np.zeros(1, STORY), np.zeros(2, MEMBER)
    table["day"], members["day"], members["key"] = day, day, [day, day + 100]
    bags = sparse.csr_array(np.array([[1, 0.5]], np.float32))
    return Stories(table, members, bags, bags, [word, "común"], [source])


def content(stories):
    return {name: array.tobytes() for name, array in stories.to_arrays().items()}


def test_a_story_taken_from_others_has_nothing_left_of_them():
    one, other = story(2, "quake", "Wire"), story(1, "secret", "Gazette")
    both = Stories.from_arrays(Stories.join([one, other]).to_arrays())
    assert content(both.take(both.table["day"] == 2)) == content(Stories.join([one]))
    assert both.take(np.ones(2, bool)).table["day"].tolist() == [1, 2]
    assert len(both.take(np.zeros(2, bool))) == len(Stories.join([])) == 0


def test_the_tallies_of_two_months_add_up_to_that_of_both():
    titles = ["Outlook: floods in Peru's north"] * 5 + ["A quake shakes the U.S. and Peru"]
    articles = [Article("", None, title) for title in titles]
    leads = [["flood", "peru"]] * 5 + [["quake", "u.s.", "peru"]]
    parts = [
        Tally.from_arrays(Tally.of(articles[at], leads[at]).to_arrays()) for at in (slice(3), slice(3, 6))
    ]
    total = Tally.sum(parts)
    assert dict(zip(total.lemmas, total.uses, strict=True)) == {"flood": 5, "peru": 6, "quake": 1, "u.s.": 1}
    assert (total.name_votes > 0).tolist() == [False, True, False, True]
    assert (total.articles, total.rubrics, parts[0].rubrics) == (6, {"outlook"}, set())


def test_of_too_many_stories_the_largest_and_most_prominent_stay():
    stories = Stories.join([story(day, "quake", "Wire") for day in (1, 2, 3)])
    stories.table["prominence"] = 9, 1, 2
    stories = stories.with_members(stories.members["key"] != 101)
    assert [stories.foremost(most).table["day"].tolist() for most in (1, 2, 3)] == [[3], [2, 3], [1, 2, 3]]


@pytest.mark.parametrize(("length", "expected"), [(8, {"ferry", "sink"}), (60, {"ferry", "sink", "rescue"})])
def test_a_long_report_has_the_words_of_its_event(length, expected):
    leads, reports = [["ferry", "sink"], ["rescue"], ["vote"]], np.zeros(3, MEMBER)
    reports["event"] = 1, 1, 2
    tally = Tally.of([Article("", None, "News")] * 3, leads)
    vocabulary = Vocabulary(tally, WordVectors([], np.zeros((0, 1), np.float32)))
    news = News(reports, reports[:0], [], [], leads, np.full(3, length), np.zeros(3), vocabulary)
    assert {news.lemmas[word] for word in news.moments(np.array([0])).indices} == expected
