import io
import zipfile
from dataclasses import replace
from datetime import timedelta

import pytest
import pyzstd

import chronicle
from chronicle.core.arrays import packed
from chronicle.core.errors import InputError, TransientError, WorkspaceError
from chronicle.core.records import REMOVED, Article, Period
from chronicle.pipeline import site
from chronicle.pipeline.stages import closed_years, embed, publish
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.stages.publish import replaced_reports
from chronicle.service import backup, forget
from chronicle.service.edit import Editor
from chronicle.service.events import Catalogue
from chronicle.service.maintain import maintain, refit
from chronicle.service.published import rollback
from chronicle.store import progress
from tests.pipeline.test_identity import read
from tests.pipeline.world import BUILT, MONDAY, TUESDAY, news

WORD = "zanthrax"
FALSE = [
    Article(
        f"false-{number}",
        MONDAY,
        title,
        f"{title}, officials said.",
        "The Rumour",
        f"https://r.example/{number}",
    )
    for number, title in enumerate(
        [
            "Powerful earthquake kills 900 people in Zanthrax",
            "Earthquake strikes Zanthrax, killing 900 and destroying homes",
            "At least 900 dead after strong earthquake hits Zanthrax",
            "Quake in Zanthrax leaves 900 dead, thousands homeless",
        ]
    )
]


@pytest.fixture(scope="module")
def rumoured(built, tmp_path_factory):
    world = built.copy(tmp_path_factory.mktemp("rumoured") / "copy")
    world.deliver("rumours", FALSE)
    world.night(MONDAY)
    world.night(TUESDAY)
    assert "Zanthrax" in str(world.published("disasters"))
    return world


@pytest.fixture
def misled(rumoured, tmp_path):
    """A false story has been in two editions."""
    return rumoured.copy(tmp_path / "copy")


def traces(world, text):
    """The files that Chronicle wrote and that hold a text. Packed ones are unpacked."""

    def content(raw):
        raw = pyzstd.decompress(raw) if raw.startswith(b"\x28\xb5\x2f\xfd") else raw
        if not raw.startswith(b"PK"):
            return raw
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            return b"".join(map(archive.read, archive.namelist())).replace(b"\0", b"")

    files = world.files("site", "state", "backups")
    found = (path for path, (raw, _) in files.items() if text.lower().encode() in content(raw).lower())
    return sorted(str(path.relative_to(world.root)) for path in found)


def take_down(world, *names, source=None):
    with world.open() as workspace:
        request = forget.of_source(workspace, source) if source else forget.of_articles(workspace, names)
        forget.delete(workspace, request, "Ed", "Retracted")
        forget.purge(workspace)
    return request


def false_entry(world):
    return next(e for e in chronicle.edition(world.root, "disasters").entries if "Zanthrax" in e.text)


def test_a_forgotten_source_leaves_no_trace_and_does_not_come_back(misled, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache := misled.root / "cache"))
    entry = false_entry(misled)
    misled.deliver(
        "echo", [replace(FALSE[0], source="The Echo", url="", date=TUESDAY)], '{"title": "Zanthrax"}'
    )
    with misled.open() as workspace:
        Editor(workspace, "disasters", "Ed").pin(entry.id)
        ingest(workspace)
        Catalogue.of_workspace(workspace).keep("names", lambda: {"names": packed([WORD])})
        heads = workspace.database.heads()
        backup.rotate(workspace)
    assert {"site", "state", "backups"} == {path.partition("/")[0] for path in traces(misled, WORD)}
    assert "event index names" in heads

    take_down(misled, source="the rumour")
    assert traces(misled, WORD) == list(cache.rglob("*.npz")) == []
    assert len(misled.files("backups")) == 1
    assert REMOVED not in str(misled.published("disasters"))
    assert REMOVED in (misled.root / f"site/disasters/2021/events/{entry.id}.html").read_text()

    misled.deliver("again", [replace(each, id=f"new-{each.id}") for each in FALSE])
    chronicle.update(misled.root, TUESDAY)
    with misled.open() as workspace:
        rollback(workspace, "disasters", None)
        refit(workspace)
        maintain(workspace)
    assert traces(misled, WORD) == []


def test_a_forgotten_article_goes_with_its_copies_and_the_story_is_told_from_the_others(misled):
    entry = false_entry(misled)
    (quoted,) = (each for each in FALSE if each.id == entry.articles[0].id)
    misled.deliver("copy", [replace(quoted, id="copy", source="The Echo", url="", date=TUESDAY)])
    chronicle.update(misled.root, TUESDAY)
    with misled.open() as workspace:
        Editor(workspace, "disasters", "Ed").pin(entry.id)

    assert {each.id for each in take_down(misled, quoted.url).shown} == {quoted.id, "copy"}
    assert traces(misled, quoted.title) == []
    assert false_entry(misled).articles[0].id != quoted.id

    changes = [
        {"id": "other"},
        {"text": "Corrected."},
        {"id": "other", "text": "Corrected.", "date": TUESDAY},
    ]
    misled.deliver("again", [replace(quoted, **change) for change in changes])
    chronicle.update(misled.root, TUESDAY)
    assert traces(misled, quoted.title) == []
    assert not take_down(misled, quoted.url).keys


