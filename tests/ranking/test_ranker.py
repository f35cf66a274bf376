import re
from dataclasses import replace
from datetime import timedelta
from statistics import mean

import pytest

from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Example, Period
from chronicle.method.ranking import LIKING, Feedback
from tests.ranking.newsroom import NOW, PAST


def test_the_reference_moves_the_weights(room):
    sports, politics = room.rankers["sports"], room.rankers["politics"]
    assert sports.learned.keys() == sports.prior(room.pool).weights.keys()
    assert sports.prior(room.pool) != sports.model(room.pool) != politics.model(room.pool)


def test_top_is_a_ceiling_that_a_thin_topic_does_not_reach(room):
    chosen = room.chosen(room.rankers["disasters"], top=1000)
    assert len(chosen) < 1.2 * sum(s.topic == "disasters" and s.date in NOW for s in room.sample.stories)
    assert room.judge("disasters", chosen).on_topic >= 0.9


def test_a_few_days_get_a_few_entries(room):
    week = Period(NOW.first, NOW.first + timedelta(6))
    assert 1 <= len(room.chosen(room.rankers["sports"], week, top=25)) <= 2


def test_an_entry_of_the_reference_is_not_repeated(room):
    ranker = room.rankers["disasters"]
    first, second, *_ = room.chosen(ranker)
    reported = {int(room.pool.reports["key"][first.reports[-1]]): Period(first.date, first.date)}
    assert room.chosen(replace(ranker, reported=reported))[0] == second


def test_terms_are_required_and_excluded_in_any_form(room):
    ranker = room.rankers["disasters"]
    required = room.chosen(ranker, require=("Floods",))
    assert required
    assert all(
        "flood" in f"{a.title} {a.text}".lower() for candidate in required for a in room.cited(candidate)
    )
    assert not any(
        re.search(r"(?i)floods?\b", candidate.text) for candidate in room.chosen(ranker, exclude=("flood",))
    )


def test_sources_are_required_and_excluded(room):
    ranker = room.rankers["disasters"]
    source = room.cited(room.chosen(ranker)[0])[0].source

    def cited(**rules):
        return {
            article.source for candidate in room.chosen(ranker, **rules) for article in room.cited(candidate)
        }

    assert cited(sources=(source.upper(),)) == {source}
    assert cited(exclude_sources=(source,)) == cited() - {source}
    assert cited(sources=("nobody",)) == set()


def test_a_term_of_stop_words_is_refused(room):
    with pytest.raises(WorkspaceError, match=r"'the'.*only stop words"):
        room.chosen(room.rankers["disasters"], require=("the",))


def test_a_name_in_every_example_is_the_subject(room):
    happenings = [
        "holds an election",
        "is hit by floods",
        "wins a cup final",
        "signs a treaty",
        "passes a bill",
    ]
    examples = [
        Example(PAST.first + timedelta(50 * n), f"Corvenia {what}.") for n, what in enumerate(happenings)
    ]
    chosen = room.chosen(room.untrained(examples))
    assert chosen
    assert all(any("Corven" in a.title + a.text for a in room.cited(candidate)) for candidate in chosen)


def test_what_is_like_a_hidden_entry_falls_and_what_is_like_a_pinned_one_rises(room):
    feedback = Feedback(wanted=("An earthquake kills hundreds.",) * 3, unwanted=("Floods kill dozens.",) * 3)
    found = room.chosen(room.rankers["disasters"], top=100, feedback=feedback)

    def liking(word):
        return mean(each.features[LIKING] for each in found if word in each.text.lower())

    assert liking("flood") < 0 < liking("quake")
