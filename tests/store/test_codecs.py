"""stored.txt has the bytes of each kind of record that lasts. Users' workspaces hold the like of them.

A new field changes its line, and needs a default or a migration. Nothing else may.
"""

import json
from dataclasses import dataclass, make_dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import select

from chronicle.core import codecs
from chronicle.core.codecs import stored
from chronicle.core.fingerprints import fingerprint
from chronicle.core.records import (
    Citation,
    Day,
    Edition,
    Entry,
    Facts,
    Figure,
    Input,
    Period,
    Place,
    Provenance,
    Quote,
    Relative,
)
from chronicle.method.editing import Edit
from chronicle.method.editing.corrections import Correction
from chronicle.method.editing.drafts import Draft, Item
from chronicle.method.stories import Stories
from chronicle.method.subediting import Answer, Brief, Exchange, Question, Usage
from chronicle.method.tahbm import Assignments, SharedCounts
from chronicle.pipeline import edits, questions
from chronicle.pipeline.journal import Findings, LabelCounts, LanguageCount, NewEdition, RunReport
from chronicle.pipeline.stages import snapshots
from chronicle.pipeline.stages.snapshots import Block, Snapshot
from chronicle.pipeline.stages.stories import Manifest, StoryBlock, write_stories
from chronicle.store import tables
from chronicle.store.census import SourceCensus
from chronicle.store.checks import Outcome
from chronicle.store.deliveries import Bookmark
from chronicle.store.editions import read_edition, write_edition
from chronicle.store.objects import Objects

FROZEN = dict(
    line.split(": ", 1) for line in Path(__file__).with_name("stored.txt").read_text("utf-8").splitlines()
)

# By keyword, and with no two values of a record alike, so that fields which change places are noticed.
DAY, LATER = date(2024, 1, 2), date(2024, 1, 3)
PERIOD = Period(first=DAY, last=LATER)
ARTICLE = Citation(id="a", title="Séisme", date=DAY, source="Wire", url="https://a.example/1")
QUOTE = Quote(date=LATER, text="Nine die.", article=ARTICLE)
PLACE = Place(name="Lyon", country="FR", lat=45.75, lon=4.85, quote="In Lyon.", article=ARTICLE)
FIGURE = Figure(
    value=9,
    as_of=LATER,
    article=ARTICLE,
    currency="EUR",
    earlier=(Figure(value=2.5, as_of=DAY),),
    quote="It cost 9.",
    claimed_by="Police",
    of="damage",
)
FACTS = Facts(places=(PLACE,), figures={"money": FIGURE}, day=Day(value=DAY, quote="Today.", article=ARTICLE))
ENTRY = Entry(
    id="e",
    rank=2,
    date=DAY,
    text="A quake.",
    score=0.5,
    articles=(ARTICLE,),
    article_count=3,
    events=("e", "f"),
    coverage={"2024-01-02": 3},
    outlets={"Wire": 3},
    words=("quake",),
    related=(Relative(event="g", article=ARTICLE),),
    edits=("pinned",),
    facts=FACTS,
    developments=(QUOTE,),
    written_by="model",
)
PROVENANCE = Provenance(
    version="1.0",
    seed=7,
    reference=Input(count=1, period=PERIOD, fingerprint="r"),
    news=Input(count=2, period=PERIOD, fingerprint="n"),
    settings={"top": 5},
)
EDITION = Edition(
    name="quakes",
    period=PERIOD,
    as_of=LATER,
    entries=(ENTRY,),
    provisional=True,
    notes=("Early.",),
    provenance=PROVENANCE,
)
ITEM, OTHER = (
    Item(entry=Entry(name, 1, DAY, "A line.", 0.0, (), 0, ()), articles={5: (DAY, "Wire")}, other_lines=lines)
    for name, lines in (("i", (QUOTE,)), ("j", ()))
)
EDIT = Edit(
    number=1,
    who="Ed",
    made="2024-01-04T00:00:00+00:00",
    action="correct",
    as_of=LATER,
    item=ITEM,
    other=OTHER,
    text="Words.",
    date=DAY,
    undoes=4,
    quote=QUOTE,
    correction=Correction(fact="place", value=PLACE),
    key="form",
    is_of_line=True,
)
BRIEF = Brief(examples=("A flood.",), guidance="No sport.")
EXCHANGE = Exchange(
    Question(
        brief=BRIEF.id,
        lines=(QUOTE,),
        facts=Facts(places=(PLACE,)),
        developments=(QUOTE, QUOTE),
        articles=3,
        days=2,
        wanted=(Quote(DAY, "Pinned.", ARTICLE),),
        writes=True,
    ),
    Answer(
        story="s",
        reason="Deadly.",
        event="Lyon quake",
        belongs=True,
        importance=60,
        line=1,
        day="2024-01-02",
        text="A quake.",
        rests_on=(1,),
    ),
    "model",
)
FINDINGS = Findings(
    languages=[LanguageCount(code="de", articles=7, reading="measured")],
    sources=[SourceCensus("Wire", kept=1, unmodelled=2, duplicate=3, wordless=4, deferred=5, corrected=6)],
    unusable=[("a.csv", "no date", 1)],
    checks=[
        Outcome(
            "a", subject="b", name="c", severity="error", expected="d", found="e", remedy="f", passed=True
        )
    ],
    labels=[LabelCounts("quakes", examples=1, examples_found=2, positives=3, negatives=4)],
    trace=[-1.5],
    changes=[
        NewEdition("q", year=2024, number=2, as_of=DAY, entries=3, added=["a"], removed=["b"], reworded=[])
    ],
    usages=[Usage("quakes", requests=1, tokens=2, failures={"refused": 3}, unasked=4, rejected_lines=5)],
)
RECORDS = {
    "draft": Draft(
        frame=Edition("quakes", PERIOD, LATER, ()),
        top=5,
        chosen=(ITEM,),
        runners_up=(OTHER,),
        version=6,
        reader="r",
    ),
    "snapshot": Snapshot(
        settings="s",
        topics=2,
        generation=3,
        counts="counts/c.npz",
        blocks={"2024-01": Block(file="blocks/b.npz", articles=4, topic_words=5)},
        trace=(-1.5,),
    ),
    "stories": Manifest(
        blocks={"2024-01": StoryBlock(stories="stories/s.npz", notable="stories/n.npz")},
        tallies={"2024-01": "tally/t.npz"},
    ),
    "run report": RunReport(notes=["Done."], work=1.5, findings=FINDINGS),
    "bookmark": Bookmark(cursor={"etag": "1"}, resting_until="2024-01-04"),
}
ARTICLES = Assignments(
    keys=np.array([1], np.int64),
    digests=np.array([2], np.int64),
    days=np.array([3], np.int32),
    lengths=np.array([2], np.int32),
    relevant=np.array([0], np.int8),
    topics=np.array([1], np.int32),
    events=np.array([4], np.int64),
    words=np.array([7, 8], np.int64),
    is_event_word=np.array([1, 0], np.int8),
)


