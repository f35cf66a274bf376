"""What an operator hears of, and what a run's report says."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace
from datetime import UTC, date, datetime, timedelta

import pytest

import chronicle
from chronicle.core.errors import CheckFailedError, ChronicleError, InputError
from chronicle.core.records import Period
from chronicle.pipeline import alerts, journal, run
from chronicle.pipeline.stages.collect import collect
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.workspace import Workspace
from chronicle.service.edit import Editor
from chronicle.store import runs
from chronicle.store.progress import lease
from tests.pipeline.world import BUILT, MONDAY, NAMES, NIGHTS, TUESDAY, news
from tests.sources.press import rss, serving, story


@pytest.fixture
def site(world):
    """With the world's two feeds, of which one is dead."""
    with serving() as site:
        site.routes["/live"] = rss([story(1)])
        world.configure(news={"feeds": [site.url("/live"), site.url("/dead")]})
        yield site


def alerts_at(world, moment):
    with Workspace(world.root, clock=lambda: datetime.fromisoformat(moment)) as workspace:
        return alerts.current(workspace)


def last_run(world):
    with world.open() as workspace:
        [record] = [run for run in runs.latest(workspace.database, 9) if run.job == "night"][:1]
        return record, journal.report(workspace, record.id), runs.steps(workspace.database, record.id)


def test_an_edition_is_late_six_hours_after_its_day_has_ended(built):
    assert alerts_at(built, "2021-03-02T05:59Z") == []
    [late] = alerts_at(built, "2021-03-02T06:00Z")
    assert late.title == "The edition of disasters, sports is late"
    assert [each.key for each in alerts_at(built, "2021-03-09T06:00Z")] == [late.key]


def test_one_dead_source_among_several_is_reported_and_stops_nothing(world):
    world.only("sports")
    dead = news(NIGHTS)[0].source
    world.deliver("week", [each for each in news(NIGHTS) if each.source != dead])
    chronicle.update(world.root, NIGHTS.last)
    assert world.published("sports")["as_of"] == str(NIGHTS.last)
    [silent] = world.status().silent_sources
    assert silent.startswith(f"{dead} has been silent since")


def test_a_feed_that_keeps_failing_is_reported_once_for_each_outage(world, site):
    def poll(hour):
        now = datetime.fromisoformat("2021-03-16T00:00Z") + timedelta(hours=hour)
        with Workspace(world.root, clock=lambda: now) as workspace:
            collect(workspace)
            return [each for each in alerts.current(workspace) if each.kind == "failing"]

    assert poll(0) == poll(1) == []
    [first] = poll(3)
    assert site.url("/dead") in first.title
    assert "404" in first.message
    assert [each.key for each in poll(4)] == [first.key]
    assert world.status().failing_sources[0].startswith(site.url("/dead"))

    site.routes["/dead"] = rss([story(2)])
    assert poll(5) == []
    del site.routes["/dead"]
    assert poll(24) == []
    [second] = poll(48)
    assert second.key != first.key


@pytest.mark.parametrize("day", [MONDAY, date(2025, 1, 1)])
def test_a_night_without_news_names_its_dead_feeds(world, site, day):
    with pytest.raises(
        ChronicleError, match=rf"(?s)(Check delivery|no news).*{site.url('/dead')}.*404"
    ) as error:
        chronicle.update(world.root, day)
    assert site.url("/live") not in str(error.value)


def test_a_source_that_cannot_be_loaded_stops_no_other_alert(world):
    world.configure(news={"sources": ["nowhere:Desk"]})
    assert [each.kind for each in alerts_at(world, "2021-03-09T06:00Z")] == ["late"]
    assert "nowhere:Desk cannot be loaded" in world.status().failing_sources[0]


def test_a_poll_does_not_wait_for_a_run_that_reads_files(world, site):
    with ThreadPoolExecutor() as pool, world.open() as workspace, lease(workspace.database, "ingest"):
        assert [each.added for each in pool.submit(collect, workspace).result(timeout=20)] == [1, 0]


