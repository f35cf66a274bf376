"""Lists and timelines that are asked for, and saved."""

import re
from dataclasses import replace
from datetime import date, timedelta

import pytest

import chronicle
from chronicle.core.errors import ChronicleError, InputError, WorkspaceError
from chronicle.core.records import Article, Period, Query
from chronicle.service.ask import answer
from chronicle.service.edit import Editor
from chronicle.service.explain import explain
from chronicle.service.names import check_new_name, save_query
from tests.pipeline.test_forget import FALSE, WORD, take_down, traces
from tests.pipeline.world import BUILT, LATER, MONDAY, PAST, World

QUAKES = [
    "A strong earthquake strikes near Tavora, killing 300 people.",
    "A magnitude 7.1 quake topples buildings in Orlu.",
    "An earthquake shakes Benholm and leaves 40 dead.",
]
TURNS = {
    date(2020, 12, 8): "Police arrest Quillon Varga in Brightwater bank fraud inquiry",
    date(2020, 12, 22): "Prosecutors charge Quillon Varga with embezzlement at Brightwater bank",
    date(2021, 1, 12): "Quillon Varga pleads not guilty as Brightwater fraud trial opens",
    date(2021, 1, 28): "Jury convicts Quillon Varga of Brightwater bank fraud",
    date(2021, 2, 16): "Judge sentences Brightwater banker to 14 years for embezzlement",
}
ENDINGS = ["officials say", "court papers show", "lawyers confirm"]
SAGA = [
    Article(
        f"saga-{day}-{n}",
        day,
        title if n else f"{title}, {ending}",
        f"Today {ending} this. {title}.",
        f"Paper {n}",
    )
    for day, title in TURNS.items()
    for n, ending in enumerate(ENDINGS)
]
NAMESAKE = Article("namesake", date(2021, 1, 20), "Striker Milo Varga scores twice as Rovers win derby")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    world = World.create(tmp_path_factory.mktemp("asked"), names=["disasters"])
    world.deliver("saga", [*SAGA, NAMESAKE])
    world.build()
    return world


def share(edition, pattern):
    return sum(bool(re.search(pattern, each.text, re.IGNORECASE)) for each in edition.entries) / len(
        edition.entries
    )


@pytest.mark.parametrize(
    "asked", [{"words": "earthquakes"}, {"like": QUAKES}, {"words": "quake", "like": QUAKES}]
)
def test_a_list_is_of_its_kind_and_short_if_the_news_has_few(built, asked):
    before = built.files("site", "references")
    found = chronicle.find(built.root, **asked, first=PAST.first, last=BUILT.last)
    assert 3 <= len(found.entries) < 30
    assert share(found, "quake") >= 0.8
    assert [each.date for each in found.entries] == sorted(each.date for each in found.entries)
    assert {each.date.year for each in found.entries} == {2020, 2021}
    assert built.files("site", "references") == before


def test_a_few_weeks_of_news_answer_with_each_alternative(built):
    found = chronicle.find(built.root, "earthquakes and floods")
    assert min(share(found, "quake"), share(found, "flood")) * len(found.entries) >= 2


def test_counter_examples_sharpen_a_list_of_the_best(built):
    asked = {"words": "earthquakes and floods", "first": PAST.first, "top": 12}
    plain = chronicle.find(built.root, **asked)
    wrong = [each.text for each in plain.entries if "flood" in each.text.lower()][:2]
    sharper = chronicle.find(built.root, **asked, unlike=wrong)
    assert {each.text for each in sharper.entries}.isdisjoint(wrong)
    assert share(sharper, "flood") < share(plain, "flood") / 2
    floods = [share(each, "flood") * len(each.entries) for each in (sharper, plain)]
    assert floods[0] < floods[1] - len(wrong)
    assert share(sharper, "quake") > share(plain, "quake")


def test_an_entry_marked_right_stays_and_one_marked_wrong_returns_in_no_other_words(built):
    asked = {"words": "earthquakes and floods", "first": PAST.first}
    entries = chronicle.find(built.root, **asked).entries
    for right, wrong in zip(entries[:4], reversed(entries), strict=False):
        again = chronicle.find(built.root, **asked, like=[right.text], unlike=[wrong.text]).entries
        assert right.text in [each.text for each in again]
        assert wrong.id not in [each.id for each in again]


def test_a_name_in_the_words_or_in_all_examples_narrows_it(built):
    for asked in {"words": "fraud at Brightwater"}, {"like": list(TURNS.values())}:
        assert share(chronicle.find(built.root, **asked), "Brightwater") == 1


