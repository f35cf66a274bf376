"""Folders that are built once in a run, however many workers it has."""

import fcntl
import os
import shutil


def built_once(tmp_path_factory, name, build):
    """The folder that `build` has filled. Other workers read it too, so copy a workspace to open it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    finished = folder.with_suffix(".finished")
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)  # What a failed build left.
            build(folder)
            finished.touch()
    return folder
