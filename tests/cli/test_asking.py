import json

import jsonschema
import pytest

from chronicle.core.settings import InputSettings
from chronicle.inputs.references import read_examples
from chronicle.inputs.references.queries import checked_query

EXAMPLES = ["Floods kill 40 people in Tavora.", "A river bursts its banks and floods Orlu."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dated.csv", "date,text\n" + "".join(f"2001-02-03,{each}\n" for each in EXAMPLES)),
        ("plain.txt", "\r\n".join(EXAMPLES)),
        ("list.md", "# Floods\n\n" + "".join(f"- {each}\n" for each in EXAMPLES)),
    ],
)
def test_examples_need_no_dates(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8-sig")
    assert read_examples(tmp_path / name, InputSettings()) == EXAMPLES


def test_pasted_headlines_stay_one_to_a_line(tmp_path):
    lines = [
        "Floods And Landslides",
        "Floods sweep through the valleys of Tavora and kill 40 people in two days",
        "River bursts its banks in Orlu",
        "dam fails near Benholm",
    ]
    (tmp_path / "pasted.txt").write_text("# Mine\n\n" + "\n ".join(lines) + "\n- Rain floods Oskra\n")
    assert read_examples(tmp_path / "pasted.txt", InputSettings()) == [*lines, "Rain floods Oskra"]


def test_an_example_keeps_its_joiners_and_loses_control_characters():
    assert checked_query("", ["سیل\u200cها\x00now"]).like == ("سیل\u200cها now",)


def test_find_and_timeline_print_a_document_like_a_chronicles(cli, workspace, tmp_path):
    (tmp_path / "like.txt").write_text("\n".join(EXAMPLES))
    schema = json.loads((workspace / "site/chronicle.jsonschema").read_text("utf-8"))
    found = json.loads(
        cli(
            "find",
            "--like",
            tmp_path / "like.txt",
            "-w",
            workspace,
            "--top",
            2,
            "--json",
            "--from",
            "2023-11-01",
        ).out
    )
    jsonschema.validate(found, schema)
    assert sorted(each["rank"] for each in found["entries"]) == [1, 2]

    story = max(found["entries"], key=lambda each: each["article_count"])
    turns = cli("timeline", " ".join(story["words"][:3]), "-w", workspace, "--save", "saga", "--json")
    jsonschema.validate(json.loads(turns.out), schema)
    assert "Saved and published" in turns.err
    assert (
        story["date"]
        in cli("show", "saga", "-w", workspace, "--from", "2023-01-01", "--to", "2024-12-31").out
    )
    assert "saved query" in cli("matches", "saga", "-w", workspace).err


def test_init_takes_descriptions(cli, tmp_path):
    assert "floods: floods = bad" in cli("init", tmp_path / "a", "--about", "floods=floods = bad").out
    assert "No news has been processed" in cli("find", "floods", "-w", tmp_path / "a").err
    for given in (["floods"], ["a=x", "--about", "a=y"], ["a=x", "--about", "A=y"], ["a="], ["../a=x"]):
        assert cli("init", tmp_path / "b", "--about", *given).code
        assert not (tmp_path / "b").exists()


def test_find_takes_all_and_places_and_names_a_bad_one(cli, workspace):
    def found(*options):
        return json.loads(cli("find", "people killed", "-w", workspace, "--top", 2, "--json", *options).out)

    assert len(found()["entries"]) == 2 < len(found("--all")["entries"])
    note = found("--country", "pe", "--country", "Chile", "--region", "east africa")["notes"][0]
    assert note == "Understood as: “people killed”; in Peru or Chile or East Africa."
    for option in ("country", "region"):
        refused = cli("find", "floods", "-w", workspace, f"--{option}", "Narnia")
        assert (bool(refused.code), f"'Narnia' is no {option}" in refused.err) == (True, True)
