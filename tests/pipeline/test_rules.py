"""The sources that a chronicle may cite."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

import chronicle
from chronicle.core.errors import CheckFailedError, InputError
from chronicle.core.method_settings import ChronicleSettings
from chronicle.core.records import REMOVED, Citation, Edition, Entry, Quote
from chronicle.method.editing.drafts import Draft, Item
from chronicle.pipeline import run
from chronicle.pipeline.stages import closed_years
from chronicle.pipeline.table import BY_NAME
from tests.pipeline.test_forget import FALSE, take_down
from tests.pipeline.test_withdrawn import edit, saying
from tests.pipeline.world import BUILT, MONDAY, PAST, World, news

RAG, LINK = "The Daily Rag", "https://www.rag.example/"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The Rag has all the news of the first weeks, a scoop, a third of the rest and copies of a third."""
    world, articles = World.create(tmp_path_factory.mktemp("rules"), names=["disasters"]), []
    for number, each in enumerate(news(PAST) + news(BUILT)):
        own = replace(each, source=RAG, url=f"{LINK}{number}")
        if each.date < date(2020, 12, 1) or number % 3 == 0:
            articles.append(own)
        else:
            articles += [each, replace(own, date=each.date + timedelta(1))][: number % 3]
    scoop = (replace(e, date=date(2021, 2, 10), source=RAG, url=f"{LINK}{e.id}") for e in FALSE)
    world.deliver("archive", [*articles, *scoop])
    world.build()
    return world


def traces(world, year=2021):
    entries = str(chronicle.edition(world.root, "disasters", year).entries)
    return [each for each in (RAG, LINK) if each in entries]


@pytest.mark.parametrize("name", [RAG.upper(), "rag.example"])
def test_nothing_cites_or_counts_an_excluded_source(world, name):
    entries = chronicle.edition(world.root, "disasters").entries
    assert RAG in {other.article.source for each in entries for other in (*each.related, *each.precedents)}
    quoting = [each for each in entries if each.articles[0].source == RAG]
    lone = next(each for each in quoting if each.outlets.keys() == {RAG})
    pinned = next(each for each in quoting if {a.source for a in each.articles} != {RAG})
    for each in (lone, pinned):
        edit(world, "pin", each.id)
    rags = next(a for each in entries if each not in quoting for a in each.articles if a.source == RAG)
    edit(world, "add", rags.date, "An editor's line.", [rags.url])
    world.configure(chronicles={"disasters": {"exclude_sources": [name]}})
    world.build()
    texts = {each["id"]: each["text"] for each in world.published("disasters")["entries"]}
    assert texts.keys() & {lone.id, pinned.id} == {pinned.id}
    assert {"An editor's line.", REMOVED}.intersection(texts.values()) == {"An editor's line."}
    assert saying(world, LINK) == []
    assert not traces(world)
    with pytest.raises(InputError, match="rules"):
        edit(world, "add", rags.date, "Another line.", [rags.url])


def test_a_chronicle_goes_on_when_a_large_source_is_forgotten(world):
    take_down(world, source=RAG)
    texts = [each["text"] for each in world.published("disasters")["entries"]]
    assert texts
    assert REMOVED not in texts
    assert "error" not in {each.severity for each in world.status().failed_checks}
    world.configure(chronicles={"disasters": {"sources": [RAG, news(BUILT)[0].source]}})
    world.build()


def test_a_closed_year_does_not_keep_an_excluded_source_or_word(world, monkeypatch):
    chronicle.backfill(world.root, date(2020, 12, 1), PAST.last)
    assert traces(world, 2020)
    monkeypatch.setitem(vars(BY_NAME["rank"]), "version", BY_NAME["rank"].version + 1)
    for rules, is_kept in [
        ({"exclude": ["Zanthrax"]}, True),
        ({"exclude": ["Hurricanes"]}, False),
        ({"require": ["Hurricanes"]}, False),
    ]:
        world.configure(chronicles={"disasters": rules})
        with world.open() as workspace:
            assert (2020 in closed_years.kept(workspace, "disasters")) == is_kept
    world.configure(chronicles={"disasters": {"exclude_sources": [RAG]}})
    world.night(MONDAY)
    assert not traces(world, 2020)


