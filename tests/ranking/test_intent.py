"""How the words of a question are understood."""

from types import SimpleNamespace

import pytest

from chronicle.core.records import Query
from chronicle.core.settings import Settings
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.ranking.intent import Intent, alternatives
from tests.telling.reports import report, vocabulary_of

NEWS = [
    "Floods and storms hit towns in Texas and in New Mexico",
    "New sanctions on Iran follow talks in Russia",
    "Drivers file lawsuits against Uber as its CEO resigns",
]


@pytest.fixture(scope="module")
def understood():
    lemmas_of = Lemmatizer(Settings().text)
    pool = SimpleNamespace(vocabulary=vocabulary_of([*map(report, NEWS)]), lemmas_of=lemmas_of, text=None)
    return lambda words, **more: Intent.of_query(Query(words, **more), pool)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("floods, storms, and heat waves", "floods|storms|heat waves"),
        ("space missions / local elections", "space missions|local elections"),
        ("coups and coup attempts", "coups|coup attempts"),
        ("bus, train and plane crashes", "bus crashes|train crashes|plane crashes"),
        ("drought and heat waves", "drought|heat waves"),
        ("corruption and money laundering", "corruption|money laundering"),
        ("hit-and-run crashes", "hit-and-run crashes"),
        ("arrests of mayors or judges", "arrests of mayors|arrests of judges"),
        ("arrests and trials of mayors", "arrests of mayors|trials of mayors"),
        ("Deaths of poets and resignations of bishops", "Deaths of poets|resignations of bishops"),
        ("attacks on schools and court rulings", "attacks on schools|court rulings"),
        ("Bank of England and inflation", "Bank of England|inflation"),
        ("floods in Texas and Florida", "floods in Texas|floods in Florida"),
        ("floods and storms in Texas", "floods in Texas|storms in Texas"),
        ("floods in Texas and wildfires", "floods in Texas|wildfires"),
        ("strikes and deaths in custody", "strikes|deaths in custody"),
        (" , and", ""),
    ],
)
def test_each_alternative_makes_sense_alone(words, expected):
    assert "|".join(alternatives(words)) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("coups and coup attempts in Africa", "“coups” or “coup attempts”; in Africa"),
        ("elections in Latin America", "“elections”; in Latin America"),
        ("Latin American elections", "“elections”; in Latin America"),
        ("elections in African countries", "“elections”; in Africa"),
        ("French and German elections", "“elections”; in France or Germany"),
        ("floods and French elections", "“floods” or “elections”; in France"),
        ("Japan's earthquakes", "“earthquakes”; in Japan"),
        ("floods in northern India?", "“floods”; in India"),
        ("floods in South Sudan", "“floods”; in South Sudan"),
        ("floods in Trinidad and Tobago", "“floods”; in Trinidad and Tobago"),
        ("floods in India/Nepal", "“floods”; in India or Nepal"),
        ("shootings in the U.S.", "“shootings”; in United States"),
        ("wildfires in greece and turkey", "“wildfires”; in Greece or Turkey"),
        ("wars across the Middle East", "“wars”; in Middle East"),
        ("Peru", "any event; in Peru"),
        ("floods but not Pakistan", "“floods”; not in Pakistan"),
        ("floods, but not in Pakistan or India", "“floods”; not in Pakistan or India"),
        ("floods not in Pakistan", "“floods”; not in Pakistan"),
        ("floods in Asia (not China)", "“floods”; in Asia; not in China"),
        ("floods in Europe except turkey", "“floods”; in Europe; not in Turkey"),
        ("floods outside of Asia and Africa", "“floods”; not in Asia or Africa"),
        ("floods outside China in Asia", "“floods”; in Asia; not in China"),
        ("disasters but not wildfires", "“disasters”; not “wildfires”"),
        ("disasters, excluding floods and storms", "“disasters”; not “floods” or “storms”"),
        ("disasters but not wildfires or Pakistan", "“disasters”; not “wildfires”; not in Pakistan"),
        ("disasters but not floods in Peru", "“disasters”; not “floods in Peru”"),
        ("elections, no-confidence votes", "“elections” or “no-confidence votes”"),
        ("sanctions on Iran", "“sanctions on Iran”; naming Iran"),
        (
            "sanctions on Iran and Russia",
            "“sanctions on Iran” or “sanctions on Russia”; naming Iran or Russia",
        ),
        ("lawsuits against Uber in Europe", "“lawsuits against Uber”; naming Uber; in Europe"),
        ("CEO resignations", "“CEO resignations”"),
    ],
)
def test_kinds_places_and_exceptions_are_told_apart(understood, words, expected):
    assert str(understood(words)) == expected


@pytest.mark.parametrize(
    "words",
    [
        "turkey recalls",
        "recalls of turkey",
        "wildfires in New Mexico",
        "earthquakes in Mexico City",
        "riots in Northern Ireland",
        "oil spills in the Gulf of Mexico",
        "cyclones in the Indian Ocean",
        "clashes in the South China Sea",
        "African swine fever",
        "French Open finals",
        "Air France strikes",
        "sanctions on South Sudan",
        "tariffs on the United States",
    ],
)
def test_a_countrys_name_need_not_say_where(understood, words):
    intent = understood(words)
    assert ([each.written for each in intent.wanted], intent.inside.names) == ([words], ())


def test_a_region_stands_for_its_countries_and_adds_to_those_of_the_options(understood):
    inside = understood("floods in Latin America", countries=("KE",), regions=("Baltic states",)).inside
    assert {"MX", "BR", "CU", "KE", "LV"} <= inside.countries
    assert inside.countries.isdisjoint({"US", "ES"})


def test_a_running_storys_words_are_taken_whole(understood):
    intent = understood("floods and storms in Pakistan", is_timeline=True)
    assert (len(intent.wanted), intent.inside.names, intent.unknown) == (1, (), ("Pakistan",))