def test_a_timeline_finds_its_span_follows_its_words_and_leaves_out_a_namesake(built):
    found = chronicle.timeline(built.root, "Varga fraud")
    assert [each.date for each in found.entries] == list(TURNS)
    assert found.period.first > PAST.first + timedelta(30)
    assert len({each.id for each in found.entries}) == len(TURNS)


def test_a_short_timeline_has_its_quiet_beginning_and_no_turn_twice(world):
    first, *later = TURNS
    louder = [
        Article(f"{day}-{n}", day + timedelta(n % 2), f"{TURNS[day]}, {words} say", "", f"Wire {n}")
        for day in later
        for n, words in enumerate(["reporters in court", "two sources", "local media", "his aides"])
    ]
    world.deliver("louder", louder)
    world.build()
    assert [each.date for each in chronicle.timeline(world.root, "Varga fraud").entries] == list(TURNS)
    days = [each.date for each in chronicle.timeline(world.root, "Varga fraud", top=3).entries]
    assert (days[0], len({*days} & {*TURNS})) == (first, 3)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "Say what to look for"),
        ({"words": "blorptastic"}, "never says 'blorptastic'"),
        ({"words": "earthquakes in Narnia"}, "never says 'Narnia'"),
        ({"words": "the of"}, "never says 'the'"),
        ({"words": "quake", "country": "Narnia"}, "'Narnia' is no country"),
        ({"words": "quake", "country": "Africa"}, "'Africa' is no country"),
        ({"words": "quake", "region": "Peru"}, "'Peru' is no region. Give one of: Africa, "),
        ({"words": "quake " * 60}, "300 is the most"),
        ({"like": ["quake " * 400]}, "over 2,000 characters"),
        (
            {"words": "quake", "first": date(1999, 1, 1), "last": date(1999, 5, 1)},
            "processed no news of those days",
        ),
        ({"words": "quake", "first": BUILT.last, "last": BUILT.first}, "Swap the two dates"),
        ({"words": "quake", "save": "Disasters"}, "There is a chronicle disasters"),
        ({"words": "quake", "save": "../up"}, "cannot name a file"),
        ({"words": "blorptastic", "save": "new"}, "never says"),
    ],
)
def test_a_bad_question_gets_a_clear_answer_and_is_not_saved(built, asked, message):
    with pytest.raises(ChronicleError, match=message):
        chronicle.find(built.root, **asked)
    assert [path.name for path in (built.root / "references").iterdir()] == ["disasters.csv"]


def test_days_and_words_that_are_missing_are_noted(built):
    found = chronicle.find(built.root, "earthquakes or blorps", first=BUILT.first, last=date(2021, 12, 31))
    assert found.period == BUILT
    assert re.search("Only the news of.*never says 'blorps'", " ".join(found.notes))


def test_a_question_that_the_news_cannot_answer_says_so(built):
    found = chronicle.find(built.root, "earthquakes", country="IS")
    assert (found.entries, "has no such event" in found.notes[-1]) == ((), True)


def test_an_answer_says_how_the_question_was_understood(built):
    notes = chronicle.find(built.root, "earthquakes or floodings").notes
    assert notes == ("Understood as: “earthquakes” or “floodings”.",)


def test_an_answer_is_a_frame_and_a_table_with_its_text_escaped(built):
    found = chronicle.timeline(built.root, "Varga fraud")
    assert found.to_frame()["date"].dt.date.tolist() == list(TURNS)
    marked = replace(found, entries=(replace(found.entries[0], text="<b>" + "long " * 30),))
    assert "&lt;b&gt;" + "long " * 29 in marked._repr_html_()


def test_a_saved_list_is_a_chronicle_like_any_other(world):
    found = chronicle.find(world.root, "earthquakes", save="quakes")
    assert [each["text"] for each in world.published("quakes")["entries"]] == [
        each.text for each in found.entries
    ]

    with world.open() as workspace:
        why = explain(workspace, "quakes", found.entries[0].id)
        assert (why.fate, "belonging" in why.contributions) == ("listed", True)
        assert explain(workspace, "quakes", NAMESAKE.title).fate == "off topic"
        Editor(workspace, "quakes").hide(found.entries[0].id)
    chronicle.rename(world.root, "quakes", "tremors")
    world.deliver("rumours", FALSE)
    world.night(MONDAY)

    published = str([each["text"] for each in world.published("tremors")["entries"]])
    assert "Zanthrax" in published
    assert found.entries[0].text not in published
    assert [each.problems for each in world.status().chronicles] == [(), ()]
    take_down(world, *(each.id for each in FALSE))
    assert not traces(world, WORD)


