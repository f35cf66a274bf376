from datetime import date

import numpy as np
import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Article
from chronicle.core.text import languages
from chronicle.core.text.languages import likeliest_language, sure_language, with_languages
from chronicle.core.text.sentences import opening
from chronicle.core.text.tokens import LEAD_WORDS, Lemmatizer, language_of, length, name_votes, split_lead

DAY = date(2024, 3, 1)
ENGLISH = ["The ferry sank with all its passengers", "Floods have closed the roads in the north"]
GERMAN = ["Die Fähre ist mit allen Fahrgästen gesunken", "Hochwasser überflutet Straßen im Norden"]
CHINESE = "渡轮在北部海域沉没"
lemmas_of = Lemmatizer(TextSettings(), lambda: {"en": 80, "de": 15, "zh": 5})


def detected(*sources, override=None):
    articles = [Article("", DAY, title, source=str(at)) for at, own in enumerate(sources) for title in own]
    return [each.language for each in with_languages(articles, override)]


def test_one_foreign_article_among_many_is_found():
    assert detected([*ENGLISH * 50, GERMAN[0], CHINESE]) == ["en"] * 100 + ["de", "zh"]


@pytest.mark.parametrize("title", ["Bayern 3:1", "2024", ""])
def test_a_doubtful_headline_goes_with_its_source_or_else_its_day(title):
    assert detected([title, *ENGLISH * 9], [title, *GERMAN * 9])[::19] == ["en", "de"]
    assert detected([title], GERMAN * 9)[0] == "de"


def test_other_days_do_not_count():
    later = [Article("", date(2024, 3, 2), title) for title in GERMAN * 9]
    assert with_languages([Article("", DAY, "2024"), *later])[0].language == "en"


def test_the_setting_overrides_detection():
    assert detected([ENGLISH[0], CHINESE], override="de") == ["de", "de"]


def test_a_text_alone_may_not_tell():
    assert (sure_language(GERMAN[0]), sure_language("Lima"), likeliest_language("Lima")) == ("de", "", "en")


def test_many_texts_at_once_score_as_the_library_scores_each():
    texts, library = [*ENGLISH, "LOUD NEWS", CHINESE], LanguageIdentifier.from_model_file(MODEL_FILE)
    priors = dict(zip(library.nb_classes, library.nb_pc, strict=True))
    for text, fits in zip(texts, languages._fits(texts) * languages.TEMPERATURE, strict=True):
        ours, theirs = dict(zip(languages._model().codes, fits, strict=True)), dict(library.rank(text))
        assert np.allclose(*zip(*((ours[c] + priors[c], theirs[c]) for c in ("en", "de", "zh")), strict=True))


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("de", "Die Fähren: https://a.example/b", "fahr"),
        ("es", "Los tres barcos", "tres barc"),
        ("pl", "W Turcji, Turcja i 2.900", "turcj turcj 2.900"),
        ("sw", "Mafuriko yameua", "mafuri yameua"),
        ("zh", "地震致１２人，NASA", "地震 震致 12 nasa"),
        ("ja", "トルコで地震がありました", "トルコ 地震"),
        ("th", "เรือล่ม", "เรื อล่ ล่ม"),
        ("hi", "भूकंप के बाद।", "भूकंप"),
    ],
)
def test_words_follow_the_language(language, text, words):
    assert lemmas_of(text, language) == [f"{word}@@{language}" for word in words.split()]


def test_a_users_words_are_read_in_the_languages_of_the_news():
    assert [language_of(lemmas_of(each)[0]) for each in (ENGLISH[0], GERMAN[0], CHINESE)] == [
        "en",
        "de",
        "zh",
    ]
    assert lemmas_of.phrases(["die"]) == ["die", "die@@zh"]


def test_length_and_leads_count_words_where_there_are_no_spaces():
    assert [length(each) for each in ("Ten die, 2 live", "Zehn Fähren", "渡轮沉没，十人获救。")] == [4, 2, 4]
    lead, rest = split_lead(Article("", DAY, "", "渡轮" * (LEAD_WORDS + 2)))
    assert (length(lead), rest) == (LEAD_WORDS, "渡轮渡轮")


def test_german_nouns_are_not_all_names():
    texts = ["Gestern sank die Fähre vor Kiel", "In Kiel fehlen Fähren"]
    votes = name_votes(texts, lemmas_of.of("de"), "de")
    assert [lemma for lemma, count in votes.items() if count > 0] == ["kiel@@de"]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("hi", ["नाव डूब गई।", "दस लोग बचे।"]),
        ("ar", ["أين العبارة؟", "غرقت أمس."]),
        ("ur", ["کشتی ڈوب گئی۔", "دس لوگ بچ گئے۔"]),
        ("es", ["¿Dónde está el barco?", "¡Nadie lo sabe!"]),
        ("zh", ["渡轮沉没了。", "他说：“十人获救。”"]),
        ("th", ["เรือล่มที่ภูเก็ต"]),
        ("pl", ["Zginęło ok. 20 osób, m.in. dzieci.", "Ewakuowano 5 tys. ludzi."]),
    ],
)
def test_sentences_end_as_the_language_ends_them(language, sentences):
    assert opening(Article("", DAY, "", " ".join(sentences)), language, 3) == sentences
