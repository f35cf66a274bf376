from datetime import date

import pytest

from chronicle.core.method_settings import TextSettings
from chronicle.core.records import Citation, Quote
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.reader.network import network
from chronicle.method.subediting.grounding import Grounding

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("real_reader")]
DAY = date(2021, 3, 10)
NAMES = {
    "sixteen",
    "okafor",
    "lindqvist",
    "amara",
    "petra",
    "norvik",
    "nepal",
    "nepalese",
    "india",
    "pokhara",
    "kathmandu",
}
QUAKE = [
    "A 6.4-magnitude earthquake struck Pokhara, Nepal, on Tuesday, killing 21 people and injuring 140",
    "Nepalese officials said the quake destroyed 300 homes and six bridges, and may cost $2 million",
    "It was the worst since 90 people died in a landslide, and 50 more are feared dead",
]
VOTE = ["Amara Okafor beats Petra Lindqvist with 54% of the vote to win a third term in Norvik on 7 March"]


def fault(text, sources, language="en", theirs="en"):
    quotes = [Quote(DAY, each, Citation("a", each, DAY, "", "", theirs)) for each in sources]
    grounding = Grounding(Lemmatizer(TextSettings()), lambda lemma: lemma not in NAMES, network(), language)
    return grounding.fault(text, quotes)


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        ("A magnitude 6.4 earthquake kills 21 people and injures 140 in Pokhara, Nepal.", QUAKE),
        ("Twenty-one people are killed and 6 bridges are destroyed by an earthquake in Nepal.", QUAKE),
        ("An earthquake in Nepal's Pokhara destroys three hundred homes.", QUAKE),
        ("An earthquake destroys 300 homes in Nepal.", QUAKE[1:]),
        ("Okafor wins a 3rd term in Norvik with 54 per cent of the vote.", VOTE),
        ("Amara Okafor wins the vote of March 7, beating Petra Lindqvist.", VOTE),
    ],
)
def test_a_line_may_say_the_same_in_other_words(text, sources):
    assert fault(text, sources) is None


@pytest.mark.parametrize(
    ("text", "sources", "cause"),
    [
        ("An earthquake kills 22 people in Nepal.", QUAKE, "22"),
        ("An earthquake kills 140 people and injures 21 in Nepal.", QUAKE, "140"),
        ("An earthquake kills 300 people in Nepal.", QUAKE, "300"),
        ("An earthquake destroys six homes and 300 bridges in Nepal.", QUAKE, "six"),
        ("An earthquake kills 90 people in Nepal.", QUAKE, "90"),
        ("An earthquake kills 50 people in Nepal.", QUAKE, "50"),
        ("An earthquake kills dozens of people in Nepal.", QUAKE, "dozens"),
        ("A magnitude 6.5 earthquake strikes Nepal.", QUAKE, "6.5"),
        ("The quake in Nepal may cost $2 billion.", QUAKE, "$2 billion"),
        ("The quake in Nepal may cost £2 million.", QUAKE, "£2 million"),
        ("An earthquake kills 21 people in India.", QUAKE, "India"),
        ("Kathmandu earthquake kills 21 people.", QUAKE, "Kathmandu"),
        ("An earthquake kills 21 people in kathmandu.", QUAKE, "kathmandu"),
        ("An earthquake strikes Nepal in May.", QUAKE, "May"),
        ("An earthquake strikes Nepal on Monday.", QUAKE, "Monday"),
        ("The 2020 earthquake strikes Nepal.", QUAKE, "2020"),
        ("An earthquake strikes Nepal today.", QUAKE, "today"),
        ("Okafor wins the vote on 8 March.", VOTE, "8 March"),
        ("Amara Lindqvist wins the vote.", VOTE, "Amara Lindqvist"),
        ("Okafor wins a second term.", VOTE, "second"),
        ("Okafor wins the vote by 54 votes.", VOTE, "54"),
        ("Okafor is arrested for fraud, and flees the country.", VOTE, "too few"),
        ("Okafor wins the vote: https://win.example", VOTE, "no plain line"),
        ("Okafor wins the vote.", [], "must rest on"),
    ],
)
def test_a_line_that_says_more_or_otherwise_is_rejected(text, sources, cause):
    assert cause in fault(text, sources)


SISMO = ["Un terremoto deja nueve muertos y 1.400 heridos en Austria, dice Amara Okafor a Petra Lindqvist"]


@pytest.mark.parametrize(
    ("text", "language", "cause"),
    [
        ("Un terremoto en Austria deja nueve muertos", "es", None),
        ("An earthquake in Austria kills 9 people and injures 1,400, Okafor says.", "en", None),
        ("Un terremoto en Austria deja doce muertos", "es", "doce"),
        ("Un terremoto en Austria deja nueve muertos", "en", "not in English"),
        ("An earthquake in Austria kills 1,400 people.", "en", "1,400"),
        ("An earthquake in Australia kills nine people.", "en", "Australia"),
        ("An earthquake in Austria kills nine people on Monday.", "en", "Monday"),
        ("An earthquake in Austria kills nine people, Okonkwo says.", "en", "Okonkwo"),
        ("An earthquake in Austria kills nine people, Amara Lindqvist says.", "en", "Amara Lindqvist"),
        ("A gunman kills nine people in Austria.", "en", "otherwise"),
    ],
)
def test_a_line_is_checked_across_languages(text, language, cause):
    found = fault(text, SISMO, language, "es")
    assert cause in found if cause else found is None


def test_a_number_that_begins_a_line_is_no_name():
    assert fault("Sixteen people are killed in a crash.", ["Bus crash kills 16 people"]) is None
