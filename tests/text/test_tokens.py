from datetime import date

import pytest
import spacy

from chronicle.core.errors import WorkspaceError
from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Article
from chronicle.core.text.tokens import LEAD_WORDS, LONGEST_WORD, Lemmatizer, split_lead

ENGLISH = TextSettings(language="en", pipeline=None)


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The Floods KILLED children.", ["flood", "kill", "child"]),
        ("“Haiti’s ports” — (closed)!", ["haiti", "port", "close"]),
        ("Three of 1,200 in a 7.1 quake", ["three", "1,200", "7.1", "quake"]),
        ("Quake https://news.example/a?b=1", ["quake"]),
        ("São Paulo\n\tquake", ["são", "paulo", "quake"]),
        (f"quake {'x' * (LONGEST_WORD + 1)}", ["quake"]),
        ("it is ... the", []),
        ("", []),
    ],
)
def test_lemmas_are_the_lower_case_words_and_numbers_that_carry_meaning(text, lemmas):
    assert Lemmatizer(ENGLISH)(text) == lemmas


def test_a_named_pipeline_gives_its_own_lemmas_each_as_one_word(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "nyc"}]], {"LEMMA": "New York"})
    nlp.to_disk(tmp_path)
    assert Lemmatizer(TextSettings(pipeline=str(tmp_path)))("The floods in NYC") == ["flood", "new_york"]


@pytest.mark.parametrize(
    ("setting", "message"), [("language", "'nowhere' is not the code"), ("pipeline", "cannot load 'nowhere'")]
)
def test_what_cannot_be_loaded_is_named(setting, message):
    with pytest.raises(WorkspaceError, match=message):
        Lemmatizer(TextSettings(**{setting: "nowhere"}))("Floods")


def parts(title, text):
    return [part.split() for part in split_lead(Article("1", date(2020, 1, 1), title, text))]


def test_the_lead_is_the_title_and_the_first_paragraph():
    assert parts("Title", "one two\nthree\nfour") == [["Title", "one", "two"], ["three", "four"]]
    assert parts("Title", "") == [["Title"], []]


def test_a_text_without_paragraphs_is_cut_and_loses_no_word():
    words = [f"w{i}" for i in range(LEAD_WORDS + 5)]
    assert parts("", " ".join(words)) == [words[:LEAD_WORDS], words[LEAD_WORDS:]]


def test_french_has_lemmas():
    lemmas_of = Lemmatizer(TextSettings(language="fr"))
    assert (
        lemmas_of("Des inondations côtières")
        == lemmas_of("L'inondation côtière")
        == ["inond@@fr", "côti@@fr"]
    )
