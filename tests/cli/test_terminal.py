import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version

import pytest
from rich.console import Console

import chronicle
from chronicle.cli import terminal
from chronicle.pipeline.workspace import Workspace
from chronicle.store.progress import lease

CHRONICLE = [sys.executable, "-m", "chronicle"]
TRICKY = "[red]a[/b] :fire: \x1b]0;title\x07 \x9b2J \u202e"
SHOWN = r"[red]a[/b] :fire: \x1b]0;title\x07 \x9b2J \u202e"


@pytest.fixture
def screen(monkeypatch):
    """What a terminal would be sent."""
    sent = io.StringIO()
    console = Console(file=sent, force_terminal=True, force_interactive=True, width=200, _environ={})
    monkeypatch.setattr(terminal, "_out", console)
    monkeypatch.setattr(terminal, "_err", console)
    return sent


@pytest.fixture
def tricky_edition(workspace, monkeypatch):
    edition = chronicle.edition(workspace, "sports")
    edition = replace(
        edition, name=TRICKY, notes=(TRICKY,), entries=(replace(edition.entries[0], text=TRICKY),)
    )
    monkeypatch.setattr("chronicle.service.api.edition", lambda *_, **__: edition)


@pytest.mark.usefixtures("tricky_edition")
def test_headlines_names_and_notes_stay_text_in_a_terminal(cli, screen):
    cli("show", "sports")

    assert screen.getvalue().count(SHOWN) == 3


@pytest.mark.usefixtures("tricky_edition")
def test_they_stay_text_in_a_pipe_and_survive_in_json(cli):
    document = cli("show", "sports", "--json").out

    assert cli("show", "sports").out.count(SHOWN) == 3
    assert document.replace("\n", "").isprintable()
    assert json.loads(document)["entries"][0]["text"] == TRICKY


def test_a_path_stays_text_in_an_error(cli, tmp_path):
    assert SHOWN in cli("status", "-w", tmp_path / TRICKY).err


def test_a_terminal_gets_a_bar(screen):
    with terminal.progress() as track:
        steps = list(track("abc", TRICKY))

    assert steps == ["a", "b", "c"]
    assert SHOWN in screen.getvalue()
    assert "3/3" in screen.getvalue()


def test_version(cli):
    assert cli("--version") == (0, f"chronicle {version('news-chronicle')}\n", "")


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "chronicle", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    assert "backfill" in result.stdout
    assert "typer" in loaded
    assert not loaded & {
        "airflow",
        "chronicle.service.api",
        "jinja2",
        "numpy",
        "pydantic",
        "spacy",
        "sqlalchemy",
    }


def test_a_name_that_the_locale_cannot_spell_is_still_printed(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = subprocess.run([*CHRONICLE, "init", tmp_path / "Zürich"], env=environment, capture_output=True)

    assert result.returncode == 0
    assert b"Z?rich" in result.stdout


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_closed_pipe_is_quiet(workspace, form):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [*CHRONICLE, "show", "sports", "-w", workspace, *form]
        result = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE)

    assert result.stderr == b""


def test_ctrl_c_is_quiet(workspace):
    (workspace / "inbox/new.jsonl").write_text('{"date": "2024-02-01", "title": "Ferry sinks"}\n')
    # Holding the lease keeps the command waiting, so the signal cannot come too late.
    with Workspace(workspace) as opened, lease(opened.database, "ingest"):
        process = subprocess.Popen(
            [*CHRONICLE, "update", "-w", workspace, "--day", "2024-02-01"],
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
        )
        waiting = process.stderr.readline()
        process.send_signal(signal.SIGINT)
        _, rest = process.communicate()

    assert "Waiting for another run" in waiting
    assert (process.returncode, rest.strip()) == (130, "")
