from datetime import date

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.errors import InputError
from chronicle.core.records import Article, Period
from tests.documents import word
from tests.sources.exports import EXPORTS, nexis_text, nexis_word
from tests.sources.press import PARAGRAPHS, read_file

ARTICLES = [
    Article("", date(2021, 3, 15), "Ferry sinks off Port Varn", "\n".join(PARAGRAPHS[:2]), "The Courier"),
    Article(
        "",
        date(2021, 3, 2),
        "Café burns in Eastmere",
        "VARN: A café burned.\nMarch 1, 2020 was worse.",
        "Post",
    ),
]


def plain(articles):
    return [(each.date, each.title, each.text, each.source) for each in articles]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_articles_on_the_days_that_they_appeared(tmp_path, name):
    assert plain(read_file(tmp_path / name, EXPORTS[name](ARTICLES))) == plain(ARTICLES)


@pytest.mark.parametrize(("encoding", "end"), [("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")])
def test_a_text_export_as_other_systems_save_it(tmp_path, encoding, end):
    saved = nexis_text(ARTICLES).replace("\n", end).encode(encoding)
    assert plain(read_file(tmp_path / "a.txt", saved)) == plain(ARTICLES)


def test_another_document_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="no export of Nexis, Factiva or ProQuest"):
        read_file(tmp_path / "a.docx", word("Dear reader"))


def test_a_nexis_export_and_a_word_list_make_a_chronicle(tmp_path):
    news = fiction.generate(Period(date(2023, 12, 1), date(2024, 1, 20)), volume=0.7)
    examples = news.reference("disasters", Period(date(2023, 12, 1), date(2023, 12, 31))).examples
    (tmp_path / "news.docx").write_bytes(nexis_word(news.articles))
    (tmp_path / "disasters.docx").write_bytes(
        word(*((f"{e.date:%d %B %Y}: {e.text}", "List Bullet") for e in examples))
    )
    inputs = {"news": tmp_path / "news.docx", "references": tmp_path / "disasters.docx"}

    chronicle.build(tmp_path / "out", date(2024, 1, 1), date(2024, 1, 20), **inputs)

    topic_of = {a.title: s.topic for s in news.stories for a in news.articles if a.id in s.article_ids}
    best = min(chronicle.edition(tmp_path / "out", "disasters").entries, key=lambda each: each.rank)
    assert topic_of[best.articles[0].title] == "disasters"
