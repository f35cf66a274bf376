from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.text import one_line, paragraphs


def test_junk_is_dropped_and_accents_are_composed():
    assert one_line(" \x1b[32mCafe\u0301\x00\ud83d\xa0\tfire\x1b[0m\n") == "Café fire"


def test_paragraphs_are_one_newline_apart():
    assert paragraphs("\n One  two.\r\n \r\n\x00\nThree.\u2029Four.\n") == "One two.\nThree.\nFour."


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.sampled_from("ae\u0301 \n\r\t\x00\x1c\x85\xa0\ud800\ufeff")))
def test_clean_text_can_be_stored_and_stays_as_it_is(text):
    clean = paragraphs(text)
    assert b"\x00" not in clean.encode()
    assert paragraphs(clean) == clean
