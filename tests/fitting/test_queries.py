import shutil

from pydantic import TypeAdapter

from chronicle.core.fingerprints import article_key
from chronicle.method import fitted
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles
from fitting.queries import cases
from fitting.queries.__main__ import main
from tests import small_workspace


def test_the_script_fits_every_shipped_feature(tmp_path_factory, tmp_path, monkeypatch):
    shipped, folder = (
        fitted.queries(),
        shutil.move(small_workspace.copy(tmp_path_factory), tmp_path / "small"),
    )
    with Workspace(folder) as workspace:
        news = [each.article for each in articles.read(workspace.database, small_workspace.BUILT)]
    rows = [
        f"{name}\t{each.id}\t{('off-topic', 'minor', 'great')[article_key(each) % 3]}"
        for each in news
        for name in ("deadly", "timeline deadly")
    ]
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/small.tsv").write_text("\n".join(["chronicle\tarticle\tgrade", *rows]))
    (tmp_path / "kinds.toml").write_text('[deadly]\nabout = "people killed"\nlike = ["Floods kill nine."]')
    (tmp_path / "timelines.toml").write_text('[small]\ndeadly = "people killed"')
    monkeypatch.setattr(cases, "FOLDER", tmp_path)

    main([str(folder), "--encoded", str(folder), "--encoder", "none", "--out", str(tmp_path)])

    new = TypeAdapter(fitted.Queries).validate_json((tmp_path / "queries.json").read_bytes())
    for name in ("plain_list", "timeline"):
        for part in ("belonging", "worth"):
            own, theirs = (getattr(getattr(each, name), part).weights for each in (new, shipped))
            assert own.keys() == theirs.keys()
