"""Figures, days and places outside English."""

from dataclasses import replace
from datetime import date

import pytest

from chronicle.core.records import Article
from chronicle.core.text.dates import has_relative_day
from chronicle.core.text.places import countries_of, gazetteer, mentioned
from chronicle.core.text.tokens import length
from chronicle.method.reader import values
from chronicle.method.telling import LONGEST, read_lines
from chronicle.method.telling.facts import facts
from tests.reader.scripted import DAY, heard, marked


def stated(*lines):
    """Each is a language and a marked headline."""
    witnesses = heard(*(text for _, text in lines))
    return facts(
        [
            replace(each, article=replace(each.article, language=language))
            for each, (language, _) in zip(witnesses, lines, strict=True)
        ]
    )


@pytest.mark.parametrize(
    ("language", "written", "dead"),
    [
        ("pl", "Zginęło [2 900|dead] osób", 2900),
        ("pl", "Zginęło [2,5|dead] tys. osób", 2500),
        ("pl", "Śmierć [dwudziestu trzech|dead] górników", 23),
        ("pl", "Nie żyje [troj|dead]e dzieci", 3),
        ("pl", "Zginęło [dwóch|dead] strażaków i [trzech|dead] cywilów", 5),
        ("pl", "Zginęło [dwoje|dead] dzieci i ich matka", None),
        ("pl", "Zginął pilot i [dwóch|dead] pasażerów", None),
        ("pl", "Zginęło od 20 do [30|dead] osób", None),
        ("pl", "Zginęło kilka [tysięcy|dead] osób", None),
        ("pl", "Na przejściu zginął [60|dead]-latek", None),
        ("de", "[2.900|dead] Tote", 2900),
        ("de", "[1,2 Mio.|dead] Tote", 1_200_000),
        ("de", "[Zweihundertdreiundzwanzig|dead] Tote", 223),
        ("es", "Hay [ciento cuarenta y dos|dead] muertos", 142),
        ("es", "Hay [2,900|dead] muertos", 2900),
        ("es", "Hay [mil 200|dead] muertos", 1200),
        ("fr", "[Quatre-vingt-douze|dead] morts", 92),
        ("ru", "Погибли [пятеро|dead]", 5),
        ("zh", "地震致[3.6万人|dead]死亡", 36_000),
        ("zh", "地震致[3万5千|dead]人死亡", 35_000),
        ("zh", "地震致[两百三十|dead]人死亡", 230),
        ("zh", "地震致数[十|dead]人死亡", None),
        ("hi", "[२ लाख|dead] लोगों की मौत", 200_000),
        ("ar", "مقتل [٢٣|dead] شخصا", 23),
        ("xx", "[23|dead] zzz", 23),
    ],
)
def test_a_toll_is_read_in_its_language(language, written, dead):
    figure = stated((language, written)).figures.get("dead")
    assert (figure and figure.value) == dead


@pytest.mark.parametrize(
    ("language", "written", "day"),
    [
        ("pl", "w [sobotę|day]", date(2020, 2, 29)),
        ("pl", "[wczoraj|day]", date(2020, 3, 3)),
        ("pl", "w [piątek 21 lutego|day]", date(2020, 2, 21)),
        ("pl", "[2 marca|day] 2010 roku", None),
        ("de", "am [Montagabend|day]", date(2020, 3, 2)),
        ("de", "am [1.3.2020|day]", date(2020, 3, 1)),
        ("es", "el [28 de febrero|day]", date(2020, 2, 28)),
        ("ru", "в [пятницу|day]", date(2020, 2, 28)),
        ("zh", "当地[28日|day]晚", date(2020, 2, 28)),
        ("zh", "当地[3月1日|day]晚", date(2020, 3, 1)),
        ("hi", "[कल|day]", None),
    ],
)
def test_a_day_is_read_in_its_language(language, written, day):
    text, [mark] = marked(written)
    assert values.day(text, mark, DAY, language) == day


