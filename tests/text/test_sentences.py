import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chronicle.core.records import Article
from chronicle.core.text.sentences import clean_title, dateline, is_sidebar, opening, rubric

FIRST = "A ferry sank off Marnaholt on Friday."


def sentences(text, most=2):
    return opening(Article("", date(2024, 1, 5), "", text), "en", most)


@pytest.mark.parametrize(
    "prefix",
    [
        "",
        "MARNAHOLT (Wire) - ",
        "MARNAHOLT, Sorvald, Jan 5 (Wire) - ",
        "(Wire) -- ",
        "PORT MARNA, Sorvald — ",
        "By Staff Reporter\nMARNAHOLT — ",
    ],
)
def test_datelines_and_bylines_go(prefix):
    assert sentences(f"{prefix}{FIRST} Boats searched all night. Nobody was found.") == [
        FIRST,
        "Boats searched all night.",
    ]


@pytest.mark.parametrize(
    "first",
    [
        "The army named Lt. Col. Orchard as its spokesman.",
        "Det. Ch. Insp. Orchard led the search.",
        "The state offered Rs. 2 lakh to each family.",
        "It sank at 4 p.m. Sunday off Ft. Marna.",
        "It sank at 4 p.m.",
        "Am 9. Mai sank sie.",
    ],
)
def test_an_abbreviation_does_not_end_a_sentence(first):
    assert sentences(f"{first} Boats searched.") == [first, "Boats searched."]


@pytest.mark.parametrize("second", ['"It went fast," he said.', "‘It went fast,’ he said.", "¿Por qué?"])
def test_a_lead_is_kept_whatever_the_next_sentence_opens_with(second):
    assert sentences(f"{FIRST} {second}") == [FIRST, second]


@pytest.mark.parametrize("text", ["नाव डूब गई।", "渡轮沉没了。", "أين العبارة؟", "Er rief: „Sie sinkt.“"])
def test_other_scripts_have_their_own_stops(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    ("padded", "plain"),
    [
        ("Toll passes 12 , 500 , rescuers say", "Toll passes 12,500, rescuers say"),
        ("U . S . sends $ 2 . 5 million after 6 . 1 quake", "U.S. sends $2.5 million after 6.1 quake"),
        ("On March 3 , 200 died . 30 fled", "On March 3, 200 died. 30 fled"),
        ("It killed 12 . 30 were hurt", "It killed 12. 30 were hurt"),
        ("Of 12 , 9 were found .", "Of 12, 9 were found."),
    ],
)
def test_padded_punctuation_is_closed_up(padded, plain):
    assert clean_title(padded) == plain


def test_a_dateline_is_known_without_its_agency():
    texts = [f"MARNAHOLT, Sorvald (Wire) - {FIRST}", f"MARNAHOLT — {FIRST}", FIRST]
    found = [dateline(Article("", date(2024, 1, 5), "", text)) for text in texts]
    assert found == ["MARNAHOLT, Sorvald", "MARNAHOLT", ""]


def test_a_sentence_that_was_cut_off_is_not_quoted():
    assert sentences(f"{FIRST} Boats searched all...") == [FIRST]


@pytest.mark.parametrize(
    ("title", "clean"),
    [
        ("UPDATE 2-Ferry sinks", "Ferry sinks"),
        ("BREAKING: Ferry sinks", "Ferry sinks"),
        ("[VIDEO] Ferry sinks | The Daily Post", "Ferry sinks"),
        ("Man held - police release video", "Man held - police release video"),
        ("Blast kills 10 - witness", "Blast kills 10 - witness"),
        ("Witness: police shot man", "Witness: police shot man"),
        ("Ten dead&#10;in fire – business live", "Ten dead in fire"),
        ("PAKISTAN: Floods kill 40", "PAKISTAN: Floods kill 40"),
        ("ISRAEL-HAMAS TRUCE HOLDS", "ISRAEL-HAMAS TRUCE HOLDS"),
        ("(ФОТО, ВИДЕО) Паром затонул", "Паром затонул"),
        ("[Chile] Floods kill 40", "[Chile] Floods kill 40"),
        ("EURO 2012-Spain win", "EURO 2012-Spain win"),
        ("NATO: Ferry was not ours", "NATO: Ferry was not ours"),
        ("COVID 19-20 season ends", "COVID 19-20 season ends"),
    ],
)
def test_labels_go_and_names_stay(title, clean):
    assert clean_title(title) == clean


@given(st.lists(st.sampled_from(re.split(" ", "By LIMA (Wire) - — sank. Lt. It ? . ’ \n"))).map(" ".join))
def test_nothing_is_invented(text):
    assert all(each.replace(" ", "") in text.replace(" ", "") for each in sentences(text))


def test_a_rubric_is_what_stands_before_a_colon():
    assert list(map(rubric, ["Outlook: week 3", "UPDATE 2-Outlook: rain", "No label"])) == [
        "outlook",
        "outlook",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"Boats search all night after the worst wreck in years\n{FIRST}\nContinue reading...",
        f"Related: Why ferries sink.\n{FIRST}",
        f"The harbour at dawn. Photograph: Agency Pool.\n{FIRST}",
        f"EXCLUSIVE: {FIRST}",
        "A ferry (pictured in May) sank off Marnaholt on Friday.",
        "A ferry sank off Marnaholt on Friday&#46;",
        f"{FIRST}Boats searched all night.",
    ],
)
def test_what_feeds_put_around_a_sentence_goes(text):
    assert sentences(text, 1) == [FIRST]


def test_a_sidebar_is_known_by_the_label_that_its_title_loses():
    titles = ["Factbox: Ferry sinks", "Ferry sinks – in pictures", "UPDATE 2-Ferry sinks", "Ferry sinks"]
    assert set(map(clean_title, titles)) == {"Ferry sinks"}
    assert list(map(is_sidebar, titles)) == [True, True, False, False]
