"""Which language a line is asked for in, and how its names are known in another."""

from dataclasses import replace
from datetime import date

import pytest

from chronicle.core.records import Citation, Facts, Query, Quote
from chronicle.core.text.languages import language_of_lines
from chronicle.method.subediting import Brief, Question, prompts
from chronicle.method.subediting.translation import sound_alike

DAY = date(2021, 3, 10)


def question(theirs, **fields):
    line = Quote(DAY, "A line", Citation("a", "", DAY, "", "", theirs))
    return Question("brief", (line,), Facts(), (), 1, 1, **{"writes": True} | fields)


def task(asked):
    return prompts.body(Brief(()), asked, "model", 100)["messages"][0]["content"]


@pytest.mark.parametrize(
    ("words", "language"),
    [
        *((each, "en") for each in ("tsunami", "El Niño", "São Paulo floods", "coup d'état", "")),
        ("Erdbeben und Überschwemmungen", "de"),
        ("землетрясения", "ru"),
        ("地震", "zh"),
    ],
)
def test_a_querys_language_is_english_if_its_few_words_could_be(words, language):
    assert language_of_lines(Query(words).lines) == language


def test_a_references_language_is_that_of_most_of_its_lines():
    lines = [
        "A storm floods the coast and leaves thousands without power.",
        "Bei einem Erdbeben kommen zwölf Menschen ums Leben.",
        "Ein Hochwasser zerstört mehrere Brücken im Süden des Landes.",
    ]
    assert language_of_lines(lines) == "de"


def test_the_language_is_named_only_where_it_is_in_doubt():
    assert task(question("en")) == task(question(""))
    assert "Write text in" not in task(question("en")) + task(question("pl", writes=False))
    assert "Write text in English" in task(question("pl"))
    assert "Write text in German" in task(question("en", language="de"))


def test_only_another_language_to_write_in_reopens_a_question():
    stored, german = question(""), question("en", language="de")
    assert stored.covers(question("en"))
    assert (stored.holds_for(german), stored.covers(german)) == (True, False)
    assert german.covers(replace(stored, writes=False))


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("Trump", "Трампа", True),
        ("Scholz", "Шольцем", True),
        ("Zelensky", "Selenskyj", True),
        ("NATO", "НАТО", True),
        ("John", "Johnson", False),
        ("Biden", "Baden", False),
        ("Okafor", "Оконкво", False),
    ],
)
def test_a_name_is_known_by_its_sound_in_any_case(one, other, are_alike):
    assert sound_alike(one, other) == are_alike
