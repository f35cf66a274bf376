from datetime import date
from random import Random

import pytest

from chronicle.core.records import Period
from chronicle.store import registry

DAY = date(2020, 1, 1)


@pytest.fixture
def sample(database):
    """Commit one generation's events, each a list of article keys, and return their public ids."""
    generations = iter(range(1, 1000))

    def sample(*events):
        slots = {key: slot for slot, keys in enumerate(events) for key in keys}
        keys, generation = sorted(slots), next(generations)
        before = registry.read(database, Period(DAY, DAY))
        succession = registry.pass_on_ids(keys, [slots[key] for key in keys], before, generation)
        with database.transaction() as connection:
            moved = [(DAY, key, succession.ids[slot]) for key, slot in slots.items()]
            registry.write(connection, succession, generation, moved, [])
        return [succession.ids[slot] for slot in range(len(events))]

    return sample


def test_ids_follow_articles_and_not_slots(sample):
    first, second = sample([1, 2], [3])
    assert sample([3, 4, 5, 6], [1, 2]) == [second, first]


def test_a_split_leaves_the_id_with_the_larger_part(sample):
    [whole] = sample([1, 2, 3, 4, 5])
    smaller, larger = sample([1, 2], [3, 4, 5])
    assert smaller != larger == whole


def test_an_even_split_leaves_the_id_with_the_earlier_part(sample):
    [whole] = sample([1, 2, 3, 4])
    assert sample([3, 4], [1, 2])[1] == whole


def test_a_merge_keeps_the_oldest_id_and_leaves_a_redirect(sample, database):
    [old] = sample([4, 5])
    _, young = sample([4, 5], [1, 2, 3])
    assert sample([1, 2, 3, 4, 5]) == [old]
    assert registry.resolve(database, young) == registry.resolve(database, old) == old


def test_a_stray_article_does_not_rename_the_event_that_it_joins(sample, database):
    [stray] = sample([1])
    _, large = sample([1], [2, 3, 4])
    assert sample([1, 2, 3, 4]) == [large]
    assert registry.resolve(database, stray) == large


def test_a_merged_id_is_not_revived_by_articles_that_the_merge_did_not_reach(sample):
    [old] = sample([1, 2])
    _, young = sample([1, 2], [3, 4, 5])
    assert sample([1, 2, 3]) == [old]
    assert young not in sample([1, 2, 3], [4, 5])


@pytest.mark.parametrize("seed", range(3))
def test_no_id_is_reused_and_every_old_one_leads_to_a_living_event(sample, database, seed):
    random, living, retired = Random(seed), set(), set()
    for _ in range(20):
        slots = random.choices(range(random.randint(1, 8)), k=12)
        ids = sample(*([key for key in range(12) if slots[key] == slot] for slot in set(slots)))
        assert len(set(ids)) == len(ids)
        assert retired.isdisjoint(ids)
        retired, living = retired | living - set(ids), set(ids)
    assert retired
    assert {registry.resolve(database, event) for event in retired} <= living
