"""Years of old news, beside the nights."""

import json
import tracemalloc
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from random import Random

import pytest

import chronicle
from chronicle.core.errors import TransientError
from chronicle.core.records import Article, Period
from chronicle.fiction import generate, write_reference
from chronicle.pipeline import backfill, journal
from chronicle.pipeline.scope import windows
from chronicle.pipeline.stages import embed, sample, snapshots
from chronicle.service.backup import verify
from chronicle.store import articles, progress
from chronicle.store.census import DayVolume
from tests.pipeline.world import BUILT, MONDAY, NAMES, TUESDAY, World, news

OLD = Period(date(1965, 12, 1), date(1966, 1, 31))


@cache
def old_news():
    return generate(OLD, volume=0.3).articles


def reports_of_a_flood(first):
    texts = (
        "Flood at Quorvath: the Zelbrin dam bursts and drowns 300 miners",
        "Quorvath flood toll rises as rescuers search below the Zelbrin dam for miners",
        "Miners buried in Quorvath after the Zelbrin dam flood",
        "Inquiry into the Zelbrin dam flood that drowned Quorvath miners",
    )
    return [Article(f"flood {n}", first + timedelta(n), text, text) for n, text in enumerate(texts)]


def years(world, name="sports"):
    return sorted(int(path.name) for path in (world.root / "site" / name).glob("[0-9]*"))


def test_windows_are_whole_months_that_cover_the_period_and_each_have_news():
    whole = Period(date(1964, 1, 1), date(1971, 5, 5))
    days = [date(1965, 3, 9), date(1965, 4, 1), date(1965, 5, 1), date(1970, 2, 2)]
    found = windows(whole, dict.fromkeys(days, DayVolume(40, 0)), most=100)
    assert list(map(str, found)) == [
        "1964-01-01 to 1965-04-30",
        "1965-05-01 to 1970-01-31",
        "1970-02-01 to 1971-05-05",
    ]


def test_a_dry_run_counts_and_finds_gaps_and_loads_nothing(world):
    gap = Period(date(1966, 1, 10), date(1966, 1, 20))
    world.deliver("old", kept := [each for each in old_news() if each.date not in gap])
    before = world.files("site", "state/objects"), world.done("analyse")
    plan = chronicle.backfill(world.root, OLD.first, OLD.last, dry_run=True)
    assert (plan.articles, plan.pending, plan.gaps) == (len(kept), len(kept), (gap,))
    assert 0 < plan.seconds < 60
    assert (world.files("site", "state/objects"), world.done("analyse")) == before


def test_an_interrupted_backfill_spares_the_night_and_resumes_with_its_events_whole(world, monkeypatch):
    flood = reports_of_a_flood(date(1965, 12, 30))
    world.deliver("old", [*old_news(), *flood])
    world.configure(backfill={"window_articles": 1})
    monkeypatch.setenv("CHRONICLE_THREADS", "1")
    real = sample.sample_part

    def sample_part(workspace, part):
        if OLD.last in part:
            raise TransientError("Interrupted.")
        real(workspace, part)

    with monkeypatch.context() as patch, pytest.raises(TransientError):
        patch.setattr(sample, "sample_part", sample_part)
        chronicle.backfill(world.root, OLD.first, OLD.last)
    world.night(MONDAY)
    assert years(world) == [2021]
    assert "1966-01" not in world.snapshot().blocks
    current, generation = world.published("sports"), world.snapshot().generation

    chronicle.backfill(world.root, OLD.first, OLD.last, chronicles=["sports"])
    assert world.snapshot().generation == generation + 1
    assert world.published("sports") == current
    with world.open() as workspace:
        keys = [each.key for each in articles.read(workspace.database, OLD) if each.article in flood]
    assert (len(keys), len({world.event_ids()[key] for key in keys})) == (len(flood), 1)

    world.night(TUESDAY)
    assert (years(world, "sports"), years(world, "disasters")) == ([1965, 1966, 2021], [2021])
    chronicle.backfill(world.root, OLD.first, OLD.last)
    assert [years(world, name) for name in NAMES] == [[1965, 1966, 2021]] * 2


@pytest.mark.slow
def test_any_number_of_processes_and_a_lost_one_give_the_same_events_and_entries(
    world, tmp_path, monkeypatch
):
    world.only("sports")
    months = Period(date(1965, 1, 1), date(1965, 7, 31))
    world.deliver("old", generate(months, volume=0.3).articles)
    world.configure(backfill={"window_articles": 1})
    twin, real, done = world.copy(tmp_path / "twin"), sample.sample_part, []

    def backwards_and_lost_once(workspace, part):
        """Takes a round's last part first, and then breaks off."""
        if not done and len(left := list(snapshots.round_of(workspace.database))) > 1:
            done.append(left[-1])
            real(workspace, left[-1])
            raise TransientError("Lost.")
        real(workspace, part)

    monkeypatch.setenv("CHRONICLE_THREADS", "2")
    chronicle.backfill(twin.root, months.first, months.last, chronicles="sports")
    monkeypatch.setenv("CHRONICLE_THREADS", "1")
    monkeypatch.setattr(sample, "sample_part", backwards_and_lost_once)
    with pytest.raises(TransientError):
        chronicle.backfill(world.root, months.first, months.last, chronicles="sports")
    assert done[0].first.isoformat() in world.done("sample")
    chronicle.backfill(world.root, months.first, months.last, chronicles="sports")

    assert (world.snapshot().blocks, world.snapshot().counts) == (
        twin.snapshot().blocks,
        twin.snapshot().counts,
    )
    assert world.event_ids() == twin.event_ids()
    ours, theirs = (chronicle.edition(each.root, "sports", 1965).entries for each in (world, twin))
    assert ours and ours == theirs
    with twin.open() as workspace:
        verify(workspace)


