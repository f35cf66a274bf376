"""The model-labelled lines, pairs and entries. They name a line of the news by its article and a digest."""

import csv
import gzip
import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from chronicle.core.records import Article
from chronicle.core.text.sentences import clean_title, opening
from chronicle.inputs.formats import UnusableRecordError
from chronicle.inputs.news import make_article
from chronicle.method.reader import Pair
from chronicle.method.telling import SENTENCES, forms, in_context
from chronicle.method.telling.witnesses import Said
from fitting import digest

FOLDER = Path(__file__).parent / "labels"
WRITTEN = "written"
"""The corpus of invented lines that differ in few words. Its labels have their text."""
HELD_BACK = 10
"""One label in so many is kept from the training, for the calibration and its figures."""


class Span(NamedTuple):
    role: str
    start: int
    end: int
    country: str = ""


@dataclass(frozen=True)
class LabelledLine:
    corpus: str
    text: str
    genre: str
    spans: tuple[Span, ...]
    round: int = 1

    @property
    def is_held_back(self) -> bool:
        return self.corpus != WRITTEN and not int(digest(self.text), 16) % HELD_BACK


@dataclass(frozen=True)
class LabelledPair:
    corpus: str
    pair: Pair
    relation: str
    round: int = 1

    @property
    def is_held_back(self) -> bool:
        """By the entry, so that none of its pairs is trained on."""
        return self.corpus != WRITTEN and not int(digest(self.pair.line), 16) % HELD_BACK


@dataclass(frozen=True)
class LabelledEntry:
    said: list[Said]
    """Its own line first."""
    answers: dict[str, list[str]]
    """By the guide's names for them."""


def read_labels(data: Path) -> tuple[list[LabelledLine], list[LabelledPair]]:
    """A label lapses if a change to the cleaning changes its line."""
    lines, pairs = [], []
    for corpus in sorted({path.stem for path in FOLDER.glob("lines/*.tsv")}):
        of_lines, of_pairs = (rows_of(FOLDER / kind / f"{corpus}.tsv") for kind in ("lines", "pairs"))
        names = {row[key] for row in (*of_lines, *of_pairs) for key in ("line", "other") if key in row}
        said = lines_named(data, corpus, names)
        for row in of_lines:
            if line := said.get(row["line"]):
                marks = _spans(row["marks"])
                lines.append(LabelledLine(corpus, line.text, row["genre"], marks, int(row["round"])))
        for row in of_pairs:
            if (line := said.get(row["line"])) and (other := said.get(row["other"])):
                pair = Pair(line.text, in_context(other.text, other.article), int(row["days"]))
                pairs.append(LabelledPair(corpus, pair, row["relation"], int(row["round"])))
    return lines, pairs


def read_entries(data: Path) -> Iterator[LabelledEntry]:
    for path in sorted(FOLDER.glob("entries/*.tsv")):
        rows = rows_of(path)
        names = [(row.pop("lines").split(), row.pop("outsiders").split()) for row in rows]
        said = lines_named(data, path.stem, {name for own, outside in names for name in (*own, *outside)})
        for row, (own, outside) in zip(rows, names, strict=True):
            if own[0] in said:
                yield LabelledEntry(
                    [said[name]._replace(is_member=name in own) for name in (*own, *outside) if name in said],
                    {key: answer.split("|") if answer else [] for key, answer in row.items()},
                )


def rows_of(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _spans(marks: str) -> tuple[Span, ...]:
    fields = (mark.split(":") for mark in marks.split())
    return tuple(Span(role, int(start), int(end), *country) for role, start, end, *country in fields)


def lines_named(data: Path, corpus: str, names: Collection[str]) -> dict[str, Said]:
    if corpus == WRITTEN:
        return {name: Said(Article(name, date.min, ""), name) for name in names}
    ids, said = {name.rpartition(":")[0] for name in names}, {}
    english = sorted(data.glob(f"{corpus}/news/*.jsonl.gz"))
    for path in english or [data / "languages" / f"{corpus}.jsonl.gz"]:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            records = [json.loads(line) for line in file]
        for record in records:
            # The lines of Wikipedia have no ids.
            if "id" in record and record["id"] not in ids:
                continue
            article = make_article(record, date.fromisoformat(record["date"][:10]), date.max)
            title, language = clean_title(article.title), "en" if english else record.get("lang", corpus)
            for whole in (title, *opening(article, language, SENTENCES)):
                for text in (whole, *forms(whole, whole == title, language)):
                    said[f"{article.id}:{digest(text)}"] = Said(article, text)
    return said


def articles_in(path: Path) -> Iterator[Article]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for record in map(json.loads, file):
            with suppress(UnusableRecordError):
                yield make_article(record, date.fromisoformat(record["date"][:10]), date.max)
