"""The reader's place in the runs."""

import shutil
from datetime import date

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.errors import ReaderError
from chronicle.core.records import Period
from chronicle.method.reader.network import Network
from chronicle.service import forget
from chronicle.service.edit import Editor
from chronicle.service.forget import purge
from chronicle.service.maintain import refit
from chronicle.store import caches
from tests.pipeline.test_forget import traces
from tests.pipeline.world import BUILT, MONDAY, World, news
from tests.released.test_format_3 import FIXTURE


@pytest.fixture
def world(world):
    return world.only("disasters")


@pytest.fixture
def no_reader(tmp_path, monkeypatch):
    return lambda: monkeypatch.setenv("CHRONICLE_READER", str(tmp_path / "nowhere"))


@pytest.fixture
def asked(monkeypatch):
    """All that the network is given."""
    seen = []
    for name in ("read", "relate", "judge"):
        real = getattr(Network, name)
        monkeypatch.setattr(
            Network,
            name,
            lambda own, some, real=real: (seen.extend((real, e) for e in some), real(own, some))[1],
        )
    return seen


def test_without_it_a_run_stops_before_it_changes_anything(world, no_reader):
    world.deliver(MONDAY, news([MONDAY]))
    before = world.files("site", "state/objects"), world.status().articles
    no_reader()
    with world.open() as workspace:
        for run in (lambda: chronicle.update(world.root, MONDAY), world.build, lambda: refit(workspace)):
            with pytest.raises(ReaderError, match="chronicle reader fetch"):
                run()
    assert (world.files("site", "state/objects"), world.status().articles) == before


def test_the_papers_preset_needs_none_and_states_no_facts(tmp_path, no_reader):
    no_reader()
    world = World.create(tmp_path / "paper", names=["disasters"])
    world.configure(preset="paper")
    world.build()
    entries = chronicle.edition(world.root, "disasters").entries
    assert entries
    assert not any(entry.facts.each for entry in entries)


def test_nothing_is_read_twice_and_the_cache_changes_nothing(world, asked):
    world.configure(top=14)
    world.build()
    assert asked == []
    edition = chronicle.edition(world.root, "disasters")
    with world.open() as workspace:
        caches.clear_lines(workspace.database)
    for top in (13, 14):
        world.configure(top=top)
        world.build()
    assert len(asked) == len(set(asked)) > 0
    assert chronicle.edition(world.root, "disasters").entries == edition.entries


def test_every_fact_is_quoted_from_the_article_that_it_names(built):
    articles = {each.id: f"{each.title} {each.text}" for each in news(BUILT)}
    found = [
        each for entry in chronicle.edition(built.root, "disasters").entries for each in entry.facts.each
    ]
    assert len(found) > 10
    assert all(each.quote.removesuffix(".") in articles[each.article.id] for each in found)


def test_a_forgotten_article_takes_its_quotes_with_it(world):
    entries = chronicle.edition(world.root, "disasters").entries
    day = next(e.facts.day for e in entries if e.facts.day and e.facts.day.article != e.articles[0])
    assert traces(world, day.quote.split("'")[-1])
    with world.open() as workspace:
        names = [each.id for each in news(BUILT) if day.quote in each.text]
        forget.delete(workspace, forget.of_articles(workspace, names), "editor", "")
        purge(workspace)
    assert traces(world, day.quote.split("'")[-1]) == []


def test_a_released_closed_year_is_read_again_and_keeps_its_ids_lines_and_corrections(tmp_path):
    shutil.unpack_archive(FIXTURE / "workspace.zip", tmp_path)
    before = chronicle.edition(tmp_path, "disasters", 2024).entries
    corrected = next(each for each in before if "dead" in each.facts.figures)
    assert not any(fact.quote for entry in before for fact in entry.facts.each)
    later = Period(date(2025, 3, 1), date(2025, 3, 5))
    fiction.generate(later).write_news(tmp_path / "inbox")
    chronicle.backfill(tmp_path, later.first, later.last)
    with World(tmp_path).open() as workspace:
        Editor(workspace, "disasters").correct(corrected.id, "dead", "1,234")
    chronicle.update(tmp_path, later.last)

    after = chronicle.edition(tmp_path, "disasters", 2024).entries
    assert {(e.id, e.rank, e.text) for e in after} == {(e.id, e.rank, e.text) for e in before}
    assert next(e for e in after if e.id == corrected.id).facts.figures["dead"].value == 1234
    read = [fact for entry in after for fact in entry.facts.each if fact.article]
    assert read
    assert all(fact.quote for fact in read)
