"""A workspace in a bucket, from the command line's side."""

import gzip
from datetime import UTC, date, datetime, timedelta
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import pandas as pd
import pytest

import chronicle
from chronicle.core.errors import TransientError, WorkspaceError
from chronicle.core.locations import is_vacant, locate, write_whole
from chronicle.core.records import Period
from chronicle.orchestration import schedule_zone
from chronicle.pipeline import site
from chronicle.pipeline.stages.ingest import ingest
from chronicle.pipeline.workspace import Workspace
from chronicle.service import forget
from chronicle.service.backup import backup, restore
from chronicle.service.edit import Editor
from chronicle.service.forget import purge
from chronicle.service.maintain import prune
from chronicle.store import articles, tables
from tests.cluster.corpus import BUILT, NAME, make_workspace, site_files
from tests.released.test_upgrade import FORMAT_1
from tests.servers import HOST, free_ports

pytestmark = pytest.mark.services
DAY = date(2020, 3, 14)


def table(title):
    return pd.DataFrame(
        [{"id": title[0], "date": str(DAY), "title": title, "text": "It happened in town that morning."}]
    )


def deliver(root, title):
    (root / "inbox" / f"{title[0]}.csv").write_text(table(title).to_csv(index=False))


def titles_after_reading(location):
    with Workspace(location) as workspace:
        ingest(workspace)
        return sorted(each.article.title for each in articles.read(workspace.database, Period(DAY, DAY)))


def test_news_of_every_packing_is_read_from_the_bucket_and_again_when_it_changes(bucket):
    chronicle.init(bucket)
    root, zipped, workbook = locate(bucket), BytesIO(), BytesIO()
    with ZipFile(zipped, "w") as archive:
        archive.writestr("inner.csv", table("Zip").to_csv(index=False))
    table("Excel").to_excel(workbook, index=False)
    files = {
        "2020/März [1].jsonl.gz": gzip.compress(table("Gzip").to_json(orient="records", lines=True).encode()),
        "a.parquet": table("Parquet").to_parquet(),
        "a.xlsx": workbook.getvalue(),
        "a.zip": zipped.getvalue(),
        "broken.zip": b"PK",
        "empty.csv": b"",
    }
    for name, content in files.items():
        (root / "inbox" / name).write_bytes(content)
    deliver(root, "Cold")
    assert titles_after_reading(bucket) == ["Cold", "Excel", "Gzip", "Parquet", "Zip"]

    deliver(root, "Calm")
    assert titles_after_reading(bucket) == ["Calm", "Excel", "Gzip", "Parquet", "Zip"]


def test_a_backup_moves_a_workspace_into_a_bucket_and_back(bucket, tmp_path):
    chronicle.init(first := tmp_path / "first")
    (first / "references" / "war.csv").write_text("date,text\n2020-03-14,It began.\n")
    deliver(first, "Old")
    titles_after_reading(first)
    with Workspace(first) as workspace:
        backup(workspace, tmp_path / "first.zip")
    restore(tmp_path / "first.zip", root := locate(bucket))
    deliver(root, "New")
    assert titles_after_reading(bucket) == ["New", "Old"]

    with Workspace(bucket) as workspace:
        backup(workspace, tmp_path / "second.zip")
    restore(tmp_path / "second.zip", last := tmp_path / "last")
    assert titles_after_reading(last) == ["New", "Old"]
    assert (last / "references/war.csv").read_text() == (first / "references/war.csv").read_text()

    root.fs.rm(root.path, recursive=True)
    with pytest.raises(WorkspaceError, match=r"store .* is not empty"):
        restore(tmp_path / "first.zip", root)
    assert is_vacant(root)
    chronicle.init(bucket)
    assert titles_after_reading(bucket) == ["New", "Old"]


def test_pruning_deletes_old_files_that_nothing_names(bucket):
    chronicle.init(bucket)
    with Workspace(bucket) as workspace:
        kept, unused = (workspace.objects.put_arrays("blocks", {"a": [number]}) for number in (1, 2))
        workspace.database.settle("model", kept)
        prune(workspace)
        assert workspace.objects.path(unused).exists()

        workspace.clock = lambda: datetime.now(UTC) + timedelta(100)
        prune(workspace)
        assert [name for name, _ in workspace.objects.written_before(workspace.clock())] == [kept]


