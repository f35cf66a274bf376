from dataclasses import replace
from datetime import date
from urllib.parse import unquote

import pytest

from chronicle.core.errors import WorkspaceError
from chronicle.core.records import Quote, Relative
from chronicle.pipeline import site
from chronicle.pipeline.site import exports
from chronicle.pipeline.site.volumes import compare
from tests.publish.editions import (
    EARLIER,
    FIRE,
    FLOOD,
    HISTORY,
    LIMA,
    MARKUP,
    QUAKE,
    SITE_INFO,
    edition,
    entry,
    facts,
    page,
    publish,
    saying,
    volume,
    words,
)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_the_latest_year_stands_at_the_chronicles_root_and_old_editions_stay(tmp_path):
    home = publish(tmp_path, [EARLIER], HISTORY[:2])
    expected = {
        "chronicle.json": HISTORY[1],
        "2010/chronicle.json": HISTORY[1],
        "2010/editions/1.json": HISTORY[0],
        "2010/editions/2.json": HISTORY[1],
        "2009/chronicle.json": EARLIER,
    }
    for name, each in expected.items():
        assert (home / name).read_text("utf-8") == exports.as_json(each)
    assert "A drought strikes." in words(home / "years.html")
    assert "A storm strikes." in words(home / "years.html")


def test_a_new_year_without_entries_leaves_the_last_one_in_the_downloads_at_the_root(tmp_path):
    home = publish(tmp_path, [EARLIER], [edition()])
    for name in ("chronicle.csv", "chronicle.md", "chronicle.geojson", "timeline.json"):
        assert (home / name).read_bytes() == (home / "2009" / name).read_bytes()


def test_every_link_within_the_site_leads_to_a_file_and_its_anchor(tmp_path):
    placed = edition(replace(QUAKE, facts=facts(LIMA, 2, 20)))
    named = [replace(each, name="war #1: 100%") for each in (EARLIER, *HISTORY, placed)]
    publish(tmp_path, named[:1], named[1:])
    links = [
        (path, *link.partition("#")[::2])
        for path in tmp_path.rglob("*.html")
        for link in page(path).xpath("//@href | //@src")
        if not link.startswith(("https://", "data:"))
    ]
    assert len(links) > 100
    for path, file, anchor in links:
        target = path.parent / unquote(file) if file else path
        assert target.is_file(), (path, file)
        assert not anchor or anchor in page(target).xpath("//@id"), (path, file, anchor)


def test_an_events_page_has_its_coverage_words_articles_and_relatives(tmp_path):
    told = replace(
        QUAKE,
        coverage={"2010-01-12": 2, "2010-01-15": 1},
        words=("rubble",),
        related=(Relative("flood", FLOOD.articles[0]),),
        precedents=(Relative("old", entry("old").articles[0]),),
    )
    path = publish(tmp_path, [edition(told, FLOOD)]) / "2010/events/quake.html"
    for part in ("rubble", "Wire 3", "Séisme quake", "A flood strikes.", "Séisme old"):
        assert part in words(path)
    assert "../events/flood.html" in page(path).xpath("//a/@href")
    days = page(path).xpath("//*[@role='img']/div/@title")
    assert days[2:6] == ["12 Jan: 2", "13 Jan: 0", "14 Jan: 0", "15 Jan: 1"]


def test_an_edition_says_what_changed_and_how_it_was_made(tmp_path):
    home = publish(tmp_path, HISTORY[:2])
    assert "Edition 2: 1 new, 1 updated, 1 merged, 1 outranked" in words(home / "index.html")
    text = words(home / "2010/editions/2.html")
    for part in ("It read: A quake strikes.", "1,200 articles", "beef02", "feed01", "Seed41", "1.2.3"):
        assert part in text
    assert "model.topics = 50" in text
    assert "A quake kills 20." not in words(home / "2010/editions/1.html")


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        (replace(QUAKE, rank=7, score=0.1), {}),
        (replace(QUAKE, date=date(2010, 1, 13)), {"quake": "updated"}),
        (replace(QUAKE, article_count=9), {}),
        (replace(QUAKE, facts=facts(LIMA, 20)), {"quake": "updated"}),
        (
            replace(QUAKE, developments=(Quote(date(2010, 2, 1), "An inquiry.", FIRE.articles[0]),)),
            {"quake": "updated"},
        ),
        (entry("refitted", articles=QUAKE.articles), {"refitted": "new", "quake": "merged"}),
        (FIRE, {"fire": "new", "quake": "outranked"}),
    ],
)
def test_what_counts_as_a_change(after, kinds):
    assert {key: change.kind for key, change in compare(edition(QUAKE), edition(after)).items()} == kinds