@pytest.fixture
def objects(tmp_path):
    return Objects(tmp_path / "objects")


def described(arrays):
    """numpy's own framing is not ours to hold."""
    return json.dumps({name: [each.dtype.descr, each.tolist()] for name, each in arrays.items()})


@pytest.mark.parametrize("kind", RECORDS)
def test_a_record_keeps_its_bytes(objects, kind):
    record = RECORDS[kind]
    assert objects.read(name := objects.put_record("records", record)).decode() == FROZEN[kind]
    assert objects.record(name, type(record)) == record
    assert codecs.to_plain(record) == json.loads(FROZEN[kind])


def test_an_edition_keeps_its_bytes(objects):
    contents = objects.read(version := write_edition(objects, EDITION)).decode()
    frame, [month], _ = json.loads(contents).values()
    assert objects.read(frame).decode() == FROZEN["edition's frame"]
    assert objects.read(month).decode() == FROZEN["edition's month"]
    assert (contents, read_edition(objects, version)) == (FROZEN["edition"], EDITION)


def test_an_edit_keeps_its_bytes(database):
    with database.transaction() as connection:
        edits.write(connection, "quakes", EDIT)
        assert connection.exec_driver_sql("SELECT edit FROM edits").scalar() == FROZEN["edit"]
    assert edits.read(database, "quakes") == [EDIT]


def test_an_exchange_keeps_its_bytes_and_the_ids_by_which_it_is_found(database):
    questions.add(database, [EXCHANGE])
    [row] = database.rows(select(tables.questions))
    assert (row.question, row.answer) == (FROZEN["question"], FROZEN["answer"])
    assert (row.id, row.brief) == (FROZEN["question's id"], FROZEN["brief's id"])
    assert questions.exchanges(database, BRIEF.id, PERIOD) == [EXCHANGE]


def test_arrays_keep_their_names_and_types(objects):
    files = {
        "block": snapshots.write_block(objects, ARTICLES).file,
        "counts": snapshots.write_counts(objects, SharedCounts.of(ARTICLES, 2)),
        "month of stories": write_stories(objects, Stories.empty()).stories,
    }
    assert {kind: described(objects.arrays(name)) for kind, name in files.items()} == {
        kind: FROZEN[kind] for kind in files
    }


def test_renaming_a_class_or_a_field_changes_no_byte():
    span = stored("first last")(make_dataclass("Span", [("start", date), ("end", date)]))
    count = stored("count period fingerprint")(
        make_dataclass("Count", [("n", int), ("days", span), ("of", str)])
    )
    renamed, record = count(2, span(DAY, LATER), "n"), PROVENANCE.news

    assert codecs.encode(renamed) == codecs.encode(record)
    assert codecs.decode(count, codecs.encode(record)) == renamed
    assert codecs.from_plain(count, codecs.to_plain(record)) == renamed
    assert codecs.from_fields(span, codecs.to_fields(PERIOD)) == renamed.days
    assert fingerprint(renamed) == fingerprint(record)


def test_a_field_without_a_stored_name_is_refused():
    with pytest.raises(TypeError, match="Span needs a stored name for each of: start end"):

        @stored("first")
        @dataclass
        class Span:
            start: date
            end: date
