import json
import random
import shutil
import sys

import pytest
from pydantic import TypeAdapter

from chronicle.core.text.sentences import clean_title
from chronicle.method import fitted
from chronicle.method.fitted import Phrasing
from fitting import labels
from fitting.__main__ import main
from fitting.corpus import Corpus
from fitting.regression import Row, prior
from tests import small_workspace


def test_the_labels_hold_ids_and_digests_and_no_text():
    found = [each for corpus in labels.corpora() for each in labels.read_labels(corpus)]
    assert len({each.article for each in found}) >= 5000
    assert {each.grade for each in found} == set(labels.WORTH)
    assert all(int(line.digest, 16) >= 0 for each in found for line in each.lines)


def test_a_weight_may_depend_on_the_references_share_of_figures():
    draw = random.Random(0).gauss
    rows = [
        Row({"toll": (x := draw(0, 1))}, x > 0 if share else 0.5, str(share), share) for share in (0, 1) * 300
    ]
    found = prior(rows, 1)
    assert abs(found.blended(0).weights["toll"]) < 0.2 < 2 < found.blended(1).weights["toll"]


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="Fitting needs gensim, which has no build for it.")
def test_the_script_learns_what_the_labels_say_and_fits_every_shipped_feature(
    tmp_path_factory, tmp_path, monkeypatch
):
    monkeypatch.setattr(labels, "FOLDER", tmp_path)
    folders = [shutil.move(small_workspace.copy(tmp_path_factory), tmp_path / name) for name in "abc"]
    (tmp_path / "a.tsv").touch()
    rows = ["chronicle\tarticle\tgrade\tprintable\tunprintable"]
    for article in [each for each in Corpus(folders[0]).articles.values() if each.date.year == 2024][::2]:
        line, is_deadly = f"{article.id}:{labels.digest(clean_title(article.title))}", "kill" in article.title
        grade = "great" if "quake" in article.title else "minor"
        rows += [
            f"{name}\t{article.id}\t{grade}\t{line * is_deadly}\t{line * (not is_deadly)}"
            for name in ("disasters", "sports")
        ]
    for name in "abc":
        (tmp_path / f"{name}.tsv").write_text("\n".join(rows))

    main([*map(str, folders), "--out", str(tmp_path / "out")])

    phrases, weights = (
        json.loads((tmp_path / f"out/{name}.json").read_text("utf-8")) for name in ("phrases", "weights")
    )
    kills, wins = Phrasing(fitted.Phrases(**phrases)).of(["Fire kills nine", "Team wins final"])["printable"]
    assert kills > 0 > wins
    new, shipped = TypeAdapter(fitted.Weights).validate_python(weights), fitted.weights()
    assert new.line.weights.keys() == shipped.line.weights.keys()
    assert new.story.with_figures.weights.keys() == shipped.story.with_figures.weights.keys()


def test_a_workspace_without_labels_is_named(capsys):
    with pytest.raises(SystemExit):
        main(["elsewhere"])
    assert "no labels for elsewhere" in capsys.readouterr().err
