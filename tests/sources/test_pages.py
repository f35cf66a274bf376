"""Saved pages, and the crawls that hold them."""

import io
from datetime import date
from zoneinfo import ZoneInfo

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from chronicle.core.errors import InputError
from chronicle.core.records import Period
from chronicle.core.settings import InputSettings
from chronicle.inputs.news import pages, read_rows
from chronicle.pipeline.stages import bursts
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.ingest import ingest
from chronicle.store.census import faulty_files
from chronicle.store.progress import admit
from tests.sources.press import DAY, NOTICE, PARAGRAPHS, page, read_file


def warc(*responses, compressed=False):
    writer = WARCWriter(file := io.BytesIO(), gzip=compressed)
    writer.write_record(writer.create_warcinfo_record("a.warc", {"software": "test"}))
    for number, (status, kind, body) in enumerate(responses):
        headers = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        data = body.encode() if isinstance(body, str) else body
        record = writer.create_warc_record(
            f"https://courier.example/{number}", "response", io.BytesIO(data), len(data), http_headers=headers
        )
        writer.write_record(record)
    return file.getvalue()


def test_a_saved_page_gives_its_article_and_says_where_the_date_came_from(tmp_path):
    (path := tmp_path / "a.html").write_text(page(extra=f'<div class="cookie-banner"><p>{NOTICE}</p></div>'))
    [(_, article)] = read_rows(path, InputSettings(), ZoneInfo("Asia/Tokyo"), DAY)
    assert (article.title, article.text) == ("Ferry sinks", "\n".join(PARAGRAPHS))
    assert (article.date, article.date_from) == (date(2021, 3, 16), "article:published_time")


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        (page([NOTICE]), "a cookie or browser notice, not an article"),
        (page(published=""), "no date"),
        (page(published="9999-01-01T00:00:00Z"), "implausible year"),
        ("", "not a news story"),
    ],
    ids=["notice", "undated", "9999", "empty"],
)
def test_a_page_without_a_dated_article_is_set_aside(tmp_path, markup, reason):
    assert [each.reason for each in read_file(tmp_path / "a.html", markup)] == [reason]


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_a_crawl_gives_its_articles_and_lends_no_page_its_own_date(tmp_path, name, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 5000)
    crawl = warc(
        ("404 Not Found", "text/html", page()),
        ("200 OK", "image/png", b"\x89PNG"),
        ("200 OK", "text/html", page(published="")),
        ("200 OK", "text/html", page(PARAGRAPHS * 100)),
        (
            "200 OK",
            "text/html; charset=koi8-r",
            page([*PARAGRAPHS, "Паром затонул."]).replace("©", "").encode("koi8-r"),
        ),
        compressed=name.endswith(".gz"),
    )
    *others, article = read_file(tmp_path / name, crawl)
    assert [each.reason for each in others] == [
        "not a news story",
        "not a news story",
        "no date",
        pages.PAGE_TOO_LARGE,
    ]
    assert (article.date, article.source, article.url) == (
        DAY,
        "courier.example",
        "https://courier.example/4",
    )
    assert article.text.endswith("Паром затонул.")


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_a_broken_crawl_costs_only_what_follows_the_break(desk, name):
    whole = ("200 OK", "text/html", page())
    (desk.root / "inbox" / name).write_bytes(warc(whole, whole, compressed=name.endswith(".gz"))[:-150])
    (desk.root / "inbox" / "b.csv").write_text("date,title\n2021-03-15,Other\n")
    with desk.open() as workspace:
        assert ingest(workspace) == 2
        [file] = faulty_files(workspace.database)
    assert "cut short" in file.error


@pytest.mark.parametrize(
    "content", [b"no archive", b"WARC/1.0\r\n" + b"A: b\r\n" * 400_000], ids=["text", "endless"]
)
def test_something_else_under_the_suffix_is_named(tmp_path, content):
    with pytest.raises(InputError, match="not a WARC file"):
        read_file(tmp_path / "a.warc", content)


OWN = '{"@graph": [{"@type": "NewsArticle", "datePublished": "2021-03-15T10:00:00Z"}]}'
TEASER = '<time itemprop="datePublished" datetime="2020-11-02">2 Nov</time>'


@pytest.mark.parametrize(
    "other",
    [
        f"<aside>{TEASER}</aside>",
        f"<article><a href='/old'>Harbour fees rise</a>{TEASER}</article>",
        f'<div itemscope itemtype="https://schema.org/VideoObject">{TEASER}</div>',
        '<script type="application/ld+json">{"@type": "VideoObject", "datePublished": "2020-11-02"}</script>',
    ],
)
def test_a_page_never_takes_the_date_of_a_teaser_or_a_video(tmp_path, other):
    own = f'<script type="application/ld+json">{OWN}</script>'
    [article] = read_file(tmp_path / "a.html", page(published=None, extra=other + own))
    [undated] = read_file(tmp_path / "b.html", page(published=None, extra=other))
    assert (article.date, article.date_from, undated.reason) == (DAY, "datePublished", "no date")


def test_a_guessed_date_is_stored_as_one_and_counts_for_no_burst(desk, monkeypatch):
    (desk.root / "inbox/a.html").write_text(
        page(published=None, extra=f'<time datetime="{DAY}">Monday</time>')
    )
    (desk.root / "inbox/b.csv").write_text(f"date,title\n{DAY},Mill burns")
    counted, count = [], bursts.DayCounts.of
    monkeypatch.setattr(bursts.DayCounts, "of", lambda leads: counted.extend(leads) or count(leads))
    with desk.open() as workspace:
        ingest(workspace)
        admit(workspace.database, Period(DAY, DAY))
        analyse(workspace, DAY)
        bursts.update_bursts(workspace)
    assert (len(desk.articles()), counted) == (2, [["mill", "burn"]])
