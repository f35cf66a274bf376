import json
from datetime import UTC, date, datetime

import httpx
import pytest

import chronicle
from chronicle.core.errors import CheckFailedError, TransientError
from chronicle.pipeline.workspace import Workspace
from chronicle.service.status import latest_runs, run_details
from tests import small_workspace
from tests.orchestration.driver import Fault
from tests.small_workspace import NAMES, as_of, site_but_feeds, site_files
from tests.subediting.model import TOKENS


def test_a_run_dated_d_publishes_what_update_does_for_the_day_before(run_dag, workspace, tmp_path_factory):
    twin = small_workspace.copy(tmp_path_factory)
    chronicle.update(twin, date(2024, 2, 1))

    outcome = run_dag(workspace, logical_date=datetime(2024, 2, 2, tzinfo=UTC))

    assert outcome.state == "success"
    assert {f"chronicle.publish[{name}]" for name in NAMES} <= outcome.tasks_that("success")
    assert site_but_feeds(workspace) == site_but_feeds(twin)
    announced = {name: (edition["edition"], edition["as_of"]) for name, edition in outcome.assets}
    assert announced == {f"chronicle/{name}": (2, "2024-02-01") for name in NAMES}


def test_a_connection_names_the_language_model_and_the_budget_is_spent_once(run_dag, workspace, model):
    with (workspace / "chronicle.toml").open("a") as settings:
        settings.write("\n[subeditor]\nbudget = 6000\n")
    connection = {
        "conn_type": "openai",
        "host": model.url,
        "password": "sk-secret",
        "extra": {"model": "large"},
    }
    variables = {"CHRONICLE_MODEL_CONN_ID": "llm", "AIRFLOW_CONN_LLM": json.dumps(connection)}

    assert run_dag(workspace, "2024-02-01", variables=variables).state == "success"

    assert len(NAMES) <= len(model.asked) <= 6000 / TOKENS
    assert (model.asked[0].body["model"], model.headers["Authorization"]) == ("large", "Bearer sk-secret")
    with Workspace(workspace) as opened:
        *_, report = run_details(opened, latest_runs(opened)[0].id)
    assert sum(each.tokens for each in report.findings.usages) == TOKENS * len(model.asked)


def test_a_mistake_fails_at_once_with_its_plain_message(run_dag, tmp_path):
    outcome = run_dag(tmp_path)

    assert outcome.state == "failed"
    assert outcome.tasks_that("failed") == {"choose_day", "report"}
    assert outcome.tries["choose_day"] == 1
    assert outcome.errors[0].startswith(f"{tmp_path} is not a workspace")


@pytest.mark.services
def test_each_night_has_a_new_edition_and_a_rerun_changes_nothing(run_dag, workspace, opensearch_url):
    """On OpenSearch. A run without a date goes by when it was started, in the workspace's time zone."""

    def indices():
        return set(httpx.get(f"{opensearch_url}/chronicle-*", trust_env=False).json())

    settings, others = workspace / "chronicle.toml", indices()
    settings.write_text(settings.read_text().replace('"UTC"', '"Asia/Tokyo"'))
    nights = {
        "2024-02-01": {"day": "2024-02-01"},
        "2024-02-02": {"logical_date": None, "run_after": datetime(2024, 2, 2, 16, tzinfo=UTC)},
    }
    for number, (day, run) in enumerate(nights.items(), start=2):
        assert run_dag(workspace, opensearch_url=opensearch_url, **run).state == "success"
        assert as_of(workspace) == dict.fromkeys(NAMES, day)
        assert (workspace / f"site/sports/2024/editions/{number}.json").exists()
    assert len(indices() - others) == 1
    before = site_files(workspace), sorted((workspace / "state/objects").rglob("*"))

    again = run_dag(workspace, "2024-02-01", opensearch_url)
    assert (again.state, again.assets) == ("success", [])
    assert (site_files(workspace), sorted((workspace / "state/objects").rglob("*"))) == before


@pytest.mark.slow
def test_a_good_night_follows_a_failed_one_and_a_passing_fault_is_retried(run_dag, workspace):
    before = site_files(workspace)

    silent = run_dag(workspace, "2024-02-11")

    assert (silent.state, silent.tasks_that("failed")) == ("failed", {"check_articles"})
    assert "Check delivery" in silent.errors[0]
    assert site_files(workspace) == before

    small_workspace.deliver(workspace, date(2024, 2, 12))
    fault = Fault("label", "sports", TransientError("No answer."), times=1)
    good = run_dag(workspace, "2024-02-12", faults=[fault])
    assert (good.state, good.tries["label[sports]"]) == ("success", 2)
    assert set(as_of(workspace).values()) == {"2024-02-12"}


@pytest.mark.slow
def test_a_broken_reference_leaves_the_others_published_and_the_run_failed(run_dag, workspace):
    (workspace / "references/disasters.csv").write_text("date,text\n")

    outcome = run_dag(workspace, "2024-02-01")

    assert (outcome.state, outcome.tasks_that("failed")) == ("failed", {"label[disasters]"})
    assert "disasters.csv" in outcome.errors[0]
    assert as_of(workspace) == dict.fromkeys(NAMES, "2024-02-01") | {"disasters": "2024-01-31"}


@pytest.mark.slow
def test_so_do_later_failures_of_single_chronicles(run_dag, workspace):
    faults = {
        "chronicle.rank[disasters]": Fault("rank", "disasters", ZeroDivisionError("a bug")),
        "chronicle.publish[politics]": Fault("publish", "politics", CheckFailedError("a bad edition")),
    }

    outcome = run_dag(workspace, "2024-02-01", faults=list(faults.values()))

    assert (outcome.state, outcome.tasks_that("failed")) == ("failed", set(faults))
    assert [outcome.tries[task] for task in faults] == [1, 1]
    # Had its publication been skipped, a failed ranking alone would leave the run green.
    assert any(task.startswith("chronicle.publish") for task in outcome.tasks_that("upstream_failed"))
    assert as_of(workspace) == dict.fromkeys(NAMES, "2024-01-31") | {"sports": "2024-02-01"}


@pytest.mark.slow
def test_a_run_in_which_every_reference_is_broken_fails(run_dag, workspace):
    for name in NAMES:
        (workspace / f"references/{name}.csv").write_text("date,text\n")

    outcome = run_dag(workspace, "2024-02-01")

    assert (outcome.state, outcome.tasks_that("failed")) == ("failed", {f"label[{name}]" for name in NAMES})
