from contextlib import suppress
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.errors import InputError
from chronicle.inputs.news.feeds import feed_items, listed_feeds
from tests.sources.press import atom, json_feed, opml, read_file, rss, story

STORIES = [replace(story(1), title="AT&T says 1 < 2 in “Varn”", text="One.\nTwo & three."), story(2)]


def item(inside):
    return f"<rss><channel><link>https://courier.example/</link><item>{inside}</item></channel></rss>"


@pytest.mark.parametrize(
    ("name", "write"), [("a.rss", rss), ("a.xml", atom), ("a.json", json_feed), ("feed", rss)]
)
@pytest.mark.parametrize("before", ["", "\n", "\ufeff"])
def test_every_kind_of_feed_gives_the_same_articles(tmp_path, name, write, before, caplog):
    assert read_file(tmp_path / name, before + write(STORIES)) == STORIES
    assert not caplog.text


@pytest.mark.parametrize(
    ("encoding", "title"), [("gb2312", "渡轮沉没"), ("iso-8859-1", "Fähre"), ("utf-16", "Паром")]
)
def test_the_declared_encoding_holds(tmp_path, encoding, title):
    feed = rss([replace(story(1), title=title)]).replace('"1.0"', f'"1.0" encoding="{encoding}"')
    assert read_file(tmp_path / "a.xml", feed.encode(encoding))[0].title == title


@pytest.mark.parametrize(
    ("written", "zone", "day"),
    [
        ("2016/6/29 14:33:00", "UTC", 29),
        ("Wed, 29 Jun 2016 22:00:00 EDT", "UTC", 30),
        ("Wed, 29 Jun 2016 22:00:00 EDT", "America/New_York", 29),
        ("Wed, 29 Jun 2016 01:00:00 CEST", "UTC", 28),
        ("Wed, Jun 29 2016 02:02:33 PM", "Asia/Tokyo", 29),
    ],
)
def test_the_day_is_that_of_the_workspaces_zone(tmp_path, written, zone, day):
    [article] = read_file(tmp_path / "a.rss", item(f"<title>A</title><pubDate>{written}</pubDate>"), zone)
    assert article.date == date(2016, 6, day)


def test_a_servers_warning_before_the_feed_is_passed_over(tmp_path):
    assert read_file(tmp_path / "a.xml", f"<br /><b>Warning</b>: line 7\n{rss(STORIES)}") == STORIES


def test_an_item_does_not_take_the_feeds_date(tmp_path):
    feed = item("<title>A</title>").replace(
        "<item>", "<pubDate>Mon, 15 Mar 2021 12:00:00 GMT</pubDate><item>"
    )
    assert [each.reason for each in read_file(tmp_path / "a.rss", feed)] == ["no date"]


def test_an_aggregators_item_is_its_outlets(tmp_path):
    inside = (
        '<title>&lt;b&gt;Ferry&lt;/b&gt; sinks - Herald</title><source url="https://herald.example">Herald</source>'
        "<link>/1?utm_medium=rss&amp;p=2</link><pubDate>2021-03-15</pubDate>"
    )
    [article] = read_file(tmp_path / "a.rss", item(inside))
    assert (article.title, article.source, article.url) == (
        "Ferry sinks",
        "Herald",
        "https://courier.example/1?p=2",
    )


def test_a_malformed_feed_is_read_as_far_as_it_goes_with_a_warning(tmp_path, caplog):
    assert read_file(tmp_path / "a.rss", rss(STORIES).replace("Story 2", "B < B"))[0] == STORIES[0]
    assert "not well-formed" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<!DOCTYPE html><html><body>Moved</body></html>", "a web page"),
        (
            '<!DOCTYPE rss [\n<!ENTITY a "aa">\n<!ENTITY b "&a;&a;">\n]>' + item("<title>&b;</title>"),
            "entities",
        ),
        ("<rss><channel><tit", "cut short"),
        (json_feed(STORIES)[:-9], "cut short"),
    ],
    ids=["page", "entities", "cut", "cut JSON"],
)
def test_what_is_no_feed_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_file(tmp_path / "a.xml", content)


def test_a_feed_cannot_include_a_local_file(tmp_path):
    (tmp_path / "mine.txt").write_text("PRIVATE")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{(tmp_path / "mine.txt").as_uri()}">]>'
    [article] = read_file(
        tmp_path / "a.xml", doctype + item("<title>A &x;</title><pubDate>2021-03-15</pubDate>")
    )
    assert "PRIVATE" not in article.title


def test_a_list_of_feeds_as_readers_export_it():
    urls = [
        "https://a.example/rss?x=1&y=2",
        "https://b.example/?x=1&amp;y=2",
        "https://a.example/rss?x=1&y=2",
    ]
    assert listed_feeds("a", f"\n{opml(*urls)}".encode()) == [urls[0], "https://b.example/?x=1&y=2"]


@settings(max_examples=50)
@given(
    st.sampled_from([rss, atom, json_feed]), st.integers(0, 600), st.integers(0, 40), st.binary(max_size=3)
)
def test_damage_anywhere_gives_records_or_a_message(write, start, length, junk):
    data = write(STORIES).encode()
    with suppress(InputError):
        assert len(feed_items("a", data[:start] + junk + data[start + length :])) <= len(STORIES) + 1