def test_the_site_has_content_types_and_nothing_outside_it_is_served(bucket):
    chronicle.init(bucket)
    write_whole(page := locate(bucket) / "site" / "index.html", b"<p>")

    assert page.stat().as_info()["ContentType"] == "text/html; charset=utf-8"
    assert site.read(page.parent, "index.html") == b"<p>"
    for name in ("missing.html", "../chronicle.toml", f"{bucket}/chronicle.toml"):
        assert site.read(page.parent, name) is None


def test_the_schedule_follows_the_time_zone_in_the_bucket(bucket, tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path))
    (locate(bucket) / "chronicle.toml").write_text('timezone = "Asia/Tokyo"')
    assert schedule_zone(bucket) == "Asia/Tokyo"


def test_what_would_split_the_workers_is_refused(bucket, tmp_path):
    with pytest.raises(WorkspaceError, match="Workers cannot read"):
        chronicle.init(bucket, news=tmp_path)
    chronicle.init(bucket)
    with Workspace(bucket) as workspace, pytest.raises(WorkspaceError, match="needs OpenSearch"):
        workspace.search_engine()
    chronicle.init(f"{bucket}-too")
    with pytest.raises(WorkspaceError, match=f"belongs to {bucket}\\."):
        Workspace(f"{bucket}-too")


def test_a_fault_of_the_storage_is_not_taken_for_a_missing_file(storage, monkeypatch):
    with pytest.raises(WorkspaceError, match="NoSuchBucket"):
        chronicle.init(f"s3://{uuid4().hex}/news")
    with pytest.raises(WorkspaceError, match="s3://BUCKET/FOLDER") as malformed:
        Workspace("s3://tests:s3cr3t@bucket/news")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{HOST}:{free_ports(1)[0]}")
    with pytest.raises(TransientError, match="did not answer") as unreachable:
        Workspace("s3://bucket/news")

    assert "s3cr3t" not in f"{malformed.value} {unreachable.value}"


def test_an_edit_and_a_takedown_reach_the_site_in_the_bucket(bucket, opensearch_url, tmp_path, monkeypatch):
    monkeypatch.setenv("CHRONICLE_OPENSEARCH_URL", opensearch_url)
    root = make_workspace(bucket, tmp_path)
    chronicle.backfill(bucket, BUILT.first, BUILT.last)
    first, second, *_ = chronicle.edition(bucket, NAME).entries
    url = first.articles[0].url

    with Workspace(bucket) as workspace:
        Editor(workspace, NAME, "Ed").reword(second.id, "Our own line.")
        forget.delete(workspace, forget.of_articles(workspace, [url]), "Ed", "Retracted")
        purge(workspace)
        assert articles.named(workspace.database, url) == []

    files = site_files(root)
    assert b"Our own line." in files[f"{NAME}/chronicle.json"]
    assert [name for name, content in files.items() if url.encode() in content] == []


def test_a_backup_of_the_first_release_is_migrated_into_postgresql(bucket):
    restore(FORMAT_1 / "backup.zip", locate(bucket))
    with Workspace(bucket) as workspace:
        assert workspace.database.format() == tables.FORMAT
        assert {"hide", "pin"} <= {edit.action for edit in Editor(workspace, "disasters").log()}
    assert any(entry.edits for entry in chronicle.edition(bucket, "disasters").entries)


def test_brackets_in_a_key_are_no_pattern(bucket):
    chronicle.init(bucket, about={"war 1": "battles"})
    references = locate(bucket) / "references"
    (references / "war [1].toml").write_bytes((references / "war 1.toml").read_bytes())
    chronicle.retire(bucket, "war [1]")
    assert {each.name for each in references.rglob("*.toml")} == {"war [1].toml", "war 1.toml"}
    assert [each.name for each in references.glob("*.toml")] == ["war 1.toml"]
