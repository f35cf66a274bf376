from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

import chronicle
from chronicle.core.errors import CheckFailedError, InputError
from chronicle.core.records import Period
from chronicle.pipeline.stages import rank
from chronicle.service.edit import Editor
from chronicle.service.explain import explain
from chronicle.service.maintain import refit
from chronicle.service.published import release, rollback
from tests.pipeline.world import BUILT, MONDAY, TUESDAY, news

NAME = "disasters"


@pytest.fixture
def world(world):
    return world.only(NAME)


@pytest.fixture
def editor(world):
    with world.open() as workspace:
        yield Editor(workspace, NAME, "Ed")


def entries(world):
    """By id, the best first."""
    found = sorted(chronicle.edition(world.root, NAME).entries, key=lambda entry: entry.rank)
    return {entry.id: entry for entry in found}


@pytest.mark.slow
def test_edits_outlast_a_month_of_news_a_backfill_and_a_refit_and_so_do_addresses(world, editor):
    parted, host, guest, reworded, redated, hidden, *_ = entries(world).values()
    missed = editor.years()[2021].near_misses[-1]
    editor.pin(missed.id)
    editor.hide(hidden.id)
    editor.reword(reworded.id, "My own words.")
    editor.redate(redated.id, date(2021, 2, 14))
    editor.merge(host.id, guest.id)
    moved = parted.articles[-1]
    split = editor.split(parted.id, [moved.id], "The other event.").edit.other.entry.id
    added = editor.add(date(2021, 1, 2), "Nobody reported this.").edit.item.entry.id
    addresses = set()

    def verify():
        now = entries(world)
        addresses.update(now)
        assert now[missed.id].edits == ("pinned",)
        assert (now[reworded.id].text, now[redated.id].date) == ("My own words.", date(2021, 2, 14))
        assert (now[split].text, now[split].articles) == ("The other event.", (moved,))
        assert moved not in now[parted.id].articles
        assert now[added].text == "Nobody reported this."
        assert guest.id in now[host.id].events
        assert {hidden.id, guest.id}.isdisjoint(now)
        assert {*hidden.articles, *guest.articles}.isdisjoint(
            e.articles[0] for e in now.values() if e.articles
        )
        assert len(now) <= 15

    verify()
    world.deliver("month", news(Period(MONDAY, MONDAY + timedelta(29))))
    for days in (0, 1, 2, 4, 8, 15, 29):  # The first nights regroup the edited stories most.
        chronicle.update(world.root, MONDAY + timedelta(days))
        verify()
    chronicle.backfill(world.root, BUILT.first, BUILT.last)
    verify()
    world.configure(seed=7)  # So that the refit finds other events.
    with world.open() as workspace:
        refit(workspace)
    verify()
    pages = {page.stem for page in (world.root / "site" / NAME / "2021" / "events").iterdir()}
    assert pages >= addresses | {hidden.id, guest.id}


def test_undoing_every_edit_gives_the_edition_back(world, editor):
    before = chronicle.edition(world.root, NAME)
    first, second, third = list(entries(world))[:3]
    editor.reword(first, "One")
    editor.reword(first, "Two")
    editor.merge(first, second)
    editor.hide(third)
    editor.undo(2)
    assert entries(world)[first].text == "One"
    for _ in range(3):
        editor.undo()
    assert chronicle.edition(world.root, NAME) == before
    assert [(edit.who, edit.undoes) for edit in editor.log()[4:]] == [("Ed", n) for n in (2, 4, 3, 1)]
    with pytest.raises(InputError, match="no edit to undo"):
        editor.undo()


def test_a_refused_edit_changes_nothing(world, editor):
    first, second, *_ = entries(world).values()
    editor.pin(editor.add(first.date, "Mine").edit.item.entry.id)
    before = world.state()
    for message, edit in {
        "no entry or near miss": lambda: editor.pin("../nothing"),
        "entries have the words": lambda: editor.hide("e"),
        "is empty": lambda: editor.reword(first.id, " \n"),
        "Shorten it": lambda: editor.reword(first.id, "x" * 1001),
        "unprintable": lambda: editor.reword(first.id, "a\x1b[2J"),
        "lies outside": lambda: editor.redate(first.id, date(2021, 9, 1)),
        "with itself": lambda: editor.merge(first.id, first.id),
        "has to stay": lambda: editor.split(first.id, [first.articles[0].id]),
        "This entry has no article": lambda: editor.split(first.id, [second.articles[0].id]),
        "The store has no article": lambda: editor.add(first.date, "New", [""]),
        "that date and text already": lambda: editor.add(first.date, "Mine"),
        "Undo that first": lambda: editor.undo(1),
    }.items():
        with pytest.raises(InputError, match=message):
            edit()
    assert world.state() == before


def test_an_edit_during_a_hold_shows_after_its_release(world):
    world.night(MONDAY)
    first = next(iter(entries(world)))
    with world.open() as workspace:
        rollback(workspace, NAME, None)
        assert Editor(workspace, NAME, "Ed").hide(first).held == (2021,)
        assert first in entries(world)
        release(workspace, NAME, None)
    assert first not in entries(world)


