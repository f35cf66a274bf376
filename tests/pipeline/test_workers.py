import os
import time

import pytest

from chronicle.pipeline.backfill import WorkerPool


@pytest.mark.slow
def test_a_helper_that_has_grown_is_replaced_without_talk_of_a_leak(empty, tmp_path, monkeypatch, recwarn):
    monkeypatch.setenv("CHRONICLE_THREADS", "2")
    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1e6")
    main, helpers = os.getpid(), tmp_path / "helpers"
    helpers.touch()

    def grow(workspace):
        if os.getpid() == main:  # It stays busy, so that the other jobs go to helpers.
            deadline = time.monotonic() + 120
            while len(helpers.read_text().split()) < 3 and time.monotonic() < deadline:
                time.sleep(0.1)
        else:
            workspace.memo.get("ballast", time.time(), lambda: b"x" * 20_000_000, kept=3)
            time.sleep(1.1)  # Loky looks once a second.
            helpers.write_text(f"{helpers.read_text()} {os.getpid()}")

    with empty.open() as workspace, WorkerPool(workspace, 2) as workers:
        workers.do("Growing", [grow] * 4)

    assert len(set(helpers.read_text().split())) == 2
    assert [str(each.message) for each in recwarn if each.category is UserWarning] == []
