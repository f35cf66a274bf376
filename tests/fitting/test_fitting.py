import shutil

import pytest
from pydantic import TypeAdapter

from chronicle import fiction
from chronicle.core.text.sentences import clean_title
from chronicle.method.fitted import Linear, Weights
from chronicle.method.reader.bundle import RANKING, SHIPPED
from fitting import digest
from fitting.ranking import __main__ as script
from fitting.ranking import cases
from fitting.ranking.labels import read_labels
from tests import small_workspace


def models(folder):
    weights = vars(TypeAdapter(Weights).validate_json((folder / RANKING).read_bytes()))
    nested = {f"{name} {way}": each for name in ("skimmed", "judged") for way, each in weights[name].items()}
    return nested | {name: each for name, each in weights.items() if isinstance(each, Linear)}


def label_rows(news):
    """Of an editor who wants major stories, and prints no title but one that says "kill"."""
    articles = {each.id: each for each in news.articles}
    yield "chronicle\tarticle\tgrade\tprintable\tunprintable\tevent"
    for number, story in enumerate(news.stories, 1):
        for article in map(articles.get, sorted(story.article_ids)):
            line, is_fit = f"{article.id}:{digest(clean_title(article.title))}", "kill" in article.title
            for name, belongs in {
                "disasters": story.topic == "disasters",
                "floods": story.kind == "flood",
                "timeline deadly": story.kind in ("flood", "earthquake"),
            }.items():
                grade = "off-topic" if not belongs else "great" if story.major else "minor"
                yield f"{name}\t{article.id}\t{grade}\t{line * is_fit}\t{line * (not is_fit)}\t{number}"


def test_the_labels_hold_ids_and_digests_and_no_text():
    found = [each for path in cases.FOLDER.glob("*/*.tsv") for each in read_labels(path)]
    assert len({each.article for each in found}) >= 5000
    assert {each.grade for each in found} == set(cases.WORTH)
    assert all(int(line.digest, 16) >= 0 for each in found for line in each.lines)


def test_the_script_learns_what_the_labels_say_and_fits_every_shipped_feature(
    tmp_path_factory, tmp_path, monkeypatch
):
    folder = shutil.move(small_workspace.copy(tmp_path_factory), tmp_path / "small")
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/small.tsv").write_text("\n".join(label_rows(fiction.generate(small_workspace.NEWS))))
    (tmp_path / "kinds.toml").write_text('[floods]\nabout = "floods"\nlike = ["Floods kill nine."]')
    (tmp_path / "timelines.toml").write_text('[small]\ndeadly = "people killed"')
    for module in (cases, script):
        monkeypatch.setattr(module, "FOLDER", tmp_path)

    script.main([str(folder), "--rounds", "1", "--out", str(tmp_path / "out")])

    new, shipped = models(tmp_path / "out"), models(SHIPPED)
    assert {name: set(e.weights) for name, e in new.items()} == {
        n: set(e.weights) for n, e in shipped.items()
    }
    assert new["line"].weights["a toll"] > 0
    assert new["judged words"].weights["odds"] > 0
    assert new["story"].weights["reports"] > 0


def test_a_workspace_without_labels_is_named(capsys):
    with pytest.raises(SystemExit):
        script.main(["elsewhere"])
    assert "no labels for elsewhere" in capsys.readouterr().err
