import re

from tests.installs import CHECKOUT

HEAVY = {"chronicle.pipeline.workspace", "great_expectations", "numba", "opensearchpy", "sklearn", "spacy"}


def test_the_dags_parse_without_a_workspace_and_load_nothing_heavy(parse):
    dags, errors, modules = parse()

    assert errors == {}
    assert set(dags) >= {f"chronicle_{job}" for job in ("nightly", "backfill", "maintenance", "watch")}
    assert not modules & HEAVY


def test_every_dag_keeps_the_house_rules(parse):
    dags, _, _ = parse()

    assert dags
    for dag in dags.values():
        assert "Triage" in dag["doc"]
        assert not dag["depends_on_past"]
        assert not dag["catchup"]


def test_the_night_starts_in_the_workspaces_time_zone(parse, tmp_path):
    (tmp_path / "chronicle.toml").write_text('timezone = "Asia/Tokyo"')

    dags, _, modules = parse(CHRONICLE_WORKSPACE=str(tmp_path))

    assert dags["chronicle_nightly"]["zone"] == "Asia/Tokyo"
    assert not modules & HEAVY
    assert [path.name for path in tmp_path.iterdir()] == ["chronicle.toml"]


def test_a_new_airflow_begins_with_the_latest_night(parse):
    dags, _, _ = parse()

    assert [name for name, dag in dags.items() if dag["at_once"] is True] == ["chronicle_nightly"]


def test_the_manuals_dag_file_has_every_dag_and_the_hourly_ones_have_their_own_place(parse, tmp_path):
    example = re.search(r"(?s)```python\n(.*?)```", (CHECKOUT / "docs/airflow.md").read_text("utf-8"))[1]
    (tmp_path / "news.py").write_text(example)

    dags, _, _ = parse(tmp_path, CHRONICLE_WATCH_POOL="brief", CHRONICLE_WATCH_QUEUE="quick")

    assert set(dags) == {name.replace("chronicle", "news") for name in parse()[0]}
    apart = {name for name, dag in dags.items() if dag["places"] == {("quick", "brief")}}
    assert apart == {"news_collect", "news_watch"}

    dags, _, _ = parse(tmp_path)
    pools = {name: {pool for _, pool in dag["places"]} for name, dag in dags.items()}
    assert pools["news_collect"].isdisjoint(pools["news_nightly"] | pools["news_backfill"])
