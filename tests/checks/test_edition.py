from dataclasses import replace
from datetime import date

import pytest

from chronicle.core.records import REMOVED, Citation, Edition, Entry, Input, Period
from chronicle.pipeline.checks.suites import edition_checks
from tests.checks.suites import SETTINGS, failures
from tests.publish.editions import MADE

PERIOD = Period(date(2021, 1, 1), date(2021, 1, 10))
ENTRIES = [
    Entry(f"e{i}", i, day, f"Line {i}", 1.0, (Citation("a", "Title", day, "", ""),), 1, (f"e{i}",))
    for i, day in enumerate(PERIOD, 1)
]


def check(entries, previous=None):
    def edition(entries):
        return Edition("war", PERIOD, PERIOD.last, tuple(entries))

    return failures(edition_checks(edition(entries), previous and edition(previous), SETTINGS))


def test_a_sound_edition_passes_and_so_does_an_empty_one():
    assert check(ENTRIES, ENTRIES) == check([]) == {}


@pytest.mark.parametrize(
    ("change", "name", "expected", "found"),
    [
        ({"date": date(2021, 1, 11)}, "dates", f"entries from {PERIOD}", "entry 2 on 2021-01-11"),
        ({"date": date(2020, 12, 31)}, "dates", f"entries from {PERIOD}", "entry 2 on 2020-12-31"),
        (
            {"events": ("e2", "e1")},
            "repeated-events",
            "each event in one entry",
            "e1 in entry 1; e1 in entry 2",
        ),
        (
            {"text": "Line 1", "date": PERIOD.first},
            "repeated-lines",
            "no line twice",
            "entry 1, 'Line 1'; entry 2, 'Line 1'",
        ),
        ({"text": " "}, "cited", "a text and an article for each entry", "entry 2 without"),
        ({"articles": ()}, "cited", "a text and an article for each entry", "entry 2 without"),
    ],
)
def test_each_broken_invariant_is_an_error(change, name, expected, found):
    assert check([ENTRIES[0], replace(ENTRIES[1], **change)]) == {name: ("error", expected, found)}


def test_mass_turnover_is_a_warning():
    assert check(ENTRIES[3:], ENTRIES) == {}
    assert check(ENTRIES[4:], ENTRIES) == {
        "turnover": ("warning", "at most 30% of the last edition's entries to go", "4 of 10 gone")
    }


def test_the_loss_of_most_entries_is_an_error_unless_something_explains_it():
    def is_lost(entries, before=ENTRIES, **changes):
        previous = Edition("war", PERIOD, PERIOD.last, tuple(before), provenance=MADE)
        now = replace(previous, entries=tuple(entries), provenance=replace(MADE, **changes))
        return "lost-entries" in failures(edition_checks(now, previous, SETTINGS))

    assert is_lost(ENTRIES[:4])
    assert is_lost([], settings={"model.topics": 60})
    assert is_lost([], reference=Input(1, PERIOD, "damaged"))
    assert is_lost([], [*(replace(each, text=REMOVED) for each in ENTRIES[:3]), *ENTRIES[3:]])
    assert not is_lost(ENTRIES[:5])
    assert not is_lost([], settings=MADE.settings | {"chronicles.war.require": ["peace"]})
    assert not is_lost([], reference=Input(20, PERIOD, "longer"))
    assert not is_lost(ENTRIES[:2], [*ENTRIES[:2], *(replace(e, edits=("added",)) for e in ENTRIES[2:])])
    assert not is_lost([], [replace(each, text=REMOVED) for each in ENTRIES])


def test_entries_that_were_joined_are_not_gone():
    assert check([replace(ENTRIES[0], events=tuple(entry.id for entry in ENTRIES))], ENTRIES) == {}
