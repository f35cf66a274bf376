import pytest

from chronicle.method.fitted import masked, phrasing

ENGLISH = phrasing("en")


def test_names_places_and_numbers_are_masked():
    text = "Jo Orchard's Peruvian team wins 3-1 in Lima on Monday, 2019, before 40,000"
    assert " ".join(masked(text, {"team", "wins", "in", "on", "before"})) == (
        "NAME 's PEOPLE team wins SCORE in PLACE on DAY , YEAR , before NUMBER4"
    )


def test_the_same_event_elsewhere_scores_the_same():
    scores = ENGLISH.of(["Floods kill 40 in Peru, Zorbek says", "Floods kill 55 in Nepal, Quarn says"])
    assert all(here == there for here, there in scores.values())


@pytest.mark.parametrize(
    ("score", "better", "worse"),
    [
        ("printable", "WHO declares emergency over outbreak in Peru", "Who is to blame for Peru's outbreak?"),
        ("printable", "Hurricane Zorb makes landfall in Cuba", "Cuba braces for Hurricane Zorb"),
        ("printable", "Zorbek wins election in Peru", "What to know about the election in Peru"),
        ("momentous", "Zorbek beats Quarn to win world title", "Zorbek beats Quarn to reach third round"),
        ("momentous", "Bomb kills 120 in Peru", "Bomb kills two in Peru"),
    ],
)
def test_a_finished_event_scores_higher(score, better, worse):
    high, low = ENGLISH.of([better, worse])[score]
    assert high > low


def test_it_is_silent_in_another_language():
    assert phrasing("de").of(["Fähre sinkt vor Orlin"]) == {}