def test_an_events_page_outlasts_its_entry_and_says_what_became_of_it(tmp_path):
    events = publish(tmp_path, HISTORY[:3]) / "2010/events"
    assert words(events / "shock.html").startswith("Merged. This entry left the chronicle with edition 2")
    assert "../events/quake.html" in page(events / "shock.html").xpath("//a/@href")
    assert words(events / "flood.html").startswith("Outranked. Other events now rank higher.")
    publish(tmp_path, HISTORY[:3], withdrawn={"flood"}, redo="all")
    assert words(events / "flood.html").startswith("Withdrawn.")
    publish(tmp_path, HISTORY)
    assert "Withdrawn" not in words(events / "flood.html")


@pytest.mark.parametrize("writes", range(0, 12, 2))
def test_a_site_that_grew_by_nights_of_which_one_broke_off_equals_one_written_at_once(
    tmp_path, monkeypatch, writes
):
    def failing(path, content, allowed=iter(range(writes)), real=site.write_whole):  # noqa: B008
        next(allowed)
        real(path, content)

    publish(tmp_path / "grown", HISTORY[:1])
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(site, "write_whole", failing)
        publish(tmp_path / "grown", HISTORY[:3])
    for folder in ("grown", "new"):
        publish(tmp_path / folder, HISTORY)
    assert contents(tmp_path / "grown") == contents(tmp_path / "new")


def test_a_night_reads_no_old_edition_and_leaves_what_did_not_change(tmp_path):
    history, read = [edition(QUAKE, FIRE)] * 12, set()
    home, before = publish(tmp_path, history), times(tmp_path)
    publish(tmp_path, history)
    assert times(tmp_path) == before
    history.append(edition(QUAKE, replace(FIRE, text="A fire spreads.")))
    history[-1] = replace(history[-1], as_of=date(2010, 7, 2))
    watched = replace(volume(history), read=lambda number: read.add(number) or history[number - 1])
    site.write_chronicle(tmp_path, [watched], SITE_INFO)
    assert read == {12, 13}
    written = {path for path, time in times(tmp_path).items() if before.get(path) != time}
    deep = {path.name for path in written if path.parent.parent == home / "2010"}
    assert deep == {"13.json", "13.html", "fire.html"}


def test_writing_the_whole_site_removes_what_the_store_no_longer_says(tmp_path):
    def saying_it():
        return [path for path, content in contents(tmp_path).items() if b"A libel" in content]

    publish(tmp_path, [edition(QUAKE, replace(FLOOD, text="A libel")), *HISTORY[2:3] * 2])
    assert len(saying_it()) == 4
    publish(tmp_path, [edition(QUAKE, FLOOD), *HISTORY[2:3] * 2], redo="all")
    assert saying_it() == []


def test_markup_stays_text_in_pages(tmp_path):
    def tags(text):
        history = [saying(each, f"https://news.example/{text}") for each in (f"{text}!", text)]
        home = publish(
            tmp_path / str(len(text)), [replace(each, name=text.replace("/", "")) for each in history]
        )
        assert words(home / "2010/events/quake.html").count(text) >= 15
        pages = sorted(home.parent.rglob("*.html"), key=lambda path: (path.name, len(path.parts)))
        return [[(each.tag, each.keys()) for each in page(path).iter()] for path in pages]

    assert tags(MARKUP) == tags("plain words")


@pytest.mark.parametrize("url", ["javascript:alert(1)", " JavaScript:alert(1)//https://", "data:text/html,a"])
def test_only_web_addresses_become_links(tmp_path, url):
    publish(tmp_path, [saying("A quake", url)])
    holders = {path.name for path, content in contents(tmp_path).items() if url.encode() in content}
    assert holders == {"1.json", "chronicle.json", "chronicle.csv", "chronicle.geojson"}


@pytest.mark.parametrize("bad", [edition(name="../up"), edition(name=".."), edition(entry("../../../../up"))])
def test_no_name_leads_out_of_the_site(tmp_path, bad):
    with pytest.raises(WorkspaceError, match="cannot name a part of the site"):
        publish(tmp_path / "site", [bad])
    assert {path.name for path in tmp_path.iterdir()} <= {"site"}


def test_a_chronicle_without_entries_says_so(tmp_path):
    home = publish(tmp_path, [edition(provenance=None)])
    for path in (tmp_path / "index.html", home / "index.html", home / "years.html"):
        assert "Nothing has happened yet" in words(path)
