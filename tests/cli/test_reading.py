import json

import pytest

from tests.small_workspace import NAMES, published


def test_show_prints_one_line_for_each_entry(cli, workspace):
    entries = published(workspace, "sports")["entries"]

    lines = cli("show", "sports", "-w", workspace).out.splitlines()

    assert entries
    assert lines[0].startswith("sports, 2024-01-01 to 2024-01-31")
    assert lines[-len(entries) :] == [f"{each['date']}  #{each['rank']}  {each['text']}" for each in entries]


def test_show_as_json_is_the_published_document(cli, workspace):
    assert json.loads(cli("show", "sports", "-w", workspace, "--json").out) == published(workspace, "sports")


def test_top_keeps_the_most_salient_in_date_order(cli, workspace):
    entries = json.loads(cli("show", "sports", "-w", workspace, "--json", "--top", 2).out)["entries"]

    assert sorted(entry["rank"] for entry in entries) == [1, 2]
    assert entries[0]["date"] <= entries[1]["date"]


def test_status_accounts_for_articles_and_chronicles(cli, workspace):
    document = json.loads(cli("status", "-w", workspace, "--json").out)
    text = cli("status", "-w", workspace).out

    assert document["as_of"] == "2024-01-31"
    assert [each["name"] for each in document["chronicles"]] == NAMES
    assert document["chronicles"][0]["edition"]["entries"] == len(published(workspace, NAMES[0])["entries"])
    for fate in ("kept", "duplicate", "deferred"):
        assert f"{document['articles'][fate]:,} {fate}" in text


def test_status_says_what_a_changed_setting_makes_stale(cli, workspace):
    settings = workspace / "chronicle.toml"
    settings.write_text(settings.read_text().replace("seed = 0", "seed = 1"))

    assert "sample: its settings have changed" in cli("status", "-w", workspace).out


def test_the_option_comes_before_the_variable_and_that_before_the_current_folder(
    cli, workspace, tmp_path, monkeypatch
):
    monkeypatch.chdir(workspace)
    assert cli("status").code == 0

    monkeypatch.setenv("CHRONICLE_WORKSPACE", str(tmp_path))
    assert f"{tmp_path} is not a workspace" in cli("status").err
    assert cli("status", "-w", workspace).code == 0


@pytest.mark.parametrize(
    "command",
    [("find", "--like", "a", "--like", "b"), ("edit", "hide", "sports", "x", "--by=a", "--by", "b")],
)
def test_an_option_that_takes_one_value_refuses_a_second(cli, tmp_path, command):
    result = cli(*command, "-w", tmp_path)
    assert (result.code, "more than once" in result.err) == (2, True)
