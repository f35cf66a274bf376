import os

import psutil

from chronicle.orchestration import home


def test_stopping_reaches_an_orphan_that_ignores_the_request(tmp_path, monkeypatch):
    monkeypatch.setattr(home, "GRACE_SECONDS", 0.2)
    child = home.Child(["sh", "-c", "trap '' TERM; sleep 600 & echo $!"], os.environ, tmp_path / "log")
    child.wait()
    orphan = psutil.Process(int(child.log.read_text()))
    assert home._running([child]) == [orphan]

    home.stop([child])

    assert home._running([child]) == []
