"""References and settings change."""

import gzip
from dataclasses import replace

import pytest

import chronicle
from chronicle.core.errors import CheckFailedError, InputError
from chronicle.core.records import Article, Period
from chronicle.pipeline.stages import label
from chronicle.pipeline.stages.sample import sample as sample_stage
from tests.pipeline.world import BUILT, LATER, MONDAY, NAMES, PAST, World, news, sample


def entries(world):
    return {name: world.published(name)["entries"] for name in NAMES}


def stale_stages(world):
    return {line.partition(":")[0] for line in world.status().stale}


def label_versions(world):
    with world.open() as workspace:
        return {name: label.label(workspace, name) for name in NAMES}


@pytest.mark.parametrize("period", [PAST, BUILT, LATER], ids=["same period", "this year", "deferred news"])
def test_adding_a_chronicle_leaves_the_others_entries_as_they_were(world, period):
    before = entries(world)
    world.deliver("later", news(LATER))
    world.refer("politics", period)
    chronicle.update(world.root, BUILT.last)
    assert world.published("politics")["entries"]
    assert entries(world) == before


def test_a_broken_reference_does_not_block_the_other_chronicles(world):
    last = world.files("site/disasters")
    (world.root / "references" / "disasters.csv").write_text("date,text\nsoon,A quake\n")
    with pytest.raises(InputError, match=r"^disasters: .*disasters\.csv"):
        world.night(MONDAY)
    assert world.published("sports")["as_of"] == str(MONDAY)
    assert world.files("site/disasters") == last
    assert [bool(each.problems) for each in world.status().chronicles] == [True, False]


def test_a_gzipped_reference_names_the_same_chronicle(world):
    path = world.root / "references" / "sports.csv"
    path.with_suffix(".csv.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
    world.night(MONDAY)
    assert world.published("sports")["as_of"] == str(MONDAY)


def test_labels_follow_their_own_reference(world):
    before = label_versions(world)
    world.refer("sports", Period(PAST.first, PAST.last.replace(month=11, day=30)))
    assert [bool(each.problems) for each in world.status().chronicles] == [False, True]
    after = label_versions(world)
    assert [name for name in NAMES if after[name] != before[name]] == ["sports"]


def test_labels_follow_the_news_of_their_period_and_no_other(world):
    before, done = label_versions(world), world.done("label")
    world.night(MONDAY)
    assert world.done("label") == done
    example = sample().reference("sports", PAST).examples[1]
    world.deliver("late", [Article("late", example.date, example.text)])
    chronicle.update(world.root, MONDAY)
    assert world.done("label")["sports"] != done["sports"]
    assert label_versions(world)["sports"] != before["sports"]


@pytest.mark.parametrize(
    ("settings", "stale", "fresh"),
    [
        ({"top": 3}, {"rank"}, {"analyse", "bursts", "label", "sample"}),
        ({"labels": {"days_after": 17}}, {"label", "rank"}, {"analyse", "bursts", "sample"}),
        ({"model": {"topics": 7}}, {"sample", "rank"}, {"analyse", "bursts", "label"}),
        ({"text": {"duplicate_days": 11}}, {"analyse", "bursts", "label", "sample", "rank"}, set()),
    ],
)
def test_status_says_what_a_change_of_settings_makes_stale(world, settings, stale, fresh):
    assert world.status().stale == ()
    world.configure(**settings)
    assert stale <= stale_stages(world)
    assert not fresh & stale_stages(world)


def test_a_night_after_a_change_of_model_samples_all_history_anew(world):
    old = world.snapshot().blocks
    world.configure(model={"topics": 7})
    world.night(MONDAY)
    assert not set(old.values()) & set(world.snapshot().blocks.values())
    assert world.model().topics.max() < world.snapshot().topics == 7
    assert world.status().stale == ()


def test_sampling_by_itself_never_takes_words_from_other_settings(world):
    before = len(world.model().words)
    world.configure(text={"language": "xx"})  # No stop words.
    with world.open() as workspace:
        sample_stage(workspace)
    assert len(world.model().words) > before
    assert not {"analyse", "sample"} & stale_stages(world)


def test_what_no_run_will_redo_is_not_stale(world):
    world.deliver("stranger", [replace(news([MONDAY])[0], source="Blog")])
    with pytest.raises(CheckFailedError):
        chronicle.update(world.root, MONDAY)
    (world.root / "references" / "sports.csv").unlink()
    world.configure(text={"duplicate_days": 11})
    chronicle.update(world.root, BUILT.last)
    assert world.status().stale == ()


def test_the_papers_preset_runs_with_one_chronicle_and_with_two(tmp_path):
    world = World.create(tmp_path, names=NAMES[:1])
    world.configure(preset="paper", model={"sweeps": 3}, labels={"similarity": 0.2})
    world.build()
    world.night(MONDAY)
    assert world.published("disasters")["entries"]
    assert world.model().relevant.any()
    fates = world.status().articles
    assert fates.filtered > 0
    assert fates.kept == len(world.model())

    world.refer("sports", PAST)
    chronicle.update(world.root, MONDAY)
    assert all(entries(world).values())
    assert not world.model().relevant.any()
    assert world.status().stale == ()
