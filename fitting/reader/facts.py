"""Fit what the reader's marks of places and counts are worth, on whole entries that it was not trained on."""

from collections.abc import Iterator, Sequence

from pydantic import TypeAdapter

from chronicle.core.text.places import meanings
from chronicle.method import fitted
from chronicle.method.reader import SURE, Reader
from chronicle.method.telling.figures import COUNTS, claims_of
from chronicle.method.telling.witnesses import SURE_SCENE, Witness, candidates, witnesses
from fitting.reader.labels import LabelledEntry
from fitting.regression import Row, linear

FOLDS, C = 5, 0.3


def fit_facts(entries: Sequence[LabelledEntry], reader: Reader) -> None:
    """The figures that it prints are of each fold, by the others."""
    heard = witnesses([each.said for each in entries], reader)
    cases = [
        (number % FOLDS, *case)
        for number, (entry, own) in enumerate(zip(entries, heard, strict=True))
        for case in _cases(entry.answers, own)
    ]
    models = {}
    for name, least in {"country": SURE_SCENE, "town": SURE_SCENE, "count": SURE}.items():
        rows = [(fold, row) for fold, its, row in cases if its == name]
        others = [linear([row for fold, row in rows if fold != left], C) for left in range(FOLDS)]
        sure = [row.target for fold, row in rows if others[fold].probability(row.features) >= least]
        precision, recall = sum(sure) / len(sure), sum(sure) / sum(row.target for _, row in rows)
        print(f"{name:10} {len(rows):5} candidates: precision {precision:.3f}, recall {recall:.3f}")
        models[name] = linear([row for _, row in rows], C)
    written = TypeAdapter(fitted.FactModels).dump_json(fitted.FactModels(**models), indent=1)
    (fitted.FOLDER / "facts.json").write_bytes(written + b"\n")


def _cases(answers: dict[str, list[str]], heard: Sequence[Witness]) -> Iterator[tuple[str, Row]]:
    towns = {each.place.name for name in answers["places"] for each in meanings(name)}
    for named, _, evidence in candidates(heard):
        is_there = named.place.country in answers["countries"]
        if named.rank == "country":
            yield "country", Row(evidence, is_there, "")
        else:
            yield "town", Row(evidence, is_there and named.place.name in towns, "")
    for kind in COUNTS:
        right = list(map(float, answers[kind]))
        for claim, evidence in claims_of(kind, heard):
            # The answers leave out a stale count, though it may have been right in its day.
            if not claim.is_vague and (claim.value in right or claim.value >= max(right, default=0) / 2):
                yield "count", Row(evidence, claim.value in right, "")
