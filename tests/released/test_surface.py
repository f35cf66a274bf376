"""What was released stays. test_upgrade.py holds the published paths and JSON keys."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_nothing_that_was_released_is_gone(tmp_path):
    environment = os.environ | {"AIRFLOW_HOME": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, HERE / "surface.py"], env=environment, text=True)
    released = (HERE / "surface.txt").read_text("utf-8").splitlines()
    assert {line.split()[0] for line in released} >= {"command", "setting", "name", "task"}
    assert sorted(set(released) - set(printed.splitlines())) == []
