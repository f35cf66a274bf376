"""When two readings are one article."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

import chronicle
from chronicle.core.records import Article, Period
from chronicle.pipeline.stages import ingest as module
from chronicle.pipeline.stages.ingest import ingest
from chronicle.service import forget
from chronicle.service.edit import Editor
from chronicle.service.forget import purge
from chronicle.store import articles
from tests.pipeline.world import BUILT, MONDAY, PAST, TUESDAY, news

QUAKE = Article(
    "7", MONDAY, "Quake kills twelve on the northern coast", "Houses fell in three towns.", "Wire"
)
ROWS = ["Floods close the port", "Ferry sinks off the northern coast", "Minister resigns over leak"]


def read(world, name=None, content=None):
    """The articles that are current after a file has been written and read."""
    if name:
        (world.root / "inbox" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with world.open() as workspace:
        ingest(workspace)
        return [each.article for each in articles.read(workspace.database, Period(date.min, date.max))]


def table(stamp, titles=ROWS):
    return "date,title\n" + "".join(f"{stamp},{title}\n" for title in titles)


@pytest.mark.parametrize("file", ["same", "other"])
@pytest.mark.parametrize("day", [TUESDAY, date(2020, 3, 1)])
def test_a_corrected_date_moves_the_article(empty, file, day):
    empty.deliver("same", [QUAKE])
    read(empty)
    empty.deliver(file, [replace(QUAKE, date=day)])
    assert read(empty) == [replace(QUAKE, date=day)]


@pytest.mark.parametrize(
    ("stamp", "first", "then", "day"),
    [
        ("2021-03-01T23:30:00Z", {}, {"timezone": "Asia/Tokyo"}, TUESDAY),
        (
            "02/03/2021",
            {"input": {"date_order": "month-first"}},
            {"input": {"date_order": "day-first"}},
            TUESDAY,
        ),
    ],
)
def test_other_settings_move_articles_without_ids_and_bring_no_forgotten_one_back(
    empty, stamp, first, then, day
):
    empty.configure(**first)
    gone, *kept = read(empty, "news.csv", table(stamp))
    with empty.open() as workspace:
        forget.delete(workspace, forget.of_articles(workspace, [gone.id]), "desk", "")
    empty.configure(**then)
    assert {(each.date, each.title) for each in read(empty)} == {(day, each.title) for each in kept}


def test_the_last_reading_counts_even_if_it_was_read_before(empty):
    for toll in ("twelve", "twenty", "twelve", "twenty"):
        empty.deliver("file", [version := replace(QUAKE, title=f"Quake kills {toll} on the northern coast")])
        assert read(empty) == [version]


def test_a_file_that_grows_does_not_undo_a_correction_from_another(empty):
    corrected, other = replace(QUAKE, text="Houses fell in four towns."), Article("8", MONDAY, ROWS[0])
    empty.deliver("a", [QUAKE])
    empty.deliver("b", [corrected])
    read(empty)
    empty.deliver("a", [QUAKE, other])
    assert set(read(empty)) == {corrected, other}


@pytest.mark.parametrize("cut", [3, 20])
def test_a_half_written_row_is_completed(empty, cut):
    whole = table(MONDAY, ROWS[:2])
    assert len(read(empty, "news.csv", whole[:-cut])) == 2
    assert sorted(each.title for each in read(empty, "news.csv", whole)) == sorted(ROWS[:2])


def test_a_new_guid_with_the_same_link_is_the_same_item(empty):
    for number in (0, 1):
        found = read(
            empty,
            f"poll-{number}.xml",
            f"""<rss version="2.0"><channel><item><title>{QUAKE.title}</title>
            <link>https://news.example/7</link><guid>https://news.example/7#{number}</guid>
            <pubDate>Mon, 01 Mar 2021 10:00:00 GMT</pubDate></item></channel></rss>""",
        )
    assert [each.id for each in found] == ["https://news.example/7#1"]


def test_what_leaves_a_file_stays_even_if_its_headline_comes_again(empty):
    read(empty, "today.csv", table(MONDAY, ["Morning briefing", *ROWS[:2]]))
    assert len(read(empty, "today.csv", table(TUESDAY, ["Morning briefing", ROWS[2], "Storm passes"]))) == 6


def test_ids_that_number_rows_join_nothing(empty):
    for name, day, title in zip("abc", (MONDAY, MONDAY, TUESDAY), ROWS, strict=True):
        empty.deliver(name, [Article("1", day, title)])
    assert sorted(each.title for each in read(empty)) == sorted(ROWS)


def test_a_twin_that_is_put_before_its_original_takes_nothing_from_it(empty, monkeypatch):
    monkeypatch.setattr(module, "BATCH", 1)
    empty.deliver("file", [QUAKE])
    read(empty)
    empty.deliver("file", [twin := replace(QUAKE, text="Houses fell in four towns."), QUAKE])
    assert {each.text for each in read(empty)} == {QUAKE.text, twin.text}


def test_one_stray_byte_costs_only_its_line(empty):
    lines = table(MONDAY, [f"Café number {number} opens" for number in range(50)]).encode().split(b"\n")
    lines[36] += b"\x92s doors"
    found = read(empty, "news.csv", b"\n".join(lines))
    assert [each.title[:4] for each in found] == ["Café"] * 49
    assert empty.status().articles.set_aside == {"not text in the file's encoding": 1}


def test_edits_and_takedowns_follow_articles_to_their_new_day(world):
    world.only("disasters")
    hidden, reworded, *_ = sorted(chronicle.edition(world.root, "disasters").entries, key=lambda e: e.rank)
    with world.open() as workspace:
        Editor(workspace, "disasters").hide(hidden.id)
        Editor(workspace, "disasters").reword(reworded.id, "My words.")
    world.deliver("archive", [replace(a, date=a.date - timedelta(1)) for a in news(PAST) + news(BUILT)])
    world.night(MONDAY)
    entries = chronicle.edition(world.root, "disasters").entries
    cited = [article.id for entry in entries for article in entry.articles]
    assert hidden.articles[0].id not in cited
    assert cited.count(reworded.articles[0].id) == 1
    assert [entry.id for entry in entries if entry.text == "My words."] == [reworded.id]

    with world.open() as workspace:
        forget.delete(workspace, forget.of_articles(workspace, [hidden.articles[0].id]), "desk", "")
        purge(workspace)
    assert not any(hidden.articles[0].id.encode() in content for content, _ in world.files("site").values())


@pytest.mark.parametrize("names", [["Wire"], ["The Wire"], ["Wire", "The Wire"]])
@pytest.mark.parametrize("title", ["Retraction", "[Removed]"])
def test_a_retraction_reaches_an_article_under_each_of_its_sources_names(empty, names, title):
    false = replace(QUAKE, url="https://wire.example/7")
    empty.deliver("first", [false, replace(false, source="The Wire")])
    assert len(read(empty)) == 2
    empty.deliver("then", [replace(false, source=e, title=title, text="We were wrong.") for e in names])
    assert [each.title for each in read(empty)] == [title.replace("[Removed]", "")] * 2
