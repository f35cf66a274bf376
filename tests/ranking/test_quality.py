"""The floor under the chronicles' quality, on the fictional news."""

from statistics import mean

import pytest

import chronicle
from chronicle.core.text.numbers import numbers
from chronicle.fiction import TOPICS
from tests.ranking.newsroom import PAST, TOP


@pytest.mark.parametrize("topic", TOPICS)
def test_entries_are_major_direct_on_topic_dated_and_distinct(room, topic):
    chosen = room.chosen(room.rankers[topic])
    judged = room.judge(topic, chosen)
    assert len(chosen) == TOP
    assert judged.on_topic >= 0.9
    assert judged.major >= 0.7
    assert judged.direct >= 0.9
    assert judged.on_the_day >= 0.8
    assert judged.repeats == 0


def test_five_examples_and_no_news_of_their_time_are_enough(room):
    rankers = {topic: room.untrained(room.sample.reference(topic, PAST).examples[:5]) for topic in TOPICS}
    judged = [room.judge(topic, room.chosen(ranker)) for topic, ranker in rankers.items()]
    assert min(each.on_topic for each in judged) >= 0.85
    assert mean(each.major for each in judged) >= 0.6


def test_a_toll_follows_the_later_reports(room):
    def toll(text):
        return max((figure.value for figure in numbers(text)), default=0)

    chosen = room.chosen(room.rankers["disasters"])
    stated = [
        (toll(candidate.text), {toll(a.title) for a in room.cited(candidate)} - {0}) for candidate in chosen
    ]
    has_risen = [told > min(tolls) for told, tolls in stated if len(tolls) > 1]
    assert len(has_risen) >= 5
    assert mean(has_risen) >= 0.8


@pytest.mark.parametrize("topic", TOPICS)
def test_every_line_stands_in_its_first_article_without_the_dateline(room, topic):
    articles = {article.id: article for article in room.sample.articles}
    entries = chronicle.edition(room.root, topic).entries
    assert len(entries) == TOP
    for entry in entries:
        quoted = articles[entry.articles[0].id]
        assert entry.text.removesuffix(".") in f"{quoted.title}\n{quoted.text}"
        assert not entry.text.split()[0].isupper() or len(entry.text.split()[0]) == 1
