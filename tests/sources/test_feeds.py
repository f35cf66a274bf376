"""Polling feeds on a loopback server."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest

import chronicle
from chronicle.core.errors import WorkspaceError
from chronicle.core.links import masked
from chronicle.pipeline.stages.ingest import ingest
from chronicle.sources import Batch
from tests.sources.press import DAY, NOTICE, PARAGRAPHS, in_turn, json_feed, opml, page, rss, story

HOUR = timedelta(hours=1)
KEY = "k7Qx29fLm4Tz"


def stories(*numbers):
    return rss(map(story, numbers))


def test_an_unchanged_feed_is_not_fetched_again(desk, site):
    validators = {"ETag": '"1"', "Last-Modified": "Mon, 15 Mar 2021 12:00:00 GMT"}
    site.routes["/a"] = in_turn((200, validators, stories(1, 2)), (304, {}, ""))
    desk.configure(feeds=[site.url("/a")])
    assert [(each.added, each.error) for _ in range(3) for each in desk.collect()] == [
        (2, None),
        (0, None),
        (0, None),
    ]
    sent = site.requests["/a"][-1].headers
    assert [sent["If-None-Match"], sent["If-Modified-Since"]] == list(validators.values())
    assert desk.articles() == [story(1), story(2)]


def test_a_poll_that_does_not_overlap_the_last_records_a_gap(desk, site, caplog):
    site.routes["/a"] = in_turn(stories(1, 2), stories(2, 3), stories(), (404, {}, ""), stories(7, 8))
    desk.configure(feeds=[site.url("/a")])
    gaps = []
    for _ in range(5):
        gaps += [each.gap for each in desk.collect()]
        desk.now += HOUR
    assert gaps == [False, False, False, False, True]
    [(since, until)] = desk.sources()[0].gaps
    assert (since[11:16], until[11:16]) == ("08:00", "10:00")
    assert "news may be missing" in caplog.text


def test_a_correction_replaces_a_story_and_a_new_date_alone_does_not_repeat_it(desk, site):
    corrected = replace(story(1), title="Story 1, corrected")
    site.routes["/a"] = in_turn(stories(1, 2), rss([corrected, story(2, DAY + timedelta(1))]))
    desk.configure(feeds=[site.url("/a")])
    desk.collect()
    desk.collect()
    assert desk.articles() == [corrected, story(2)]


def test_an_unusable_item_is_counted_once(desk, site):
    site.routes["/a"] = stories(1, 2).replace("Mon, 15 Mar 2021", "Fri, 31 Dec 9999", 1)
    desk.configure(feeds=[site.url("/a")])
    desk.collect()
    desk.collect()
    assert chronicle.status(desk.root).articles.set_aside == {"implausible year": 1}


def test_dead_feeds_cost_only_themselves(desk, site, caplog):
    site.routes = {"/a": stories(1), "/page": page()}
    feeds = [
        site.url("/gone"),
        site.url("/page"),
        "http://nowhere.invalid/",
        site.url("/a"),
    ]
    desk.configure(feeds=feeds)
    with desk.open() as workspace:
        assert ingest(workspace) == 1
    causes = ["status 404", "a web page", "was not found"]
    assert all(cause in each.error for cause, each in zip(causes, desk.sources(), strict=False))
    assert caplog.text.count("was not read") == 3


def test_a_feed_that_asks_for_a_rest_gets_it(desk, site):
    site.routes["/a"] = in_turn((429, {"Retry-After": "5400"}, ""), stories(1))
    desk.configure(feeds=[site.url("/a")])
    for requests in (1, 1, 2):
        desk.collect()
        assert len(site.requests["/a"]) == requests
        desk.now += HOUR


@pytest.mark.parametrize("path", ["/a?api_key={}", "/a?u={}&lang=en", "/feeds/{}/rss", "/{}.xml"])
def test_a_feeds_secrets_are_not_kept_in_its_name(desk, site, caplog, path):
    desk.configure(feeds=[site.url(path.format(KEY + end), "me:hunter2@127.0.0.1") for end in "ab"])
    assert len({each.source for each in desk.collect()}) == caplog.text.count("was not read") == 2
    assert not re.search(f"hunter|{KEY}", caplog.text + str(desk.sources()))


@pytest.mark.parametrize("form", ["/feed/{}/rss", "/rss?k={}", "/rss?{}", "/rss;u={}"])
@pytest.mark.parametrize("secret", ["abcdefghijklmnopqrst", "48151623429", "hunter2"])
def test_no_possible_secret_is_shown(form, secret):
    name = masked(f"https://a.example{form.format(secret)}")
    assert secret not in name
    assert masked(name) == name


@pytest.mark.parametrize("path", ["/BBCWorldNews/rss20.xml", "/earthquakes2019-2023.csv?lang=en&cat=world"])
def test_a_plain_address_is_shown_whole(desk, site, path):
    desk.configure(feeds=[site.url(path)])
    assert desk.sources()[0].name == site.url(path)


@pytest.mark.parametrize(
    ("feed", "link", "kept"),
    [
        ("/rss?key=short", "#z", ""),
        ("/rss?u=short", "#z", ""),
        ("/feed/short/rss", "#z", ""),
        ("/feed/abcdefghijklmnopqrst/rss", "story/1", ""),
        ("/feed/48151623429/rss", "?story=1", ""),
        ("/?feed=rss2", "/?p=1", "{}/?p=1"),
        ("/INTERNATIONAL/rss", "story/1", "{}/INTERNATIONAL/story/1"),
        ("/formula1/rss", "story/1", "{}/formula1/story/1"),
        ("/WorldNewsUS/rss.xml", "story/1", "{}/WorldNewsUS/story/1"),
        ("/feed/@john1985smith2", "/@john1985smith2/1", "{}/@john1985smith2/1"),
        ("/rss?key=1", "/story?id=1", "{}/story?id=1"),
        ("/rss?key=short", "/story?id=1&key=short", "{}/story?id=1"),
        (f"/{KEY}/rss", f"https://a.example/{KEY}/1", ""),
        (f"/{KEY}/rss", "story/1", ""),
        (f"/{KEY}/rss", "/story/1", "{}/story/1"),
        (f"/rss?u={KEY}", f"https://a.example/1?page=2&reader={KEY}", "https://a.example/1?page=2"),
        ("/rss", f"https://me:short@a.example/b?access_token={KEY}", "https://a.example/b"),
        ("/covid19/rss", "https://a.example/covid19/1?key=7", "https://a.example/covid19/1?key=7"),
    ],
)
def test_no_secret_of_a_feed_or_a_link_is_stored(desk, site, feed, link, kept):
    site.routes[feed.partition("?")[0]] = rss([replace(story(1), id=link, url=link)])
    desk.configure(feeds=[site.url(feed)])
    desk.collect()
    [article] = desk.articles()
    assert article.url == kept.format(site.url(""))
    assert not re.search(f"short|{KEY}", repr(article))


@pytest.mark.parametrize("days", [0, 400])
@pytest.mark.parametrize("title", ["Retraction", "[Removed]"])
def test_an_item_with_the_same_guid_and_link_replaces_a_story_whatever_it_says(desk, site, days, title):
    false = replace(story(1, DAY - timedelta(days)), title="Ferry sinks", text="Ninety have drowned.")
    site.routes["/a"] = in_turn(rss([false]), rss([replace(story(1), title=title, text="We were wrong.")]))
    desk.configure(feeds=[site.url("/a")])
    desk.collect()
    desk.collect()
    assert [(each.id, each.title) for each in desk.articles()] == [("id1", title.replace("[Removed]", ""))]


def test_polled_news_moves_with_the_time_zone(desk, site):
    site.routes["/a"] = in_turn(stories(1, 2).replace(" 12:00:00 GMT", "", 1), stories())
    for zone, later in [("UTC", 0), ("Pacific/Auckland", 1), ("UTC", 0)]:
        desk.configure(zone, feeds=[site.url("/a")])
        with desk.open() as workspace:
            ingest(workspace)
        assert desk.articles() == [story(1), story(2, DAY + timedelta(later))]


def test_a_feed_that_has_long_been_dead_keeps_its_last_good_poll(desk, site):
    site.routes["/a"] = in_turn(stories(1), (404, {}, ""))
    desk.configure(feeds=[site.url("/a")])
    [good] = desk.collect()
    desk.now += timedelta(100)
    desk.collect()
    assert desk.sources()[0].last_success == good.polled


def test_a_list_in_the_inbox_is_polled_and_is_no_news_file(desk, site):
    site.routes["/a"] = stories(1)
    (desk.root / "inbox" / "subscriptions.xml").write_text(opml(site.url("/a")))
    with desk.open() as workspace:
        assert ingest(workspace) == 1
    assert [each.name for each in desk.sources()] == [site.url("/a")]


@pytest.mark.parametrize("allowed", [False, True])
def test_a_list_on_the_web_is_a_strangers_word(desk, site, allowed):
    site.routes = {"/list": opml(site.url("/a", "inside.test")), "/a": stories(1)}
    desk.configure(feeds=[site.url("/list")], allow_private_addresses=allowed)
    _, listed = desk.collect()
    assert listed.added == len(site.requests["/a"]) == allowed


def test_links_to_a_private_address_are_not_fetched_for_full_text(desk, site, caplog):
    site.routes = {
        "/a": rss([story(1, url=site.url("/1")), story(2, url=site.url("/1", "news.test"))]),
        "/1": page(),
    }
    desk.configure(feeds=[site.url("/a")], full_text=True)
    desk.collect()
    assert list(site.requests) == ["/a"]
    assert [each.text for each in desk.articles()] == ["A summary."] * 2
    assert "allow_private_addresses" in caplog.text


def test_full_text_is_fetched_once_at_the_pace_and_within_the_rules_of_the_host(desk, site, pauses):
    paths = ["/open", "/secret", "/moved", "/wall", "/lost"]
    site.routes = {
        "/a": rss(story(number, url=site.url(path, "news.test")) for number, path in enumerate(paths)),
        "/robots.txt": "User-agent: *\nDisallow: /secret\nCrawl-delay: 30\n",
        "/open": page(),
        "/secret": page(),
        "/moved": (302, {"Location": "/secret"}, ""),
        "/wall": page([NOTICE]),
    }
    desk.configure(feeds=[site.url("/a")], full_text=True, allow_private_addresses=True)
    desk.collect()
    desk.collect()
    assert [each.text for each in desk.articles()] == ["\n".join(PARAGRAPHS), *["A summary."] * 4]
    assert [len(site.requests[path]) for path in ("/robots.txt", "/open", "/secret")] == [1, 1, 0]
    assert pauses == pytest.approx([30, 60, 90, 120], abs=14)


def test_no_page_is_fetched_while_robots_txt_is_out_of_reach(desk, site):
    site.routes = {"/a": rss([story(1, url=site.url("/1"))]), "/robots.txt": (500, {}, ""), "/1": page()}
    desk.configure(feeds=[site.url("/a")], full_text=True, allow_private_addresses=True)
    assert desk.collect()[0].added == 1
    assert "/1" not in site.requests


class Counting:
    name = "counting"

    def fetch(self, poll):
        number = poll.cursor.get("next", 1)
        yield Batch([story(number), replace(story(0), title="", text=" ")], {"next": number + 1})
        raise ConnectionError("https://me:hunter2@wire.example/ dropped")


def test_a_users_source_carries_on_from_its_last_batch(desk):
    desk.configure(sources=[f"{__name__}:Counting"])
    assert [each.error for each in desk.collect() + desk.collect()] == [
        "ConnectionError: https://wire.example/ dropped"
    ] * 2
    assert desk.articles() == [story(1), story(2)]
    assert chronicle.status(desk.root).articles.set_aside == {"no title or text": 2}


@pytest.mark.parametrize(
    ("news", "message"),
    [
        ({"sources": ["no_such_module:Wire"]}, "cannot be loaded"),
        ({"feeds": ["a.xml"]}, "belongs in `paths`"),
    ],
)
def test_a_mistake_in_the_settings_is_named(desk, news, message):
    desk.configure(**news)
    with pytest.raises(WorkspaceError, match=message):
        desk.collect()


def test_a_feed_that_is_cut_off_gives_its_whole_items_and_is_asked_for_again(desk, site):
    whole = stories(1, 2)
    cut = whole[: whole.rindex("summary")]
    site.routes["/a"] = in_turn((200, {"ETag": '"1"'}, cut), (200, {"ETag": '"1"'}, whole))
    desk.configure(feeds=[site.url("/a")])
    [poll] = desk.collect()
    assert ("cut short" in poll.error, desk.articles()) == (True, [story(1)])
    desk.collect()
    assert (site.requests["/a"][-1].headers["If-None-Match"], desk.articles()) == (None, [story(1), story(2)])


def test_an_item_of_a_json_feed_may_have_only_the_day_that_it_was_modified(desk, site):
    site.routes["/a"] = json_feed([story(1)]).replace("date_published", "date_modified")
    desk.configure(feeds=[site.url("/a")])
    desk.collect()
    assert desk.articles() == [story(1)]


def test_a_bulletin_whose_items_share_one_link_loses_none(desk, site):
    first, second = (
        replace(story(1), title=title, text=f"{title}.") for title in ("Ferry sinks", "Mill burns")
    )
    site.routes["/a"] = in_turn(rss([first]), rss([second, first]))
    desk.configure(feeds=[site.url("/a")])
    assert [each.added for _ in range(3) for each in desk.collect()] == [1, 1, 0]
    assert {each.title for each in desk.articles()} == {"Ferry sinks", "Mill burns"}
