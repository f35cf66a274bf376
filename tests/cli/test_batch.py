import gzip
import json
from datetime import date

import pytest

import chronicle
from chronicle.method import subediting
from tests.small_workspace import published
from tests.subediting.model import completion, results


@pytest.fixture
def exported(cli, workspace, tmp_path):
    for name in ("politics", "sports"):
        (workspace / f"references/{name}.csv").unlink()
    said = cli("batch", "export", tmp_path / "requests.jsonl", "-w", workspace)
    assert "tokens" in said.out
    return tmp_path / "requests.jsonl"


@pytest.fixture
def bring(cli, workspace, tmp_path):
    def run(content, name="results.jsonl"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else "\n".join(content).encode())
        return cli("batch", "import", tmp_path / name, "-w", workspace)

    return run


def test_one_round_gives_a_finished_edition(cli, workspace, exported, bring):
    requests = [json.loads(line) for line in exported.read_text().splitlines()]
    assert {(*each, each["method"], each["url"]) for each in requests} == {
        ("custom_id", "method", "url", "body", "POST", "/v1/chat/completions")
    }
    lines = results(exported, lambda story: completion(story.answer(reason="A <great> loss.")))
    said = bring(gzip.compress("\r\n".join(reversed(lines)).encode("utf-8-sig")), "results.jsonl.gz")
    assert f"Took {len(requests)} answers. Skipped: 0 failed, 0 stale, 0 repeated, 0 unknown." in said.out
    assert "language model" not in said.out

    assert "Wrote 0 requests" in cli("batch", "export", exported, "-w", workspace).out
    entry = published(workspace, "disasters")["entries"][0]
    assert "A <great> loss. (importance 50" in cli("explain", "disasters", entry["id"], "-w", workspace).out
    assert f"Took 0 answers. Skipped: 0 failed, 0 stale, {len(lines)} repeated" in bring(lines).out


def test_what_cannot_be_used_is_counted_and_asked_again(cli, workspace, exported, bring):
    good, erred, cut, *rest = results(exported)
    erred = json.dumps(json.loads(erred) | {"response": None, "error": {"code": "batch_expired"}})
    unknown = json.dumps(json.loads(good) | {"custom_id": "another workspace's"})
    said = bring([good, good, erred, unknown, *rest, cut[:80]]).out
    assert "Skipped: 2 failed, 0 stale, 1 repeated, 1 unknown." in said
    assert "The language model has not judged 2 of the" in said
    assert "Wrote 2 requests" in cli("batch", "export", exported, "-w", workspace).out


def test_a_night_between_makes_few_answers_stale_and_new_guidance_all(workspace, exported, bring, tmp_path):
    lines = results(exported)
    chronicle.update(workspace, date(2024, 2, 1))
    with (workspace / "chronicle.toml").open("a") as settings:
        settings.write('\n[chronicles.disasters]\nguidance = "Only floods."\n')
    assert f"0 failed, {len(lines)} stale" in bring(lines).out

    settings = workspace / "chronicle.toml"
    settings.write_text(settings.read_text().replace('guidance = "Only floods."', ""))
    assert chronicle.batch_import(workspace, tmp_path / "results.jsonl").answered > len(lines) / 2


def test_a_wrong_file_is_named_as_such(cli, workspace, exported, bring, tmp_path):
    assert "holds requests" in bring(exported.read_bytes()).err
    assert "has no results" in bring(b"date,text\n").err
    missing = cli("batch", "import", tmp_path / "none.jsonl", "-w", workspace)
    assert (missing.code, "none.jsonl" in missing.err) == (1, True)


def test_a_dry_run_asks_nothing(cli, workspace, model):
    assert "requests to a language model, about" in cli("update", "--dry-run", "-w", workspace).out
    assert model.asked == []


def test_a_batch_that_was_sent_before_an_upgrade_is_still_taken(exported, bring, monkeypatch):
    lines = results(exported, lambda story: completion(story.answer()))
    real = subediting.fingerprint
    # As if facts had gained a field since.
    monkeypatch.setattr(subediting, "fingerprint", lambda *parts: real(*parts, *["more"] * (len(parts) == 1)))
    assert f"Took {len(lines)} answers" in bring(lines).out
