import json
import tomllib

import pytest

from chronicle.core.settings import Settings, parse_settings
from chronicle.inputs import web
from tests.sources.press import page, rss, serving, story

YEAR_PAGE = "<h1>2019 in Varn</h1><h2>Events</h2><ul><li>March 3 – Hail falls.</li></ul>"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(web, "pause", lambda seconds: None)
    with serving() as site:
        yield site


def records(result):
    assert result.code == 0
    return [json.loads(line) for line in result.out.splitlines()]


def test_the_settings_are_the_defaults_and_every_example_in_them_is_valid(cli, tmp_path):
    cli("init", tmp_path)
    text = (tmp_path / "chronicle.toml").read_text()
    assert parse_settings(text, "") == Settings()
    switched_on = "\n".join(
        line.removeprefix("# ") if " = " in line or line.startswith("# [") else line
        for line in text.split("\n")
    )
    assert parse_settings(switched_on, "").news.guardian.sections == ("world",)


@pytest.mark.parametrize("name", ["disasters", "conflicts", "politics", "sports"])
def test_a_starter_has_feeds_and_a_reference_and_init_fetches_nothing(cli, tmp_path, name, monkeypatch):
    monkeypatch.delattr(web.Web, "get")
    result = cli("init", tmp_path, "--starter", name)
    assert (result.code, result.err) == (0, "")
    assert f"{name}: " in result.out
    assert "set aside" not in result.out
    assert len(tomllib.loads((tmp_path / "chronicle.toml").read_text())["news"]["feeds"]) > 5


@pytest.mark.parametrize(
    ("more", "chronicles"),
    [
        ((), ["disasters"]),
        (("--starter", "sports"), ["sports"]),
        (("--about", "strikes=strajki"), ["strikes"]),
    ],
)
def test_a_countrys_starter_has_feeds_that_are_marked_as_untried(cli, tmp_path, more, chronicles):
    assert cli("init", tmp_path, "--starter", "poland", *more).code == 0
    settings = (tmp_path / "chronicle.toml").read_text()
    marked = [line for line in settings.splitlines() if "# untried" in line]
    assert len(marked) == sum(".pl/" in url for url in tomllib.loads(settings)["news"]["feeds"]) == 5
    assert all(".pl/" in line for line in marked)
    assert [each.stem for each in (tmp_path / "references").iterdir()] == chronicles


def test_an_unknown_starter_lists_the_known(cli, tmp_path):
    assert "disasters, conflicts" in cli("init", tmp_path / "new", "--starter", "weather").err
    assert not (tmp_path / "new").exists()


def test_from_addresses_to_collected_news(cli, tmp_path, site):
    site.routes = {"/wiki/2019_in_Varn": YEAR_PAGE, "/feed/": rss([story(1), story(2)])}
    feeds = ["--news", site.url("/feed/"), "--news", site.url("/gone")]
    assert (
        "2019_in_varn: 1 entry"
        in cli("init", tmp_path, "--reference", site.url("/wiki/2019_in_Varn"), *feeds).out
    )
    result = cli("collect", "-w", tmp_path)
    assert result.code == 0
    assert "2 new articles. 1 of 2 sources answered." in result.out
    assert "status 404" in result.err
    good, dead = json.loads(cli("sources", "-w", tmp_path, "--json").out)
    assert (good["added"], dead["last_success"]) == (2, None)
    site.routes.clear()
    result = cli("collect", "-w", tmp_path)
    assert (result.code, "No source answered" in result.err) == (1, True)


def test_init_keeps_a_reference_that_needs_a_setting_and_inspect_then_uses_it(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("date,text\n01/02/2021,Snow.\n")
    assert "date_order" in cli("init", tmp_path / "new", "--reference", path).err
    assert cli("inspect", path).code == 1
    (tmp_path / "new" / "chronicle.toml").write_text('[input]\ndate_order = "day-first"')
    assert records(cli("inspect", path, "--json", "-w", tmp_path / "new"))[0]["date"] == "2021-02-01"


def test_inspect_shows_each_row_and_why_it_was_set_aside(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "Published,Headline\n2021-03-15,[red]Ferry sinks\n9999-01-01,Fire\n"
    )
    out = cli("inspect", path).out
    assert "2  2021-03-15  [red]Ferry sinks" in out
    assert "3  set aside, implausible year: 9999-01-01,Fire" in out
    result = cli("inspect", path, "--json")
    [record] = records(result)
    assert record.items() >= {"row": 2, "date": "2021-03-15", "text": "", "date_from": "Published"}.items()
    assert "implausible year" in result.err


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.csv", "date,text\n2021-03-15,Snow.\n", "reference"),
        ("a.csv", "Year,Month,Day,Headline,Media\n2021,3,15,Snow,\n", "reference"),
        ("a.html", YEAR_PAGE, "reference"),
        ("a.txt", "20210315: Snow.", "reference"),
        ("a.html", page(), "news"),
        ("a.txt", rss([story(1)]), "news"),
    ],
    ids=range(6),
)
def test_inspect_says_what_it_took_a_file_for(cli, tmp_path, name, content, kind):
    (tmp_path / name).write_text(content, "utf-8")
    result = cli("inspect", tmp_path / name, "--json")
    assert f"Reading it as {kind}" in result.err
    assert len(records(result)) == 1


def test_matches_shows_what_each_entry_found(cli, workspace):
    entries = json.loads(cli("matches", "disasters", "-w", workspace, "--json").out)
    found = [each for each in entries if each["found"]]
    assert found
    assert all(each["articles"] for each in found)
    out = cli("matches", "disasters", "-w", workspace).out
    assert f"{len(found)} of {len(entries)} entries found articles." in out
    assert found[0]["articles"][0]["title"] in out


@pytest.mark.slow
def test_inspect_reads_each_article_alone(cli, tmp_path, real_reader):
    lead = "An earthquake struck southern Peru on Tuesday, killing at least 64 people in and around Arequipa."
    rows = [
        {"date": "2024-03-15", "text": f"{lead} “We ran,” a man said."},
        {"date": "2024-03-15", "title": "Hm"},
    ]
    (path := tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
    quake, nothing = records(cli("inspect", path, "--as", "news", "--json", "--read"))
    assert (quake["language"], quake["day"]) == ("en", "2024-03-12")
    assert quake["sentences"] == [lead, "“We ran,” a man said."]
    assert {"value": 64, "quote": lead}.items() <= quake["facts"]["figures"]["dead"].items()
    assert ("language" in nothing, nothing["day"], nothing["facts"]["figures"]) == (False, "2024-03-15", {})
    assert "64 dead" in cli("inspect", path, "--as", "news", "--read").out
    assert "--read is for news" in cli("inspect", path, "--as", "reference", "--read").err