def test_a_part_whose_events_another_run_has_changed_is_sampled_again(world):
    with world.open() as workspace:
        january, february = (
            Period(date(2021, 1, 30), date(2021, 1, 31)),
            Period(date(2021, 2, 1), date(2021, 2, 2)),
        )
        with workspace.database.transaction() as connection:
            progress.forget(connection, "sample", [*january, *february])
            snapshots.begin_round(connection, [january, february], workspace.database.head(snapshots.HEAD))
        generation = world.snapshot().generation
        for part in (january, february):
            sample.sample_part(workspace, part)
        assert (world.snapshot().generation, sample.pending(workspace)) == (generation + 2, {})
        verify(workspace)


def test_a_backfill_waits_while_a_night_is_between_two_tasks(world, monkeypatch):
    def end_the_night(_):
        waits.append(set(world.snapshot().blocks))
        with journal.step(workspace, "night/1", "report", between=60):
            journal.finish(workspace, "night/1", "report")

    world.deliver("old", old_news()[:20])
    waits, blocks = [], set(world.snapshot().blocks)
    monkeypatch.setattr(journal, "sleep", end_the_night)
    with world.open() as workspace:
        journal.begin(workspace, "night/1", "night", Period(MONDAY, MONDAY))
        with journal.step(workspace, "night/1", "take_in", between=60):
            pass
        chronicle.backfill(world.root, OLD.first, OLD.last, chronicles="sports")
    assert waits == [blocks]
    assert years(world) == [1965, 2021]


def test_a_late_article_redoes_only_the_days_that_it_touches(world):
    world.only("sports")
    day, stages = date(2021, 1, 15), ("analyse", "index", "sample")
    before, blocks = {stage: world.done(stage) for stage in stages}, world.snapshot().blocks
    world.deliver("late", [replace(news([day])[0], title="Zeppelin lands on a glacier", text="")])
    chronicle.update(world.root, BUILT.last)
    for stage in stages:
        redone = {each for each, inputs in world.done(stage).items() if before[stage][each] != inputs}
        assert {str(day)} <= redone <= set(map(str, Period(day, day + timedelta(3))))
    assert [name for name, block in world.snapshot().blocks.items() if blocks[name] != block] == ["2021-01"]


@pytest.mark.services
def test_six_years_from_unordered_files_in_memory_that_does_not_grow(tmp_path, monkeypatch):
    whole, missing = Period(date(1965, 1, 1), date(1970, 12, 31)), 1967
    archive = generate(whole, volume=0.25)
    mixed = [each for each in archive.articles if each.date.year != missing]
    Random(0).shuffle(mixed)
    chronicle.init(tmp_path, top=10)
    world = World(tmp_path)
    for number in range(20):
        world.deliver(number, mixed[number::20])
    write_reference(
        archive.reference("disasters", Period(date(1969, 1, 1), date(1969, 12, 31))), tmp_path / "references"
    )
    # A real archive fills these limits in its first year. This thin one needs them lower.
    world.configure(backfill={"window_articles": len(mixed) // 5})
    monkeypatch.setattr(embed, "MAX_WORDS", 30_000)
    monkeypatch.setenv("CHRONICLE_THREADS", "1")
    real, rounds = sample.sample_part, {}

    def sample_part(workspace, part):
        peaks = rounds.setdefault(snapshots.round_of(workspace.database)[part], [])
        tracemalloc.reset_peak()
        real(workspace, part)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.start()  # Only now: the first part loads the libraries.

    monkeypatch.setattr(sample, "sample_part", sample_part)
    monkeypatch.setattr(backfill.run, "request_editions", stopping_the_trace(backfill.run.request_editions))
    plan = chronicle.backfill(tmp_path, whole.first, whole.last)

    assert Period(date(missing, 1, 1), date(missing, 12, 31)) in plan.gaps
    assert years(world, "disasters") == [year for year in range(1965, 1971) if year != missing]
    for year in years(world, "disasters"):
        entries = json.loads((tmp_path / f"site/disasters/{year}/chronicle.json").read_bytes())["entries"]
        assert {entry["date"][:4] for entry in entries} == {str(year)}
    assert world.published("disasters")["from"] == "1970-01-01"
    census = world.status().articles
    assert census.kept + census.duplicate == len(mixed)
    print("Peak bytes in each round's parts:", *rounds.values())
    _, second, third = rounds.values()  # Only in the third has a part the weeks around it to hold as well.
    for peaks in (second, third):
        assert len(peaks) >= 4
        assert max(peaks[-2:]) < 1.5 * max(peaks[:2])


def stopping_the_trace(function):
    def stopping(*arguments):
        tracemalloc.stop()
        function(*arguments)

    return stopping
