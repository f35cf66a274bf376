"""From feeds to a published chronicle, day by day."""

import json
import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from chronicle import fiction
from chronicle.core.records import Article, Period
from chronicle.pipeline import run
from chronicle.pipeline.stages.analyse import analyse
from chronicle.service.create import create
from chronicle.service.inspection import entry_matches
from chronicle.store.articles import read_analyses
from chronicle.store.census import take_census
from tests.sources.press import NOTICE, PARAGRAPHS, atom, in_turn, json_feed, rss, story

DAYS = Period(date(2024, 3, 4), date(2024, 3, 10))


def night(desk, name):
    with desk.open() as workspace:
        run.night(workspace)
    return json.loads((desk.root / "site" / name / "chronicle.json").read_text("utf-8"))


def test_a_starter_and_a_few_days_of_feeds_make_a_chronicle(desk, site):
    desk.root = desk.root.with_name("starter")
    create(desk.root, (), (), starters=["disasters"])
    writers = {"/rss": rss, "/atom": atom, "/json": json_feed}
    desk.configure(feeds=[site.url(path) for path in (*writers, "/dead")])
    news = [replace(each, url=f"https://wire.example/{each.id}") for each in fiction.generate(DAYS).articles]
    notices = [
        Article(f"n{day}", day, "Your privacy", NOTICE, url=f"https://wire.example/n{day}") for day in DAYS
    ]
    editions = []
    for day in DAYS:
        for at, (path, write) in enumerate(writers.items()):
            held = Period(day - timedelta(1), day)
            site.routes[path] = write([each for each in news[at::3] + notices if each.date in held])
        desk.now = datetime.combine(day, time(23), UTC)
        desk.collect()
        desk.now += timedelta(hours=7)
        if day in (DAYS.first, DAYS.last):
            editions.append(night(desk, "disasters"))

    assert Counter(each.title for each in desk.articles()) == Counter(each.title for each in news)
    assert [each["as_of"] for each in editions] == [str(DAYS.first), str(DAYS.last)]
    cited = {article["url"] for entry in editions[-1]["entries"] for article in entry["articles"]}
    assert any(re.search("crash|fire|flood|quake|storm", entry["text"]) for entry in editions[-1]["entries"])
    assert cited <= {each.url for each in news}
    assert [bool(each.error) for each in desk.sources()] == [False, False, False, True]


def test_german_news_is_labelled_by_a_german_reference(desk):
    (desk.root / "chronicle.toml").write_text('[text]\nlanguage = "de"\n')
    entries = "## März\n- 1. März: Die Deiche brachen in der Nacht.\n- 2. März: Ein Vulkan spuckt Asche.\n"
    (desk.root / "references" / "unglücke-2021.md").write_text(entries, "utf-8")
    rows = [
        "Datum;Titel",
        "01.03.2021;Deiche brechen",
        "1. März 2021;Die Wahl war gestern",
        "15.03.2021;Öl",
    ]
    (desk.root / "inbox" / "nachrichten.csv").write_text("\n".join(rows), "cp1252")

    assert night(desk, "unglücke-2021")["as_of"] == "2021-03-15"
    with desk.open() as workspace:
        flood, volcano = entry_matches(workspace, "unglücke-2021")
        leads = [each.lead for each in read_analyses(workspace.database, Period(flood.date, flood.date))]
    assert sorted(leads) == ["deich@@de brech@@de", "wahl@@de gest@@de"]
    assert [each.title for each in flood.articles] == ["Deiche brechen"]
    assert (volcano.found, volcano.has_news) == (0, True)


def test_a_wire_story_in_several_feeds_is_one_text_and_its_outlets_stay_apart(desk, site):
    wire = replace(story(1), text="\n".join(PARAGRAPHS))
    for outlet in ("courier", "herald", "post"):
        copy = replace(wire, url=f"https://{outlet}.example/ferry", text=f"{wire.text}\n© {outlet}")
        site.routes[f"/{outlet}"] = in_turn(
            *(rss([replace(copy, id="", url=f"{copy.url}?utm_id={n}")]) for n in (1, 2))
        )
    desk.configure(feeds=list(map(site.url, site.routes)))
    desk.collect()
    desk.collect()
    with desk.open() as workspace:
        analyse(workspace, wire.date)
        fates = take_census(workspace.database)
    assert (fates.kept, fates.duplicate, fates.corrected) == (1, 2, 0)
    assert sorted(each.source for each in desk.articles()) == [
        "courier.example",
        "herald.example",
        "post.example",
    ]
