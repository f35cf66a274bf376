"""Each fault ends in recovery, or in one clear message with the last edition still up."""

import errno
import json
import os
import resource
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context

import psutil
import pytest

import chronicle
from chronicle.core.errors import ChronicleError, WorkspaceError
from chronicle.pipeline.stages import embed
from chronicle.service.maintain import refit
from chronicle.store import editions, objects, progress
from tests.pipeline.world import BUILT, MONDAY, NAMES, TUESDAY, news
from tests.tls_proxy import proxy

STAGES = ["ingest", "analyse", "check articles", "bursts", "index", "label", "sample", "check model"]
STAGES += ["embed", "rank", "check edition"]


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    """Those that a killed run leaves."""
    monkeypatch.setattr(progress, "LEASE_SECONDS", 0.3)


def deliver_monday(world):
    """With a new reference and vectors to train, so that every stage has work."""
    world.deliver(MONDAY, news([MONDAY]))
    world.refer("politics", BUILT)
    with world.open() as workspace, workspace.database.transaction() as connection:
        progress.forget(connection, "embed")


def outcome(world):
    return world.status().articles, [world.published(name) for name in (*NAMES, "politics")]


@pytest.fixture(scope="module")
def undisturbed(built, tmp_path_factory):
    twin = built.copy(tmp_path_factory.mktemp("undisturbed") / "copy")
    deliver_monday(twin)
    chronicle.update(twin.root, MONDAY)
    return outcome(twin)


def in_a_process(work):
    process = get_context("fork").Process(target=work)
    process.start()
    process.join()
    return process.exitcode


def night_killed(world, module, function, when):
    """Run a night that gets SIGKILL on leaving the first call of a function that `when` picks."""
    real = getattr(module, function)

    def fatal(*arguments):
        result = real(*arguments)
        if when(*arguments):
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    def work():
        setattr(module, function, fatal)
        chronicle.update(world.root, MONDAY)

    assert in_a_process(work) == -signal.SIGKILL


def assert_site_is_whole(world):
    files = [path for path in (world.root / "site").rglob("[!.]*") if path.is_file()]
    assert {path.parent.name for path in files} >= set(NAMES)
    for path in files:
        if path.suffix == ".json":
            assert json.loads(path.read_bytes())["as_of"] in (str(BUILT.last), str(MONDAY))
        elif path.suffix == ".html":
            assert path.read_text().rstrip().endswith("</html>")


def is_in(folder, descriptor):
    return any(each.fd == descriptor and f"/{folder}/" in each.path for each in psutil.Process().open_files())


def kill_points():
    for stage in STAGES:  # With the stage's results written, and not yet committed.
        yield progress, "record", lambda _, name, *rest, stage=stage: name == stage
    yield editions, "add", lambda *_: True  # Published in the store, and not yet on the site.
    for _ in range(2):  # With a file of the site written, and not yet in its place.
        yield objects.os, "fsync", lambda file: is_in("site", file)


@pytest.mark.services
def test_a_night_killed_in_every_stage_in_turn_ends_like_an_undisturbed_one(world, undisturbed):
    deliver_monday(world)
    for point in kill_points():
        night_killed(world, *point)
        assert_site_is_whole(world)
    chronicle.update(world.root, MONDAY)
    assert outcome(world) == undisturbed
    assert not list((world.root / "site").rglob(".*"))


@pytest.mark.services
def test_the_same_night_twice_at_once_publishes_one_edition(world, undisturbed, monkeypatch):
    monkeypatch.setattr(progress, "LEASE_SECONDS", 10)
    deliver_monday(world)
    nights = [get_context("fork").Process(target=chronicle.update, args=(world.root, MONDAY)) for _ in "ab"]
    for each in nights:
        each.start()
    for each in nights:
        each.join()
    assert [each.exitcode for each in nights] == [0, 0]
    assert outcome(world) == undisturbed
    assert not (world.root / "site/sports/2021/editions/3.json").exists()


