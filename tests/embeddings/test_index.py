from dataclasses import fields
from datetime import date

import numpy as np
from scipy import sparse

from chronicle.method.embeddings.index import EventIndex, EventText, EventTexts, analyse, best
from chronicle.method.embeddings.setty import find_entities
from tests.embeddings.history import EVENTS, index, index_of


def assert_same(one, other, but=()):
    for name in {field.name for field in fields(one)} - set(but):
        pair = [getattr(each, name) for each in (one, other)]
        np.testing.assert_array_equal(
            *(value.toarray() if sparse.issparse(value) else value for value in pair)
        )


def test_parts_joined_equal_the_whole_analysed_at_once():
    whole = index()
    parts = [analyse(part, whole.lemmas_of)[0] for part in (EVENTS[:20], [], EVENTS[20:])]
    joined = EventIndex(EventTexts.join(parts), whole.vocabulary, whole.lemmas_of)
    assert_same(joined.reports, whole.reports, but=("bags", "lemmas"))
    np.testing.assert_array_equal(joined.bags.toarray(), whole.bags.toarray())


def test_reports_survive_being_packed():
    assert_same(EventTexts.from_arrays(index().reports.to_arrays()), index().reports)


def test_a_word_of_the_news_that_no_report_has_is_unknown():
    whole = index()
    quakes = EventIndex(analyse(EVENTS[:3], whole.lemmas_of)[0], whole.vocabulary, whole.lemmas_of)
    query = quakes.query("Dockers feel the earthquake")
    assert (query.columns.tolist(), query.unknown) == ([whole.vocabulary.columns["earthquake"]], 2)


def test_the_best_are_positive_and_ties_keep_their_order():
    scores = np.array([1, 3, 0, 3, 2, 3, -1.0])
    assert best(scores, 2).tolist() == [1, 3]
    assert best(scores, 9).tolist() == [1, 3, 5, 4, 0]


def test_an_event_is_listed_once_by_its_best_report():
    found = index_of([EventText(event, date(2020, 1, 1), "Floods") for event in "aabc"])
    hits = found.hits(np.arange(4), np.array([1, 4, 3, 2.0]), 5, without=["b"])
    assert hits == [(1, 4), (3, 2)]


def test_without_a_model_entities_are_runs_of_known_names():
    assert list(find_entities(index(), ["Earthquake Hits Arvon Telmar, Faro Says"], None)) == [
        ["Arvon Telmar", "Faro"]
    ]


def test_a_spacy_pipeline_recognises_entities_but_not_amounts(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    patterns = [{"label": "GPE", "pattern": "new arvon"}, {"label": "CARDINAL", "pattern": "two"}]
    nlp.add_pipe("entity_ruler", name="ner").add_patterns(patterns)
    nlp.to_disk(tmp_path)
    assert list(find_entities(index(), ["two fires in new arvon"], str(tmp_path))) == [["new arvon"]]
