"""Edits against drafts that are made by hand, so that the ranker can be made to change its mind."""

from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.errors import InputError
from chronicle.core.fingerprints import article_key
from chronicle.core.records import Citation, Edition, Entry, Facts, Figure, Period, Quote
from chronicle.method.editing import Edit
from chronicle.method.editing.corrections import correction
from chronicle.method.editing.drafts import Draft, Item
from chronicle.method.editing.removal import from_edit, from_entry, retold
from chronicle.method.editing.revision import revise

YEAR = Period(date(2021, 1, 1), date(2021, 12, 31))
SEEN = date(2021, 2, 19)


def article(number):
    """Those from number 50 on come after SEEN."""
    return Citation(
        str(number), f"Title {number}", YEAR.first + timedelta(number), f"Outlet {number % 2}", ""
    )


def story(name, numbers, score=1.0):
    cited = [article(number) for number in numbers]
    return Item.of(Entry(name, 1, cited[0].date, cited[0].title, score, (), 0, (name,)), cited)


def draft(chosen, runners_up=(), top=3, year=YEAR):
    return Draft(Edition("test", year, YEAR.last, ()), top, tuple(chosen), tuple(runners_up))


def log(*edits):
    return [Edit(n, "Ed", "", each[0], SEEN, each[1], **dict(*each[2:])) for n, each in enumerate(edits, 1)]


def ranked(revision):
    return [entry.id for entry in sorted(revision.edition.entries, key=lambda entry: entry.rank)]


A, B, C, D = (story(name, range(10 * n, 10 * n + 3), 9 - n) for n, name in enumerate("abcd"))
FULL = draft([A, B, C], [D])


def test_without_edits_the_edition_is_the_draft():
    assert revise(FULL, []).edition == FULL.edition
    assert [(entry.id, entry.rank) for entry in revise(FULL, []).near_misses] == [("d", 4)]


def test_a_hidden_entry_makes_room_and_a_pinned_one_takes_it():
    assert ranked(revise(FULL, log(("hide", A)))) == ["b", "c", "d"]
    pinned = revise(FULL, log(("pin", D)))
    assert (ranked(pinned), [entry.id for entry in pinned.near_misses]) == (["a", "b", "d"], ["c"])
    assert ranked(revise(replace(FULL, top=9), log(("pin", D)))) == ["a", "b", "c", "d"]


def test_an_edited_entry_keeps_its_id_and_follows_its_story_under_another():
    grown = story("renamed", [60, *range(61, 80), 10, 11])
    (entry,) = revise(draft([grown]), log(("pin", B))).edition.entries
    assert (entry.id, entry.text, entry.article_count) == ("b", "Title 60", 22)
    assert not revise(draft([grown]), log(("hide", B))).edition.entries


def test_a_large_story_that_swallows_an_edited_one_is_left_alone():
    large = story("large", [*range(20, 45), 10, 11, 12], 9)
    assert ranked(revise(draft([large]), log(("hide", B)))) == ["large"]
    revised = revise(draft([large]), log(("reword", B, {"text": "Mine"})))
    assert [entry.text for entry in revised.edition.entries] == ["Mine", "Title 20"]


def test_every_fragment_of_a_hidden_story_is_hidden():
    assert ranked(revise(draft([story("x", [10]), story("y", [12, 11]), C]), log(("hide", B)))) == ["c"]


def test_another_story_that_is_given_an_edited_id_gets_a_new_one():
    entries = revise(draft([story("b", [40, 41])]), log(("pin", B))).edition.entries
    assert [(entry.text, entry.id == "b") for entry in entries] == [("Title 10", True), ("Title 40", False)]


def test_merges_chain_and_come_undone():
    merges = [("merge", B, {"other": C}), ("merge", A, {"other": B})]
    first, _ = revise(FULL, log(*merges)).edition.entries
    assert (first.text, first.article_count, set(first.events)) == ("Title 0", 9, set("abc"))
    assert ranked(revise(FULL, log(*merges, ("undo", B, {"undoes": 1})))) == ["a", "c", "d"]


def test_a_split_holds_even_if_the_ranker_later_quotes_the_other_part():
    edits = log(("split", B, {"other": story("own", [12]), "date": article(12).date}))
    for later in (B, story("b", [12, 10, 11])):
        entries = revise(draft([later]), edits).edition.entries
        assert [(e.id, e.text, e.article_count) for e in entries] == [
            ("b", "Title 10", 2),
            ("own", "Title 12", 1),
        ]


def test_an_entry_whose_latest_toll_is_split_off_keeps_the_one_before():
    first = Figure(2, SEEN, article(11))
    facts = Facts((), {"dead": Figure(9, SEEN, article(12), earlier=(first,))})
    whole = replace(B, entry=replace(B.entry, facts=facts))
    revision = revise(draft([whole]), log(("split", whole, {"other": story("own", [12])})))
    assert revision.items["b"].entry.facts.figures == {"dead": first}


def test_a_new_date_can_move_an_entry_into_another_year():
    edits, before = (
        log(("redate", A, {"date": date(2020, 12, 31)})),
        Period(date(2020, 1, 1), date(2020, 12, 31)),
    )
    assert "a" not in ranked(revise(FULL, edits))
    assert ranked(revise(draft([], year=before), edits)) == ["a"]


@st.composite
def rankings(draw):
    """The same articles, grouped and named at random."""
    order, names = draw(st.permutations(range(24))), draw(st.permutations("abcdefgh"))
    cuts = [0, *sorted(draw(st.sets(st.integers(1, 23), min_size=3, max_size=7))), 24]
    items = [story(names[n], order[cuts[n] : cuts[n + 1]], 9 - n) for n in range(len(cuts) - 1)]
    return draft(items[:3], items[3:], top=4)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.data())
