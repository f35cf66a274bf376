"""What the pages tell a reader, without the script."""

from dataclasses import replace
from datetime import date

import pytest

from chronicle.core.records import Day, Facts, Figure, Period, Place, Quote, Relative
from chronicle.pipeline.site.charts import WORLD, map_of
from tests.publish.editions import (
    DAY,
    EARLIER,
    FIRE,
    FLOOD,
    LIMA,
    MADE,
    PERU,
    QUAKE,
    SITE_INFO,
    TEXAS,
    edition,
    entry,
    facts,
    page,
    publish,
    words,
)


def test_an_events_page_tells_where_it_was_and_how_it_went_on(tmp_path):
    turn = Quote(date(2010, 1, 20), "The search is called off.", FIRE.articles[0])
    told = replace(QUAKE, facts=facts(LIMA, 20, 150, 1200), developments=(turn,))
    path = publish(tmp_path, [edition(told)]) / "2010/events/quake.html"
    for part in ("12 January 2010 · Lima, Peru", "1,200 dead", "20 on 12 Jan 1,200 on 14 Jan", "13 Jan: 150"):
        assert part in words(path)
    assert page(path).xpath("//*[@class='course']/circle/@cx") == ["0.0%", "50.0%", "100.0%"]
    [row] = page(path).xpath("//li[.//*[text()='The search is called off.']]")
    assert row.xpath(".//a/@href") == [FIRE.articles[0].url]
    assert "GeoNames" in page(path).find(".//footer").text_content()


def test_each_fact_stands_with_its_quote_and_a_claim_as_a_claim(tmp_path):
    cited = QUAKE.articles[0]
    figures = {
        "dead": Figure(60, QUAKE.date, cited, quote="Rebels say 60 died.", claimed_by="Rebels"),
        "money": Figure(5000, QUAKE.date, cited, "EUR", quote="It did €5,000 of damage.", of="damage"),
    }
    place, day = replace(LIMA, quote="It hit Lima.", article=cited), Day(QUAKE.date, "It was Tuesday.", cited)
    folder = publish(tmp_path, [edition(replace(QUAKE, facts=Facts((place,), figures, day)))])
    path = folder / "2010/events/quake.html"
    assert page(path).xpath("//blockquote/text()") == [each.quote for each in (*figures.values(), place, day)]
    assert "5,000 EUR (damage)" in words(path)
    assert all("60 dead (claimed by Rebels)" in words(each) for each in (path, folder / "index.html"))
    assert (folder / "chronicle.csv").read_text("utf-8").endswith(",EUR,damage,dead: Rebels,\n")


def test_a_page_names_no_relative_twice_and_never_the_event_itself(tmp_path):
    related = tuple(Relative(name, entry(name).articles[0]) for name in ("flood", "rain", "tremor"))
    own = replace(QUAKE, events=("quake", "tremor"), related=related, precedents=related[:1])
    text = words(
        publish(tmp_path, [edition(own, replace(FLOOD, events=("flood", "rain")))]) / "2010/events/quake.html"
    )
    assert (text.count("A flood strikes."), "tremor" in text, "Precedents" in text) == (1, False, False)


def test_a_day_without_news_is_a_gap_and_a_quiet_one_is_zero(tmp_path):
    site_info = replace(
        SITE_INFO, collected=set(Period(date(2010, 1, 1), date(2010, 3, 1))) - {date(2010, 1, 14)}
    )
    path = publish(tmp_path, [edition(QUAKE)], site_info=site_info) / "2010/events/quake.html"
    days = page(path).xpath("//*[@role='img']/div/@title")
    assert days[2:5] == ["12 Jan: 3", "13 Jan: 0", "14 Jan: no news collected"]


