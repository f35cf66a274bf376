import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chronicle.inputs.formats import TOO_DEEP, UnusableRecordError
from chronicle.inputs.formats.markup import decode_page, html_text


def test_only_what_a_reader_sees_is_left():
    markup = "<style>p{}</style><p>Fire <b>in</b>\nAsh&shy;by</p>ends<br>now<script>x()</script>.<!-- no -->"
    assert html_text(markup) == "Fire in Ash\xadby\nends\nnow."


def test_nesting_past_the_parsers_limit_is_not_cut_in_silence():
    assert html_text("<div>" * 1000 + "deep") == "deep"
    with pytest.raises(UnusableRecordError, match=TOO_DEEP):
        html_text("<div>" * 5000 + "deep")


def test_a_page_is_decoded_as_it_says():
    page = '<meta charset="windows-1251"><p>Пожар</p>'
    assert decode_page(page.encode("cp1251")) == decode_page(page.encode("koi8-r"), "koi8-r") == page


@given(st.lists(st.text("ab<>&é\"'", min_size=1), max_size=4))
def test_escaped_paragraphs_come_back(texts):
    assert html_text("".join(f"<p>{html.escape(text)}</p>" for text in texts)) == "\n".join(texts)
