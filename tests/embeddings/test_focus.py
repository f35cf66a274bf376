from datetime import date
from functools import cache

import numpy as np
import pytest

from chronicle.method.embeddings import TimeMethod
from chronicle.method.embeddings.focus import focus_time
from chronicle.method.embeddings.index import EventText
from chronicle.method.embeddings.setty.time_vectors import (
    TimeVectors,
    early_fusion,
    feedback_model,
    late_fusion,
    pseudo_relevant,
)
from tests.embeddings.history import EVENTS, PLACES, STORIES, index, index_of

SKIP_GRAM_METHODS = [method for method in TimeMethod if method != TimeMethod.DEFAULT]


@pytest.mark.parametrize("town", PLACES)
def test_a_story_in_other_words_gets_its_year_and_first_day(town):
    first, *_ = found = focus_time(index(), f"Houses were destroyed when earthquakes hit {town}", 99)
    assert (first.year, first.day) == (STORIES[f"quake-{town}"].year, STORIES[f"quake-{town}"])
    assert index().reports.events[first.rows[0]] == f"quake-{town}-0"
    assert sum(each.score for each in found) == pytest.approx(1)


def test_an_event_before_the_reports_gets_the_year_that_they_recall():
    (first,) = focus_time(index(), "The Hollin dam bursts and drowns a valley", 1)
    assert (first.year, first.day) == (1987, None)
    assert {index().reports.events[row] for row in first.rows} == {"dam-0", "dam-1"}


def test_a_year_in_the_text_itself_comes_first():
    assert focus_time(index(), "The 1906 earthquake destroys houses in Arvon", 1)[0].year == 1906


def test_the_day_is_the_one_that_the_report_mentions():
    found = index_of([*EVENTS, EventText("x", date(2020, 3, 5), "A ferry sank off Lorn on Tuesday.")])
    assert focus_time(found, "Ferry sinks off Lorn", 1)[0].day == date(2020, 3, 3)


@cache
def time_vectors():
    return TimeVectors.train(index(), 0)


@pytest.mark.parametrize("text", ["", "of the and", "xyzzy plugh", "?!"])
def test_no_known_word_is_no_answer(text):
    assert focus_time(index(), text, 5) == []
    assert all(
        time_vectors().focus_time(index(), text, method, 5, None) == [] for method in SKIP_GRAM_METHODS
    )


def test_years_are_tokens_whether_written_or_implied():
    vectors = time_vectors()
    assert vectors.years.tolist() == [1987, *range(2010, 2020)]
    assert np.linalg.norm(vectors.times, axis=1) == pytest.approx(1, abs=1e-5)


def test_an_event_specific_vector_follows_the_formula():
    vectors, (row,) = time_vectors(), index().rows_of["dam-0"]
    words = vectors.words[index().bags[[row]].indices].mean(axis=0)
    years, times = vectors.specific(index(), np.array([row]), 0.25)
    assert years.tolist() == [1987, 2012]
    np.testing.assert_allclose(times, 0.75 * vectors.times[[0, 3]] + 0.25 * words, atol=1e-6)


@pytest.mark.parametrize("method", [method for method in SKIP_GRAM_METHODS if method != TimeMethod.GLOBAL])
def test_each_fusion_puts_the_right_year_near_the_top(method):
    # Words at right angles leave the fusion alone to be tested: so few texts teach skip-gram little.
    years = time_vectors().years
    vectors = TimeVectors(
        np.eye(len(index().vocabulary.columns)),
        years,
        np.zeros((len(years), len(index().vocabulary.columns))),
    )
    found = vectors.focus_time(index(), "Dockers strike over wages in Brisk, Oduna", method, 1, None)
    assert found[0].year == STORIES["strike-Brisk"].year


def test_late_fusion_gives_a_faint_word_a_full_vote():
    times, words = np.eye(2), np.array([[0.9, 0.0], [0.1, 0.2], [0.1, 0.2]])
    assert early_fusion(words, np.ones(3), times).argmax() == 0
    assert late_fusion(words, np.ones(3), times) == pytest.approx([1 / 3, 2 / 3])


def test_feedback_favours_the_story_s_own_words_and_finds_reports_without_the_query_s():
    model = feedback_model(index(), np.array(index().rows_of["dam-0"] + index().rows_of["quake-Faro-0"]))
    assert model.sum() == pytest.approx(1)
    assert model[index().vocabulary.columns["plaque"]] > model[index().vocabulary.columns["earthquake"]]
    rows = pseudo_relevant(index(), index().query("plaque"), 5)
    assert [index().reports.events[row] for row in rows] == ["dam-0", "dam-1"]
