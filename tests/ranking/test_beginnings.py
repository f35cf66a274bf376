"""A new user: a list from last year, and only the last few days of news."""

from datetime import timedelta

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.records import Period
from tests.ranking.newsroom import NOW, PAST


def begin(room, root, days, settings=""):
    first = next(
        s.date
        for s in room.sample.stories
        if s.major and s.topic == "disasters" and s.date > NOW.first + timedelta(7)
    )
    period = Period(first, first + timedelta(days - 1))
    fiction.Fiction(tuple(a for a in room.sample.articles if a.date in period), ()).write_news(root / "inbox")
    fiction.write_reference(room.sample.reference("disasters", PAST), root / "references")
    (root / "chronicle.toml").write_text(settings)
    chronicle.update(root, period.last)
    return chronicle.edition(root, "disasters")


@pytest.mark.parametrize("days", [1, 7, 30])
def test_the_edition_is_provisional_and_says_why(room, tmp_path, days):
    edition = begin(room, tmp_path, days)
    assert edition.provisional
    assert f"rests on {days} day" in edition.notes[0]
    assert edition.notes[1].startswith("None of the")
    assert edition.entries
    assert room.story_of[min(edition.entries, key=lambda e: e.rank).articles[0].id].topic == "disasters"


def test_a_settled_edition_has_no_notes(room):
    edition = chronicle.edition(room.root, "disasters")
    assert (edition.provisional, edition.notes) == (False, ())


def test_the_papers_preset_quotes_each_events_earliest_article(room, tmp_path):
    edition = begin(room, tmp_path, 30, 'preset = "paper"\nmodel = {sweeps = 3}')
    assert edition.entries
    for entry in edition.entries:
        assert entry.date == entry.articles[0].date == min(article.date for article in entry.articles)