@pytest.mark.parametrize(
    ("language", "text", "is_relative"),
    [
        ("pl", "Wczoraj runął most", True),
        ("zh", "大桥今天垮塌", True),
        ("es", "Votarán mañana", True),
        ("es", "Cayó en la mañana del martes", False),
        ("de", "Brand am Morgen", False),
    ],
)
def test_a_relative_day_is_known(language, text, is_relative):
    assert has_relative_day(text, language) == is_relative


@pytest.mark.parametrize(
    ("language", "written", "places"),
    [
        ("pl", "Wybuch w [Turcji|scene|TR]", ["Turkey TR"]),
        ("pl", "Wybuch we [Włoszech|scene|IT]", ["Italy IT"]),
        ("pl", "Wybuch w [Kijowie|scene|UA]", ["Kyiv UA"]),
        ("pl", "Wybuch w obwodzie [charkowskim|scene|UA]", ["Kharkiv UA"]),
        ("pl", "Wybuch w [Oklahomie|scene|US]", ["Oklahoma US"]),
        ("pl", "Wybuch w [Wólce Zmyślonej|scene|PL]", ["Poland PL"]),
        ("pl", "Wybuch w bazie [Rosjan|scene|RU|0.75]", []),
        ("es", "Explosión en [Villa Inventadilla|scene|MX]", []),
        ("es", "Explosión en [Turquía|scene|TR]", ["Turkey TR"]),
        ("de", "Explosion in [Bayern|scene|DE]", ["Bavaria DE"]),
        ("ru", "Взрыв в [Турции|scene|TR]", ["Turkey TR"]),
        ("zh", "[土耳其伊斯坦布尔|scene|TR]发生爆炸", ["Istanbul TR", "Turkey TR"]),
        ("zh", "[约旦河西|scene|PS]岸发生爆炸", ["West Bank PS"]),
    ],
)
def test_a_place_is_stated_by_its_english_name(language, written, places):
    found = stated((language, f"{written}: [9|dead]")).places
    assert [f"{each.name} {each.country}" for each in found] == places


def test_a_line_is_a_witness_for_an_entry_in_another_language():
    found = stated(
        ("en", "Mine blast kills [nine|dead]"), ("pl", "W [Turcji|scene|TR] zginęło [dwanaście|dead] osób")
    )
    assert (found.places[0].name, found.figures["dead"].value) == ("Turkey", 12)


@pytest.mark.parametrize(
    ("language", "text", "countries"),
    [
        ("pl", "Dane o powodzi w Gruzji. Niemcy pomogą", [("GE", True), ("DE", False)]),
        ("ru", "Бои в Южном Судане", [("SS", True)]),
        ("zh", "日本援助在印度洋遇险的船", [("JP", False)]),
    ],
)
def test_countries_are_mentioned_in_other_languages(language, text, countries):
    line, *_ = read_lines(Article("a", DAY, text, language=language), str.split, "en")
    assert (line.language, line.places) == (language, mentioned(text, language))
    assert [(gazetteer()[each.name][0].place.country, each.says_where) for each in line.places] == countries


def test_a_line_without_spaces_is_no_longer_than_any_other():
    lines = read_lines(Article("a", DAY, "洪水" * 200, language="zh"), str.split, "zh")
    assert [length(each.written) for each in lines] == [LONGEST]


def test_a_question_may_name_a_country_or_a_continent_in_its_language():
    assert countries_of("Turcji", "pl") == countries_of("Turkey", "pl") == ("Turkey", {"TR"})
    assert countries_of("África", "es") == countries_of("非洲", "zh") == countries_of("Africa")
    assert countries_of("Island") is None


def test_an_unlisted_town_is_not_taken_for_the_country_that_begins_like_it():
    assert stated(("ru", "В [Полтинове|scene|PL] погибли [9|dead]")).places == ()