@pytest.mark.parametrize(
    ("name", "source", "url", "is_meant"),
    [
        ("rag.example", "www.rag.example", "", True),
        ("www.rag.example", "rag.example", "", True),
        ("https://www.Rag.example/", RAG, "http://rag.example:8080/a", True),
        ("rag.example", RAG, "https://sport.rag.example./a", True),
        ("bücher.example", RAG, "https://xn--bcher-kva.example/a", True),
        ("rag.example/gossip", RAG, "https://rag.example/gossip/a", True),
        ("rag.example/gossip", RAG, "https://rag.example/world/a", False),
        ("rag.example", "Brag", "https://brag.example/rag.example", False),
        ("example", RAG, LINK, False),
        ("rag.example", RAG, "http://[broken", False),
    ],
)
def test_a_source_goes_by_its_name_or_its_domain(name, source, url, is_meant):
    assert ChronicleSettings(sources=(name,)).admits(source, url) == is_meant
    assert ChronicleSettings(exclude_sources=(name,)).admits(source, url) != is_meant


@pytest.mark.parametrize(
    ("chronicles", "message"),
    [
        ({"disasters": {"sources": [RAG, "The Daly Rag"]}}, f"'The Daly Rag'.*but from '{RAG}'"),
        ({"disasters": {"sources": ["Nobody"]}}, "no news from 'Nobody'"),
        ({"disasters": {"exclude_sources": ["rag.exmaple"]}}, "but from 'rag.example'"),
        ({"disaster": {"exclude_sources": [RAG]}}, r"chronicles.disaster\].*like 'disasters'"),
    ],
)
def test_a_misspelt_rule_stops_its_chronicle_and_leaves_the_last_edition_up(world, chronicles, message):
    before = world.published("disasters")
    world.configure(chronicles=chronicles)
    with pytest.raises(CheckFailedError, match=message):
        world.build()
    assert world.published("disasters") == before


def test_a_rule_that_is_right_can_be_accepted_and_a_feed_that_is_yet_to_deliver_needs_not(world):
    def rank(**more):
        rules = {"sources": [RAG, "new.example"], "exclude_sources": ["bag.example"]} | more
        world.configure(chronicles={"disasters": rules})
        with world.open() as workspace:
            run.write_chronicles(workspace, ["disasters"])

    def errors():
        return [each for each in world.status().failed_checks if each.severity == "error"]

    world.configure(news={"feeds": ["https://feeds.new.example/rss"]})
    with pytest.raises(CheckFailedError, match=r"bag\.example"):
        rank()
    [failure] = errors()
    chronicle.accept(world.root, failure.id, "It has no news yet.", "Ed")
    with pytest.raises(CheckFailedError, match="Nobody"):
        rank(sources=["Nobody"])
    rank()
    assert errors() == []
    assert {a.source for e in chronicle.edition(world.root, "disasters").entries for a in e.articles} == {RAG}


def test_a_closed_year_opens_if_a_written_line_rests_on_an_excluded_source():
    day = BUILT.first
    good, barred = (Citation("1", "Dam bursts", day, source, "") for source in ("Herald", "Rag"))
    entry = Entry("a", 1, day, "A dam bursts.", 0, (good,), 1, ("a",))
    rules = ChronicleSettings(exclude_sources=["Rag"])
    for article, is_obeyed in ((good, True), (barred, False)):
        item = Item.of(replace(entry, rests_on=(Quote(day, "Dam bursts", article),)), [good])
        draft = Draft(Edition("dams", BUILT, day, ()), 1, (item,))
        assert closed_years._obeys(None, draft, rules) == is_obeyed
