"""A workspace and its backup as format 3 wrote them. Every version must open both, so never remake them.

They are those of format 1, upgraded by the night of 22 January 2024.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.fingerprints import fingerprint
from chronicle.core.links import masked
from chronicle.core.records import Edition, Period
from chronicle.method.editing.drafts import Draft, entry_citing
from chronicle.pipeline import edits
from chronicle.pipeline.stages.publish import publish
from chronicle.pipeline.stages.site import write_site
from chronicle.pipeline.workspace import Workspace
from chronicle.service.backup import restore, verify
from chronicle.store import articles, chronicles, deliveries, editions, progress
from chronicle.store.database import advance
from chronicle.store.editions import read_edition, write_edition

FIXTURE = Path(__file__).with_name("format_3")
NEXT_DAY = date(2024, 1, 23)


def lines(root):
    entries = chronicle.edition(root, "disasters").entries
    return [(each.id, each.rank, str(each.date), each.text, list(each.edits)) for each in entries]


def unpacked(root, *statements):
    """The workspace, with what else that release could have left in its store."""
    shutil.unpack_archive(FIXTURE / "workspace.zip", root)
    with closing(sqlite3.connect(root / "state/store.sqlite", isolation_level=None)) as connection:
        for statement in statements:
            connection.execute(statement)
    return root


@pytest.mark.parametrize(
    ("file", "unpack"), [("workspace.zip", shutil.unpack_archive), ("backup.zip", restore)]
)
def test_it_opens_whole_and_nights_go_on_from_it(file, unpack, tmp_path):
    with ZipFile(FIXTURE / "workspace.zip") as archive:
        entries = json.loads(archive.read("site/disasters/chronicle.json"))["entries"]
    published = [(each["id"], each["rank"], each["date"], each["text"], each["edits"]) for each in entries]
    unpack(FIXTURE / file, tmp_path)
    assert lines(tmp_path) == published
    with Workspace(tmp_path) as workspace:
        verify(workspace)
        for stage in ("accounts", "prepared", "index events"):
            assert progress.done(workspace.database, stage) == {}
        assert workspace.database.head("event index") is None

    fiction.generate(Period(NEXT_DAY, NEXT_DAY)).write_news(tmp_path / "inbox/next")
    chronicle.update(tmp_path, NEXT_DAY)
    assert chronicle.edition(tmp_path, "disasters").as_of == NEXT_DAY
    before, after = ({line[0] for line in each if line[-1]} for each in (published, lines(tmp_path)))
    assert before == after != set()


def test_the_secrets_in_addresses_that_it_stored_leave_the_site(tmp_path):
    shutil.unpack_archive(FIXTURE / "workspace.zip", tmp_path)
    key = "k7Qx29fLm4Tz"
    feed, link = f"https://a.example/{key}/rss", f"https://me:{key}@a.example/1?u={key}"
    with Workspace(tmp_path, migrating=False) as workspace:
        database, objects = workspace.database, workspace.objects
        [(year, draft)] = editions.draft_versions(database, "disasters").items()

        def leaking(entry):
            return entry_citing(entry, lambda article: replace(article, url=link))

        for _, version in editions.history(database, "disasters"):
            is_whole = version.startswith("editions/")  # As format 1 left it.
            edition = objects.record(version, Edition) if is_whole else read_edition(objects, version)
            edition = replace(edition, entries=tuple(map(leaking, edition.entries)))
            leaky = objects.put_record("editions", edition) if is_whole else write_edition(objects, edition)
            editions.substitute(database, {version: leaky})
        leaky = objects.record(draft, Draft).mapped(lambda item: replace(item, entry=leaking(item.entry)))
        with database.transaction() as connection:
            advance(
                connection, editions.draft_head("disasters", year), draft, objects.put_record("drafts", leaky)
            )
            connection.exec_driver_sql("UPDATE articles SET url = ?", (link,))
            connection.exec_driver_sql("UPDATE articles SET id = url WHERE number = 1")
            deliveries.write_bookmark(connection, feed, deliveries.Bookmark({"seen": {}}))
            deliveries.record_poll(
                connection, deliveries.Polled(feed, "2024-01-22T06:00:00+00:00", error=f"{link} failed")
            )

    with Workspace(tmp_path) as workspace:
        publish(workspace, "disasters")
        stored = articles.read(workspace.database, Period(date.min, date.max))
        [poll] = deliveries.poll_history(workspace.database, masked(feed))
        assert deliveries.read_bookmark(workspace.database, masked(feed)).cursor == {"seen": {}}
    site = b"".join(path.read_bytes() for path in (tmp_path / "site").rglob("*") if path.is_file()).decode()
    assert ("https://a.example/1" in site, key in f"{site} {stored} {poll}") == (True, False)


def test_an_upgrade_spares_ordinary_links_keeps_cursors_and_makes_files_private(tmp_path):
    shutil.unpack_archive(FIXTURE / "workspace.zip", tmp_path)
    files = [tmp_path / "chronicle.toml", tmp_path / "state/backup-of-format-1.zip"]
    for path in files:
        path.touch()
        path.chmod(0o644)
    feed = "https://a.example/INTERNATIONAL/48151623429/rss?page=1&key="
    link = "https://b.example/INTERNATIONAL/48151623429/story?id=1"
    with Workspace(tmp_path, migrating=False) as workspace, workspace.database.transaction() as connection:
        connection.exec_driver_sql("UPDATE articles SET url = ?", (link,))
        deliveries.write_bookmark(
            connection, f"{feed}…{fingerprint('a;b')[:4]}", deliveries.Bookmark({"seen": {}})
        )

    with Workspace(tmp_path) as workspace:
        assert {url for _, _, url in articles.headings(workspace.database)} == {link}
        assert deliveries.read_bookmark(workspace.database, masked(f"{feed}a;b")).cursor == {"seen": {}}
    assert {path.stat().st_mode & 0o777 for path in files} == {0o600}


def test_an_edits_copy_of_an_entry_loses_the_facts_that_patterns_found_unless_it_is_the_editors_own(tmp_path):
    facts = {
        "places": [{"name": "Gaza", "country": "MZ"}],
        "figures": {"dead": {"value": 9, "as_of": "2024-01-02"}},
    }
    unpacked(
        tmp_path, f"UPDATE edits SET edit = json_set(edit, '$.item.entry.facts', json('{json.dumps(facts)}'))"
    )
    with Workspace(tmp_path) as workspace:
        log = edits.read(workspace.database, "disasters")
    assert {edit.action: len(edit.item.entry.facts.each) for edit in log[:4]} == {
        "pin": 0,
        "reword": 0,
        "hide": 0,
        "add": 2,
    }


@pytest.mark.parametrize("is_retired", [False, True])
def test_a_chronicle_with_the_name_of_one_of_the_sites_files_gets_another(tmp_path, is_retired):
    expected = lines(unpacked(tmp_path / "plain"))
    root = unpacked(
        tmp_path / "named",
        *(f"UPDATE {table} SET chronicle = 'site.js'" for table in ("editions", "edits", "rollbacks")),
        "UPDATE heads SET name = replace(name, 'disasters', 'site.js')",
        "UPDATE progress SET subject = replace(subject, 'disasters', 'site.js')",
        *["INSERT INTO former_names VALUES ('site.js', NULL)"] * is_retired,
    )
    (folder := root / "references" / (".retired" * is_retired)).mkdir(exist_ok=True)
    (root / "references/disasters.csv").rename(folder / "site.js.csv")
    (root / "site/site.js").unlink()
    (root / "site/disasters").rename(root / "site/site.js")

    with Workspace(root) as workspace:
        assert (editions.names(workspace.database), workspace.chronicles()) == (
            ["site-js"],
            ["site-js"] * (not is_retired),
        )
        assert ("site-js" in chronicles.read_former_names(workspace.database)) == is_retired
        assert len(edits.read(workspace.database, "site-js")) == 6
        (write_site if is_retired else publish)(workspace, "site-js")
    entries = json.loads((root / "site/site-js/chronicle.json").read_bytes())["entries"]
    assert [(e["id"], e["rank"], e["date"], e["text"], e["edits"]) for e in entries] == expected
    assert (root / "site/site.js").is_file()
    assert [each.name for each in folder.glob("*.csv")] == ["site-js.csv"]


def test_an_upgrade_names_the_closed_years_that_stay(tmp_path):
    unpacked(tmp_path, "UPDATE requests SET last = '2024-12-31' WHERE last = '2024-01-22'")
    planned = chronicle.upgrade(tmp_path, dry_run=True)
    assert chronicle.upgrade(tmp_path) == planned
    assert planned.kept == chronicle.upgrade(tmp_path).kept
