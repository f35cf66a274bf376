"""Fit what the reader's marks of a place are worth, on whole entries that it was not trained on."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from chronicle import fitted
from chronicle.reader.protocol import Reader
from chronicle.telling.scene import SURE_SCENE, Candidate, candidates
from chronicle.telling.witnesses import witnesses
from chronicle.text.gazetteer import meanings
from fitting.reader.labels import LabelledEntry
from fitting.regression import Row, linear

FOLDS, C = 5, 0.3


def fit_scene(entries: Sequence[LabelledEntry], reader: Reader) -> None:
    heard = witnesses([each.said for each in entries], reader)
    cases = [
        (number % FOLDS, each.named.rank == "country", Row(each.evidence, is_right(each, entry), ""))
        for number, (entry, own) in enumerate(zip(entries, heard, strict=True))
        for each in candidates(own)
    ]
    models = {}
    for name in ("country", "town"):
        rows = [(fold, row) for fold, is_country, row in cases if is_country == (name == "country")]
        others = [linear([row for fold, row in rows if fold != left], C) for left in range(FOLDS)]
        sure = [row.target for fold, row in rows if others[fold].probability(row.features) >= SURE_SCENE]
        precision, recall = sum(sure) / len(sure), sum(sure) / sum(row.target for _, row in rows)
        print(f"{name:10} {len(rows):5} candidates: precision {precision:.3f}, recall {recall:.3f}")
        models[name] = linear([row for _, row in rows], C)
    written = TypeAdapter(fitted.Scene).dump_json(fitted.Scene(**models), indent=1)
    (fitted.FOLDER / "scene.json").write_bytes(written + b"\n")


def is_right(candidate: Candidate, entry: LabelledEntry) -> bool:
    named = candidate.named
    names = {each.place.name for name in entry.answers["places"] for each in meanings(name)}
    is_there = named.place.country in entry.answers["countries"]
    return is_there and (named.rank == "country" or named.place.name in names)
