"""The protocol's promises, held against both engines."""

import multiprocessing
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta

import pytest

from chronicle.core.errors import TransientError
from chronicle.core.records import Period
from chronicle.store.search import Document, TermQuery

MONDAY, TUESDAY, WEDNESDAY = Period(date(2010, 1, 11), date(2010, 1, 13))
ALWAYS = Period(date.min, date.max)


def find(engine, weights, period=ALWAYS, limit=100):
    [keys] = engine.search([TermQuery(weights, period, limit)])
    return keys


def quakes(*keys):
    return [Document(key, ["quake"]) for key in keys]


def brute_force(days, query):
    scored = [
        (-sum(query.weights.get(term, 0) for term in set(document.terms)), document.key)
        for day, documents in days.items()
        if day in query.period
        for document in documents
    ]
    return [key for score, key in sorted(scored) if score][: query.limit]


@pytest.mark.parametrize("seed", range(3))
def test_results_equal_brute_force_through_overlapping_writes(engine, seed):
    rng = random.Random(seed)
    words = [f"word{number}" for number in range(40)]
    calendar = [date(1969, 12, 22) + timedelta(offset) for offset in range(20)]

    def document():
        return Document(rng.randrange(1, 2**63), rng.choices(words, k=rng.randrange(12)))

    def query():
        # Eighths add up exactly, and tie often.
        weights = {word: rng.randrange(20) / 8 for word in rng.sample(words, rng.randrange(10))}
        return TermQuery(weights, Period(*sorted(rng.choices(calendar, k=2))), rng.choice([1, 3, 20, 5000]))

    held = {}
    for _ in range(4):
        days = {day: [document() for _ in range(rng.randrange(120))] for day in rng.sample(calendar, 10)}
        engine.replace_days(days)
        held |= days
        queries = [query() for _ in range(60)]
        assert engine.search(queries) == [brute_force(held, query) for query in queries]
        assert engine.count(ALWAYS) == sum(map(len, held.values()))


def test_leads_are_found_as_by_brute_force(engine):
    rng = random.Random(0)
    words = [f"word{number}" for number in range(8)]
    days = {
        day: [
            Document(rng.randrange(1, 2**63), words, rng.choices(words, k=rng.randrange(6)))
            for _ in range(80)
        ]
        for day in (MONDAY, TUESDAY, WEDNESDAY)
    }
    assert engine.search_leads(words, ALWAYS) == set()
    engine.replace_days(days)
    for _ in range(40):
        phrases = [" ".join(rng.choices(words, k=rng.randrange(1, 4))) for _ in range(rng.randrange(4))]
        assert engine.search_leads(phrases, Period(MONDAY, TUESDAY)) == {
            each.key
            for each in days[MONDAY] + days[TUESDAY]
            if any(f" {phrase} " in f" {' '.join(each.lead)} " for phrase in phrases)
        }


def test_any_number_of_phrases_finds_any_number_of_leads(engine):
    keys = range(1, 10_051)
    engine.replace_days({MONDAY: [Document(key, [], ["quake", f"word{key}"]) for key in keys]})
    assert engine.search_leads(["quake", ""], ALWAYS) == set(keys)
    assert engine.search_leads([f"quake word{key}" for key in keys[:2500]], ALWAYS) == set(keys[:2500])


def test_repeats_length_and_rarity_do_not_count(engine):
    documents = [Document(1, ["common", *"abcdefgh"]), Document(2, ["common"] * 9), Document(3, ["rare"])]
    engine.replace_days({MONDAY: documents})
    assert find(engine, {"common": 1.001, "rare": 1}) == [1, 2, 3]


def test_a_tiny_weight_still_matches(engine):
    engine.replace_days({MONDAY: [Document(1, ["light"]), Document(2, ["heavy"])]})
    assert find(engine, {"light": 1e-60, "heavy": 1e60}) == [2, 1]


def test_ties_across_the_limit_go_to_the_lowest_keys(engine):
    engine.replace_days({MONDAY: quakes(*range(2**63 - 1, 2**63 - 301, -1))})
    assert find(engine, {"quake": 1}, limit=2) == [2**63 - 300, 2**63 - 299]


def test_more_than_ten_thousand_documents_can_be_written_found_and_removed(engine):
    keys = list(range(1, 10_051))
    engine.replace_days({MONDAY: quakes(*keys)})
    assert engine.count(ALWAYS) == len(keys)
    assert find(engine, {"quake": 1}, limit=10**12) == keys
    engine.replace_days({MONDAY: []})
    assert engine.count(ALWAYS) == 0


def test_replacing_touches_only_the_given_days_and_can_be_repeated(engine):
    engine.replace_days({MONDAY: quakes(1, 2), TUESDAY: quakes(3), WEDNESDAY: quakes(4)})
    for _ in range(2):
        engine.replace_days({MONDAY: [Document(2, ["flood"]), *quakes(5)], WEDNESDAY: []})
        engine.replace_days({})
        assert find(engine, {"quake": 1}) == [3, 5]
        assert [engine.count(Period(day, day)) for day in (MONDAY, TUESDAY, WEDNESDAY)] == [2, 1, 0]


