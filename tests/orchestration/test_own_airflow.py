"""Two workspaces in a stock Airflow that has no plugin and none of Chronicle's dependencies."""

import json
import subprocess
import sys
from urllib.parse import quote

import pytest

from tests import installs, small_workspace
from tests.small_workspace import published, site_files
from tests.tls_proxy import proxy

pytestmark = pytest.mark.installs
DAG_FILE = """
from airflow.providers.smtp.notifications.smtp import SmtpNotifier
from chronicle.orchestration import backfill_dag, nightly_dag, watch_dag

notifier = SmtpNotifier(
    to="ops@news.example",
    from_email="desk@news.example",
    subject="{{{{ alert.workspace }}}} {{{{ alert.kind }}}}: {{{{ alert.title }}}}",
    html_content="{{{{ alert.message | e }}}}",
)
shared = dict(python={python!r}, notifier=notifier)
north = dict(workspace={north!r}, prefix="north", queue="news", pool="chronicles", **shared)
south = dict(workspace={south!r}, prefix="south", **shared)
north_nights = nightly_dag(schedule="30 2 * * *", opensearch_conn_id="search", **north)
north_backfill = backfill_dag(**north)
south_nights, south_watch = nightly_dag(**south), watch_dag(**south)
"""
DESCRIBE = """
import importlib.util, json, runpy, sys
from airflow.sdk import DAG
dags = [each for each in runpy.run_path(sys.argv[1]).values() if isinstance(each, DAG)]
assert not importlib.util.find_spec("spacy")
print(json.dumps({
    dag.dag_id: [getattr(dag.timetable, "expression", None), *{f"{t.queue} {t.pool}" for t in dag.tasks}]
    for dag in dags
}))
"""


def test_their_airflow(wheel, opensearch_url, hook, mail, tmp_path, tmp_path_factory):
    north, south = small_workspace.copy(tmp_path_factory), small_workspace.copy(tmp_path_factory)
    for name in ("disasters", "politics"):
        (north / f"references/{name}.csv").unlink()
    untouched, dag_file = site_files(south), tmp_path / "dags/news.py"
    dag_file.parent.mkdir()
    paths = {"north": north, "south": south, "python": sys.executable}
    dag_file.write_text(DAG_FILE.format(**{name: str(path) for name, path in paths.items()}))
    with (
        installs.environment(["apache-airflow"], ["--no-deps", wheel]) as programs,
        proxy(opensearch_url, tmp_path) as front,
    ):
        connection = {"conn_type": "opensearch", "host": "127.0.0.1", "port": front.server_port}
        connection |= {"login": front.user, "password": front.password}
        connection["extra"] = {"use_ssl": True, "ca_certs": str(front.certificate)}
        variables = installs.variables(
            AIRFLOW_HOME=str(tmp_path),
            AIRFLOW__CORE__LOAD_EXAMPLES="False",
            AIRFLOW_CONN_SEARCH=json.dumps(connection),
            AIRFLOW_CONN_SMTP_DEFAULT=f"smtp://127.0.0.1:{mail.port}?disable_tls=true&disable_ssl=true",
            CHRONICLE_ALERT_URL=hook.url,
            no_proxy="127.0.0.1",
        )
        output = []

        def run(program, *arguments, code=0):
            command = [programs / program, *arguments]
            result = subprocess.run(command, env=variables, cwd=tmp_path, capture_output=True, text=True)
            output.append(result.stdout + result.stderr)
            assert result.returncode == code, output[-1][-6000:]
            return result.stdout

        assert json.loads(run("python", "-c", DESCRIBE, dag_file).splitlines()[-1]) == {
            "north_nightly": ["30 2 * * *", "news chronicles"],
            "north_backfill": [None, "news chronicles"],
            "south_nightly": ["0 0 * * *", "default default_pool"],
            "south_watch": ["5 * * * *", "default default_pool"],
        }
        run("airflow", "db", "migrate")
        run("airflow", "dags", "test", "north_nightly", "--conf", '{"day": "2024-02-01"}')
        run("airflow", "dags", "test", "south_nightly", "--conf", '{"day": "2024-02-11"}', code=1)
        for _ in range(2):
            run("airflow", "dags", "test", "south_watch")

    assert published(north, "sports")["as_of"] == "2024-02-01"
    assert any("_bulk" in path for path in front.passed)
    assert site_files(south) == untouched

    failure, late = (message for to, message in mail if to == ["ops@news.example"])
    assert failure["Subject"] == "south failure: south_nightly failed at check_articles"
    assert "Check delivery" in failure.get_body().get_content()
    assert late["Subject"] == "south late: The edition of disasters, politics, sports is late"
    assert [alert["kind"] for alert in hook.posts] == ["failure", "late"]

    kept = [*tmp_path.glob("airflow.db*"), *tmp_path.rglob("*.log"), *north.glob("state/store.sqlite*")]
    written = "".join(output).encode() + b"".join(path.read_bytes() for path in kept)
    for secret in (front.password, quote(front.password, safe=""), "secret-token"):
        assert secret.encode() not in written
