"""The news's words keep their language and direction wherever they are shown."""

import csv
import json
from dataclasses import replace

import feedparser
import lxml.html

from chronicle.pipeline.site import exports
from chronicle.pipeline.site.digest import Digest, notices
from chronicle.pipeline.site.volumes import Change
from tests.publish.editions import HALF, QUAKE, SITE_INFO, edition, page, publish, told_in

ARABIC, POLISH = told_in("ar", "BBC: زلزال يقتل 12", 2), told_in("pl", "Pożar w Łodzi", 3)
MIXED = edition(QUAKE, ARABIC, POLISH)


def marks(document, text):
    """Of each element that has just this text."""
    return {(e.get("lang"), e.get("dir")) for e in document.xpath("//body//*[text()=$text]", text=text)}


def test_exports_have_the_language_where_it_is_known():
    unknown, arabic, _ = json.loads(exports.as_json(MIXED))["entries"]
    assert ("language" in unknown, arabic["language"], arabic["articles"][0]["language"]) == (
        False,
        "ar",
        "ar",
    )
    schema = json.loads(exports.schema())["$defs"]["Entry"]
    assert "language" in schema["properties"].keys() - schema["required"]
    rows = list(csv.DictReader(exports.as_csv(MIXED).splitlines()))
    assert [(row["text"], row["language"]) for row in rows] == [(e.text, e.language) for e in MIXED.entries]
    assert MIXED.to_frame()["language"].dropna().to_dict() == {1: "ar", 2: "pl"}


def test_pages_and_feeds_mark_every_line_quotation_and_title(tmp_path):
    home = publish(tmp_path, [edition(QUAKE, replace(ARABIC, text="Before", language="en")), MIXED])
    for name in ("../index.html", "index.html", "2010/editions/2.html", "2010/events/ar2.html"):
        assert marks(page(home / name), ARABIC.text) == {("ar", "rtl")}
    assert marks(page(home / "2010/events/pl3.html"), POLISH.text) == {("pl", "auto")}
    assert marks(page(home / "2010/editions/2.html"), "Before") == {("en", "auto")}
    assert marks(page(home / "index.html"), QUAKE.text) == {(None, "auto")}
    polish, arabic, unknown = feedparser.parse((home / "feed.xml").read_bytes()).entries
    assert [each.title_detail.language for each in (polish, arabic, unknown)] == ["pl", "ar", None]
    assert arabic.summary == f"14 January 2010: \u2067{ARABIC.text}\u2069"


def test_a_digest_marks_each_line_and_isolates_only_those_that_run_from_the_right():
    later = replace(POLISH, developments=ARABIC.developments)
    changes = [Change("new", None, ARABIC), Change("updated", replace(POLISH, developments=()), later)]
    digest = Digest(HALF, {"disaster": notices("disaster", changes, HALF, SITE_INFO)})
    assert marks(lxml.html.fromstring(digest.html), ARABIC.text) == {("ar", "rtl")}
    for text in (digest.text, digest.markdown):
        assert text.count(f": \u2067{ARABIC.text}\u2069") == text.count(ARABIC.text) == 2
        assert f": {POLISH.text} · " in text
