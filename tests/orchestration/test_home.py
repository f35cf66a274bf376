import stat

import pytest

import chronicle
from chronicle.core.errors import WorkspaceError
from chronicle.orchestration.home import AirflowHome


@pytest.fixture
def home(tmp_path):
    chronicle.init(tmp_path / "one")
    return AirflowHome(tmp_path / "one")


def test_each_workspace_has_a_lasting_password_that_only_its_owner_can_read(home, tmp_path):
    chronicle.init(tmp_path / "other")

    assert home.password() == AirflowHome(home.root).password() != AirflowHome(tmp_path / "other").password()
    assert stat.S_IMODE(home.folder.stat().st_mode) == 0o700


def test_settings_for_another_airflow_are_not_inherited(home, monkeypatch):
    foreign = {"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", "AIRFLOW_CONFIG"}
    for name in (*foreign, "AIRFLOW_HOME", "CHRONICLE_OPENSEARCH_URL"):
        monkeypatch.setenv(name, "theirs")

    environment = home.environment()

    assert not foreign & set(environment)
    assert environment["AIRFLOW_HOME"] == str(home.root / "state/airflow")
    assert environment["CHRONICLE_OPENSEARCH_URL"] == "theirs"


def test_a_failure_of_airflow_names_its_log(home):
    (home.folder / "airflow.cfg").write_text("not a configuration")

    with pytest.raises(WorkspaceError, match=r"The cause is in .*migrate\.log"), home.preparing():
        pass
    assert "airflow.cfg" in (home.logs / "migrate.log").read_text()
