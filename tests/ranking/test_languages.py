"""One chronicle from news in several languages, with the reader that ships."""

import json
import os
from datetime import date
from unittest.mock import patch

import pytest

import chronicle

pytestmark = pytest.mark.slow
NEWS = [
    (
        3,
        "Earthquake in southern Peru kills 41 people",
        "A strong earthquake struck Arequipa in Peru, killing 41.",
    ),
    (
        3,
        "Erdbeben im Süden von Peru: 41 Menschen sterben",
        "Ein starkes Beben hat Arequipa in Peru erschüttert.",
    ),
    (
        4,
        "Trzęsienie ziemi w Peru. Zginęło 41 osób",
        "Silne trzęsienie ziemi nawiedziło miasto Arequipa w Peru.",
    ),
    (
        3,
        "Erdbeben in Japan: Zwölf Menschen sterben",
        "Ein starkes Erdbeben hat die Stadt Sendai in Japan getroffen.",
    ),
    (
        5,
        "Ferry sinks off Tanzania, killing 60 people",
        "At least 60 people drowned when a ferry sank off Zanzibar.",
    ),
    (
        4,
        "Bundestag beschließt den Haushalt für das nächste Jahr",
        "Die Abgeordneten stimmten nach langer Debatte zu.",
    ),
    (
        4,
        "Polscy siatkarze wygrali mistrzostwa Europy",
        "Reprezentacja Polski pokonała w finale drużynę Włoch.",
    ),
    (
        5,
        "Central bank raises interest rates in Canada",
        "The Bank of Canada raised its main rate by half a point.",
    ),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("languages")
    chronicle.init(root)
    rows = ({"date": f"2023-05-0{day}", "title": title, "text": text} for day, title, text in NEWS)
    (root / "inbox/news.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (root / "references/quakes.toml").write_text('about = "earthquakes"')
    with patch.dict(os.environ):
        del os.environ["CHRONICLE_READER"]
        chronicle.backfill(root, date(2023, 5, 1), date(2023, 5, 6))
        yield root


def told(edition):
    return {each.text: (each.language, {e.language for e in each.articles}) for each in edition.entries}


def test_one_happening_is_one_entry_that_cites_each_language_and_another_stays_apart(root):
    found = told(chronicle.edition(root, "quakes"))
    assert {"Peru" in text: languages for text, languages in found.items()} == {
        True: ("en", {"en", "de", "pl"}),
        False: ("de", {"de"}),
    }
    assert len(found) == 2


def test_a_question_finds_news_of_other_languages_and_prefers_lines_in_its_own(root):
    quakes = told(chronicle.find(root, "schwere Erdbeben"))
    assert [language for language, _ in quakes.values()] == ["de", "de"]
    [ferry] = chronicle.find(root, "Schiffsunglücke und gesunkene Fähren").entries
    assert (ferry.language, "Tanzania" in ferry.text or "Zanzibar" in ferry.text) == ("en", True)


@pytest.mark.parametrize(
    "words", ["earthquakes in Japan", "trzęsienia ziemi w Japonii", "earthquakes but not Peru"]
)
def test_a_place_is_understood_in_any_language(root, words):
    assert [each.facts.places[-1].country for each in chronicle.find(root, words).entries] == ["JP"]
