from chronicle.core.fingerprints import format_id
from chronicle.core.records import Period
from chronicle.pipeline.stages.events import STAGE, index_files, open_index, trained
from chronicle.service.status import suggest_date
from chronicle.store import progress
from tests.pipeline.world import BUILT, MONDAY, PAST, sample


def indexed(world):
    with world.open() as workspace:
        return index_files(workspace)


def test_indexing_repeats_exactly_and_writes_nothing_when_current(world):
    manifest, state = indexed(world), world.state()
    assert indexed(world) == manifest and world.state() == state
    with world.open() as workspace, workspace.database.transaction() as connection:
        progress.forget(connection, STAGE)
    assert indexed(world) == manifest


def test_after_a_night_only_the_newest_months_are_analysed_and_the_index_follows_the_model(world):
    before, done = indexed(world), world.done(STAGE)
    world.night(MONDAY)
    assert world.done(STAGE) == done
    after = indexed(world)
    assert after.vectors == before.vectors
    changed = {month for month, inputs in world.done(STAGE).items() if done.get(month) != inputs}
    assert {"2021-03"} <= changed <= {"2021-02", "2021-03"}
    with world.open() as workspace:
        reports = open_index(workspace).reports
    expected = {key: format_id(event) for key, event in world.event_ids().items()}
    assert dict(zip(reports.keys.tolist(), reports.events, strict=True)) == expected


def test_a_model_is_trained_once_for_each_state_of_the_index(world):
    def stored(files, value):
        with world.open() as workspace:
            return trained(workspace, files, "model", lambda: {"value": value})["value"]

    files = indexed(world)
    assert [stored(files, 1), stored(files, 2), stored(files._replace(vectors="other"), 3)] == [1, 1, 3]


def test_undated_entries_get_their_day_or_no_suggestion(world):
    indexed(world)
    examples = sample().reference("disasters", Period(PAST.first, BUILT.last)).examples
    with world.open() as workspace:
        found = {example: suggest_date(workspace, example.text) for example in examples}
        assert suggest_date(workspace, "A comet is sighted by people in the city") is None
    suggested = {example: each for example, each in found.items() if each}
    assert suggested
    assert all(
        abs((each.date - example.date).days) <= 3 and each.articles for example, each in suggested.items()
    )


def test_status_suggests_a_date_for_an_undated_entry(world):
    examples = sample().reference("disasters", Period(PAST.first, BUILT.last)).examples
    with (world.root / "references" / "disasters.csv").open("a") as file:
        file.writelines(f',"{example.text}"\n' for example in examples)
    problems = "\n".join(world.status().chronicles[0].problems)
    assert any(f"no date; the news suggests {example.date}" in problems for example in examples)


def test_before_there_is_a_model_nothing_is_suggested_or_indexed(empty):
    with empty.open() as workspace:
        assert suggest_date(workspace, "An earthquake") is None
        assert open_index(workspace) is None
