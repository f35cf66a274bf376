"""Every night from 29 December to 5 January."""

from datetime import date

import pytest

import chronicle
from chronicle.core.records import Article, Period
from chronicle.fiction import generate, write_reference
from tests.pipeline.world import World

EXAMPLES = Period(date(2020, 9, 1), date(2020, 11, 30))
NIGHTS = Period(date(2020, 12, 29), date(2021, 1, 5))
EVE = date(2020, 12, 31)
QUAKE = {
    EVE: [
        "A powerful earthquake struck Quorvath on Thursday, killing at least 300 people.",
        "An earthquake flattened houses in Quorvath on Thursday, and at least 300 people were killed.",
        "Rescuers dug through rubble in Quorvath after an earthquake killed 300 people on Thursday.",
    ],
    date(2021, 1, 1): [
        "Rescuers searched Quorvath for survivors of the earthquake that killed 900 people on Thursday.",
        "The earthquake that struck Quorvath on Thursday killed at least 900 people, officials said.",
    ],
    date(2021, 1, 3): ["The death toll from Thursday's earthquake in Quorvath rose to 2,400 people."],
}


def quake_entries(world, year):
    entries = chronicle.edition(world.root, "disasters", year).entries
    return [entry for entry in entries if any(each.id.startswith("quake") for each in entry.articles)]


@pytest.mark.services
def test_the_turn_of_the_year(tmp_path):
    sample = generate(Period(EXAMPLES.first, NIGHTS.last), seed=2)
    chronicle.init(tmp_path, top=20)
    world = World(tmp_path)
    write_reference(sample.reference("disasters", EXAMPLES), tmp_path / "references")
    world.deliver("archive", [each for each in sample.articles if each.date < NIGHTS.first])
    chronicle.backfill(tmp_path, date(2020, 12, 1), date(2020, 12, 28))

    for day in NIGHTS:
        quake = [
            Article(f"quake {day} {n}", day, "Earthquake in Quorvath", text, f"Wire {n}")
            for n, text in enumerate(QUAKE.get(day, []))
        ]
        world.deliver(day, [each for each in sample.articles if each.date == day] + quake)
        chronicle.update(tmp_path, day)
        assert world.status().failed_checks == ()
        assert world.published("disasters")["as_of"] == str(day)
        if day == EVE:
            [first] = quake_entries(world, 2020)
        elif day > EVE:
            assert (len(quake_entries(world, 2020)), quake_entries(world, 2021)) == (1, [])

    [last] = quake_entries(world, 2020)
    assert (last.id, last.date) == (first.id, EVE)
    assert max(each.date for each in last.articles if each.id.startswith("quake")) == max(QUAKE)
    assert last.article_count > first.article_count
    assert chronicle.edition(tmp_path, "disasters", 2020).period.last == EVE
