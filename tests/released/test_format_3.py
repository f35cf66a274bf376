"""A workspace and its backup as format 3 wrote them. Every version must open both, so never remake them.

They are those of format 1, upgraded by the night of 22 January 2024.
"""

import json
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest

import chronicle
from chronicle import fiction
from chronicle.core.fingerprints import fingerprint
from chronicle.core.links import masked
from chronicle.core.records import Period
from chronicle.method.editing.drafts import Draft, entry_citing
from chronicle.pipeline.stages.publish import publish
from chronicle.pipeline.workspace import Workspace
from chronicle.service.backup import restore, verify
from chronicle.store import articles, deliveries, editions
from chronicle.store.database import advance
from chronicle.store.editions import read_edition, write_edition

FIXTURE = Path(__file__).with_name("format_3")
NEXT_DAY = date(2024, 1, 23)


def lines(root):
    entries = chronicle.edition(root, "disasters").entries
    return [(each.id, each.rank, str(each.date), each.text, list(each.edits)) for each in entries]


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
            edition = read_edition(objects, version)
            edition = replace(edition, entries=tuple(map(leaking, edition.entries)))
            editions.substitute(database, {version: write_edition(objects, edition)})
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
