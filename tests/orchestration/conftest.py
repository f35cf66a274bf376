from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from tests import small_workspace
from tests.orchestration import driver


def airflow_process(tmp_path_factory):
    return ProcessPoolExecutor(1, get_context("spawn"), driver.start, (tmp_path_factory.mktemp("airflow"),))


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    """Parse dags/ in a process that runs no task."""
    with airflow_process(tmp_path_factory) as process:
        yield lambda folder=None, **environment: process.submit(driver.parse, environment, folder).result()


@pytest.fixture(scope="session")
def in_airflow(tmp_path_factory):
    """Call one of the driver's functions in an Airflow that has its database."""
    with airflow_process(tmp_path_factory) as process:
        process.submit(driver.migrate).result()
        yield lambda *arguments, **named: process.submit(*arguments, **named).result()


@pytest.fixture(scope="session")
def run_dag(in_airflow):
    def run(workspace, day=None, opensearch_url="", job="nightly", conf=None, variables=(), **arguments):
        environment = {"CHRONICLE_WORKSPACE": str(workspace), "CHRONICLE_OPENSEARCH_URL": opensearch_url}
        environment.update(variables)
        return in_airflow(driver.run, environment, job, run_conf={"day": day} if day else conf, **arguments)

    return run


@pytest.fixture
def workspace(tmp_path_factory):
    return small_workspace.copy(tmp_path_factory)
