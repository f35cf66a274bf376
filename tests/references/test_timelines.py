import pytest

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.inputs.references import DatedEntry, read_entries
from tests.references.samples import ENTRIES, SAMPLES


def reading(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_entries(path, InputSettings())


def entries(path, content):
    return [(str(row.period), row.text) for row in reading(path, content).rows if isinstance(row, DatedEntry)]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_way_to_keep_a_timeline_reads_alike(tmp_path, name):
    assert entries(tmp_path / name, SAMPLES[name]) == ENTRIES


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (
            "2023-02-03: {}, which was last shut in\nMay 2017, again.",
            "{}, which was last shut in May 2017, again.",
        ),
        ("2023-02-03: {}, the first time since\n4 May 2017.", "{}, the first time since 4 May 2017."),
        ("## 1. Snow falls\n*3 February 2023*\n\n{}.\n\nSource: Post", "Snow falls: {}."),
        ("## {}\n- **Date:** 2023-02-03\n- **Tags:** snow", "{}"),
        ("# 2023\n- 2.3 - MART: {}\n- 2.13 - Thaw", "MART: {}"),
        ("# 2023\n- 3 February: 45th Brigade: {}", "45th Brigade: {}"),
    ],
)
def test_markdown_as_people_write_it(tmp_path, markdown, text):
    line = "A blizzard closes the Varn pass and strands two hundred drivers"
    assert entries(tmp_path / "a.md", markdown.format(line))[:1] == [("2023-02-03", text.format(line))]


def test_a_column_that_might_as_well_have_the_entries_is_named(tmp_path):
    [note] = reading(tmp_path / "remarks.csv", SAMPLES["remarks.csv"]).notes
    assert '"incident". They may be in another: comment.' in note


def test_a_year_out_of_range_costs_only_its_row(tmp_path):
    rows = reading(
        tmp_path / "a.csv", "year,month,day,text\n-14000000000,,,It begins.\n2023,2,3,It snows."
    ).rows
    assert (rows[0].reason, rows[1].text) == ("implausible year", "It snows.")


def test_yaml_runs_nothing(tmp_path):
    with pytest.raises(InputError, match="not valid YAML"):
        reading(tmp_path / "a.yaml", f"- !!python/object/apply:os.mkdir ['{tmp_path}/made']")
    assert not (tmp_path / "made").exists()
