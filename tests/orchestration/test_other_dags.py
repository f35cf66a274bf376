from collections import Counter
from datetime import date

import pytest

import chronicle
from chronicle.core.errors import TransientError
from chronicle.pipeline import journal
from chronicle.pipeline.workspace import Workspace
from chronicle.store import runs
from tests import small_workspace
from tests.orchestration import driver
from tests.receivers import webhook
from tests.small_workspace import published, site_but_feeds, site_files

pytestmark = pytest.mark.services
FORM = {"from": "2023-11-01", "to": "2023-12-31"}


def last_report(workspace, job):
    with Workspace(workspace) as opened:
        record = runs.latest(opened.database, 1, job)[0]
        assert record.state == "succeeded"
        return journal.report(opened, record.id)


def test_the_backfill_dag_publishes_what_the_command_does(run_dag, workspace, tmp_path_factory):
    twin, current = small_workspace.copy(tmp_path_factory), published(workspace, "sports")
    for each in (workspace, twin):
        with (each / "chronicle.toml").open("a") as settings:  # Another model, so that all is to be sampled.
            settings.write("\n[backfill]\nwindow_articles = 700\n[model]\nsweeps = 3\n")
    before = site_files(workspace)

    dry = run_dag(workspace, job="backfill", conf=FORM | {"dry_run": True})
    assert (dry.state, site_files(workspace)) == ("success", before)
    assert "Estimated time: 1 min." in last_report(workspace, "backfill").notes

    outcome = run_dag(workspace, job="backfill", conf=FORM | {"chronicles": ["sports"]})
    chronicle.backfill(twin, date(2023, 11, 1), date(2023, 12, 31), chronicles=["sports"])
    assert outcome.state == "success"
    assert {"load[2022-01-01 to 2023-11-30]", "load[2024-01-01 to 2024-01-31]"} <= outcome.tasks_that(
        "success"
    )
    shared = Counter(task.partition("[")[0] for task in outcome.tasks_that("success") if "[" in task)
    assert (shared["tokenise"], shared["index"], shared["round_1.sample"]) == (2, 2, 1)
    assert (shared["round_2.sample"], shared["prepare_stories"]) == (1, 2)
    assert [(name, edition["year"]) for name, edition in outcome.assets] == [("chronicle/sports", 2023)]
    assert site_but_feeds(workspace) == site_but_feeds(twin)
    assert published(workspace, "sports") == current


def test_the_maintenance_dag_reports_its_work_and_stops_at_damage(run_dag, workspace):
    assert run_dag(workspace, job="maintenance").state == "success"
    notes = last_report(workspace, "maintenance").notes
    assert {note.split()[0] for note in notes} >= {"Verified", "Deleted,", "Refreshed"}
    assert list((workspace / "backups").glob("*.zip"))

    for path in (workspace / "state/objects/blocks").iterdir():
        path.write_bytes(b"")
    outcome = run_dag(workspace, job="maintenance")
    assert (outcome.state, outcome.tasks_that("failed")) == ("failed", {"verify"})
    assert "chronicle refit" in outcome.errors[0]


def test_an_alert_that_is_redirected_is_not_delivered(in_airflow, hook):
    hook.status = 302
    with pytest.raises(TransientError, match="status 302"):
        in_airflow(driver.post_alert, hook.url)


def test_a_webhook_that_is_down_is_reported_without_its_address(in_airflow):
    with webhook() as hook:
        in_airflow(driver.post_alert, hook.url)
    assert [alert["text"] for alert in hook.posts] == ["[news] Late. Very."]
    with pytest.raises(TransientError, match="did not take the alert") as raised:
        in_airflow(driver.post_alert, hook.url)
    assert "secret-token" not in str(raised.value)


def test_a_teams_workspace_is_closed_to_other_teams(in_airflow):
    assert in_airflow(driver.readers_of_a_teams_dag, ["north", "south"]) == [True, False]
