"""All that concerns Airflow: the DAGs and their tasks, the UI, and an Airflow of the workspace's own."""

from importlib import import_module
from pathlib import Path

PREFIX = "chronicle"
WATCH_POOL, WATCH_QUEUE = "CHRONICLE_WATCH_POOL", "CHRONICLE_WATCH_QUEUE"
NIGHTLY = f"{PREFIX}_nightly"


def dags_folder() -> Path:
    """A wheel has the DAG files inside the package; a checkout has them beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / "dags" if (package / "dags").is_dir() else package.parent / "dags"


def __getattr__(name: str) -> object:
    """The DAG factories are loaded on first use, because importing Airflow is slow."""
    if name.endswith("_dag"):
        return getattr(import_module(f"{__name__}.factories"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
