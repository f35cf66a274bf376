from dataclasses import replace
from datetime import date

import feedparser
import pytest

import chronicle
from chronicle.core.errors import WorkspaceError
from chronicle.pipeline import site
from chronicle.pipeline.stages.rank import provenance
from chronicle.pipeline.stages.site import write_site
from chronicle.pipeline.workspace import Workspace
from chronicle.service.published import site_file
from chronicle.store import editions
from chronicle.store.editions import read_edition, write_edition
from chronicle.store.progress import request
from tests.publish.editions import HALF, HISTORY, entry


@pytest.fixture
def root(tmp_path):
    chronicle.init(tmp_path)
    return tmp_path


def test_the_site_is_searched_for_drafts_only_after_a_run_that_broke_off(root, monkeypatch):
    def fail(*_):
        raise WorkspaceError("The disk is full.")

    draft = root / "site/disaster/2010/editions/.left.tmp"
    with Workspace(root) as workspace:
        version = write_edition(workspace.objects, HISTORY[0])
        editions.add(workspace.database, "disaster", 2010, None, version, workspace.timestamp())
        write_site(workspace, "disaster")
        draft.touch()
        with monkeypatch.context() as patch, pytest.raises(WorkspaceError):
            patch.setattr(site, "write_whole", fail)
            write_site(workspace, "disaster")
        assert draft.exists()
        write_site(workspace, "disaster")
        assert not draft.exists()


def published(root, *history):
    with Workspace(root) as workspace:
        for each in history:
            parent = editions.current(workspace.database, "disaster").get(2010)
            version = write_edition(workspace.objects, each)
            editions.add(workspace.database, "disaster", 2010, parent, version, workspace.timestamp())
        write_site(workspace, "disaster")
    feed = feedparser.parse((root / "site/disaster/feed.xml").read_bytes())
    return {feed.feed.id, *(item.id for item in feed.entries)}


def test_two_workspaces_share_no_feed_id_and_each_keeps_its_own(tmp_path):
    for name in "ab":
        chronicle.init(tmp_path / name)
    first = published(tmp_path / "a", HISTORY[0])
    assert first.isdisjoint(published(tmp_path / "b", HISTORY[0]))
    assert published(tmp_path / "a", *HISTORY[2:]) < first


def test_a_changed_notice_reaches_the_pages_of_past_editions(root):
    published(root, *HISTORY)
    (root / "chronicle.toml").write_text('[site]\nnotice = "A draft."\n')
    published(root)
    assert all("A draft." in path.read_text("utf-8") for path in root.rglob("*.html"))


def test_provenance_names_the_method_and_nothing_private(root):
    (root / "references/war.csv").write_text("date,text\n2009-05-18,The long war in the north ends.\n")
    (root / "chronicle.toml").write_text(
        'seed = 7\n[news]\nfeeds = ["https://news.example/feed?key=private"]\n'
        '[chronicles.war]\nexclude = ["film"]\n[chronicles.other]\nrequire = ["private"]\n'
    )
    with Workspace(root) as workspace:
        request(workspace.database, HALF)
        made = provenance(workspace, "war", HALF, None)
    assert (made.seed, made.reference.count, made.news.period.last) == (7, 1, HALF.last)
    assert {"model.topics": 50, "chronicles.war.exclude": ["film"]}.items() <= made.settings.items()
    assert "private" not in repr(made)


def test_editions_share_the_months_that_did_not_change(root):
    first = replace(HISTORY[0], entries=(entry("quake", 1), entry("flood", 2, date(2010, 3, 1))))
    reranked = replace(first, entries=(entry("quake", 2, score=0.5), entry("storm", 1, date(2010, 3, 1))))
    with Workspace(root) as workspace:
        versions = [write_edition(workspace.objects, each) for each in (first, reranked)]
        assert [read_edition(workspace.objects, version) for version in versions] == [first, reranked]
        before, after = (workspace.objects.reachable([version]) for version in versions)
    assert (len(after), len(after - before)) == (4, 2), "Only its contents and its March are new."


def test_older_editions_are_brief_if_asked_and_every_address_still_resolves(root):
    def numbered():
        return {path.name: path.read_bytes() for path in (root / "site/disaster/2010/editions").iterdir()}

    published(root, *HISTORY[:2])
    whole, settings = numbered(), (root / "chronicle.toml").read_text()
    (root / "chronicle.toml").write_text(f"{settings}\n[site]\nwhole_editions = 1\n")
    published(root)
    published(root, HISTORY[2])
    assert sorted(brief := numbered()) == ["1.html", "2.html", "3.html", "3.json"]
    assert b'class="entries"' not in brief["2.html"] and b'href="1.html"' in brief["2.html"]
    with Workspace(root) as workspace:
        assert site_file(workspace, "disaster/2010/editions/2.json") == whole["2.json"]
        assert site_file(workspace, "disaster/2010/editions/4.json") is None

    (root / "chronicle.toml").write_text(settings)
    published(root)
    assert whole.items() <= numbered().items()
