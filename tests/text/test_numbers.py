import pytest
from hypothesis import given
from hypothesis import strategies as st

from chronicle.core.text.numbers import counts, numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("At least 1,200 dead and 43 hurt", [1200, 43]),
        ("Floods kill 1200, and 2000 people flee", [1200, 2000]),
        ("Two hundred die, and three hundred and twelve are hurt", [200, 312]),
        ("A dozen die as 1.5 million lose power and two dozen flee", [12, 1_500_000, 24]),
        ("Forty-three people die, dozens missing", [43, 24]),
        ("Air Alta Flight 447 is lost with 228 aboard", [228]),
        ("Rovers win 3-1 on 12 March 2020", []),
        ("Shares fall 4 percent to $30 after a 6.1 quake", []),
        ("62, was killed as she tried to help", []),
        ("Quake kills 100,000,000,000,000,000,000 people", []),
        ("The mayor, 54, resigns after 12 years", []),
    ],
)
def test_only_counts_are_numbers(text, values):
    assert [number.value for number in numbers(text)] == values


def test_a_toll_is_told_by_the_words_beside_it_in_its_clause():
    found = counts("After the storm, floods kill 20 villagers; 30 flee as others drown", str.split)
    assert [each.seems_a_toll for each in found] == [True, False]


@pytest.mark.parametrize(
    ("language", "text", "tolls"),
    [
        ("pl", "Pożar hali: zginęło pięć osób, 12 jest rannych", [5]),
        ("pl", "Aktor zmarł w wieku 85 lat", []),
        ("de", "Ein Sturm fordert 14 Tote und 30 Verletzte", [14]),
        ("de", "Ein Toter bei Brand am 3. Mai", [1]),
        ("es", "Un alud deja 2 mil 500 muertos y 40 heridos", [2500]),
        ("ru", "При пожаре погибли трое, ранены 20 человек", [3]),
        ("zh", "山洪致12人死亡 30人失踪", [12]),
        ("hi", "बस हादसे में १२ लोगों की मौत", [12]),
        ("xx", "12 zzz", []),
    ],
)
def test_a_toll_is_guessed_in_other_languages(language, text, tolls):
    assert [each.value for each in counts(text, str.split, language) if each.seems_a_toll] == tolls


def test_a_running_total_is_known_in_other_languages():
    [count] = counts("Bilans ofiar wzrósł do 40", str.split, "pl")
    assert count.is_running_total


@given(st.lists(st.sampled_from(["0", "12", ",", ".", "-", " ", "two", "hundred", "dozen", "ſix", "a"])))
def test_any_text_gives_positive_counts(parts):
    assert all(number.value > 0 for number in numbers("".join(parts)))
