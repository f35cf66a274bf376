from dataclasses import replace
from datetime import date

from chronicle.core.records import Article, Period
from chronicle.pipeline.stages.delivery import Delivery
from chronicle.store import articles, progress
from chronicle.store.census import take_census

FIRST = Article("1", date(2020, 1, 1), "Quake kills 12", "Text", "Wire", "https://news.example/1")
CORRECTED = replace(FIRST, title="Quake kills 21")
NEXT_DAY = replace(FIRST, date=date(2020, 1, 2))


def add(database, *batch):
    with database.transaction() as connection:
        return Delivery().add(connection, batch)


def current(database):
    return {each.article for each in articles.read(database, Period(FIRST.date, NEXT_DAY.date))}


def test_an_article_is_stored_once(database):
    assert [add(database, FIRST, FIRST), add(database, FIRST), add(database)] == [1, 0, 0]
    assert current(database) == {FIRST}


def test_one_id_with_another_text_and_link_or_from_another_source_is_another_article(database):
    port = replace(NEXT_DAY, title="Port reopens", text="Ships sail", url="https://news.example/2")
    others = port, replace(FIRST, source="Herald")
    for article in (FIRST, *others):
        add(database, article)
    assert current(database) == {FIRST, *others}


def test_a_correction_dirties_only_its_day(database):
    add(database, FIRST, NEXT_DAY)
    before = progress.days_done(database, articles.STAGE)
    add(database, CORRECTED)
    assert current(database) == {CORRECTED, NEXT_DAY}
    assert list(progress.pending(database, articles.STAGE, before)) == [FIRST.date]
    assert take_census(database).corrected == 1


def test_an_id_that_comes_twice_in_one_delivery_is_two_articles(database):
    assert [add(database, FIRST, CORRECTED), add(database, CORRECTED, FIRST)] == [2, 0]
    assert {each.title for each in current(database)} == {FIRST.title, CORRECTED.title}
    assert len(articles.named(database, "1")) == 2
