from datetime import datetime
from unittest.mock import MagicMock
from zoneinfo import ZoneInfo

import pytest

from chronicle import orchestration
from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.orchestration import schedule_zone
from chronicle.orchestration.calls import news_day

NOON = datetime.fromisoformat("2024-03-01T12:00Z")


@pytest.mark.parametrize(
    ("dated", "zone", "day"),
    [
        ("2024-03-01T00:00Z", "UTC", "2024-02-29"),
        ("2024-03-01T23:59Z", "UTC", "2024-02-29"),
        ("2023-12-31T15:00Z", "Asia/Tokyo", "2023-12-31"),
        ("2024-03-11T04:00Z", "America/New_York", "2024-03-10"),  # Midnight after a day of 23 hours.
        ("2024-03-11T03:59Z", "America/New_York", "2024-03-09"),
    ],
)
def test_a_run_is_about_the_last_day_that_has_ended(dated, zone, day):
    assert str(news_day(None, datetime.fromisoformat(dated), ZoneInfo(zone))) == day


def test_the_param_overrides_the_date():
    assert str(news_day("2010-01-12", NOON, ZoneInfo("UTC"))) == "2010-01-12"


def test_a_param_that_is_no_date_is_refused():
    with pytest.raises(WorkspaceError, match="'yesterday', not a date"):
        news_day("yesterday", NOON, ZoneInfo("UTC"))


@pytest.mark.parametrize("settings", [b"", b"timezone = ", b"timezone = 3", b"timezone = 'Mars'", b"\xff"])
def test_faulty_settings_do_not_stop_the_parsing(tmp_path, settings):
    (tmp_path / "chronicle.toml").write_bytes(settings)

    assert schedule_zone(str(tmp_path)) == "UTC"


def test_an_outage_of_the_storage_does_not_move_the_schedule(tmp_path, monkeypatch):
    bucket, outage = MagicMock(), TransientError("The storage did not answer.")
    (bucket / "chronicle.toml").read_text.side_effect = [outage, 'timezone = "Asia/Tokyo"', outage]
    monkeypatch.setattr(orchestration, "locate", lambda _: bucket)
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))

    with pytest.raises(TransientError):
        schedule_zone("s3://b/news")
    assert [schedule_zone("s3://b/news") for _ in range(2)] == ["Asia/Tokyo"] * 2
