import json
import os
import subprocess
import sys

import pytest

from chronicle.store import caches
from tests import small_workspace
from tests.embeddings.history import STORIES, write_events, write_lines

QUAKE = "Earthquake destroys houses in Arvon"


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "chronicle"


@pytest.fixture
def events(tmp_path):
    (tmp_path / "list").mkdir()
    return write_events(tmp_path / "list" / "events.jsonl")


@pytest.fixture
def batch(cli, events, tmp_path):
    def run(command, questions, *options):
        result = cli(
            command, "--events", events, "--batch", write_lines(tmp_path / "q.jsonl", questions), *options
        )
        assert result.code == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return run


def test_when_answers_each_line_in_order(batch):
    known, unknown, empty = batch(
        "when", [{"id": "z", "text": QUAKE}, {"id": "a", "text": "xyzzy"}, {"text": ""}]
    )
    assert known["id"] == "z"
    assert known["results"][0].keys() == {"year", "score"}
    assert known["results"][0]["year"] == STORIES["quake-Arvon"].year
    assert (unknown, empty) == ({"id": "a", "results": []}, {"id": "3", "results": []})


def test_similar_has_two_kinds_and_leaves_out_the_query(batch):
    story, missing = batch("similar", [{"id": "vote-Faro-0"}, {"id": "election in Faro"}], "--top", 2)
    assert {each["id"] for each in story["results"]} == {"vote-Faro-1", "vote-Faro-2"}
    assert missing["results"] == []
    (other,) = batch("similar", [{"id": "vote-Faro-0"}], "--kind", "precedent")
    assert all(each["id"].startswith("vote") and "Faro" not in each["id"] for each in other["results"])


def test_link_uses_the_date_and_says_when_nothing_fits(batch):
    articles = [
        {"title": "Dockers begin strike over wages", "date": day}
        for day in (STORIES["strike-Eskil"], "1990-01-01")
    ]
    timely, untimely, unknown = batch("link", [*articles, {"id": "x", "text": "xyzzy", "date": None}])
    assert timely["results"][0]["id"] == "strike-Eskil-0" and "match" not in timely
    assert untimely["results"] and untimely["match"] is False
    assert unknown == {"id": "x", "results": [], "match": False}


@pytest.mark.parametrize(
    ("command", "method"), [("when", "lf-ner"), ("similar", "event-centric"), ("link", "node2vec")]
)
def test_another_method_is_trained_once(cli, events, command, method):
    first, second = (cli(command, QUAKE, "--events", events, "--method", method, "--json") for _ in range(2))
    assert json.loads(first.out)["results"] and first.out == second.out
    assert "Training" in first.err and not second.err


def test_people_get_rows_or_a_plain_no(cli, events, tmp_path):
    assert cli("when", QUAKE, "--events", events).out.startswith(str(STORIES["quake-Arvon"]))
    assert cli("similar", "xyzzy", "--events", events).out.startswith("No answer")
    assert cli("link", QUAKE, "--date", "1990-01-01", "--events", events).out.startswith("None of these")
    (tmp_path / "story.txt").write_text(f"{QUAKE}\r\n\r\nIt was strong.", encoding="utf-16")
    assert cli("link", tmp_path / "story.txt", "--events", events).out.startswith("quake-Arvon-0")


def test_the_cache_is_away_from_the_file_and_follows_its_content(cli, events, cache_folder):
    first = cli("when", QUAKE, "--events", events)
    assert list(events.parent.iterdir()) == [events]
    for file in cache_folder.iterdir():
        file.write_bytes(file.read_bytes()[:99])
    assert cli("when", QUAKE, "--events", events) == first
    write_lines(events, [{"id": 1, "date": "1950-02-03", "text": QUAKE}])
    assert cli("when", QUAKE, "--events", events).out.startswith("1950-02-03")


def test_a_full_cache_drops_what_was_used_longest_ago(cli, events, cache_folder, monkeypatch):
    cache_folder.mkdir(parents=True)
    (old := cache_folder / "old.npz").write_bytes(bytes(999_999))
    os.utime(old, (0, 0))
    monkeypatch.setattr(caches, "MAX_BYTES", 1_000_000)
    cli("when", QUAKE, "--events", events)
    assert not old.exists() and len(list(cache_folder.iterdir())) == 3


def test_a_cache_that_cannot_be_written_only_warns(cli, events, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(events))
    result = cli("when", QUAKE, "--events", events)
    assert result.code == 0 and result.out and "XDG_CACHE_HOME" in result.err


def test_an_indexed_question_loads_nothing_that_trains(cli, events):
    cli("when", QUAKE, "--events", events)
    command = [sys.executable, "-X", "importtime", "-m", "chronicle", "when", QUAKE, "--events", events]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "spacy" in loaded and not loaded & {"numba", "sklearn"}


def test_unusable_events_are_named_every_time(cli, events):
    events.write_text('{"id": "x", "text": "Undated"}\n' + events.read_text())
    for _ in range(2):
        result = cli("when", QUAKE, "--events", events)
        assert result.code == 0 and "1 left out, such as line 1: no date" in result.err


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("when --events EVENTS", "", "either a text"),
        ("when quake --events EVENTS --batch FILE", "", "not both"),
        ("when quake --events missing.jsonl", "", "is not a file"),
        ("when quake --events FILE", "", "no usable event"),
        ("when --events EVENTS --batch FILE", '{"text": "quake"}\n{oops', "line 2: not valid JSON"),
        ("when --events EVENTS --batch FILE", '{"text": "quake"}\n{"id": 1}', 'line 2: no "text"'),
        ("link --events EVENTS --batch FILE", '{"text": "quake", "date": "soon"}', "line 1"),
        ("link missing.txt --events EVENTS", "", "missing.txt"),
        ("link FILE --events EVENTS", '{"title": "quake"}', "--batch"),
        ("similar x --events EVENTS --kind precedent --method node2vec", "", "Leave out --method"),
    ],
)
def test_a_mistake_is_named_before_any_answer(cli, events, tmp_path, arguments, content, message):
    (file := tmp_path / "file.jsonl").write_text(content)
    result = cli(*({"EVENTS": events, "FILE": file}.get(word, word) for word in arguments.split()))
    assert (result.code, result.out) == (1, "") and message in result.err


def test_a_workspace_without_events_says_what_to_run(cli, tmp_path):
    cli("init", tmp_path / "new")
    result = cli("when", QUAKE, "-w", tmp_path / "new")
    assert result.code == 1 and "chronicle backfill" in result.err


def test_a_workspace_gives_days_and_articles(cli, workspace):
    entry = min(small_workspace.published(workspace, "disasters")["entries"], key=lambda each: each["rank"])
    article = entry["articles"][0]

    def ask(*arguments):
        return json.loads(cli(*arguments, "-w", workspace, "--json").out)["results"]

    year = ask("when", article["title"])[0]
    assert year["year"] == 2024 and year["day"][:7] == article["date"][:7]
    assert article["id"] in [each["id"] for each in year["articles"]]
    event = ask("link", article["title"], "--date", article["date"])[0]
    assert event["id"] in entry["events"] and event["articles"][0]["title"] == article["title"]
    others = [each["id"] for each in ask("similar", event["id"])]
    assert others and event["id"] not in others
