"""Night after night, good and bad."""

import shutil
from dataclasses import replace
from datetime import date

import pytest

import chronicle
from chronicle.core.errors import CheckFailedError, TransientError
from chronicle.method.tahbm import SharedCounts
from chronicle.pipeline.stages import publish, sample, snapshots
from chronicle.service.maintain import refit
from chronicle.store.database import advance
from tests.pipeline.world import BUILT, MONDAY, NAMES, NIGHTS, PAST, TUESDAY, World, news
from tests.tahbm.news import plain


def errors(world):
    return [each for each in world.status().failed_checks if each.severity == "error"]


def assert_model_is_whole(world):
    model, snapshot = world.model(), world.snapshot()
    with world.open() as workspace:
        shared = snapshots.read_counts(workspace.objects, snapshot)
    assert plain(shared) == plain(SharedCounts.of(model, snapshot.topics))
    assert dict(zip(model.keys.tolist(), model.events.tolist(), strict=True)) == world.event_ids()
    assert len(model) == world.status().articles.kept


@pytest.mark.parametrize("name", NAMES)
def test_a_build_publishes_entries_of_its_period_in_date_order(built, name):
    document = built.published(name)
    entries, ids = document["entries"], {article.id for article in news(PAST) + news(BUILT)}
    assert [document[key] for key in ("from", "to", "as_of")] == ["2021-01-01", "2021-02-28", "2021-02-28"]
    assert 0 < len(entries) <= 15
    assert sorted(entry["rank"] for entry in entries) == list(range(1, len(entries) + 1))
    days = [date.fromisoformat(entry["date"]) for entry in entries]
    assert days == [day for day in sorted(days) if day in BUILT]
    assert {article["id"] for entry in entries for article in entry["articles"]} <= ids


def test_the_same_inputs_and_seed_give_the_same_entries_in_whatever_order_files_list_them(built, tmp_path):
    twin = World.create(tmp_path)
    twin.deliver("archive", reversed(news(PAST) + news(BUILT)))
    twin.build()
    assert twin.snapshot() == built.snapshot()
    assert list(map(twin.published, NAMES)) == list(map(built.published, NAMES))


def test_each_night_gives_a_new_edition_and_ids_last(world):
    world.only("sports")
    old_blocks = world.snapshot().blocks
    for number, day in enumerate((MONDAY, TUESDAY), 2):
        ids, entries = world.event_ids(), world.published("sports")["entries"]
        world.night(day)
        now, document = world.event_ids(), world.published("sports")
        assert document["as_of"] == document["to"] == str(day)
        assert (world.root / f"site/sports/2021/editions/{number}.json").exists()
        assert sum(now[key] == event for key, event in ids.items()) > 0.95 * len(ids)
        before = {(entry["date"], entry["text"]): entry["id"] for entry in entries}
        kept = [(before.get((entry["date"], entry["text"])), entry["id"]) for entry in document["entries"]]
        assert {old == new for old, new in kept if old} == {True}
    assert world.snapshot().blocks["2020-12"] == old_blocks["2020-12"]
    assert_model_is_whole(world)


def test_running_a_night_again_writes_nothing_but_repairs_the_site(world):
    world.night(MONDAY)
    state, document = world.state(), world.published("sports")
    chronicle.update(world.root, MONDAY)
    assert world.state() == state
    shutil.rmtree(world.root / "site")
    chronicle.update(world.root, MONDAY)
    assert world.published("sports") == document
    assert world.state()[0] == state[0]


def test_articles_after_the_runs_day_are_deferred_until_a_night_reaches_them(world):
    world.only("sports")
    world.deliver("week", news(NIGHTS))
    chronicle.update(world.root, MONDAY)
    assert world.status().articles.deferred == len(news(NIGHTS)) - len(news([MONDAY]))
    assert world.model().days.max() == MONDAY.toordinal()
    chronicle.update(world.root, NIGHTS.last)
    assert world.status().articles.deferred == 0
    assert set(world.model().days.tolist()) >= {day.toordinal() for day in NIGHTS}


def test_late_and_corrected_articles_reach_the_model(world):
    world.only("sports")
    before, old = world.model(), news(BUILT)[10]
    late = replace(old, id="late", date=date(2020, 9, 1), title="Comet lights up the sky", text="")
    world.deliver("late", [late, replace(old, text=f"{old.text} A zeppelin landed.")])
    world.night(MONDAY)
    assert world.model().days.min() == late.date.toordinal()
    assert len(set(before.digests.tolist()) - set(world.model().digests.tolist())) == 1
    assert_model_is_whole(world)


