"""One chronicle, in each of the forms that people keep one in."""

# ruff: noqa: E501

import json
import tomllib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chronicle.core.errors import InputError
from chronicle.core.records import SetAside
from chronicle.core.settings import InputSettings
from chronicle.inputs.references import read_entries

STORMS = [
    ("2019-02-03", "Snow shuts the pass."),
    ("2019-02-03", "12 cars are stuck."),
    ("2019-11-20", "Hail falls."),
]
SLIDES = [
    {
        "start_date": dict(zip(("year", "month", "day"), day.split("-"), strict=True)),
        "text": {"text": f"<p>{text}</p>"},
    }
    for day, text in STORMS
]
FORMS = {
    "paper.txt": "20190203: Snow shuts the pass.\n20190203: 12 cars are stuck.\n20191120:Hail falls.\n",
    "wrapped.txt": "Storms of 2019\n==============\n\n3 Feb Snow shuts\n   the pass.\n3 Feb 12 cars are stuck.\nHail falls. (20 Nov)\n",
    "diary.txt": "2019\n\nFebruary 3\nSnow shuts the pass.\n12 cars are stuck.\n\nNovember\n20: Hail falls.\n",
    "bullets-2019.txt": "• 3 February\n    • Snow shuts the pass.\n    • 12 cars are stuck.\n• 20 November – Hail falls.\n",
    "numbered-2019.txt": "1. Feb 3: Snow shuts the pass.\n2. 3 Feb: 12 cars are stuck.\n3. Nov 20: Hail falls.\n",
    "excel.txt": "Date\tEvent\n" + "".join(f"{day}\t{text}\n" for day, text in STORMS),
    "marked.md": "# Storms of 2019\n\n## February\n\n- **3 February**\n  - [Snow](https://a.example) shuts the _pass_.[^1]\n  - 12 cars are stuck.\n\n## November\n\n* Nov 20 — Hail falls.\n\n## References\n\n- 3 May: A book.\n\n[^1]: A source.\n",
    "unmarked_2019.md": "Incumbents\n\n-   Mayor – A. Person\n\nEvents\n\nFebruary\n\n-   3 February\n    -   Snow shuts the pass.[1]\n    -   12 cars are stuck.[2]\n\nNovember\n\n-   -   20 November Hail falls.\n\nDeaths\n\nJanuary\n\n-   2 January – B. Person, 90.\n",
    "front.md": "---\ntitle: Storms in 2019\n---\n### Feb 3\nSnow shuts the pass.\n\n12 cars are stuck.\n### Nov 20\nHail falls.\n",
    "lines.md": "".join(f"{day}: {text}\n" for day, text in STORMS),
    "table-2019.md": "| Date | Event |\n|--|--|\n| 3 Feb | Snow shuts the pass. |\n| 3 Feb | 12 cars are stuck. |\n| 20 Nov | Hail falls. |\n",
    "wiki.html": """<title>2019 in Varn</title><nav><ul><li>May 1: Main page</li></ul></nav><div id="mw-content-text">
        <h2>Incumbents</h2><ul><li>Mayor: A. Person</li></ul>
        <section><div class="mw-heading"><h2>Events</h2><span class="mw-editsection">[edit]</span></div>
        <div class="hatnote">See also: Weather</div><h3>February</h3>
        <ul><li><a>February 3</a> –<ul><li>Snow shuts the <a>pass</a>.<sup class="reference">[1]</sup></li>
        <li>12 cars are stuck.</li></ul></li></ul><h3>November</h3><figure><figcaption>May 1: A photo</figcaption></figure>
        <ul><li>November 20 – Hail falls.</li></ul></section><h2>Deaths</h2><ul><li>May 2 – B. Person</li></ul></div>""",
    "table.html": """<h2>2019</h2><table><tr><th>Date<th>Event<tr><td rowspan="2">3 February<td>Snow shuts the pass.
        <tr><td>12 cars are stuck.<tr><td>20 November<td>Hail falls.</table>""",
    "plain-table.html": "<table><tr><td>3 Feb 2019</td><td>Snow shuts the pass.</td></tr><tr><td>3 Feb 2019</td><td>12 cars are stuck.</td></tr><tr><td>20 Nov 2019</td><td>Hail falls.</td></tr></table>",
    "portal.html": '<div role="heading">February 3, 2019 (Sunday)</div><p>Weather</p><ul><li>Snow shuts the pass.</li></ul><p>Traffic</p><ul><li>12 cars are stuck.</li></ul><div role="heading">November 20, 2019</div><ul><li>Hail falls.</li></ul>',
    "pasted.md": "# Deaths\n" + "".join(f"-\xa0{day}\xa0–\xa0{text}\n" for day, text in STORMS),
    "named.csv": "Entry date,Date of storm,Event\n" + "".join(f"2024-01-01,{day},{text}\n" for day, text in STORMS),
    "terms.html": "<dl><dt>3 Feb 2019</dt><dd>Snow shuts the pass.</dd><dd>12 cars are stuck.</dd><dt>20 Nov 2019</dt><dd>Hail falls.</dd></dl>",
    "2019_storms.csv": "month,day,event\n2,3,Snow shuts the pass.\nFeb,3,12 cars are stuck.\n11.0,20,Hail falls.\n",
    "titled.csv": "Storms of 2019;\n\nDate;Event\n3.2.;Snow shuts the pass.\n3.2.;12 cars are stuck.\n20.11.;Hail falls.\n",
    "sections.csv": "Date,Event\n2019,\nFebruary,\n3,Snow shuts the pass.\n3,12 cars are stuck.\nNov 20,Hail falls.\n",
    "year.csv": "Year,Date,Event\n2019,Feb 3,Snow shuts the pass.\n2019,Feb 3,12 cars are stuck.\n2019,Nov 20,Hail falls.\n",
    "slides.csv": "Year,Month,Day,End Year,Headline,Text,Media,Type\n,,,,Storms,Welcome,,title\n2018,,,2020,Cold years,,,era\n2019,2,3,,Snow shuts the <i>pass</i>.,,,\n2019,2,3,,,12 cars are stuck.,,\n2019,11,20,,Hail falls.,,,\n",
    "slides.json": json.dumps({"title": {"text": {"headline": "Storms"}}, "eras": SLIDES[:1], "events": SLIDES}),
    "old-slides.json": json.dumps({"timeline": {"headline": "Storms", "startDate": "2019,1", "date": [{"startDate": day.replace("-", ","), "headline": text} for day, text in STORMS]}}),
    "chronicle.json": json.dumps({"format": 1, "from": "2019-01-01", "entries": [{"rank": 1, "date": day, "text": text, "events": ["e1"], "articles": [{"date": "2019-01-01", "title": "Other"}]} for day, text in STORMS]}),
}  # fmt: skip


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("references")

    def read(name, content, encoding="utf-8", **settings):
        (folder / name).write_bytes(content.encode(encoding))
        return read_entries(folder / name, InputSettings(**settings))

    return read


