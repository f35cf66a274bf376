"""The model-labelled lines and pairs. They name a line of the news by its article and a digest."""

import csv
import gzip
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

from chronicle.reader.protocol import Pair
from chronicle.sources.articles import make_article
from chronicle.telling.lines import SENTENCES, in_context
from chronicle.text.sentences import clean_title, opening
from fitting.labels import digest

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


class Said(NamedTuple):
    text: str
    in_context: str


def read_labels(data: Path, folder: Path = FOLDER) -> tuple[list[LabelledLine], list[LabelledPair]]:
    """A label lapses if a change to the cleaning changes its line."""
    lines, pairs = [], []
    for corpus in sorted({path.stem for path in folder.glob("*/*.tsv")}):
        of_lines, of_pairs = (_rows(folder / kind / f"{corpus}.tsv") for kind in ("lines", "pairs"))
        names = {row[key] for row in (*of_lines, *of_pairs) for key in ("line", "other") if key in row}
        if corpus == WRITTEN:
            said = {name: Said(name, name) for name in names}
        else:
            said = dict(_said(data, corpus, {name.rpartition(":")[0] for name in names}))
        for row in of_lines:
            if line := said.get(row["line"]):
                lines.append(
                    LabelledLine(corpus, line.text, row["genre"], _spans(row["marks"]), int(row["round"]))
                )
        for row in of_pairs:
            if (line := said.get(row["line"])) and (other := said.get(row["other"])):
                pair = Pair(line.text, other.in_context, int(row["days"]))
                pairs.append(LabelledPair(corpus, pair, row["relation"], int(row["round"])))
    return lines, pairs


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _spans(marks: str) -> tuple[Span, ...]:
    fields = (mark.split(":") for mark in marks.split())
    return tuple(Span(role, int(start), int(end), *country) for role, start, end, *country in fields)


def _said(data: Path, corpus: str, ids: Collection[str]) -> Iterator[tuple[str, Said]]:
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
            for text in (title, *opening(article, language, SENTENCES)):
                yield f"{article.id}:{digest(text)}", Said(text, in_context(text, article))
