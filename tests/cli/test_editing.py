import csv
import json
import re
import shlex
import shutil
from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests import small_workspace
from tests.small_workspace import published, site_files

MANUAL = Path(__file__).parents[2] / "docs/editing.md"


def entries(workspace):
    return published(workspace, "disasters")["entries"]


def test_the_manuals_walk_through(cli, tmp_path_factory, tmp_path, monkeypatch):
    sample = small_workspace.original(tmp_path_factory)
    shutil.copytree(sample / "news", tmp_path / "news")
    book = Workbook()
    book.active.append(["Date", "Event"])
    for row in csv.DictReader((sample / "references/disasters.csv").read_text("utf-8").splitlines()):
        book.active.append([date.fromisoformat(row["date"]), row["text"]])
    book.save(tmp_path / "disasters.xlsx")
    monkeypatch.chdir(tmp_path)

    for line in "".join(re.findall(r"```sh\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            result = cli(*arguments)
            assert result.code == 0, (line, result.err)

    edition = published(Path(), "disasters")
    assert edition["as_of"] == "2024-02-01"
    assert {each["text"]: each["edits"] for each in edition["entries"] if each["edits"]} == {
        "Two bus crashes in Abrenia and near Falvonne kill nine.": ["merged", "reworded", "pinned"],
        "A dam gives way above Orlin, and two villages are flooded.": ["added"],
    }
    page = Path("site/disasters/index.html").read_text("utf-8")
    assert "A dam gives way" in page
    assert not any(
        words in each["text"] for each in edition["entries"] for words in ("Palvuda", "Four dead as bus")
    )


def test_the_log_says_who_did_what_and_undo_brings_the_entries_back(cli, workspace):
    before = entries(workspace)

    made = cli("edit", "hide", "disasters", before[0]["id"], "-w", workspace, "--by", "Night desk")
    assert made.out == f"Edit 1: hid “{before[0]['text']}”\n"
    assert before[0]["id"] not in [each["id"] for each in entries(workspace)]
    explained = cli("explain", "disasters", before[0]["text"], "-w", workspace, "--json")
    assert json.loads(explained.out)["fate"] == "hidden"

    cli("edit", "undo", "disasters", "-w", workspace, "--by", "Day desk")
    assert entries(workspace) == before
    first, second = cli("edit", "log", "disasters", "-w", workspace).out.splitlines()
    assert re.fullmatch(r"1 +\d{4}-\S+ +Night desk +hid “.+” \(undone\)", first)
    assert re.fullmatch(r"2 +\d{4}-\S+ +Day desk +undid edit 1", second)


def test_split_takes_the_names_that_list_gives_to_articles(cli, workspace):
    whole = max(entries(workspace), key=lambda each: each["article_count"])
    rows = (
        cli("edit", "list", "disasters", whole["id"], "-w", workspace).out.split("\n\n")[0].splitlines()[1:]
    )
    assert len(rows) == whole["article_count"]
    article = next(row for row in rows if whole["articles"][0]["title"] not in row).split()[0]

    cli("edit", "split", "disasters", whole["id"], article, "--text", "Another event", "-w", workspace)

    counts = {each["text"]: each["article_count"] for each in entries(workspace) if each["edits"]}
    assert counts == {whole["text"]: whole["article_count"] - 1, "Another event": 1}


def test_an_editors_text_stays_text(cli, workspace):
    text = '=HYPERLINK("x") <script>alert(1)</script> [bold]a[/bold] [b](javascript:alert(1))'

    assert text in cli("edit", "add", "disasters", "2024-01-20", text, "-w", workspace).out

    assert text in [each["text"] for each in entries(workspace)]
    assert text in cli("edit", "list", "disasters", "-w", workspace).out
    files = {str(path): content.decode() for path, content in site_files(workspace).items()}
    shown = {name: files[name] for name in files if name.endswith((".html", ".xml", ".md", "timeline.json"))}
    assert [name for name, content in shown.items() if "<script>alert" in content] == []
    assert "](javascript:" not in files["disasters/chronicle.md"].replace("\\]", "")
    assert f"'{text}" in [row[1] for row in csv.reader(files["disasters/chronicle.csv"].splitlines())]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["edit", "pin", "../disasters", "crash"], "../disasters"),
        (["edit", "pin", "disasters", "no such words"], "has no entry or near miss"),
        (["edit", "pin", "disasters", " in "], "Give the id of one"),
        (["edit", "add", "disasters", "1999-01-01", "Too early"], "1999-01-01 lies outside disasters"),
        (["edit", "add", "disasters", "2024-01-02", " "], "The text is empty"),
        (["edit", "add", "disasters", "2024-01-02", "x" * 1001], "Shorten it to 1,000"),
        (["edit", "add", "disasters", "2024-01-02", "A line", "--article", "none"], "has no article"),
        (["edit", "undo", "disasters"], "has no edit to undo"),
        (["forget"], "one of the three"),
        (["forget", "no-such-article"], "no-such-article"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(cli, workspace, arguments, message):
    before = site_files(workspace)

    result = cli(*arguments, "-w", workspace)

    assert (result.code, result.out) == (1, "")
    assert message in result.err
    assert site_files(workspace) == before


def test_forget_shows_what_it_would_take_then_takes_it_on_record(cli, workspace):
    article, before = entries(workspace)[0]["articles"][0], site_files(workspace)

    assert article["title"] in cli("forget", article["id"], "-w", workspace, "--dry-run").out
    assert site_files(workspace) == before

    refused = cli("forget", article["id"], "-w", workspace)
    assert (refused.code, "--yes" in refused.err) == (1, True)
    record = "--reason", "Retracted", "--by", "Legal"
    assert cli("forget", article["id"], "-w", workspace, "--yes", *record).code == 0
    assert not any(article["url"].encode() in content for content in site_files(workspace).values())
    assert re.search(r"Legal .* Retracted", cli("forget", "--list", "-w", workspace).out)


def richest(workspace):
    return max(entries(workspace), key=lambda each: (len(each["developments"]), each["article_count"]))


def test_another_line_is_chosen_by_its_number_and_cites_its_own_article(cli, workspace):
    before = richest(workspace)
    explained = json.loads(cli("explain", "disasters", before["id"], "-w", workspace, "--json").out)
    second = explained["other_lines"][1]
    assert sum(explained["line_contributions"].values()) > 0
    assert re.search(
        rf"^2 +{re.escape(second)}$",
        cli("edit", "list", "disasters", before["id"], "-w", workspace).out,
        re.M,
    )

    cli("edit", "reword", "disasters", before["id"], "My own words", "-w", workspace)
    cli("edit", "requote", "disasters", before["id"], "2", "-w", workspace)
    cli("update", "--day", "2024-02-01", "-w", workspace)

    [after] = (each for each in entries(workspace) if each["id"] == before["id"])
    assert (after["text"], after["edits"]) == (second, ["requoted"])
    assert "none is number 9" in cli("edit", "requote", "disasters", before["id"], "9", "-w", workspace).err


def test_facts_and_developments_are_corrected_removed_and_brought_back(cli, workspace):
    before = richest(workspace)
    first, second, *others = before["developments"]
    assert before["facts"]["figures"]["dead"]["article"]["id"]
    edits = [
        ("correct", "dead", "1,200"),
        ("correct", "money", "2 500 000 eur"),
        ("correct", "Place", "sao paulo"),
        ("correct", first["date"], "It begins."),
        ("remove", second["date"]),
    ]
    for action, *arguments in edits:
        assert cli("edit", action, "disasters", before["id"], *arguments, "-w", workspace).code == 0

    [after] = (each for each in entries(workspace) if each["id"] == before["id"])
    assert after["facts"]["figures"]["dead"] == {"value": 1200, "as_of": "2024-01-31"}
    assert after["facts"]["figures"]["money"] == {
        "value": 2_500_000,
        "as_of": "2024-01-31",
        "currency": "EUR",
    }
    assert after["facts"]["places"] == [{"name": "São Paulo", "country": "BR", "lat": -23.55, "lon": -46.64}]
    assert (after["developments"], after["edits"]) == (
        [first | {"text": "It begins."}, *others],
        ["corrected"],
    )
    assert "<b>1,200</b> dead" in next(workspace.glob(f"site/disasters/**/{before['id']}.html")).read_text(
        "utf-8"
    )

    for _ in edits:
        cli("edit", "undo", "disasters", "-w", workspace)
    assert before in entries(workspace)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("correct", "dead", "1.200"), "Write it as in 1,200"),
        (("correct", "money", "5000"), "2,500,000 USD"),
        (("correct", "place", "Birmingham"), "There is a Birmingham in each of GB, US"),
        (("correct", "place", "Orlin, ZZ"), "not in the gazetteer"),
        (("correct", "toll", "5"), "Name one of: place, dead"),
        (("remove", "money"), "has no 'money' to remove"),
    ],
)
def test_a_correction_that_is_unclear_is_refused_with_the_way_to_write_it(cli, workspace, arguments, message):
    action, *rest = arguments
    assert message in cli("edit", action, "disasters", richest(workspace)["id"], *rest, "-w", workspace).err