def delete(world, *names, source=None):
    """Returns the ids that are left."""
    read(world)
    with world.open() as workspace:
        request = forget.of_source(workspace, source) if source else forget.of_articles(workspace, names)
        forget.delete(workspace, request, "Ed", "")
    return {each.id for each in read(world)}


def copy(name, days, **changes):
    return replace(FALSE[0], id=name, source=name, date=MONDAY + timedelta(days), **{"url": ""} | changes)


@pytest.mark.parametrize("source", [None, "The Rumour"])
def test_copies_go_however_late_they_came(empty, source):
    nearly = copy("nearly", 20, text=f"{FALSE[0].text[:-1]} yesterday.")
    amp = copy("amp", 1, title="Quake", text="Shorter.", url=f"{FALSE[0].url}/amp")
    other = copy("other", 1, title="Mill burns", text="")
    empty.deliver("all", [FALSE[0], copy("later", 5), copy("next-year", 400), nearly, amp, other])
    assert delete(empty, FALSE[0].id, source=source) == {"other"}


def test_a_source_takes_no_story_with_it_that_it_only_repeated(empty):
    empty.deliver("all", [copy("wire", -1), FALSE[0]])
    assert delete(empty, source="The Rumour") == {"wire"}


def test_a_forgotten_page_does_not_return_under_another_address_but_its_neighbours_do(empty):
    home = replace(FALSE[1], url="https://r.example/")
    empty.deliver("first", [FALSE[0], home])
    delete(empty, FALSE[0].id, home.id)
    same = [
        "https://r.example/0?utm_source=feed",
        "http://www.r.example/0/#comments",
        "https://r.example/0/amp/",
        "https://r.example/amp/0",
        "https://amp.r.example/0.amp",
        "https://r.example/0?outputType=amp",
        "https://r-example.cdn.ampproject.org/c/s/r.example/0?amp=1",
    ]
    others = {"https://r.example/01", "https://r.example/0?id=2", "https://r.example/camp/0", home.url}
    empty.deliver("again", [Article(url, TUESDAY, f"Page {url}", url=url) for url in [*same, *others]])
    assert {each.id for each in read(empty)} == others


@pytest.mark.parametrize("is_closed", [False, True])
def test_no_page_quotes_what_its_publisher_has_replaced(misled, monkeypatch, is_closed):
    entry = false_entry(misled)
    with misled.open() as workspace:
        Editor(workspace, "disasters", "Ed").pin(entry.id)
    if is_closed:
        monkeypatch.setattr(closed_years, "kept", lambda *_: {MONDAY.year: Period(BUILT.first, TUESDAY)})
    before = {each["text"] for each in misled.published("disasters")["entries"]} - {entry.text}
    misled.deliver("rumours", [replace(e, title="Retraction", text="We were wrong.") for e in FALSE])
    chronicle.update(misled.root, TUESDAY)

    assert [path for path in traces(misled, WORD) if path.startswith("site")] == []
    after = {each["text"] for each in misled.published("disasters")["entries"]}
    assert REMOVED not in after
    assert before <= after or not is_closed
    with misled.open() as workspace:
        told = {(each.entry, each.line, each.now.title) for each in replaced_reports(workspace, "disasters")}
    assert (entry.id, entry.text, "Retraction") in told


def test_a_correction_costs_what_it_changes_and_leaves_no_gap_in_another_chronicle(misled, monkeypatch):
    def correct(name, *reports):
        misled.deliver(name, reports)
        with misled.open() as workspace:
            ingest(workspace)
            publish.publish(workspace, "sports", set())  # As an edit does.
            return replaced_reports(workspace, "disasters")

    entry, uncited = false_entry(misled), Article("u", MONDAY, "Fair opens", url="https://r.example/u")
    correct("other", uncited)
    correct("other", replace(uncited, text="It is small."))
    reads, redone = [], []
    read_edition, write_chronicle = publish.read_edition, site.write_chronicle
    monkeypatch.setattr(publish, "read_edition", lambda *a: reads.append(a[1]) or read_edition(*a))
    monkeypatch.setattr(
        site, "write_chronicle", lambda *a, redo: redone.append(redo) or write_chronicle(*a, redo=redo)
    )
    correct("other", replace(uncited, text="It is large."))
    assert reads == []

    told = correct("rumours", *(replace(each, title="Retraction", text="We were wrong.") for each in FALSE))
    # Monday's edition and Tuesday's, and then the current one, to see whether its gap needs a new edition.
    assert (len(reads), set(redone)) == (3, {"nothing"})
    assert entry.id in {each.entry for each in told}
    assert REMOVED not in str(misled.published("disasters"))
    assert [path for path in traces(misled, WORD) if path.startswith("site")] == []