def test_a_failed_night_stays_in_the_status_until_its_day_has_passed(world):
    world.only("sports")
    world.night(MONDAY)
    reference = world.root / "references/sports.csv"
    sound = reference.read_bytes()
    reference.write_text("date,text\n")
    with pytest.raises(InputError):
        chronicle.update(world.root, MONDAY)
    [failure] = world.status().failed_runs
    assert "sports.csv" in failure

    reference.write_bytes(sound)
    for day, failures in ((MONDAY - timedelta(1), 1), (MONDAY, 0)):
        with Workspace(world.root, clock=lambda: datetime.now(UTC) + timedelta(minutes=1)) as later:
            run.night(later, day)
        assert len(world.status().failed_runs) == failures


def test_a_night_that_was_killed_has_failed(world):
    with world.open() as workspace, journal.command(workspace, "night"):
        assert world.status().failed_runs == ()
        killed = world.copy(world.root.with_name("killed"))
    with killed.open() as workspace, workspace.database.transaction() as connection:
        connection.exec_driver_sql("UPDATE leases SET expires = 1")
    assert len(killed.status().failed_runs) == 1


def test_nights_go_on_when_every_source_has_a_new_name(world):
    world.only("sports")
    world.deliver("week", [replace(each, source=each.source.upper()) for each in news(NIGHTS)])
    for day in (MONDAY, TUESDAY):
        chronicle.update(world.root, day)
    assert world.published("sports")["as_of"] == str(TUESDAY)


def test_a_failed_night_has_a_report_and_leaves_the_status_once_a_later_one_passes(world):
    world.only("sports")
    with pytest.raises(CheckFailedError):
        chronicle.update(world.root, MONDAY)
    record, report, [step] = last_run(world)
    assert (record.state, report.findings.changes) == ("failed", [])
    assert "Check delivery" in step.error
    assert [check.name for check in report.findings.checks if not check.passed] == ["delivery"]
    world.night(TUESDAY)
    assert [each for each in world.status().failed_checks if each.severity == "error"] == []


def test_a_report_accounts_for_every_article_and_says_what_changed(world):
    week = news(NIGHTS)
    world.deliver("week", [*week, replace(week[0], id="copy")], '{"title": "No date"}')
    before = {entry["id"] for entry in world.published("sports")["entries"]}
    chronicle.update(world.root, TUESDAY)
    record, report, _ = last_run(world)
    found, due = report.findings, news([MONDAY, TUESDAY])

    assert (record.state, str(record.period)) == ("succeeded", f"{MONDAY} to {TUESDAY}")
    for row in found.sources:
        extra = row.source == week[0].source
        assert row.kept + row.duplicate == sum(each.source == row.source for each in due) + extra
    assert sum(row.deferred for row in found.sources) == len(week) - len(due)
    assert [(path, count) for path, _, count in found.unusable] == [("inbox/week.jsonl", 1)]
    assert {check.suite for check in found.checks} == {"articles", "labels", "model", "edition"}
    assert [row.name for row in found.labels if row.positives] == list(NAMES)
    assert found.trace == list(world.snapshot().trace)
    after, change = {entry["id"] for entry in world.published("sports")["entries"]}, found.changes[-1]
    assert (change.number, len(change.added), len(change.removed)) == (
        2,
        len(after - before),
        len(before - after),
    )


def test_a_report_counts_the_articles_that_its_run_read_and_no_others(world):
    world.only("sports")
    world.deliver("week", news(NIGHTS))
    with world.open() as workspace:
        ingest(workspace)  # As the hourly poll does.
        with pytest.raises(InputError), journal.command(workspace, "night", Period(BUILT.first, MONDAY)):
            raise InputError("It broke off at once.")
    found = last_run(world)[1].findings
    assert (found.sources, found.labels) == ([], [])

    with Workspace(world.root, clock=lambda: datetime.now(UTC) + timedelta(minutes=1)) as later:
        run.night(later, MONDAY)
    rows = last_run(world)[1].findings.sources
    assert sum(sum(astuple(row)[1:]) for row in rows) == len(news([MONDAY]))


def test_a_report_has_nothing_of_an_edit_or_another_run_that_came_before_it_ended(world):
    world.only("sports")
    with Workspace(world.root) as workspace:
        journal.begin(workspace, "slow", "backfill")
        world.night(MONDAY)
        Editor(workspace, "sports").hide(world.published("sports")["entries"][0]["id"])
        journal.finish(workspace, "slow")
        found = journal.report(workspace, "slow").findings
    assert (found.changes, found.sources, found.checks, found.trace) == ([], [], [], [])