def rows(reading):
    return [
        (row.reason, row.excerpt) if isinstance(row, SetAside) else (str(row.period), row.text)
        for row in reading.rows
    ]


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_entries(read, name):
    assert rows(read(name, FORMS[name])) == STORMS
    assert rows(read(name, FORMS[name].replace("\n", "\r\n"), "utf-16")) == STORMS


def test_what_was_left_out_or_supplied_is_noted_and_rows_are_the_files(read):
    reading = read("unmarked_2019.md", FORMS["unmarked_2019.md"])
    assert reading.notes == [
        "These sections were not read: Incumbents, Deaths.",
        "Dates without a year were read as 2019, from the file's name.",
    ]
    assert [row.row for row in reading.rows] == [10, 11, 15]


def test_a_slide_is_its_headline_and_text_and_may_have_only_a_year(read):
    slide = {
        "start_date": {"year": 1978, "month": ""},
        "text": {"headline": "Flood<br>year", "text": "R&amp;D helps."},
    }
    assert rows(read("a.json", json.dumps({"events": [slide]}))) == [
        ("1978-01-01 to 1978-12-31", "Flood year: R&D helps.")
    ]


def test_a_bullet_that_names_a_story_opens_the_entries_under_it(read):
    content = "- 3 May 2019 – Varn floods:\n  - A dam bursts.\n  - September 11 Bridge falls.\n"
    assert rows(read("a.md", content)) == [
        ("2019-05-03", "Varn floods: A dam bursts."),
        ("2019-05-03", "Varn floods: September 11 Bridge falls."),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "date,text\n,{}\n"), ("a-2019.md", "# Storms of 2019\n- {}\n"), ("a.txt", "{}\n")],
)
def test_an_entry_without_a_date_is_set_aside_whole(read, name, content):
    text = "Snow shuts the pass " + "and it goes on " * 30 + "to the end."
    assert rows(read(name, content.format(text))) == [("no date", text)]