def test_explain_knows_what_editors_did(world, editor):
    first, second, *_ = entries(world).values()
    editor.hide(first.id)
    editor.reword(second.id, "My own words.")
    editor.add(first.date, "Nobody reported this.")
    found = [
        explain(editor.workspace, NAME, each) for each in (first.text, second.text, "Nobody reported this.")
    ]
    assert [each.fate for each in found] == ["hidden", "listed", "added"]
    assert found[1].story.text == "My own words."


def test_pins_and_hides_move_the_stories_that_are_like_them(world, editor):
    def ranks(word):
        items = Editor(editor.workspace, NAME).years()[2021].items.values()
        return {
            i.entry.id: i.entry.score for i in items if word in i.entry.text.lower() and not i.entry.edits
        }

    quakes, trains = ranks("quake"), ranks("train")
    editor.hide(next(iter(quakes)))
    editor.pin(next(iter(trains)))
    chronicle.backfill(world.root, BUILT.first, BUILT.last)
    for word, before, sign in (("quake", quakes, -1), ("train", trains, 1)):
        shifts = [sign * (score - before[name]) for name, score in ranks(word).items() if name in before]
        assert shifts
        assert min(shifts) > 0.2


def test_of_two_opposite_merges_at_once_the_second_is_refused(world, editor):
    first, second, *_ = entries(world)
    rival = Editor(editor.workspace, NAME, "Rival")

    with ThreadPoolExecutor() as pool:
        merges = pool.submit(editor.merge, first, second), pool.submit(rival.merge, second, first)

    [refusal] = filter(None, (each.exception() for each in merges))
    assert isinstance(refusal, InputError)
    assert len(entries(world).keys() & {first, second}) == len(editor.log()) == 1


def test_a_split_takes_its_toll_along_and_a_merge_keeps_what_either_entry_knew(world, editor):
    tolls = ((each, each.facts.figures.get("dead")) for each in entries(world).values())
    whole, toll = next((each, toll) for each, toll in tolls if toll and toll.earlier)
    parted = editor.split(whole.id, [toll.earlier[-1].article.id]).edit.other.entry.id
    assert entries(world)[parted].facts.figures["dead"].value == toll.earlier[-1].value

    editor.merge(parted, whole.id)
    assert entries(world)[parted].facts.figures["dead"].value == toll.value

    host = next(each for each in entries(world) if each != parted)
    editor.correct(parted, "place", "Lyon, France")
    editor.correct(parted, "missing", "77")
    editor.merge(host, parted)
    facts = entries(world)[host].facts
    assert (facts.places[0].name, facts.figures["missing"].value) == ("Lyon", 77)


@pytest.fixture
def far_down(world, editor, monkeypatch):
    """A story that qualifies, and is neither an entry nor a near miss."""
    missed = editor.years()[2021].near_misses
    story = next(each for each in missed if len(each.articles) > 1)
    monkeypatch.setattr(rank, "RUNNERS_UP", 0)
    world.night(MONDAY)
    assert explain(editor.workspace, NAME, story.text).fate == "below the cut"
    return story


def test_a_story_far_down_is_pinned_by_the_words_that_explain_it(world, far_down):
    with world.open() as workspace:
        pinned = Editor(workspace, NAME).pin(far_down.text).edit.item.entry
    assert entries(world)[pinned.id].articles[0] == far_down.articles[0]
    world.night(TUESDAY)
    assert [each.id for each in entries(world).values() if each.text == far_down.text] == [pinned.id]


def test_a_story_that_is_added_by_hand_is_listed_once(world, far_down):
    with world.open() as workspace:
        editor = Editor(workspace, NAME)
        with pytest.raises(InputError, match="The news has this story"):
            editor.add(far_down.date, far_down.text.rstrip(".") + ", they say.")
        added = editor.add(far_down.date, "My own words.", [far_down.articles[1].id]).edit.item.entry
    world.configure(top=100)
    world.night(TUESDAY)
    own = set(far_down.articles)
    assert [each.id for each in entries(world).values() if own.intersection(each.articles[:1])] == [added.id]


def test_an_edition_that_loses_most_of_its_entries_stays_back_unless_a_setting_explains_it(
    world, monkeypatch
):
    before = entries(world)
    with monkeypatch.context() as patch, pytest.raises(CheckFailedError, match="entries"):
        patch.setattr(rank, "qualified", lambda candidates, period: [])
        world.night(MONDAY)
    assert entries(world) == before
    world.configure(top=2)
    world.night(TUESDAY)
    assert len(entries(world)) == 2


def test_an_editors_words_have_their_own_language(world, editor):
    host = next(each for each in entries(world).values() if len(each.articles) > 1)
    parted = editor.split(host.id, [host.articles[-1].id]).edit.other.entry.id
    editor.reword(host.id, "Bei einem Erdbeben kommen zwölf Menschen ums Leben.")
    added = editor.add(
        host.date, "Une tempête détruit le vieux pont de la ville.", is_new=True
    ).edit.item.entry.id
    found = entries(world)
    assert [found[each].language for each in (parted, host.id, added)] == ["en", "de", "fr"]
