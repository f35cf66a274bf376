"""All that concerns Airflow: the DAGs and their tasks, the plugin, and an Airflow of the workspace's own.

This module has what can be known of the DAGs without importing Airflow.
"""

import os
import tomllib
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from urllib.parse import quote
from zoneinfo import ZoneInfo

from chronicle.core.errors import ChronicleError, TransientError
from chronicle.core.locations import SETTINGS_FILE, in_bucket, locate

PREFIX = "chronicle"
WATCH_POOL, WATCH_QUEUE = "CHRONICLE_WATCH_POOL", "CHRONICLE_WATCH_QUEUE"
NIGHTLY = f"{PREFIX}_nightly"


def dags_folder() -> Path:
    """A wheel has the DAG files inside the package; a checkout has them beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / "dags" if (package / "dags").is_dir() else package.parent / "dags"


def schedule_zone(root: str | None) -> str:
    """The workspace's time zone. A DAG must parse whatever the workspace's state: its tasks report faults.

    A bucket may be out of reach, so the zone that was last read from one is kept in Airflow's folder.
    """
    folder = root or os.environ.get("CHRONICLE_WORKSPACE")
    if not folder:
        return "UTC"
    home = Path(os.environ.get("AIRFLOW_HOME", "~/airflow")).expanduser()
    note, last = home / "chronicle-zones" / quote(folder, safe=""), None
    with suppress(OSError, ValueError, KeyError):
        last = ZoneInfo(note.read_text("utf-8")).key
    try:
        path = locate(folder) / SETTINGS_FILE
        zone = ZoneInfo(tomllib.loads(path.read_text(encoding="utf-8-sig")).get("timezone", "UTC")).key
    except (ChronicleError, OSError, ValueError, KeyError, TypeError) as error:
        if isinstance(error, TransientError) and not last:
            raise  # Airflow shows it and parses again. A guess would start a night at the wrong hour.
        return last or "UTC"
    if zone != last and in_bucket(path):
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(zone, "utf-8")
    return zone


def __getattr__(name: str) -> object:
    """The DAG factories are loaded on first use, because importing Airflow is slow."""
    if name.endswith("_dag"):
        return getattr(import_module(f"{__name__}.factories"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