def test_edits_hold_however_the_news_is_regrouped(data):
    edits, wanted, gone = [], {}, set()
    for number in range(data.draw(st.integers(1, 5))):
        items = list(revise(data.draw(rankings()), log(*edits)).unedited.values())
        if len(items) < 2:
            break
        item, other = data.draw(st.permutations(items))[:2]
        action = data.draw(st.sampled_from(["hide", "reword", "merge"]))
        if action == "reword":
            wanted[item.entry.id] = f"Line {number}"
        else:
            gone.add((item if action == "hide" else other).entry.id)
        edits.append(
            (action, item, {"reword": {"text": f"Line {number}"}, "merge": {"other": other}}.get(action, {}))
        )
    entries = revise(data.draw(rankings()), log(*edits)).edition.entries

    lines, events = {e.id: e.text for e in entries}, [event for e in entries for event in e.events]
    assert {name: lines.get(name) for name in wanted.keys() - gone} == {
        n: wanted[n] for n in wanted.keys() - gone
    }
    assert gone.isdisjoint(lines)
    assert len(events) == len(set(events))
    assert all(entry.id in entry.events for entry in entries)
    assert sorted(entry.rank for entry in entries) == list(range(1, len(entries) + 1))


def test_a_takedown_of_an_entry_sets_free_the_one_that_it_took_in():
    forgotten = set(A.entry.articles).__contains__
    edits = [from_edit(edit, forgotten) for edit in log(("merge", A, {"other": B}))]

    assert ranked(revise(draft([B, C, D]), edits)) == ["b", "c", "d"]


def test_a_forgotten_source_is_no_longer_named_among_an_entrys_outlets():
    [edit] = log(("pin", A))

    cleaned = from_edit(edit, lambda citation: citation.source == "Outlet 1")

    assert cleaned.item.entry.outlets == {"Outlet 0": 2}
    assert "Outlet 1" not in repr(cleaned)


def quote(number):
    return Quote(article(number).date, f"Line {number}", article(number))


def without(number, edits):
    return [from_edit(each, lambda cited: cited == article(number)) for each in edits]


def test_a_takedown_of_a_chosen_line_brings_back_the_wording_before_it():
    edits = log(("reword", A, {"text": "Mine"}), ("requote", A, {"quote": quote(1)}))
    assert revise(FULL, edits).items["a"].entry.text == "Line 1"
    assert revise(FULL, without(1, edits)).items["a"].entry.text == "Mine"


def test_a_merge_outlasts_the_takedown_of_a_line_that_was_replaced():
    edits = log(("requote", A, {"quote": quote(1)}), ("merge", A, {"other": B}))
    revision = revise(draft([B, C]), without(0, edits))
    assert (ranked(revision), revision.items["a"].entry.text) == (["a", "c"], "Line 1")


def test_quotes_follow_an_article_that_a_correction_has_moved():
    item = replace(A, other_lines=(quote(7),))
    [edit] = log(("requote", item, {"quote": quote(7)}))
    moved = edit.following({article_key(article(7)): article(8)})
    assert article_key(article(7)) in edit.keys
    assert moved.quote.article == moved.item.other_lines[0].article == article(8)


@pytest.mark.parametrize(
    ("typed", "name", "country", "lat"),
    [
        ("Los Angeles, CA", "Los Angeles", "US", 34),
        ("Paris, France", "Paris", "FR", 49),
        ("paris, texas, USA", "Paris", "US", 34),
        ("London, CA", "London", "CA", 43),
        ("Birmingham, AL", "Birmingham", "US", 34),
        ("Birmingham, UK", "Birmingham", "GB", 52),
        ("Portland, Maine", "Portland", "US", 44),
        ("Atlanta, Georgia", "Atlanta", "US", 34),
        ("Washington, D.C.", "Washington", "US", 39),
        ("Toronto, Ontario", "Toronto", "CA", 44),
        ("Bangalore, India", "Bengaluru", "IN", 13),
        ("Orlin, France", "Orlin", "FR", None),
        ("Orlin, TX", "Orlin", "US", None),
    ],
)
def test_a_place_is_read_as_people_write_it(typed, name, country, lat):
    place = correction(A.entry, "place", typed, SEEN).value
    assert (place.name, place.country, place.lat and round(place.lat)) == (name, country, lat)


@pytest.mark.parametrize("typed", ["Orlin, CA", "Ontario, CA", "Orlin, Georgia", "Georgia"])
def test_a_place_that_may_be_in_two_countries_is_refused(typed):
    with pytest.raises(InputError, match="Say which"):
        correction(A.entry, "place", typed, SEEN)


def test_an_entrys_language_follows_its_line():
    def language(*edits):
        return next(
            e.language for e in revise(draft([polish, B]), log(*edits)).edition.entries if e.id == "a"
        )

    german = Quote(SEEN, "Ein Beben", replace(article(1), language="de"))
    polish = replace(A, entry=replace(A.entry, language="pl"), other_lines=(german,))
    requote, reword = ("requote", polish, {"quote": german}), ("reword", polish, {"text": "Un séisme"})
    assert language(("pin", polish)) == language(("merge", polish, {"other": B})) == "pl"
    assert language(requote) == language(reword, requote) == "de"
    assert language(reword) == ""
    assert language(requote, ("reword", polish, {"text": "Un séisme", "language": "fr"})) == "fr"
    assert retold(polish, lambda said: said == article(0)).entry.language == "de"
    assert from_entry(polish.entry, lambda said: said == article(0)).language == ""
