"""Fit the weights that join reports across languages: python -m fitting.ranking.twins DATA"""

import argparse
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from chronicle.core.method_settings import TextSettings
from chronicle.core.text.tokens import Lemmatizer
from chronicle.method.ranking.twins import evidence
from chronicle.method.reader.bundle import SHIPPED, weights
from chronicle.method.reader.network import network
from chronicle.method.telling import Report, read_lines
from fitting.ranking.__main__ import write
from fitting.reader.labels import articles_in, rows_of
from fitting.regression import Row, linear

LANGUAGES = ("de", "ru", "zh")
"""Their news is of one year. Polish is kept for measuring."""
C = 1.0


def reports(data: Path, language: str, ids: Container[str]) -> dict[str, Report]:
    lemmas_of, articles = (
        Lemmatizer(TextSettings()).of(language),
        articles_in(data / f"languages/{language}.jsonl.gz"),
    )
    own = (replace(each, language=language) for each in articles if each.id in ids)
    return {each.id: Report(each, read_lines(each, lemmas_of, language)) for each in own}


def rows(data: Path) -> list[Row]:
    pairs = rows_of(Path(__file__).with_name("twins.tsv"))
    ids = {each[side] for each in pairs for side in ("one", "other")}
    read = {name: each for language in LANGUAGES for name, each in reports(data, language, ids).items()}
    places, features = evidence([(read[each["one"]], read[each["other"]]) for each in pairs], network())
    return [
        Row({name: float(values[at]) for name, values in features.items()}, int(pairs[place]["same"]), "")
        for at, place in enumerate(places)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    write(replace(weights(), twin=linear(rows(parser.parse_args().data), C)), SHIPPED)
