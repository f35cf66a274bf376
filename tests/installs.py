"""New Python environments outside the checkout, with the versions that it has locked."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]


def variables(**more):
    # So each module is compiled once and not in every process, and the cores are used as a user's are.
    dropped = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "CHRONICLE_THREADS")
    return {name: value for name, value in os.environ.items() if name not in dropped} | more


def run(*command, folder):
    result = subprocess.run(command, cwd=folder, env=variables(), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def build_wheel(folder):
    run(_uv(), "build", "--out-dir", folder, folder=CHECKOUT)  # By way of the source archive.
    [path] = folder.glob("*.whl")
    return path


@contextmanager
def environment(*installs, is_locked=True):
    """Run `pip install` with each list of arguments, and yield the folder of programs."""
    # Not tmp_path, which pytest keeps: an environment can be over a gigabyte.
    with tempfile.TemporaryDirectory(prefix="chronicle-installed-") as folder:
        uv, locked = _uv(), Path(folder, "locked.txt")
        export = "export", "--frozen", "--no-emit-project", "--no-hashes"
        locked.write_text(run(uv, *export, folder=CHECKOUT) if is_locked else "")
        run(uv, "venv", "--python", sys.executable, "venv", folder=folder)
        for arguments in installs:
            run(uv, "pip", "install", "--python", "venv", "--constraint", locked, *arguments, folder=folder)
        yield Path(folder, "venv/bin")


def oldest(wheel):
    floors = ["--resolution", "lowest-direct", "--only-binary", "numpy,scipy,pandas,pyarrow,lxml,spacy"]
    return environment([*floors, "-r", CHECKOUT / "pyproject.toml"], ["--no-deps", wheel], is_locked=False)


def _uv():
    found = shutil.which("uv", path=CHECKOUT / ".tools/uv/bin") or shutil.which("uv")
    assert found, "These tests need uv. `make test-services` installs it."
    return found
