"""What services leave in their records, and what they put in the place of an article."""

import csv
import json
from io import StringIO

import pytest

from chronicle.core.records import SetAside
from chronicle.inputs.news.boilerplate import BARRED, REMOVED
from tests.sources.press import DAY, PARAGRAPHS, read_file, rss, story

TITLE, TEXT = "Ferry sinks off Port Varn", PARAGRAPHS[0]


def read(tmp_path, **record):
    [found] = read_file(tmp_path / "a.jsonl", json.dumps({"date": str(DAY), "source": "Courier"} | record))
    return found.reason if isinstance(found, SetAside) else (found.title, found.text)


@pytest.mark.parametrize(
    "record",
    [
        {"title": "Ferry sinks off <b>Port&nbsp;Varn</b>"},
        {"title": "Ferry sinks off &amp;#80;ort Varn"},
        {"title": f"{TITLE} - Courier"},
        {"title": f"{TITLE} | The Courier", "source": "courier.example"},
        {"content": f"{TEXT[:40]}… [+2685 chars]", "description": TEXT},
        {"content": f"{TEXT[:40]}... [2685 chars]", "description": TEXT},
        {"content": "ONLY AVAILABLE IN PROFESSIONAL AND CORPORATE PLANS", "description": TEXT},
        {"title": f"{TITLE} [Video]"},
        {"content": f"{TEXT} Continue reading..."},
        {"content": f"{TEXT}\nThis story is part of our series on the sea. It runs each week."},
        {"content": f"{TEXT} #ferry #varn"},
        {"content": f"Sign up for our free morning newsletter\n{TEXT} Click here for more."},
        {"content": f'<ul><li><a href="/live">Storm: the latest</a> from us</li></ul><p>{TEXT}</p>'},
        {"content": f'<p>{TEXT}</p><ul><li>Were you there? Write <a href="mailto:a@b">to us</a></li></ul>'},
        {"content": f'<p>{TEXT}</p><p><b><a href="/mill">Mill burns in Eastmere</a></b></p>'},
        {"content": f"<p>{TEXT}</p><p>The post {TITLE} appeared first on Courier.</p>"},
    ],
)
def test_leavings_go(tmp_path, record):
    assert read(tmp_path, **{"title": TITLE, "content": TEXT} | record) == (TITLE, TEXT)


@pytest.mark.parametrize(
    "text",
    [
        f"{TITLE}  Courier",
        '<ol><li><a href="https://a.example">Mill burns</a>&nbsp;&nbsp;'
        '<font color="#6f6f6f">Post</font></li></ol>',
        "• Mill burns in Eastmere\n• Opinion: Mend the pier",
        "The Courier newsletter brings you the news of the coast.",
        "Subscribe now to read this story. Already a subscriber? Log in.",
    ],
)
def test_a_true_headline_stays_without_what_stands_in_for_its_text(tmp_path, text):
    assert read(tmp_path, title=TITLE, text=text) == (TITLE, "")


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("R&D at AT&T; the &notes; on Varn - Eastmere", "Children who read more"),
        ("Ferry is #1", "Download speeds fell. Get the facts, the mayor said of #ferrygate"),
        ("Access denied", "Wheelchair users were turned away from the new ferry on Monday, a charity said."),
        ("Courier puts up a paywall", "Readers must subscribe to read the paper from May, its owner said."),
    ],
)
def test_news_that_only_looks_like_it_stays(tmp_path, title, text):
    assert read(tmp_path, title=title, text=text) == (title, text)


@pytest.mark.parametrize(
    ("title", "text", "reason"),
    [
        ("[Removed]", "[Removed]", REMOVED),
        ("Just a moment...", "", BARRED),
        ("Courier - Are you a robot?", "Please make sure that your browser supports it.", BARRED),
        ("The Courier", "You have reached your limit of free articles. Subscribe today.", BARRED),
    ],
)
def test_a_placeholder_is_set_aside_with_the_reason(tmp_path, title, text, reason):
    assert read(tmp_path, title=title, text=text) == reason


@pytest.mark.parametrize(
    "markup", ['<p><a href="/a">A ferry sank.</a></p>', '<p></p><li>A <a href="/a">ferry sank</a>.</li>']
)
def test_a_link_stays_if_it_is_all_the_text_or_part_of_a_sentence(tmp_path, markup):
    assert read(tmp_path, title=TITLE, text=markup) == (TITLE, "A ferry sank.")


def test_a_text_that_was_cut_and_has_no_other_version_says_so(tmp_path):
    assert read(tmp_path, title=TITLE, content="A ferry sa… [+99 chars]") == (TITLE, "A ferry sa…")


def test_objects_and_lists_that_pandas_saved_in_cells(tmp_path):
    rows = [
        ["date", "headline", "text", "source"],
        [DAY, {"main": TITLE, "sub": None}, PARAGRAPHS, {"name": "Post"}],
    ]
    csv.writer(table := StringIO()).writerows(rows)
    [article] = read_file(tmp_path / "a.csv", table.getvalue())
    assert (article.title, article.text.split("\n"), article.source) == (TITLE, PARAGRAPHS, "Post")


def test_a_bare_ampersand_in_a_feed_gains_nothing(tmp_path):
    feed = rss([story(1)]).replace("Story 1", "R&D at P&V").replace("12:00:00", "9:0:0")
    [article] = read_file(tmp_path / "a.rss", feed)
    assert (article.title, article.date) == ("R&D at P&V", DAY)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gdelt.csv", f"url,title,seendate,domain\nhttps://a.example/1,{TITLE},20210315T060000Z,Courier"),
        (
            "relief.json",
            json.dumps(
                {
                    "data": [
                        {
                            "fields": {
                                "title": TITLE,
                                "date": {"original": str(DAY)},
                                "source": [{"name": "Courier"}],
                            }
                        }
                    ]
                }
            ),
        ),
        (
            "sitemap.xml",
            '<urlset xmlns="urn:map" xmlns:n="urn:news"><url><loc>https://a.example/1</loc><n:news>'
            f"<n:publication><n:name>Courier</n:name></n:publication><n:title>{TITLE}</n:title>"
            f"<n:publication_date>{DAY}</n:publication_date></n:news></url></urlset>",
        ),
    ],
)
def test_well_known_services(tmp_path, name, content):
    [article] = read_file(tmp_path / name, content)
    assert (article.date, article.title, article.source) == (DAY, TITLE, "Courier")
