import subprocess
import sys
from threading import Barrier

import pytest

from chronicle.core.errors import WorkspaceError
from chronicle.core.process import Memo, side_by_side, threads


def test_work_runs_side_by_side_and_results_keep_their_order():
    both = Barrier(2, timeout=30)

    def double(number):
        both.wait()
        return 2 * number

    assert list(side_by_side(double, range(6), 2)) == [0, 2, 4, 6, 8, 10]


@pytest.mark.parametrize("given", ["0", "-1", "two"])
def test_a_number_of_threads_that_is_none_is_refused(given, monkeypatch):
    monkeypatch.setenv("CHRONICLE_THREADS", given)
    with pytest.raises(WorkspaceError, match=f"CHRONICLE_THREADS is '{given}'"):
        threads()


def test_a_memo_makes_a_value_once_and_keeps_the_latest():
    memo, made = Memo(), []

    def get(key):
        return memo.get("kind", key, lambda: made.append(key) or key.upper(), kept=2)

    assert "".join(map(get, "aabacab")) == "AABACAB"
    assert made == list("abcb")


def test_ctrl_c_does_not_wait_for_the_threads():
    program = """
import os, signal, threading, time
from chronicle.core.process import side_by_side

def work(interrupts):
    # Python overlooks a signal that comes just as a thread starts to wait, so it is sent again.
    while interrupts:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.1)
    threading.Event().wait()

def interrupt_once(*_):
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt

signal.signal(signal.SIGINT, interrupt_once)
list(side_by_side(work, [False, True], 2))
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)

    assert "KeyboardInterrupt" in ended.stderr
