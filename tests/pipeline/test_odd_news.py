"""News that has nothing to do with a chronicle takes nothing from it."""

from datetime import date
from random import Random

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.records import Article, Period
from tests.pipeline.world import World

MARCH = Period(date(2021, 3, 1), date(2021, 3, 18))
EXAMPLES = Period(date(2020, 1, 1), date(2020, 12, 31))


@pytest.fixture
def young(tmp_path):
    chronicle.init(tmp_path)
    fiction.write_reference(
        fiction.generate(EXAMPLES).reference("disasters", EXAMPLES), tmp_path / "references"
    )
    fiction.generate(MARCH, volume=2).write_news(tmp_path / "inbox")
    return World(tmp_path)


def entries(world):
    """Those that tell a disaster."""
    chronicle.backfill(world.root, date(2021, 1, 1), MARCH.last)
    told = {
        a for e in fiction.generate(MARCH, volume=2).stories if e.topic == "disasters" for a in e.article_ids
    }
    return {
        each.id for each in chronicle.edition(world.root, "disasters").entries if each.articles[0].id in told
    }


def test_two_articles_of_a_new_source(young):
    before = entries(young)
    titles = {date(2021, 2, 1): "Bakers hold their yearly fair", date(2021, 3, 5): "The library opens late"}
    young.deliver("new", [Article(title, day, title, source="Gazette") for day, title in titles.items()])
    assert len(entries(young) & before) >= 0.8 * len(before) > 0


@pytest.mark.slow
@pytest.mark.usefixtures("real_reader")  # The tiny one takes any number of people for a toll.
def test_a_flood_of_near_copies_is_no_entry_and_pushes_none_out(young):
    young.configure(top=500)  # So that none is lost merely for being the last.
    before, random = entries(young), Random(0)
    text = "The Orlin Garden Club opened its tulip show, and {} people came. Prizes went to {} tulips."
    kinds = ["red", "yellow", "tall", "early", "rare", "striped", "double", "wild", "dwarf", "late", "white"]

    def near_copy(n):
        body = text.format(people := n % 900 + 10, " ".join(random.sample(kinds, 5)))
        return Article(
            str(n), date(2021, 3, 9), f"Orlin tulip show draws {people} people", body, f"Site {n % 50}"
        )

    young.deliver("flood", list(map(near_copy, range(5000))))
    after = entries(young)
    assert not any("tulip" in entry.text for entry in chronicle.edition(young.root, "disasters").entries)
    assert after >= before != set()
