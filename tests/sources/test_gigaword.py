import gzip
from datetime import date
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.records import Article
from tests.sources.press import read_file


def document(
    number, headline="Ferry\nsinks", paragraphs=("Twelve are\nmissing.", "Q&AMP;A follows."), kind="story"
):
    text = "".join(f"<P>\n{each}\n</P>\n" for each in paragraphs)
    return (
        f'<DOC id="VPA_ENG_20090109.{number:04}" type="{kind}" >\n<HEADLINE>\n{headline}\n</HEADLINE>\n'
        f"<DATELINE>\nPORT VARN, Jan 8\n</DATELINE>\n<TEXT>\n{text}</TEXT>\n</DOC>\n"
    )


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Under the name that the corpus gives its files."""
    path = tmp_path_factory.mktemp("gigaword") / "vpa_eng_200901.gz"
    return lambda content: read_file(path, gzip.compress(content.encode()))


def test_a_story(read):
    assert read(document(1)) == [
        Article(
            "VPA_ENG_20090109.0001",
            date(2009, 1, 9),
            "Ferry sinks",
            "Twelve are missing.\nQ&A follows.",
            "VPA",
        )
    ]


def test_what_is_no_whole_story_is_set_aside_by_line(read):
    advisory, cut, whole = read(document(1, kind="advis") + document(2)[:80] + document(3))
    assert [(each.row, each.reason) for each in (advisory, cut)] == [
        (1, "not a news story"),
        (19, "cut short"),
    ]
    assert whole.id.endswith("0003")


words = st.text("ab<>&é/", min_size=1, max_size=8)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(words, st.lists(words, max_size=3)), min_size=1, max_size=3),
    st.sampled_from(["\n", "\r\n", ""]),
)
def test_any_documents_come_back(read, stories, line_end):
    sgml = "".join(document(0, escape(title), map(escape, texts)) for title, texts in stories)
    found = read(sgml.replace("\n", line_end))
    assert [(each.title, each.text) for each in found] == [
        (title, "\n".join(texts)) for title, texts in stories
    ]
