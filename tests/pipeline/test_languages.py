"""The stages up to the event model, on a little news in three languages."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from chronicle.core.method_settings import BurstSettings
from chronicle.core.records import Article, Period
from chronicle.core.text.bags import bag
from chronicle.method.bursts import DayCounts, detect_by_language
from chronicle.method.embeddings.words import WordVectors
from chronicle.method.stories import Stories
from chronicle.method.stories.vocabulary import Tally, Vocabulary
from chronicle.method.tahbm import Assignments, SharedCounts, word_number
from chronicle.pipeline.stages import lookup
from chronicle.pipeline.stages.analyse import analyse
from chronicle.pipeline.stages.index import search_leads, update_index
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.stages.sample import sample
from chronicle.store import articles

DAY = date(2021, 3, 1)
DAYS = Period(DAY, DAY)
TITLES = {
    "en": "Aldovar ferry Marina sinks, and 120 of the passengers die",
    "de": "Die Fähre Marina ist vor Aldovar mit 120 Fahrgästen gesunken",
    "zh": "渡轮在北部海域沉没，120名乘客遇难",
    "sw": "Abiria 120 wamefariki baada ya meli kuzama katika bahari ya kaskazini",
}


def load(world, name, news):
    world.deliver(name, news)
    with world.open() as workspace:
        ingest(workspace)
        workspace.loading = [DAYS]
        analyse(workspace, DAY)
        update_index(workspace)
        sample(workspace)


def test_each_article_is_stored_modelled_found_and_counted_in_its_language(empty):
    load(empty, "mixed", [Article(code, DAY, title, source=code) for code, title in TITLES.items()])
    assert len(empty.events()) == len(TITLES)
    with empty.open() as workspace:
        stored = {each.key: each.article for each in articles.read(workspace.database, DAYS)}
        cited = articles.read_citations(workspace.database, DAYS, stored).values()
        assert all(each.language == each.id for each in (*stored.values(), *cited))
        for term, codes in {"Fähren": "de", "渡轮": "zh", "die": "en", "Aldovar": "de en"}.items():
            found = search_leads(workspace, DAYS, workspace.lemmatizer().phrases([term]))
            assert sorted(stored[each.key].id for each in found) == codes.split()
        [key] = lookup.matching(workspace, DAYS, lookup.words_of(workspace, "gesunkene Fähre"))
        assert stored[key].id == "de"
    readings = {each.code: (each.articles, each.reading) for each in empty.status().languages}
    assert readings == dict.fromkeys(TITLES, (1, "measured")) | {"sw": (1, "unknown")}


def test_an_article_gets_other_words_when_the_rest_of_its_day_shows_its_language(empty):
    load(empty, "early", [Article("score", DAY, "120 - 119")])
    assert empty.model().words.min() > 0
    load(empty, "late", [Article(str(n), DAY, f"{TITLES['de']} {n}") for n in range(3)])
    assert empty.model().words.max() < 0


def test_a_feed_that_begins_in_another_language_changes_no_burst():
    days = Period(DAY, DAY + timedelta(40))
    english = {day: {"en": DayCounts(50, {"rain": 30 if day == days.last else 2})} for day in days}
    polish = {"pl": DayCounts(500, {"rząd@@pl": 100})}
    mixed = {day: own | (polish if day > DAY + timedelta(35) else {}) for day, own in english.items()}
    alone, together = (detect_by_language(days, each, {}, BurstSettings()) for each in (english, mixed))
    assert together == alone
    last = together[0][days.last]
    assert (list(last.words), last.passes(["rząd@@pl"]), last.passes(["sun"])) == (["rain"], True, False)


def test_a_story_has_the_language_of_its_words():
    words, lemmas = bag([["regen@@de"], [], ["rain", "sun"]])
    stories = replace(Stories.empty(), lead_words=words, lemmas=lemmas)
    assert stories.languages.tolist() == ["de", "en", "en"]


def test_a_word_is_as_rare_as_it_is_in_its_own_language():
    texts = [["rain", "sun"]] * 2 + [["regen@@de"]] * 7
    counts = SharedCounts.of(Assignments.unsampled(range(9), range(9), [1] * 9, texts), 2)
    rows = np.searchsorted(counts.words, [word_number("rain"), word_number("regen@@de")])
    assert np.array(counts.of_languages(rows, 9)).tolist() == [[2, 7], [4, 7]]

    def rarity(count):
        news = [Article("", DAY, "", language="en" if at < 2 else "de") for at in range(count)]
        tally = Tally.from_arrays(Tally.of(news, texts[:count]).to_arrays())
        vocabulary = Vocabulary(tally, WordVectors([], np.zeros((0, 1), np.float32)))
        return vocabulary.rarity[vocabulary.columns["rain"]]

    assert rarity(2) == rarity(9)