def test_undated_lines_without_full_stops_are_entries_and_no_headings(read):
    assert rows(read("a.txt", "Snow shuts the pass\n\nHail falls\n")) == [
        ("no date", "Snow shuts the pass"),
        ("no date", "Hail falls"),
    ]


def test_a_mistyped_date_is_reported_and_does_not_take_its_headings(read):
    content = "## February 2019\n- 30 February: Snow.\n- 2019-02-31: Hail.\n- 32 February – Sleet.\n"
    assert [reason for reason, _ in rows(read("a.md", content))] == ["unreadable date"] * 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "3 March: Snow.\n", "no year.*file's name"),
        ("a-2019.txt", "3/4: Snow.\n5/6: Hail.\n", '"3/4" in row 1 is ambiguous.*date_order'),
        ("a.html", "<div>" * 300, "nested more than"),
        ("a.xls", "", r"Save it as \.xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content).reference()


SHEET = "Start Year,Start Month,Start Day,Country,Disaster Type,Total Deaths,Event Name\n2019,2,3,Varn,Flood,12.0,\n2019,3,,Ostia,Storm,,\n"


def test_a_sheet_without_sentences_gets_a_template_that_works_as_pasted(read):
    with pytest.raises(InputError, match=r"Its columns are: Start Year, .*Total Deaths") as raised:
        read("my floods.csv", SHEET)
    pasted = tomllib.loads(str(raised.value).split("\n\n")[1])["input"]
    assert rows(read("my floods.csv", SHEET, **pasted)) == [
        ("2019-02-03", "Flood in Varn kills 12."),
        ("2019-03-01 to 2019-03-31", "Storm in Ostia."),
    ]


def test_a_template_that_names_no_column_is_refused(read):
    with pytest.raises(InputError, match=r"names \{Dead\}, which is not a column"):
        read("a.csv", SHEET, templates={"a": "{country}: {Dead}"})


def test_a_sentence_is_found_under_any_name_but_a_list_of_places_is_none(read):
    reading = read("a.csv", "Date,Where,Notes\n2019-02-03,Varn,Snow shuts the pass for days.\n")
    assert rows(reading) == [("2019-02-03", "Snow shuts the pass for days.")]
    assert '"Notes"' in reading.notes[0]
    with pytest.raises(InputError, match="no column with a sentence"):
        read("a.csv", "Date,Where\n2019-02-03,Varn Ostia Eastmere and Port Varn provinces\n")


def test_entries_of_one_word_prompt_a_template(read):
    assert (
        "[input.templates]" in read("a.csv", "Date,Event,Country,Deaths\n2019-02-03,Flood,Varn,12\n").notes[0]
    )


@settings(max_examples=40)
@given(st.text("ab{}[]\\1", min_size=1))
def test_a_cell_is_never_read_as_a_template(read, cell):
    assert rows(
        read("a.csv", f"date,what is\n2019-02-03,{cell}\n", templates={"a": "{what is}[ {what_is}]"})
    ) == [("2019-02-03", f"{cell} {cell}")]


PIECES = [
    "\n",
    "\n\n",
    "- ",
    "  ",
    "# ",
    "3 May",
    "2019",
    ": ",
    "Events",
    "Snow.",
    "|",
    "<li>",
    "<ul>",
    "<td>",
    "<table>",
    "1. ",
]


@settings(max_examples=60)
@given(st.sampled_from(["a.txt", "a.md", "a.html"]), st.lists(st.sampled_from(PIECES), max_size=20))
def test_any_outline_gives_rows_or_a_message(read, name, pieces):
    with suppress(InputError):
        assert all(text for _, text in rows(read(name, "".join(pieces))))