def test_a_silent_night_fails_and_leaves_the_site_and_a_good_night_follows(world):
    world.only("sports")
    site = world.files("site")
    with pytest.raises(CheckFailedError, match="expected articles from the usual sources; found none on"):
        chronicle.update(world.root, MONDAY)
    assert world.files("site") == site
    assert (world.status().as_of, [each.name for each in errors(world)]) == (BUILT.last, ["delivery"])
    world.night(TUESDAY)
    assert world.published("sports")["as_of"] == str(TUESDAY)
    world.night(MONDAY)
    assert world.published("sports")["as_of"] == str(TUESDAY)
    assert errors(world) == []
    assert_model_is_whole(world)


def test_accepting_a_failed_check_lets_that_night_pass_and_is_on_record(world):
    world.only("sports")
    with pytest.raises(CheckFailedError) as failure:
        chronicle.update(world.root, MONDAY)
    [check] = errors(world)
    assert f"chronicle accept {check.id}" in str(failure.value)
    with pytest.raises(chronicle.WorkspaceError, match="No failed check"):
        chronicle.accept(world.root, "unknown", "A holiday")
    chronicle.accept(world.root, check.id, "A holiday", who="Ada")
    chronicle.update(world.root, MONDAY)
    assert world.published("sports")["as_of"] == str(MONDAY)
    [record] = world.status().accepted_checks
    assert record.startswith("delivery on the news of 2021-03-01, by Ada at ")
    assert record.endswith(": A holiday")
    with pytest.raises(CheckFailedError):
        chronicle.update(world.root, TUESDAY)


def test_counts_that_do_not_add_up_stop_the_publication_until_a_refit(world):
    world.only("sports")
    site, snapshot = world.files("site"), world.snapshot()
    with world.open() as workspace, workspace.database.transaction() as connection:
        counts = snapshots.read_counts(workspace.objects, snapshot)
        counts.relevance_topic_counts[0, 0] += 1
        damaged = replace(snapshot, counts=snapshots.write_counts(workspace.objects, counts))
        parent = workspace.database.head(snapshots.HEAD)
        advance(connection, snapshots.HEAD, parent, workspace.objects.put_record("snapshots", damaged))
    with pytest.raises(CheckFailedError, match="expected the model's counts to add up; found"):
        world.night(MONDAY)
    assert world.files("site") == site
    with world.open() as workspace:
        refit(workspace)
    chronicle.update(world.root, MONDAY)
    assert errors(world) == []


def test_a_broken_edition_stops_only_its_own_publication(world, monkeypatch):
    def read_draft(workspace, version, sound=publish.read_draft):
        draft = sound(workspace, version)
        return replace(draft, chosen=draft.chosen * 2) if draft.frame.name == "disasters" else draft

    last = world.files("site/disasters")
    monkeypatch.setattr(publish, "read_draft", read_draft)
    with pytest.raises(CheckFailedError, match=r"^disasters: Check repeated-"):
        world.night(MONDAY)
    assert world.files("site/disasters") == last
    assert world.published("sports")["as_of"] == str(MONDAY)


def test_a_run_that_fails_at_its_commit_leaves_the_model_as_it_was(world, monkeypatch):
    world.only("sports")

    def fail(*_):
        raise TransientError("Interrupted.")

    before = world.snapshot(), world.event_ids(), world.done("sample")
    with monkeypatch.context() as patch:
        patch.setattr(sample.registry, "write", fail)
        with pytest.raises(TransientError):
            world.night(MONDAY)
    assert (world.snapshot(), world.event_ids(), world.done("sample")) == before
    assert world.status().stale == ("sample: 1 days are not in the event model yet",)
    chronicle.update(world.root, MONDAY)
    assert_model_is_whole(world)


def test_a_backlog_sampled_in_several_rounds_adds_up(world):
    generation = world.snapshot().generation
    world.configure(seed=1, backfill={"window_articles": 1})
    with world.open() as workspace:
        sample.sample(workspace)
    assert 1 < world.snapshot().generation - generation < len(world.snapshot().blocks)
    assert_model_is_whole(world)


def test_another_year_gets_an_edition_of_its_own(world):
    world.only("sports")
    chronicle.backfill(world.root, PAST.first, PAST.last)
    assert chronicle.edition(world.root, "sports", 2020).period == PAST
    assert world.published("sports")["from"] == str(BUILT.first)