def test_a_saved_timeline_runs_across_years_and_gives_no_other_chronicle_a_year(world, model):
    chronicle.timeline(world.root, "Varga fraud", save="varga")
    assert [each.date for each in chronicle.edition(world.root, "varga", first=PAST.first).entries] == list(
        TURNS
    )
    assert "the turns of one story: Varga fraud" in str(model.asked)
    world.night(MONDAY)
    assert not (world.root / "site/disasters/2020").exists()


def lines(edition):
    return [(each.date, each.rank, each.text) for each in edition.entries]


def saved(world, name="mine"):
    return chronicle.edition(world.root, name, first=date(2000, 1, 1))


def turn(day, title):
    return [replace(each, id=f"{day}-{each.id}", date=day, title=title, text=title) for each in SAGA[:3]]


@pytest.mark.parametrize(
    ("ask", "words", "asked"),
    [
        (chronicle.find, "earthquakes and floods", {"first": date(2021, 1, 10), "last": date(2021, 2, 5)}),
        (chronicle.find, "earthquakes and floods", {"first": date(2020, 11, 1), "top": 4}),
        (chronicle.timeline, "Varga fraud", {"top": 3}),
        (chronicle.timeline, "earthquake", {"top": 5}),
    ],
)
def test_what_is_saved_is_what_was_previewed(world, ask, words, asked):
    previewed = ask(world.root, words, **asked)
    ask(world.root, words, **asked, save="mine")
    assert lines(saved(world)) == lines(previewed) != []
    assert saved(world).period == previewed.period


def test_a_saved_timeline_goes_on_only_as_long_as_its_story(world):
    chronicle.timeline(world.root, "Varga fraud", save="mine")
    appeal = turn(MONDAY, "Quillon Varga appeals against Brightwater fraud sentence")
    stranger = turn(day := date(2021, 5, 15), "Mayor Ida Varga is accused of fraud over harbour contracts")
    world.deliver("more", [*appeal, *stranger])
    world.night(day)
    assert [each.date for each in saved(world).entries] == [*TURNS, MONDAY]

    previewed = chronicle.timeline(world.root, "Quillon Brightwater", save="over")
    assert saved(world, "over").period == previewed.period
    assert previewed.period.last < LATER.first


def test_a_question_gives_no_other_chronicle_a_day(world):
    chronicle.find(world.root, "earthquakes", first=PAST.first, save="mine")
    chronicle.backfill(world.root, (october := Period(PAST.first, date(2020, 10, 31))).first, october.last)
    assert chronicle.edition(world.root, "disasters", 2020).period == october
    assert chronicle.edition(world.root, "mine", 2020).period == PAST


def test_of_two_editors_who_save_under_one_name_the_second_is_refused(world):
    with world.open() as slower:
        check_new_name(slower, "mine")
        found = answer(slower, floods := Query("floods"))
        (world.root / "references/mine.toml").write_text('about = "earthquakes"')  # Not yet published.
        with pytest.raises(WorkspaceError, match="There is a chronicle mine"):
            save_query(slower, "mine", floods, found)
    assert "earthquakes" in (world.root / "references/mine.toml").read_text()


def test_the_stories_that_a_full_month_leaves_out_are_counted(world):
    world.configure(ranking={"stories_per_month": 50})
    world.build()
    for edition in (chronicle.edition(world.root, "disasters"), chronicle.find(world.root, "earthquakes")):
        assert re.search(r"[1-9][\d,]+ smaller stories.*stories_per_month", " ".join(edition.notes))


def test_a_description_alone_builds_a_workspace(tmp_path, built):
    inbox = built.root / "inbox"
    chronicle.build(
        tmp_path / "new", BUILT.first, BUILT.last, news=inbox, about={"floods": 'floods, "torrents"'}
    )
    assert share(chronicle.edition(tmp_path / "new", "floods"), "flood|water") >= 0.8


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("about = floods", "Invalid value"),
        ('abot = "x"', "abot"),
        ("", "Say what"),
        ('timeline = "a"\nlike = ["b"]', "takes no"),
        ('timeline = "a"\nall = true', "takes no"),
        ('about = "a"\nregions = ["Narnia"]', "no region"),
    ],
)
def test_a_faulty_file_is_named(world, content, message):
    (world.root / "references/mine.toml").write_text(content)
    with world.open() as workspace, pytest.raises(InputError, match=rf"mine\.toml is no query.*{message}"):
        workspace.reference("mine")
