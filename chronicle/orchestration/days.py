"""When a night runs, and which day's news it is about."""

import os
import tomllib
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from urllib.parse import quote
from zoneinfo import ZoneInfo

from chronicle.core.errors import ChronicleError, TransientError, WorkspaceError
from chronicle.core.locations import in_bucket, locate


def news_day(asked: str | None, dated: datetime, zone: ZoneInfo) -> date:
    """The day asked for, or else the last one that had ended in `zone` when the run is dated."""
    if not asked:
        return dated.astimezone(zone).date() - timedelta(1)
    return param_day("day", asked)


def param_day(name: str, text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise WorkspaceError(
            f"The param {name} is {text!r}, not a date. Write it as in 2010-01-31."
        ) from None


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
        path = locate(folder) / "chronicle.toml"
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
