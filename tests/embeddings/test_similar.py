from datetime import date

import pytest

from chronicle.method.embeddings.similar import MATCH, Compared, link, precedents, same_story
from tests.embeddings.history import STORIES, ids, index


@pytest.mark.parametrize("story", list(STORIES)[::5])
def test_the_story_and_the_precedents_are_told_apart(story):
    kind, town = story.split("-")
    subject = Compared.of_events(index(), [f"{story}-0"])
    assert set(ids(same_story(index(), subject, 2))) == {f"{story}-1", f"{story}-2"}
    others = ids(precedents(index(), subject, 8))
    assert len(others) == 8
    assert all(each.startswith(kind) and town not in each for each in others)


def test_a_description_finds_its_story():
    found = same_story(index(), Compared.of_text(index(), "the strike in Corlu"), 3)
    assert {each[:-2] for each in ids(found)} == {"strike-Corlu"}


@pytest.mark.parametrize("find", [same_story, precedents])
def test_no_known_word_is_no_answer(find):
    assert find(index(), Compared.of_text(index(), "xyzzy of the"), 5) == []
    assert find(index(), Compared.of_events(index(), ["blank"]), 5) == []


def test_an_article_is_linked_to_its_event():
    hits = link(index(), "Eskil recount", "The opposition has won the election after a recount.", None, 3)
    assert ids(hits)[0] == "vote-Eskil-2"
    assert hits[0].score > MATCH


@pytest.mark.parametrize("town", ["Arvon", "Faro"])
def test_the_date_decides_between_events_that_read_alike(town):
    hits = link(index(), "Fever outbreak fills hospitals", "", STORIES[f"fever-{town}"], 1)
    assert ids(hits) == [f"fever-{town}-0"]


def test_an_article_on_something_else_or_from_another_time_fits_none():
    recipe = (
        "Whisk the eggs with sugar, fold in flour and butter, and bake until golden. Serve strong coffee."
    )
    assert link(index(), "Sponge cake", recipe, None, 1)[0].score < MATCH
    assert link(index(), "Earthquake destroys houses in Arvon", "", date(1999, 1, 1), 1)[0].score < MATCH
    assert link(index(), "xyzzy", "", None, 1) == []
