import json
import tomllib
from datetime import date

import pytest

from chronicle.cli import demo
from tests.small_workspace import BUILT, EXAMPLES, NAMES, NEWS, TOP, as_of, published, site_but_feeds

JANUARY = ["--from", "2024-01-01", "--to", "2024-01-31"]


def test_build_publishes_what_the_api_does_and_sums_it_up(cli, inputs, workspace, tmp_path):
    code, out, err = cli("build", *inputs, *JANUARY, "--out", tmp_path / "out", "--top", TOP)

    assert code == 0
    assert site_but_feeds(tmp_path / "out") == site_but_feeds(workspace)
    for name in NAMES:
        entries = len(published(workspace, name)["entries"])
        assert f"{name}, 2024-01-01 to 2024-01-31: {entries} entries" in out
    assert str(tmp_path / "out/site/index.html") in out
    assert "Reading the news\n" in err
    assert "Reading the news" not in out


def test_init_saves_each_source_and_copies_the_references(cli, inputs, tmp_path):
    (more := tmp_path / "more.jsonl").write_text('{"date": "2024-01-01", "title": "Ferry sinks"}\n')

    assert cli("init", tmp_path / "out", *inputs, "--news", more).code == 0

    settings = tomllib.loads((tmp_path / "out/chronicle.toml").read_text())
    assert settings["news"]["paths"] == [str(inputs[1]), str(more)]
    assert sorted(path.stem for path in (tmp_path / "out/references").iterdir()) == NAMES


def test_a_bare_init_says_what_is_still_needed(cli, tmp_path):
    out = cli("init", tmp_path).out

    assert f"Put news in {tmp_path / 'inbox'}" in out
    assert f"Put an example chronicle in {tmp_path / 'references'}" in out
    assert "No news has been processed yet" in cli("status", "-w", tmp_path).out


def test_update_carries_on_from_the_build(cli, workspace):
    code, out, _ = cli("update", "-w", workspace, "--day", "2024-02-01")

    assert code == 0
    assert set(as_of(workspace).values()) == {"2024-02-01"}
    assert out.count("as of 2024-02-01") == len(NAMES)


def test_backfill_sums_up_the_years_that_it_was_asked_for(cli, workspace):
    code, out, _ = cli("backfill", "-w", workspace, "--from", "2023-12-01", "--to", "2023-12-31")

    assert code == 0
    assert "disasters, 2023-12-01 to 2023-12-31" in out
    assert "2024-01-01 to" not in out
    assert "2023-12-01 to 2023-12-31" in cli("show", "disasters", "-w", workspace, "--period", 2023).out


def test_a_failed_check_is_listed_and_can_be_accepted(cli, workspace):
    silent_night = ["update", "-w", workspace, "--day", "2024-02-11"]
    failed = cli(*silent_night)
    checks = json.loads(cli("status", "-w", workspace, "--json").out)["failed_checks"]
    [check_id] = [check["id"] for check in checks if check["severity"] == "error"]

    assert failed.code == 1
    assert f"chronicle accept {check_id}" in failed.err
    assert f"{check_id}  error  Check delivery" in cli("status", "-w", workspace).out

    assert cli("accept", check_id, "-w", workspace, "--reason", "A public holiday").code == 0
    assert cli(*silent_night).code == 0
    assert "A public holiday" in cli("status", "-w", workspace).out


def test_a_warning_is_shown_and_stops_nothing(cli, workspace):
    (workspace / "inbox/bad.jsonl").write_text('{"title": "No date"}\n')

    code, _, err = cli("update", "-w", workspace, "--day", "2024-01-31")

    assert code == 0
    assert err.count("Warning: Check dates-and-fields") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["update", "--day", "31/01/2024"], "Write it as in 2010-01-31"),
        (["update", "--day", "0001-01-01"], "Check the year"),
        (["update", "--day", "9999-12-31"], "is in the future"),
        (["backfill", "--from", "2024-02-01", "--to", "2024-01-01"], "Swap the two dates"),
        (["show", "weather"], "This workspace has: disasters, politics, sports"),
        (["show", "sports", "--period", "1999"], "It has: 2024"),
        (["show", "sports", "--top", "0"], "--top"),
        (["accept", "nothing", "--reason", "Why not"], "`chronicle status` lists them"),
        (["init", "."], "is a workspace already"),
        (["init", "new", "--news", "missing.jsonl"], "missing.jsonl"),
        (["status", "-w", "nowhere"], "chronicle init"),
        (["up", "-w", "nowhere"], "chronicle init"),
        (["demo", "chronicle.toml/inside"], "Check the path"),
    ],
)
def test_a_mistake_gets_one_message(cli, workspace, monkeypatch, arguments, message):
    monkeypatch.chdir(workspace)

    code, out, err = cli(*arguments)

    assert code != 0
    assert out == ""
    assert message in err
    assert err.count("Error: ") == 1


@pytest.mark.parametrize("target", [".", "chronicle.toml"])
def test_the_demo_leaves_alone_what_is_not_its_own(cli, workspace, target):
    before = sorted(workspace.rglob("*"))

    code, _, err = cli("demo", workspace / target)

    assert code == 1
    assert "the demo did not make it" in err
    assert sorted(workspace.rglob("*")) == before


@pytest.mark.slow
def test_without_the_reader_the_demo_says_so_and_goes_on_with_the_papers_preset(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CHRONICLE_READER", str(tmp_path / "nowhere"))
    for name, less in {"EXAMPLES": EXAMPLES, "BUILT": BUILT, "NEWS": NEWS, "NIGHT": date(2024, 2, 1)}.items():
        monkeypatch.setattr(demo, name, less)
    code, out, err = cli("demo", tmp_path / "demo")
    assert (code, "goes on with the paper's preset" in err, "chronicle show sports" in out) == (0, True, True)
    assert as_of(tmp_path / "demo") == dict.fromkeys(NAMES, "2024-02-01")