def test_the_editor_is_told_of_a_new_title_over_a_line_that_stays(world):
    entry = next(
        e for e in chronicle.edition(world.root, "disasters").entries if e.text != e.articles[0].title
    )
    [report] = (each for each in news(BUILT) if each.id == entry.articles[0].id)
    world.deliver("then", [replace(report, title=f"Doubts grow: {report.title}")])
    with world.open() as workspace:
        ingest(workspace)
        publish.publish(workspace, "disasters")
        told = {(each.entry, each.line) for each in replaced_reports(workspace, "disasters")}
    assert (entry.id, report.title) in told
    assert entry.text in {each["text"] for each in world.published("disasters")["entries"]}


def test_an_address_without_its_secret_selects_no_other_article(empty):
    links = [f"https://r.example/view?access_token={each}" for each in "abc"]
    empty.deliver("all", [replace(e, url=link) for e, link in zip(FALSE, links[:2], strict=False)])
    with pytest.raises(InputError, match="2 articles have the link"):
        delete(empty, links[0])
    empty.deliver("more", [Article("", MONDAY, "Mill burns", url=links[2])])
    assert delete(empty, links[2]) == {FALSE[0].id, FALSE[1].id}


def test_old_backups_stay_until_a_clean_one_is_written(empty, monkeypatch):
    def fail(*_):
        raise WorkspaceError("The disk is full.")

    empty.deliver("all", FALSE[:1])
    read(empty)
    with empty.open() as workspace:
        backup.rotate(workspace)
        old = next(empty.root.glob("backups/*.zip")).rename(empty.root / "backups/maintenance-2020-01-01.zip")
    with monkeypatch.context() as patch, pytest.raises(WorkspaceError):
        patch.setattr(backup, "write_archive", fail)
        take_down(empty, FALSE[0].id)
    assert old.exists()
    with empty.open() as workspace:
        forget.purge(workspace)
    assert (len(empty.files("backups")), traces(empty, WORD)) == (1, [])


def test_an_interrupted_takedown_is_off_the_site_and_maintenance_finishes_it(misled, monkeypatch):
    def fail(*_):
        raise TransientError("Interrupted.")

    with misled.open() as workspace:  # As when the news has grown: the name gets a word vector.
        with workspace.database.transaction() as connection:
            progress.forget(connection, embed.STAGE)
        embed.embed(workspace)
        before = workspace.database.heads().keys()
        Catalogue.of_workspace(workspace).keep("names", lambda: {"names": packed([WORD])})
        of_events = workspace.database.heads().keys() - before
    assert of_events and any("/vectors/" in path for path in traces(misled, WORD))
    with monkeypatch.context() as patch, pytest.raises(TransientError):
        patch.setattr(forget.run, "update_model", fail)
        take_down(misled, source="The Rumour")
    assert "takedown is unfinished" in misled.status().stale[0]
    with misled.open() as workspace:
        assert not of_events & workspace.database.heads().keys()
        publish.publish(workspace, "disasters")  # From the old draft, as a run under way would.
        assert not any(path.startswith("site") for path in traces(misled, WORD))
        maintain(workspace)
    assert (traces(misled, WORD), misled.status().stale) == ([], ())


def test_a_day_may_lose_all_its_articles(world):
    world.only("sports")
    gone = {each.id for each in news([BUILT.last, BUILT.first])}
    take_down(world, *gone)
    world.night(MONDAY)
    with world.open() as workspace:
        maintain(workspace)
    assert gone.isdisjoint(a["id"] for e in world.published("sports")["entries"] for a in e["articles"])


def test_a_name_that_is_unknown_or_ambiguous_forgets_nothing(world):
    world.deliver("rows", [replace(each, id="1", source=str(n)) for n, each in enumerate(FALSE)])
    world.night(MONDAY)
    before = world.state()
    for message, names, source in [
        ("4 articles have the id '1'", ["1"], None),
        ("No article has", [FALSE[0].url, ""], None),
        ("No article is from", [], "%"),
    ]:
        with pytest.raises(InputError, match=message):
            take_down(world, *names, source=source)
    assert world.state() == before


@pytest.mark.slow
def test_a_later_report_goes_from_the_facts_and_the_edits_of_an_entry_that_stays(misled, real_reader):
    title = "Zanthrax earthquake death toll rises to 2,400 in Quillmarsh"
    misled.deliver(
        "toll", [replace(FALSE[0], id="toll", date=TUESDAY, title=title, text="", url="https://r.example/t")]
    )
    misled.night(TUESDAY)
    with misled.open() as workspace:
        editor = Editor(workspace, "disasters")
        item = editor.find("Zanthrax")[1]
        assert item.entry.facts.figures["dead"].value == 2400
        for number in range(len(item.other_lines)):
            editor.requote(item.entry.id, number + 1)

    take_down(misled, "toll")

    assert traces(misled, "2,400 in Quillmarsh") == []
    [entry] = (each for each in misled.published("disasters")["entries"] if "Zanthrax" in each["text"])
    assert entry["facts"]["figures"]["dead"]["value"] == 900
