import numpy as np
from scipy import sparse

from chronicle.core.text.bags import unit_rows
from chronicle.method.stories import STORY
from chronicle.method.stories.joining import Leads, join

QUAKE, CRASH = [1, 0], [0, 1]


def owners(*reports, stored=0):
    """Each report is its day, event, words and place. The stored ones lead, then the first."""
    days, events, words, places = zip(*reports, strict=True)
    table = np.zeros(len(reports), STORY)
    table["day"], table["event"], table["prominence"] = days, events, -np.arange(len(reports))
    table["prominence"][len(reports) - stored :] = 1
    vectors, names = (
        sparse.csr_array(np.array(each, np.float32)) for each in (words, np.eye(3)[list(places)])
    )
    return join(Leads(table, unit_rows(vectors), names, len(reports) - stored))[0].tolist()


def test_a_story_takes_its_run_up_and_aftermath_but_has_an_end():
    days = [10, 8, 20, 5, 70]
    assert owners(*((day, event, QUAKE, 0) for event, day in enumerate(days))) == [0, 0, 0, 3, 4]


def test_two_happenings_in_one_event_part():
    assert owners((1, 7, QUAKE, 0), (1, 7, CRASH, 0), (1, 7, [1, 3], 0)) == [0, 1, 0]


def test_a_like_event_elsewhere_is_another_story():
    assert owners((1, 1, QUAKE, 0), (4, 2, [1, 1], 1), (4, 3, [1, 1], 0)) == [0, 1, 0]


def test_a_stored_story_takes_new_reports_that_are_less_prominent():
    assert owners((9, 2, CRASH, 0), (9, 3, QUAKE, 0), (1, 1, QUAKE, 0), stored=1) == [0, 2]
