"""Whole processes: a build against a peer, nights, start-up, and ten times the news."""

import shlex
import shutil
import subprocess
import sys
import time
from datetime import timedelta
from typing import NamedTuple

from benchmarks.speed import corpora
from benchmarks.speed.corpora import day_of
from chronicle.orchestration import dags_folder
from chronicle.pipeline.stages import snapshots
from chronicle.pipeline.stages.snapshots import Snapshot
from chronicle.pipeline.workspace import Workspace

ARCHIVE_SIZE = 1_000_000
NIGHTS = 3
# Prints a command's peak memory: of its largest process, or of all together if that is more.
# A child's peak starts at its parent's, so that parent must be small.
WEIGHED = """
import contextlib, psutil, resource, subprocess, sys
child, together = subprocess.Popen(sys.argv[1:]), 0
while child.returncode is None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(1)
    with contextlib.suppress(psutil.Error):
        family = psutil.Process().children(recursive=True)
        together = max(together, sum(each.memory_full_info().pss for each in family))
print(max(together // 1024, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
sys.exit(child.returncode)
"""
# Prints the time of each night in one process. Only the first includes imports and loading.
NIGHTS_IN_A_ROW = """
import sys, time
from chronicle.cli import main
folder, *days = sys.argv[1:]
for day in days:
    sys.argv, begun = ["chronicle", "update", "-w", folder, "--day", day], time.perf_counter()
    try:
        main()
    except SystemExit as end:
        assert not end.code
    print("seconds", time.perf_counter() - begun)
"""
# Prints the time that a DAG file takes after a DAG of one task has loaded what Airflow needs.
PARSING = """
import runpy, sys, time
from airflow.sdk import DAG, task
with DAG("least"):
    task(lambda: None, task_id="only")()
begun = time.perf_counter()
runpy.run_path(sys.argv[1])
print("seconds", time.perf_counter() - begun)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    printed: list[float]

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def cost(*command):
    begun = time.perf_counter()
    child = subprocess.run(
        [sys.executable, "-c", WEIGHED, *map(str, command)], capture_output=True, text=True
    )
    if child.returncode:
        sys.exit(f"{command} failed:\n{child.stderr}")
    *lines, kibibytes = child.stdout.splitlines()
    printed = [float(line.split()[1]) for line in lines if line.startswith("seconds ")]
    return Cost(time.perf_counter() - begun, int(kibibytes) * 1024 / 1e9, printed)


def chronicle(*arguments):
    return cost(sys.executable, "-m", "chronicle", *arguments)


def build(news, reference, last, out):
    shutil.rmtree(out, ignore_errors=True)
    period = "--from", last.replace(month=1, day=1), "--to", last
    return chronicle("build", "--news", news, "--reference", reference, *period, "--out", out)


def builds(news, reference, peer, repeats, scratch):
    records = corpora.read(news)
    last, out = day_of(records[-1]), scratch / "workspace"

    # The first build may have to compile the kernels.
    turns = [(build(news, reference, last, out), cost(*shlex.split(peer))) for _ in range(repeats)]
    built, theirs = map(min, zip(*turns, strict=True))
    yield "`build` against the peer", f"{built.seconds / theirs.seconds:.1f}× ({built}; peer {theirs})"


def nights(news, reference, scratch):
    """The year's last nights, after all the news and after that year's alone. The quickest of each counts."""
    records = corpora.read(news)
    last = day_of(records[-1])
    first, *days = (last - timedelta(back) for back in range(2 * NIGHTS, -1, -1))
    one_year = corpora.write((each for each in records if day_of(each).year == last.year), scratch / "year")
    folders = scratch / "all months", scratch / "twelve months"
    built = build(news, reference, first, folders[0])
    build(one_year, reference, first, folders[1])
    turns = [[chronicle("update", "-w", at, "--day", day) for at in folders] for day in days[:NIGHTS]]
    whole, year = map(min, zip(*turns, strict=True))
    warm = min(cost(sys.executable, "-c", NIGHTS_IN_A_ROW, folders[0], *days[NIGHTS:]).printed[1:])
    start_up = whole.seconds - warm
    yield "`update`", f"{whole}, of which start-up {start_up:.1f} s"
    yield "`update` against `build`, without start-up", f"{warm / (built.seconds - start_up):.2f}×"
    yield (
        "`update` after all months against the last 12",
        f"time {whole.seconds / year.seconds:.2f}×, memory {whole.gigabytes / year.gigabytes:.2f}×",
    )


def archive(news, reference, scratch):
    """The same days with ten times the articles, and a night on those."""
    records = corpora.read(news)
    last, costs = day_of(records[-1]), []
    for size in (ARCHIVE_SIZE // 10, ARCHIVE_SIZE):
        folder = corpora.write(corpora.enlarged(records, size), scratch / f"{size} articles")
        costs.append(build(folder, reference, last - timedelta(2), out := scratch / "archive"))
        with Workspace(out) as workspace:
            snapshot = workspace.objects.record(workspace.database.head(snapshots.HEAD), Snapshot)
            words = len(snapshots.read_counts(workspace.objects, snapshot).words)
        disk = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
        yield (
            f"`build` on {size:,} articles with {words:,} lemmas",
            f"{costs[-1]}, {disk / 1e9:.1f} GB of disk",
        )
    yield "Ten times the articles a day", f"{costs[1].seconds / costs[0].seconds:.1f}×"
    for day in (last - timedelta(1), last):
        yield f"The night of {day} on those", str(chronicle("update", "-w", out, "--day", day))


def start_up():
    yield "`chronicle --help`", f"{min(chronicle('--help').seconds for _ in range(5)):.2f} s"
    parsing = [cost(sys.executable, "-c", PARSING, path).printed[0] for path in dags_folder().glob("*.py")]
    yield "Parsing the slowest DAG file, beyond Airflow's import", f"{max(parsing):.2f} s"