def test_the_map_shows_each_placed_entry_on_an_outline_that_is_stored_once(tmp_path):
    placed = [replace(e, facts=facts(place)) for e, place in ((QUAKE, LIMA), (FLOOD, PERU), (FIRE, TEXAS))]
    path = publish(tmp_path, [edition(*placed, entry("nowhere", 5))]) / "2010/index.html"
    pins = {each.get("data-entry"): each.get("class").split() for each in page(path).find_class("pin")}
    assert {name: "rough" in own for name, own in pins.items()} == {
        "2010-quake": False,
        "2010-flood": True,
        "2010-fire": True,
    }
    assert "3 of 4 entries have a place" in words(path)
    assert [each.name for each in tmp_path.rglob("*.*") if b"<path" in each.read_bytes()] == ["world.svg"]


@pytest.mark.parametrize(
    "others", [[], [TEXAS], [Place("Tonga", "TO"), Place("Norway", "NO"), Place("Fiji", "FJ")]]
)
def test_pins_of_one_place_stand_apart_within_a_view_of_the_world(others):
    view, pins = map_of([entry(f"e{n}", n + 1, facts=facts(e)) for n, e in enumerate([LIMA] * 5 + others)])
    assert len({(pin.x, pin.y) for pin in pins}) == len(pins)
    assert all(0 < pin.x - view.x < view.width and 0 < pin.y - view.y < view.height for pin in pins)
    assert (view.width == WORLD.width) == (len(others) > 1)


def test_last_year_stays_on_show_until_the_new_one_has_an_entry(tmp_path):
    home = publish(tmp_path, [EARLIER], [edition()])
    for path in (tmp_path / "index.html", home / "index.html", home / "feed.xml"):
        assert "A drought strikes." in path.read_text("utf-8")
    assert page(tmp_path / "index.html").xpath("//h2/a/@href") == ["./disaster/2009/index.html"]
    assert (home / "chronicle.json").read_bytes() == (home / "2010/chronicle.json").read_bytes()
    publish(tmp_path, [EARLIER], [edition(), edition(QUAKE)])
    assert "A quake strikes." in words(tmp_path / "index.html")


def test_a_nights_marks_outlast_an_edit_and_go_with_the_next_night(tmp_path):
    def marks():
        found = page(publish(tmp_path, history) / "index.html").find_class("entry")
        return {each.get("id"): mark.text for each in found for mark in each.find_class("mark")}

    night = edition(QUAKE, FLOOD, as_of=date(2010, 7, 2))
    history = [edition(QUAKE), night, replace(night, entries=(replace(QUAKE, text="Reworded."), FLOOD))]
    assert marks() == {"2010-quake": "updated", "2010-flood": "new"}
    history.append(replace(history[-1], as_of=date(2010, 7, 3)))
    assert marks() == {}


def test_downloads_are_named_for_their_chronicle_and_year(tmp_path):
    links = page(publish(tmp_path, [edition(QUAKE)]) / "index.html").xpath("//a[@download]")
    names = {each.get("href"): each.get("download") for each in links}
    assert names["2010/chronicle.csv"] == "disaster-2010.csv"
    assert len(set(names.values())) == len(links) == 5


def test_a_timeline_runs_through_its_years_by_days_and_not_by_rank(tmp_path):
    made = replace(MADE, settings={"query.timeline": "the drought"})
    home = publish(tmp_path, [replace(EARLIER, provenance=made)], [edition(QUAKE, provenance=made)])
    text = words(home / "index.html")
    assert "A timeline of “the drought”" in text
    assert "2 turns from 1 August 2009 to 12 January 2010" in text
    assert (f"Day {(DAY - date(2009, 8, 1)).days + 1} " in text, "No. " in text) == (True, False)


def test_a_notice_stands_on_every_page(tmp_path):
    publish(tmp_path, [edition(QUAKE)], site_info=replace(SITE_INFO, notice="All <b>invented</b>."))
    assert {page(path).findtext(".//aside") for path in tmp_path.rglob("*.html")} == {"All <b>invented</b>."}
