import os
import subprocess
import sys

KERNEL = "from chronicle.core.compiling import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"


def answer(folder, inner, **variables):
    (folder / "inner.py").write_text(KERNEL.format("", "inner", inner))
    if not (outer := folder / "outer.py").exists():
        outer.write_text(KERNEL.format("from inner import inner", "outer", "inner()"))
    command = [sys.executable, "-B", "-c", "import outer; print(outer.outer())"]
    own = os.environ | {"NUMBA_CACHE_DIR": ""} | variables
    return int(subprocess.run(command, cwd=folder, env=own, capture_output=True, check=True).stdout)


def test_a_kernel_follows_a_change_to_one_that_it_calls_in_another_file(tmp_path):
    assert [answer(tmp_path, 1), answer(tmp_path, 22)] == [1, 22]
    assert list(tmp_path.glob("__pycache__/**/*.nbi"))


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    (blocked := tmp_path / "__pycache__").touch()  # Permissions would not stop root.
    assert answer(tmp_path, 1, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == 1