def test_a_key_written_under_another_day_moves(engine):
    engine.replace_days({MONDAY: quakes(1)})
    engine.replace_days({TUESDAY: quakes(1, 1)})
    assert find(engine, {"quake": 1}) == [1]
    assert engine.count(Period(MONDAY, MONDAY)) == 0


def test_any_date_works(engine):
    days = [date.min, date(1666, 9, 2), date(1969, 12, 31), date.max]
    engine.replace_days({day: quakes(key) for key, day in enumerate(days, 1)})
    assert [find(engine, {"quake": 1}, Period(day, day)) for day in days] == [[1], [2], [3], [4]]


def test_terms_are_matched_as_they_are(engine):
    syntax = ["AND", "*", "a*", "terms:a", '"', "\\", "(", "-a", "u.s.", "007", "7", "true"]
    unicode = ["a", "A", "é", "e\u0301", "地震", "زلزال", "🌋", "\0", "a\u200cb", "\ud83c", "\ud83d"]
    long = ["x" * 255, "x" * 300, "🌋" * 120, "🌋" * 128, "🌋" * 127, "🌋" * 8000, "x" * 70_000, "x" * 70_001]
    terms = dict(enumerate(syntax + unicode + long, 1))
    engine.replace_days({MONDAY: [Document(key, [term], ["of", term]) for key, term in terms.items()]})
    assert engine.search([TermQuery({term: 1}, ALWAYS, 10) for term in terms.values()]) == [
        [key] for key in terms
    ]
    for key, term in terms.items():
        assert engine.search_leads([term], ALWAYS) == engine.search_leads([f"of {term}"], ALWAYS) == {key}


def test_queries_that_can_find_nothing_keep_their_place(engine):
    assert find(engine, {"quake": 1}) == []
    engine.replace_days({MONDAY: quakes(1)})
    queries = [
        TermQuery({}, ALWAYS, 5),
        TermQuery({"quake": 0}, ALWAYS, 5),
        TermQuery({"quake": 1}, ALWAYS, 5),
        TermQuery({"quake": 1}, ALWAYS, 0),
        TermQuery({"quake": 1}, Period(TUESDAY, MONDAY), 5),
    ]
    assert engine.search(queries) == [[], [], [1], [], []]
    assert engine.search([]) == []


@pytest.mark.parametrize("size", [1016, 1024, 1500])
def test_a_long_query_keeps_its_heaviest_terms(engine, size):
    keys = range(1, size + 1)
    documents = [Document(key, [f"word{key}"]) for key in keys]
    engine.replace_days({MONDAY: documents, TUESDAY: [Document(9999, [f"word{size}"])]})
    found = find(engine, {f"word{key}": key for key in keys}, Period(MONDAY, MONDAY), limit=size)
    assert found == list(reversed(keys))[:1024]


def test_identity_lasts_until_the_index_is_made_anew(engine, connect, delete_index):
    first = engine.identity()
    engine.replace_days({MONDAY: quakes(1)})
    with closing(connect()) as other:
        assert other.identity() == first
        delete_index()
        second = other.identity()
    assert engine.identity() == second != first
    assert engine.count(ALWAYS) == 0


def test_a_dropped_index_starts_empty_and_may_be_dropped_twice(engine):
    first = engine.identity()
    engine.replace_days({MONDAY: quakes(1)})
    engine.drop()
    engine.drop()
    assert engine.identity() != first
    assert engine.count(ALWAYS) == 0


def test_rival_creators_agree_on_one_index(connect):
    def identity(_):
        with closing(connect()) as engine:
            return engine.identity()

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(identity, range(6)))) == 1


def test_a_vanished_index_is_transient_and_only_identity_recreates_it(engine, delete_index):
    delete_index()
    for call in (
        lambda: engine.replace_days({MONDAY: quakes(1)}),
        lambda: engine.replace_days({MONDAY: []}),
        lambda: find(engine, {"quake": 1}),
        lambda: engine.search_leads(["quake"], ALWAYS),
        lambda: engine.count(ALWAYS),
    ):
        with pytest.raises(TransientError, match="Run again to rebuild"):
            call()


def rewrite_monday(connect):
    with closing(connect()) as engine:
        for key in range(2, 22):
            engine.replace_days({MONDAY: quakes(1, key)})


def test_searches_go_on_while_another_process_writes(engine, connect):
    engine.replace_days({MONDAY: quakes(1)})
    writer = multiprocessing.get_context("spawn").Process(target=rewrite_monday, args=[connect])
    writer.start()
    try:
        while writer.is_alive():
            assert find(engine, {"quake": 1}, limit=1) == [1]
    finally:
        writer.join()
    assert writer.exitcode == 0
    assert find(engine, {"quake": 1}) == [1, 21]