def test_a_night_that_is_overtaken_does_not_undo_the_later_one(world, monkeypatch):
    world.deliver("both", news([MONDAY, TUESDAY]))
    real, later = embed.embed, {}

    def overtaken(workspace):
        monkeypatch.setattr(embed, "embed", real)
        with ThreadPoolExecutor() as other:
            other.submit(chronicle.update, world.root, TUESDAY).result()
        later.update(world.files("site"))

    monkeypatch.setattr(embed, "embed", overtaken)
    chronicle.update(world.root, MONDAY)
    assert world.published("sports")["as_of"] == str(TUESDAY)
    assert world.files("site") == later


@pytest.mark.services
def test_a_disk_that_is_full_for_the_store_gets_one_message(world, undisturbed):
    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        with pytest.raises(WorkspaceError, match="Check the disk's space"):
            chronicle.update(world.root, MONDAY)

    deliver_monday(world)
    site = world.files("site")
    assert in_a_process(work) == 0
    assert world.files("site") == site
    chronicle.update(world.root, MONDAY)
    assert outcome(world) == undisturbed


def test_so_does_one_that_is_full_for_the_model_or_the_site(world, undisturbed, monkeypatch):
    deliver_monday(world)
    site = world.files("site")
    for folder in ("blocks", "site"):

        def full(file, folder=folder):
            if is_in(folder, file):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patch, pytest.raises(WorkspaceError, match="No space left on device"):
            patch.setattr(objects.os, "fsync", full)
            chronicle.update(world.root, MONDAY)
        assert world.files("site") == site
    chronicle.update(world.root, MONDAY)
    assert outcome(world) == undisturbed


def test_a_damaged_snapshot_names_its_cure_and_a_refit_keeps_the_ids(world):
    site, events = world.files("site"), world.events()
    for path in (world.root / "state/objects").glob("[bs][ln]*/*"):  # Blocks and snapshots.
        path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(WorkspaceError, match=r"is missing or damaged\. Run `chronicle refit`"):
        world.night(MONDAY)
    assert world.files("site") == site
    with world.open() as workspace:
        refit(workspace)
    chronicle.update(world.root, MONDAY)
    assert world.published("sports")["as_of"] == str(MONDAY)
    now = world.events()
    same = now.keys() & events.keys()
    assert len(same) > len(events) / 2
    assert {members: now[members] for members in same} == {members: events[members] for members in same}


def test_a_corrupt_file_a_lost_folder_and_a_lost_index_stop_nothing(world, undisturbed, caplog):
    (world.root / "inbox/cut.jsonl.gz").write_bytes(b"\x1f\x8b\x08\x00 cut short")
    world.configure(news={"paths": ["unmounted"]})
    shutil.rmtree(world.root / "state/search")
    deliver_monday(world)
    chronicle.update(world.root, MONDAY)
    assert outcome(world) == undisturbed
    assert "cut.jsonl.gz" in caplog.text
    assert "unmounted" in caplog.text


@pytest.mark.services
def test_opensearch_stops_in_mid_run_and_then_loses_its_index(
    world, undisturbed, opensearch_url, monkeypatch, tmp_path
):
    deliver_monday(world)
    site = world.files("site")
    with proxy(opensearch_url, tmp_path) as front:
        monkeypatch.setenv("CHRONICLE_OPENSEARCH_URL", front.url)
        front.stop_after("_bulk", 2)
        with pytest.raises(chronicle.TransientError, match="did not answer") as stopped:
            chronicle.update(world.root, MONDAY)
        assert world.files("site") == site

        front.resume()
        front.delete_index_before("_msearch")
        with pytest.raises(ChronicleError, match=r"has no index .* Run again to rebuild it") as deleted:
            chronicle.update(world.root, MONDAY)
        assert_site_is_whole(world)

        chronicle.update(world.root, MONDAY)
    assert outcome(world) == undisturbed
    assert front.password not in f"{stopped.value} {deleted.value} {world.state()[0]}"
