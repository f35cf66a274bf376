"""Each export is read back by something that had no part in writing it."""

import json
from dataclasses import replace

import feedparser
import jsonschema
import lxml.html
import pyarrow.csv
import pytest
from markdown_it import MarkdownIt

from chronicle.pipeline.site import exports
from tests.publish.editions import (
    DAY,
    EARLIER,
    HISTORY,
    LIMA,
    MARKUP,
    PERU,
    QUAKE,
    SITE_INFO,
    edition,
    entry,
    facts,
    publish,
    saying,
)

URL = "https://news.example/a_(b)?c=1&d=2"
HOSTILE = saying(MARKUP, URL)


def faults(document):
    schema, draft = json.loads(exports.schema()), jsonschema.Draft202012Validator
    draft.check_schema(schema)
    return list(draft(schema, format_checker=draft.FORMAT_CHECKER).iter_errors(document))


def test_the_json_has_the_documented_keys_and_meets_its_schema():
    document = json.loads(exports.as_json(edition(QUAKE)))
    head = {"format": 1, "name": "disaster", "from": "2010-01-01", "to": "2010-06-30", "as_of": "2010-07-01"}
    line = {"id": "quake", "rank": 1, "date": "2010-01-12", "text": "A quake strikes.", "score": 2.4}
    [entry] = document["entries"]
    assert head.items() <= document.items()
    assert line.items() <= entry.items()
    assert entry["articles"][0].keys() == {"id", "title", "date", "source", "url"}
    assert faults(document) == faults(json.loads(exports.as_json(HOSTILE))) == []


@pytest.mark.parametrize("fault", [{"format": 2}, {"from": "May"}, {"entries": [{"id": "a"}]}, {"name": 1}])
def test_the_schema_refuses_a_wrong_document(fault):
    assert faults(json.loads(exports.as_json(edition(QUAKE))) | fault)


def test_a_feed_reader_gets_text_and_links_that_lead_to_the_events(tmp_path):
    home = publish(tmp_path, [saying(f"{MARKUP}\x08.", URL)])
    for path in (home / "feed.xml", home / "2010/feed.xml"):
        feed = feedparser.parse(path.read_bytes())
        [item] = feed.entries
        assert (feed.version, feed.bozo) == ("atom10", False)
        assert (item.title, item.title_detail.type) == (f"{MARKUP} .", "text/plain")
        assert item.published_parsed[:3] == DAY.timetuple()[:3]
        assert path.parent / item.link == home / "2010/events/quake.html"


def test_feed_ids_outlast_rewording_and_the_new_year_and_only_a_change_moves_the_time(tmp_path):
    old, first, second = (
        feedparser.parse((publish(tmp_path, [EARLIER], *later) / "feed.xml").read_bytes())
        for later in ([], [HISTORY[:1]], [HISTORY[:2]])
    )
    assert first.feed.id == old.feed.id
    before, after = ({item.id: item for item in each.entries} for each in (first, second))
    kept = {
        after[key].title: after[key].updated > before[key].updated for key in before.keys() & after.keys()
    }
    assert (len(before), kept) == (4, {"A quake kills 20.": True, "A fire strikes.": False})
    assert second.feed.updated == "2010-08-01T02:00:00Z"


def test_with_an_address_the_feeds_links_are_absolute(tmp_path):
    home = publish(
        tmp_path, [edition(QUAKE)], site_info=replace(SITE_INFO, address="https://site.example/news/")
    )
    for folder in ("", "2010/"):
        feed = feedparser.parse((home / folder / "feed.xml").read_bytes())
        assert feed.feed.links[0].href == f"https://site.example/news/disaster/{folder}feed.xml"
        assert feed.entries[0].link == "https://site.example/news/disaster/2010/events/quake.html"


def test_facts_follow_the_released_columns_and_only_a_city_has_a_position(tmp_path):
    placed = edition(
        replace(QUAKE, facts=facts(LIMA, 20)), entry("flood", 2, facts=facts(PERU)), entry("fire", 3)
    )
    table = pyarrow.csv.read_csv(publish(tmp_path, [placed]) / "chronicle.csv")
    assert table.column_names[:8] == ["date", "text", "rank", "score", "id", "articles", "source", "url"]
    rows = [tuple(row.values()) for row in table.select(["place", "country", "lat", "dead"]).to_pylist()]
    assert rows == [("Lima", "PE", -12.04, 20), ("Peru", "PE", None, None), ("", "", None, None)]

    city, country, nowhere = json.loads(exports.as_geojson(placed))["features"]
    assert city["geometry"] == {"type": "Point", "coordinates": [-77.03, -12.04]}
    assert {"dead": 20, "precision": "city", "date": "2010-01-12"}.items() <= city["properties"].items()
    lon, lat = country["geometry"]["coordinates"]
    assert (-81 < lon < -69, -18 < lat < 0, country["properties"]["precision"]) == (True, True, "country")
    assert nowhere["geometry"] is None


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('Séisme, "big"', 'Séisme, "big"'),
        *((each, f"'{each}") for each in ("=1+1", "+1", "-1", "@A", "\t=1")),
    ],
)
def test_a_csv_cell_is_never_a_formula(tmp_path, text, cell):
    [row] = pyarrow.csv.read_csv(publish(tmp_path, [saying(text, text)]) / "chronicle.csv").to_pylist()
    assert [row[key] for key in ("date", "rank", "text", "source", "url", "place")] == [DAY, 1, *[cell] * 4]


def test_markdown_lists_entries_under_their_month_as_text():
    hostile = replace(HOSTILE, entries=(replace(HOSTILE.entries[0], text=f"{MARKUP}\n\n# *b*"), QUAKE))
    read = lxml.html.fromstring(MarkdownIt().render(exports.as_markdown(hostile)))
    assert [each.tag for each in read.iterdescendants()] == ["h1", "p", "h2", "ul", "li", "a", "li", "a"]
    assert read.findtext("h2") == "January"
    assert read.find("ul/li").text_content() == f"2010-01-12: {MARKUP} # *b* ({MARKUP})"
    assert read.xpath("//a/@href") == [URL.replace("(b)", "%28b%29"), QUAKE.articles[0].url]


def test_timeline_slides_hold_text_as_html():
    [slide] = json.loads(exports.as_timeline(HOSTILE))["events"]
    headline, text = (
        lxml.html.fromstring(f"<div>{slide['text'][key]}</div>") for key in ("headline", "text")
    )
    assert slide["start_date"] == {"year": 2010, "month": 1, "day": 12}
    assert (headline.text, len(headline)) == (MARKUP, 0)
    assert [(each.tag, each.get("href")) for each in text.iterdescendants()] == [("p", None), ("a", URL)]
