import re
from dataclasses import replace
from datetime import timedelta
from statistics import mean

import pytest

from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Example, Period, Query, Quote
from chronicle.method.ranking import Feedback, shortlist
from chronicle.method.ranking.ranker import MARKS, DefaultRanker
from tests.ranking.newsroom import NOW, PAST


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
    assert room.chosen(replace(ranker, lessons=replace(ranker.lessons, reported=reported)))[0] == second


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


def quotes(*lines):
    return tuple(Quote(NOW.first, each, None) for each in lines)


def test_what_is_like_a_hidden_entry_falls_and_what_is_like_a_pinned_one_rises(room):
    feedback = Feedback(quotes("An earthquake kills hundreds.") * 3, quotes("Floods kill dozens.") * 3)
    found = room.rankers["disasters"].candidates(room.filtered(), NOW, 100, feedback, room.settings)

    def marks(word):
        return mean(each.features[MARKS] for each in found if word in each.text.lower())

    assert marks("flood") < 0 < marks("quake")


def test_hiding_entries_of_another_kind_pushes_no_true_one_out(room):
    floods, strays = room.asked(Query("floods")), room.asked(Query("wildfires, storms"), top=4)
    assert ({each.kind for each in room.stories(floods)}, len(strays)) == ({"flood"}, 4)
    hidden = Feedback(hidden=quotes(*(each.text for each in strays)))
    after = room.chosen(DefaultRanker(Query("floods")), feedback=hidden)
    assert set(room.stories(after)) == set(room.stories(floods))


def test_a_rare_kind_gives_a_short_list_and_one_that_never_happened_none(room):
    true = {each for each in room.sample.stories if each.kind == "shipwreck" and each.date in NOW}
    found = room.stories(room.asked(Query("shipwrecks"), top=100))
    assert 0.8 * len(true) <= len(found) <= len(true) < 30
    assert set(found) <= true
    assert room.asked(Query("volcanic eruptions")) == []


def test_but_not_rules_out_a_kind_and_leaves_the_others(room):
    every, rest = (
        {each.kind for each in room.stories(room.asked(Query(words), top=60))}
        for words in ("disasters", "disasters but not wildfires")
    )
    assert every - rest == {"wildfire"}


def test_two_halves_of_one_story_become_one_entry_with_all_its_reports(room, monkeypatch):
    ranker, read = room.rankers["disasters"], shortlist.read
    whole = room.chosen(ranker)

    def halves(filtered, groups):
        parts = (
            (e.stories[own], e.likeness[own], e.overlap) for e in groups for own in (slice(1), slice(1, None))
        )
        return read(filtered, [shortlist.Group(*each) for each in parts if len(each[0])])

    monkeypatch.setattr(shortlist, "read", halves)
    split = room.chosen(ranker)
    assert room.judge("disasters", split).repeats == 0
    assert any(len(each.stories) > 1 for each in split)
    assert len(set(room.stories(split)) & set(room.stories(whole))) >= 0.8 * len(whole)
